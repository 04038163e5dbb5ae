package analyzer

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/rules"
	"sparkgc/analyzer/scrub"
	"sparkgc/analyzer/tune"
	"sparkgc/parser/record"
	"sparkgc/parser/sparkconf"
)

const (
	// maxPasted keeps one setting from filling a ticket.
	maxPasted = 2000
	maxStages = 10
	maxListed = 20 // JVMs named by a finding
)

// diagnose takes one application from its logs to its report.
func (r *run) diagnose(id string, logs []*profile.JVM) *Application {
	app := profile.NewApp(id, logs, r.Given)
	scrubber := scrub.New(app.Names.Secrets.Sorted(), r.names.Knowing(app.Names.Hosts.Sorted(), app.Names.Users.Sorted()))
	findings, limits := rules.Check(app), r.Limits
	if !r.KeepSecrets {
		limits.Printable = func(options string) bool { return len(options) <= maxPasted && scrubber.Text(options) == options }
	}
	result := &Application{
		ID: known(id), Name: known(app.AppName), SparkVersion: known(app.Spark), JavaRelease: known(sparkconf.JavaRelease(app.Java)),
		Severity: rules.Verdict(app, findings), Setup: describeSetup(app), Advice: tune.Solve(app, findings, limits),
		Settings: describeSettings(app), RDDs: describeRDDs(app), Stages: describeStages(app), Caveats: caveats(app),
		JVMs: []JVM{}, Damage: []Damage{},
	}
	if !r.SkipCharts {
		result.Charts = newCharts(app)
	}
	result.Findings, result.Stories = describeFindings(findings)
	for _, jvm := range app.JVMs {
		result.JVMs = append(result.JVMs, describeJVM(app, jvm))
	}
	for _, log := range slices.Concat(app.JVMs, app.EventLogs) {
		for _, damage := range log.Damage {
			result.Damage = append(result.Damage, Damage{damage.File, damage.Reason, damage.Count, damage.Line})
		}
	}
	result.Totals = total(app, result.Advice.Now)
	conf := maps.Clone(result.Advice.Conf)
	if scrub.All(scrubber, result); r.KeepSecrets {
		result.Advice.Conf = conf
	}
	return result
}

func describeFindings(findings []*rules.Finding) ([]Finding, []Story) {
	described, stories := []Finding{}, []Story{}
	for _, f := range findings {
		finding := Finding{
			ID: f.ID, Severity: f.Severity, Role: f.Side.Role, Summary: f.Summary + ".", Details: append([]string{}, f.Details...),
			JVMs: append([]string{}, f.JVMs[:min(len(f.JVMs), maxListed)]...), Evidence: []Evidence{},
		}
		for _, line := range f.Evidence {
			finding.Evidence = append(finding.Evidence, Evidence{line.File, line.Line, strings.TrimSpace(string(line.Text))})
		}
		described = append(described, finding)
	}
	for _, told := range rules.Tell(findings) {
		story := Story{Severity: told.Severity, Headline: told.Headline}
		for _, finding := range told.Findings {
			story.Findings = append(story.Findings, slices.Index(findings, finding))
		}
		stories = append(stories, story)
	}
	return described, stories
}

// inSeconds divides once, so that JSON shows 2.955 where Duration.Seconds gives 2.9550000000000001.
func inSeconds(d time.Duration) float64 { return float64(d) / float64(time.Second) }

// rounded keeps the digits of a ratio that mean something.
func rounded(share float64) float64 { return math.Round(share*1e4) / 1e4 }

func describeJVM(app *profile.App, jvm *profile.JVM) JVM {
	gc, hasGC, observed := &jvm.GC, jvm.HasGC(), jvm.Observed().Seconds()
	timed, heap := hasGC && observed > 0, jvm.StatedHeap()
	for _, side := range app.Sides() {
		if heap == 0 && side.Origins.Heap.Stated() && jvm.Role == side.Role && gc.HeapCapacity <= side.Heap {
			heap = side.Heap
		}
	}
	measured := jvm.Measured.Tasks.Time.Seconds()
	return JVM{
		ID: jvm.ID, Role: jvm.Role, Files: slices.Clone(jvm.Files), Collector: known(cmp.Or(jvm.Collector, jvm.Flags.Collector())),
		HeapMaxBytes: known(heap), UptimeS: known(inSeconds(jvm.Age().Round(time.Millisecond))),
		Pauses: when(hasGC, gc.All.Count), PauseTotalS: when(hasGC, inSeconds(gc.All.Time)), PauseMaxS: when(hasGC, inSeconds(gc.All.Max)),
		FullGCs: when(hasGC, gc.Fulls), ForcedFullGCs: when(hasGC, gc.Pressure.Count),
		PausedShare:      when(timed, rounded(jvm.PausedShare())),
		WorstStretch:     when(gc.First.Timed && gc.Last.End()-origin(jvm) >= profile.StretchLength.Microseconds(), rounded(gc.Stretch.Worst())),
		TaskGCShare:      when(measured > 0, rounded(jvm.Measured.GCTime.Seconds()/measured)),
		LossReason:       known(jvm.LossReason),
		LiveBytes:        known(gc.Live().Max),
		AllocatedBytesPS: when(timed && gc.Allocated > 0, int64(float64(gc.Allocated)/observed)),
		PromotedBytesPS:  when(timed && gc.Survived > 0, int64(float64(gc.Promoted)/observed)),
	}
}

func describeRDDs(app *profile.App) []RDD {
	rdds := []RDD{}
	for _, rdd := range app.Cache.RDDs {
		kind := "unknown"
		switch {
		case rdd.DataFrame:
			kind = "dataframe"
		case rdd.Python:
			kind = "python"
		case rdd.Level != "":
			kind = "rdd"
		}
		sized := rdd.Stores+rdd.Refusals+rdd.DiskWrites > 0
		rdds = append(rdds, RDD{
			ID: rdd.ID, Name: known(rdd.Name), CallSite: known(rdd.CallSite), Level: known(rdd.Level), Kind: kind,
			PeakMemoryBytes: when(sized, rdd.Peak), WholeBytes: known(rdd.Whole), Overflowed: rdd.Overflowed,
			Partitions: known(rdd.Parts), Reads: when(rdd.Witnessed, rdd.Hits),
		})
	}
	return rdds
}

func describeStages(app *profile.App) []Stage {
	stages := []Stage{}
	for _, stage := range app.Stages {
		if stage.ID < 0 || len(stages) == maxStages || stage.Done.Count+stage.Spills.Count == 0 {
			continue
		}
		mean := float64(stage.ShuffleBytes) / float64(max(1, stage.Done.Count))
		stages = append(stages, Stage{
			ID: stage.ID, Name: known(stage.Name), Tasks: stage.Tasks, TaskTimeS: inSeconds(stage.Done.Time), SpillBytes: stage.Spills.Bytes,
			ShuffleReadBytes: known(stage.ShuffleBytes), Skew: when(mean > 0, math.Round(float64(stage.LargestRead)/mean*10)/10),
		})
	}
	return stages
}

func total(app *profile.App, memory *tune.Budget) Totals {
	var all profile.Tally
	var spread profile.Spread
	var fulls, forced int
	for _, jvm := range app.JVMs {
		all.Merge(jvm.GC.All)
		spread.Merge(&jvm.GC.Spread)
		fulls, forced = fulls+jvm.GC.Fulls, forced+jvm.GC.Pressure.Count
	}
	hasGC, cache, workers := app.HasGC(), &app.Cache, app.Workers
	totals := Totals{
		Failed: app.Failed || !app.Ended && slices.ContainsFunc(app.Incidents, func(i profile.Incident) bool { return i.Kind < record.Signalled }), DurationS: known(inSeconds(app.Duration.Round(time.Millisecond))),
		PausedShare: pausedShare(app), PauseTotalS: when(hasGC, inSeconds(all.Time)), PauseMaxS: when(hasGC, inSeconds(all.Max)),
		FullGCs: when(hasGC, fulls), ForcedFullGCs: when(hasGC, forced), Percentiles: []Percentile{}, SpillBytes: app.Work.Spills.Bytes,
		CacheFit:     when(cache.Demand > 0, rounded(min(1, float64(cache.Peak)/float64(cache.Demand)))),
		StorageBytes: when(workers.Origins.Heap != profile.Assumed, workers.Capacity*int64(workers.Count)),
	}
	if memory != nil && app.Duration > 0 {
		totals.MemoryGiBSeconds = known(math.Round(float64(memory.Total()) / float64(record.GiB) * app.Duration.Seconds()))
	}
	percents := []float64{50, 90, 99}
	for i, length := range spread.Percentiles(percents...) {
		totals.Percentiles = append(totals.Percentiles, Percentile{percents[i], inSeconds(min(length, all.Max))})
	}
	return totals
}

func pausedShare(app *profile.App) *float64 {
	side := app.Workers
	if len(side.JVMs) == 0 && app.Driver != nil {
		side = app.Driver
	}
	var paused, lived, inGC, running time.Duration
	for _, jvm := range side.JVMs {
		if jvm.HasGC() && jvm.Observed() > 0 {
			paused, lived = paused+jvm.GC.All.Time, lived+jvm.Observed()
		}
		inGC, running = inGC+jvm.Measured.GCTime, running+jvm.Measured.Tasks.Time
	}
	if lived == 0 && !side.Collector.Concurrent() {
		paused, lived = inGC, running
	}
	return when(lived > 0, rounded(min(1, paused.Seconds()/lived.Seconds())))
}
