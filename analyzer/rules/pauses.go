package rules

import (
	"fmt"
	"time"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/words"
	"sparkgc/parser/record"
)

func graded(value, warning, critical float64) Severity {
	switch {
	case value >= critical:
		return Critical
	case value >= warning:
		return Warning
	}
	return Info
}

func worse(a, b Severity) Severity {
	if b.Rank() > a.Rank() {
		return b
	}
	return a
}

// excess returns how many times over its threshold a value is, or 0 when it is below.
func excess(value, threshold float64) float64 {
	if value < threshold {
		return 0
	}
	return value / threshold
}

var highGCOverhead = &Rule{
	ID:      "high-gc-overhead",
	Meaning: "Pauses take too large a share of a JVM's life, or of a stretch of it. Without a GC log, the event log's task metrics stand in.",
	Threshold: fmt.Sprintf("Warning from %s of a life or %s of the worst %s; critical from %s or %s. A life counts as at least %[3]s.",
		words.Percent(OverheadWarning), words.Percent(stretchWarning), words.Duration(profile.StretchLength),
		words.Percent(overheadCritical), words.Percent(stretchCritical)),
	Fix: "Whatever answers its cause: a smaller cache, other generation sizes, smaller tasks or more heap.",
	check: func(s *subject) *Finding {
		hit := s.worst(func(jvm *profile.JVM) float64 {
			return max(excess(jvm.JudgedShare(&jvm.GC.All), OverheadWarning), excess(jvm.GC.Stretch.Worst(), stretchWarning))
		})
		if len(hit) == 0 {
			return s.overheadOfTasks()
		}
		finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return jvm.GC.All.Longest })
		var paused, lived time.Duration
		for _, jvm := range hit {
			paused, lived = paused+jvm.GC.All.Time, lived+jvm.Observed()
			finding.Severity = worse(finding.Severity, worse(graded(jvm.JudgedShare(&jvm.GC.All), OverheadWarning, overheadCritical),
				graded(jvm.GC.Stretch.Worst(), stretchWarning, stretchCritical)))
		}
		who, was := s.who(hit)
		top, life := hit[0], min(1, paused.Seconds()/max(lived, time.Millisecond).Seconds())
		finding.Summary = fmt.Sprintf("%s %s paused %s of the time", who, was, words.Percent(life))
		if life < OverheadWarning {
			finding.Summary = fmt.Sprintf("%s %s paused up to %s of the time for a stretch", who, was, words.Percent(top.GC.Stretch.Worst()))
		}
		detail := fmt.Sprintf("%s stood still for %s of %s", words.Capital(top.Name()), words.Duration(top.GC.All.Time), words.Duration(top.Observed()))
		if top.Observed() > profile.StretchLength && top.GC.Stretch.Worst() > 0 {
			detail += fmt.Sprintf(", and for %s of its worst %s", words.Percent(top.GC.Stretch.Worst()), words.Duration(profile.StretchLength))
		}
		finding.Details, finding.symptom, finding.Needs = []string{detail + "."}, true, []Need{{Want: LessGC}}
		return finding
	},
}

// overheadOfTasks judges JVMs without a GC log by their tasks' metrics. Under a concurrent collector
// those count work that stops nothing.
func (s *subject) overheadOfTasks() *Finding {
	taskShare := func(jvm *profile.JVM) float64 {
		return jvm.Measured.GCTime.Seconds() / max(jvm.Measured.Tasks.Time, profile.StretchLength/2*time.Duration(s.Cores)).Seconds()
	}
	hit := s.worst(func(jvm *profile.JVM) float64 {
		if jvm.HasGC() || s.Collector.Concurrent() {
			return 0
		}
		return excess(taskShare(jvm), OverheadWarning)
	})
	if len(hit) == 0 {
		return nil
	}
	finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return jvm.Measured.WorstTask })
	var inGC, running time.Duration
	for _, jvm := range hit {
		inGC, running = inGC+jvm.Measured.GCTime, running+jvm.Measured.Tasks.Time
	}
	who, _ := s.who(hit)
	finding.Severity = graded(taskShare(hit[0]), OverheadWarning, overheadCritical)
	finding.Summary = fmt.Sprintf("%s spent %s of task time in GC", who, words.Percent(inGC.Seconds()/running.Seconds()))
	finding.Details = []string{fmt.Sprintf("The event log shows %s of GC in %s of tasks.", words.Duration(inGC), words.Duration(running))}
	finding.symptom, finding.Needs = true, []Need{{Want: LessGC}}
	return finding
}

var frequentFullGC = &Rule{
	ID:      "frequent-full-gc",
	Meaning: "A full heap forces Full GCs again and again. Those for class metadata, System.gc() or a heap dump do not count.",
	Threshold: fmt.Sprintf("Warning from %d that take %s of a life, or that follow within %s of each other and take %s of the worst %s; "+
		"critical from %s of a life or %s of that stretch.", frequentFulls, words.Percent(fullLifeShare), words.Duration(profile.FullGCGap),
		words.Percent(fullStretchShare), words.Duration(profile.StretchLength), words.Percent(fullLifeCritical), words.Percent(fullStretchCritical)),
	Fix: "If they free little, a larger old generation or less live data. If they free much, a larger young generation.",
	check: func(s *subject) *Finding {
		hit := s.worst(fullGCScore)
		if len(hit) == 0 {
			return nil
		}
		finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return jvm.GC.Pressure.Longest })
		var all profile.Tally
		var left int64
		overflows := 0
		for _, jvm := range hit {
			all.Merge(jvm.GC.Pressure)
			left, overflows = left+jvm.GC.Compacted.Sum, overflows+jvm.GC.Overflows
			if jvm.JudgedShare(&jvm.GC.Pressure) >= fullLifeCritical || jvm.GC.Stretch.WorstForced() >= fullStretchCritical {
				finding.Severity = Critical
			}
		}
		who, _ := s.who(hit)
		finding.Severity = worse(Warning, finding.Severity)
		finding.Summary = fmt.Sprintf("%s ran %s", who, words.Count(all.Count, "Full GC"))
		detail := fmt.Sprintf("%s took %s", words.Count(all.Count, "forced Full GC"), words.Duration(all.Time))
		if left > 0 {
			detail += fmt.Sprintf(" and left %s in use on average", words.Size(left/int64(all.Count)))
		}
		finding.Details, finding.symptom, finding.Needs = []string{detail + "."}, true, []Need{{Want: LessGC}}
		if overflows > 0 {
			finding.Details = append(finding.Details, "In "+words.Count(overflows, "collection")+" the surviving objects found no room.")
		}
		return finding
	},
}

func fullGCScore(jvm *profile.JVM) float64 {
	gc := &jvm.GC
	switch {
	case gc.Pressure.Count < frequentFulls:
		return 0
	case jvm.Observed() == 0:
		return excess(float64(gc.Pressure.Count)/float64(gc.All.Count), fullMix)
	case gc.Repeats >= frequentFulls-1:
		return max(excess(jvm.JudgedShare(&gc.Pressure), fullLifeShare), excess(gc.Stretch.WorstForced(), fullStretchShare))
	}
	return excess(jvm.JudgedShare(&gc.Pressure), fullLifeShare)
}

var longPause = &Rule{
	ID:        LongPause,
	Meaning:   "A single pause is long enough to hold up other executors, or to threaten a heartbeat timeout.",
	Threshold: fmt.Sprintf("Warning from %s; critical from %s, half of Spark's default network timeout.", words.Duration(longPauseWarning), words.Duration(longPauseCritical)),
	Fix:       "Fewer live objects, or generations that avoid Full GCs. A long pause on a near-empty heap points to swapping or CPU limits.",
	check: func(s *subject) *Finding {
		hit := s.worst(func(jvm *profile.JVM) float64 { return excess(jvm.GC.All.Max.Seconds(), longPauseWarning.Seconds()) })
		if len(hit) == 0 {
			return nil
		}
		finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return jvm.GC.All.Longest })
		longest := hit[0].GC.All.Max
		finding.Severity = graded(longest.Seconds(), longPauseWarning.Seconds(), longPauseCritical.Seconds())
		finding.Summary = fmt.Sprintf("%s stopped for %s at once", words.Capital(hit[0].Name()), words.Duration(longest))
		finding.Details = []string{fmt.Sprintf("The longest pause took %s; by default Spark gives up on a silent JVM after 120 s.", words.Duration(longest))}
		finding.symptom, finding.Needs = true, []Need{{Want: LessGC}}
		return finding
	},
}

var allocationStall = &Rule{
	ID:      "allocation-stall",
	Meaning: "ZGC or Shenandoah could not free memory as fast as the job took it, so threads had to wait. No pause time shows this.",
	Threshold: fmt.Sprintf("Warning when the waits add up to %s of a JVM's life; under Shenandoah, to %s for each core.",
		words.Percent(stallShare), words.Percent(pacingShare)),
	Fix: "More heap, or less live data.",
	check: func(s *subject) *Finding {
		limit := stallShare
		if s.Collector == record.Shenandoah {
			limit = pacingShare * float64(s.Cores)
		}
		hit := s.worst(func(jvm *profile.JVM) float64 { return excess(jvm.JudgedShare(&jvm.GC.Stalls), limit) })
		if len(hit) == 0 {
			return nil
		}
		finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return jvm.GC.Stalls.Longest })
		who, _ := s.who(hit)
		stalls := hit[0].GC.Stalls
		finding.Severity, finding.Summary = Warning, who+" had to wait for "+s.Collector.Title()+" to free memory"
		finding.Details = []string{fmt.Sprintf("Threads of %s stalled %s, for %s in all.", hit[0].Name(), words.Count(stalls.Count, "time"), words.Duration(stalls.Time))}
		finding.symptom, finding.Needs = true, []Need{{Want: LessGC}}
		return finding
	},
}
