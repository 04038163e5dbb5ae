package main

import _ "embed"

//go:embed fleet_job.py
var fleetJob string

type sparkJobCommand struct{}

func (*sparkJobCommand) Help() string {
	return `The job spreads applications over executors, and saves a JSON report of each for sparkgc fleet to merge.

Example:

  sparkgc spark-job > fleet_job.py
  spark-submit --files "$(command -v sparkgc)" fleet_job.py /mnt/logs reports/
  sparkgc fleet reports/`
}

func (*sparkJobCommand) Run() error { return show(fleetJob) }
