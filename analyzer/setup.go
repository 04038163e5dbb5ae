package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/words"
	"sparkgc/parser/sparkconf"
)

// describeSetup writes "Spark 3.5.5, JDK 8, Parallel GC, 2 executors of 1 GiB", as far as it is known.
func describeSetup(app *profile.App) string {
	var parts []string
	if app.Spark != "" {
		parts = append(parts, "Spark "+app.Spark)
	}
	if release := sparkconf.JavaRelease(app.Java); release > 0 {
		parts = append(parts, "JDK "+strconv.Itoa(release))
	}
	side := app.Workers
	if len(side.JVMs) == 0 && side.Origins.Count != profile.Read && app.Driver != nil {
		side = app.Driver
	}
	if side.Origins.Collector != profile.Assumed {
		parts = append(parts, side.Collector.Title())
	}
	jvms := words.Count(side.Count, "executor")
	switch {
	case app.Local:
		jvms = "local mode in a heap"
	case side.Role == profile.Driver:
		jvms = "a driver"
	case side.Worst.Role == profile.Unknown:
		jvms = words.Count(len(side.JVMs), "JVM")
	}
	switch side.Origins.Heap {
	case profile.Assumed:
		jvms = strings.TrimSuffix(jvms, " in a heap")
	case profile.Inferred:
		jvms += " of about " + words.Size(side.Heap)
	default:
		jvms += " of " + words.Size(side.Heap)
	}
	if parts = append(parts, jvms); app.Duration > 0 {
		parts = append(parts, words.Duration(app.Duration))
	}
	return strings.Join(parts, ", ")
}

func describeSettings(app *profile.App) []Setting {
	var settings []Setting
	add := func(name sparkconf.Key, value string, origin profile.Origin) {
		settings = append(settings, Setting{string(name), value, origin})
	}
	for _, side := range app.Sides() {
		if len(side.JVMs) == 0 && side != app.Workers {
			continue
		}
		add(side.MemoryKey(), sparkconf.FormatSize(side.Heap), side.Origins.Heap)
		add(sparkconf.Key(side.Role+" collector"), side.Collector.Title(), side.Origins.Collector)
		if side.Collector.FixedGenerations() {
			add(sparkconf.Key(side.Role+" old generation"), words.Size(side.Old()), side.Origins.Generations)
		}
		if side.OptionsKnown {
			add(side.OptionsKey(), cmp.Or(side.Options.String(), "none"), side.Origins.Options)
		}
		if side == app.Workers {
			add(sparkconf.MemoryFraction, strconv.FormatFloat(side.Fraction, 'f', -1, 64), side.Origins.Fraction)
		}
		if side.Role == profile.Executor {
			add(sparkconf.ExecutorCores, strconv.Itoa(side.Cores), side.Origins.Cores)
			add("executors", strconv.Itoa(side.Count), side.Origins.Count)
		}
	}
	for _, key := range []sparkconf.Key{sparkconf.ExecutorOverhead, sparkconf.Serializer, sparkconf.Parallelism, sparkconf.ShufflePartitions} {
		if value := app.Workers.Properties[key]; value != "" {
			add(key, value, app.Workers.OriginOf(key))
		}
	}
	return settings
}

// caveats says what the logs could not show.
func caveats(app *profile.App) []string {
	notes := []string{}
	add := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	count := func(holds func(*profile.JVM) bool) (n int) {
		for _, jvm := range app.Workers.JVMs {
			if holds(jvm) {
				n++
			}
		}
		return n
	}
	workers, withGC := app.Workers, count((*profile.JVM).HasGC)
	add(withGC > 0 && withGC < workers.Count && workers.Origins.Count == profile.Read,
		fmt.Sprintf("GC output was found for %d of %d executors; the others are not judged.", withGC, workers.Count))
	add(count(func(j *profile.JVM) bool { return j.Role == profile.Unknown }) > 0,
		"A GC log that names no role is taken for an executor's. For a driver, use the spark.driver.* forms of the settings.")
	add(count(func(j *profile.JVM) bool { return j.GC.All.Count > 0 && j.Observed() == 0 }) > 0,
		"The GC log has no times, so the share of time paused is unknown. Add -XX:+PrintGCTimeStamps, or the uptime decoration.")
	add(count(func(j *profile.JVM) bool { return j.GC.First.IsUptime && !j.FromStart() }) > 0,
		"A GC log begins after its JVM did, as rotation leaves it. Shares are of the time that it covers.")
	add(withGC > 0 && len(app.EventLogs) == 0 && count(func(j *profile.JVM) bool { return j.Work.Span.First != 0 }) == 0 && len(app.Cache.RDDs) == 0,
		"No task lines of Spark's were found, so caches and spills are unseen. Add the executors' stderr at level INFO, or the event log.")
	add(slices.ContainsFunc(app.Cache.RDDs, func(rdd *profile.RDD) bool { return rdd.Level != "" && rdd.Stores+rdd.Refusals+rdd.DiskWrites == 0 }),
		"The event log gives no cache sizes. Add the executors' stderr, or set spark.eventLog.logBlockUpdates.enabled=true.")
	add(app.Compacted, "The event log was compacted, so it leaves out finished jobs.")
	add(app.Attempts > 1, fmt.Sprintf("The application ran in %d attempts, which are all counted.", app.Attempts))
	add(app.Cache.Forgotten > 0, fmt.Sprintf("%s of the smallest RDDs are left out: a log is followed for %d at a time.",
		words.Number(app.Cache.Forgotten), profile.MaxRDDs))
	add(app.Cache.Undescribed, "The event log has thousands of persisted RDDs; the later ones are shown without name or level.")
	add(app.Cache.Approximate, "Cache peaks are approximate: without the driver's block lines, they are summed from each executor's shortened history.")
	return notes
}
