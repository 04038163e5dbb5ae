package rules

import (
	"fmt"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/words"
)

var benignThreshold = fmt.Sprintf("Warning when they take %s of a JVM's life; otherwise information.", words.Percent(benignShare))

// benign reports collections whose cause is not a full heap.
func (s *subject) benign(tally func(*profile.JVM) *profile.Tally, cause string, want Want) *Finding {
	hit := s.worst(func(jvm *profile.JVM) float64 {
		if jvm.GC.Fulls == jvm.GC.Pressure.Count && jvm.JudgedShare(tally(jvm)) < benignShare {
			return 0 // Without a Full GC there is nothing that a reader could take for trouble.
		}
		return tally(jvm).Time.Seconds()
	})
	if len(hit) == 0 {
		return nil
	}
	finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return tally(jvm).Longest })
	var all profile.Tally
	costliest := 0.0
	for _, jvm := range hit {
		all.Merge(*tally(jvm))
		costliest = max(costliest, jvm.JudgedShare(tally(jvm)))
	}
	who, _ := s.who(hit)
	finding.Severity, finding.Needs = Info, []Need{{Want: want, Time: all.Time}}
	finding.Summary = fmt.Sprintf("%s paused %s for %s (%s), which is not memory pressure",
		who, words.Count(all.Count, "time"), cause, words.Duration(all.Time))
	if costliest >= benignShare {
		finding.Severity = Warning
		finding.Summary = fmt.Sprintf("%s lost %s of the time to collections for %s", who, words.Percent(costliest), cause)
		finding.Details = []string{fmt.Sprintf("%s for %s took %s.", words.Count(all.Count, "pause"), cause, words.Duration(all.Time))}
		if top := hit[0]; tally(top).Time.Seconds() >= dominant*top.GC.All.Time.Seconds() {
			finding.because = "of collections for " + cause
		}
	}
	return finding
}

var metaspaceGC = &Rule{
	ID:        "metaspace-gc",
	Meaning:   "Collections caused by class metadata reaching its threshold. Two or three at start-up are normal on JDK 8.",
	Threshold: benignThreshold,
	Fix:       "A -XX:MetaspaceSize above what the job's classes need. If they go on and on, the job generates classes without end.",
	check: func(s *subject) *Finding {
		return s.benign(func(jvm *profile.JVM) *profile.Tally { return &jvm.GC.Metadata }, "class metadata", NoMetadataGC)
	},
}

var explicitGC = &Rule{
	ID:        "explicit-gc",
	Meaning:   "Collections caused by System.gc(). Spark's driver calls it every 30 minutes, to find shuffles and broadcasts to clean up.",
	Threshold: benignThreshold,
	Fix:       "Remove the call, or have the JVM ignore it on executors and run it concurrently on the driver.",
	check: func(s *subject) *Finding {
		return s.benign(func(jvm *profile.JVM) *profile.Tally { return &jvm.GC.Explicit }, "System.gc()", NoExplicitGC)
	},
}
