package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"

	"sparkgc/analyzer"
	"sparkgc/report"
)

type explainCommand struct {
	Finding string `arg:"" optional:"" predictor:"finding" help:"A finding's id. Without one, all are listed."`
}

func (*explainCommand) Help() string { return "Example:\n\n  sparkgc explain frequent-full-gc" }

func (c *explainCommand) Run() error {
	if c.Finding == "" {
		return show(report.Index())
	}
	rule, err := findRule(c.Finding)
	if err != nil {
		return err
	}
	return show(report.Explain(rule))
}

func show(text string) error {
	_, err := os.Stdout.WriteString(text)
	return err
}

// demoLogs is testdata/logs/cache-old-gen, which a test holds it to.
//
//go:embed demo.tar.gz
var demoLogs []byte

type demoCommand struct {
	reportFlags `embed:""`
}

func (*demoCommand) Help() string {
	return "The run is of Spark 3.5 on JDK 8, with a cache that fills the old generation.\n\nExample:\n\n  sparkgc demo -o demo.html"
}

func (c *demoCommand) Run(ctx context.Context) error {
	format, err := c.format()
	if err != nil {
		return err
	}
	result, err := analyzer.Analyze(ctx, []string{"-"}, analyzer.Options{Stdin: bytes.NewReader(demoLogs), StdinName: "demo"})
	if err != nil {
		return err
	}
	return c.publish(ctx, format, report.Analysis(result))
}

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

type completionCommand struct {
	Shell string `arg:"" optional:"" help:"bash, zsh or fish. Default: your login shell."`
}

func (*completionCommand) Help() string {
	return "Example, for ~/.bashrc:\n\n  eval \"$(sparkgc completion bash)\""
}

// The shells call sparkgc itself for completions, which kongplete answers.
//
//go:embed completion
var completions embed.FS

func (c *completionCommand) Run() error {
	shell := cmp.Or(c.Shell, filepath.Base(os.Getenv("SHELL")))
	script, err := completions.ReadFile("completion/sparkgc." + shell)
	if err != nil {
		return fmt.Errorf("there is no completion for %q; name bash, zsh or fish", shell)
	}
	return show(string(script))
}
