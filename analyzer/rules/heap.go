package rules

import (
	"fmt"
	"time"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/words"
	"sparkgc/parser/record"
	"sparkgc/parser/sparkconf"
)

var humongousAllocation = &Rule{
	ID:      Humongous,
	Meaning: "Objects of half a G1 region or more go straight to the old generation, and drive its collections.",
	Threshold: fmt.Sprintf("From %d such pauses that are %s of all. A warning when GC is in trouble; otherwise information.",
		humongousPauses, words.Percent(humongousMix)),
	Fix: "Larger regions, so that the objects become ordinary ones.",
	check: func(s *subject) *Finding {
		hit := s.worst(func(jvm *profile.JVM) float64 {
			if jvm.GC.Humongous.Count < humongousPauses {
				return 0
			}
			return excess(float64(jvm.GC.Humongous.Count)/float64(jvm.GC.All.Count), humongousMix)
		})
		if len(hit) == 0 {
			return nil
		}
		finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return jvm.GC.Humongous.Longest })
		gc := &hit[0].GC
		finding.Severity, finding.Summary = s.causeSeverity(), "Very large objects drive G1's collections"
		finding.because, finding.Needs = "very large objects drive G1's collections", []Need{{Want: LargerRegions}}
		detail := fmt.Sprintf("Objects of %s or more caused %s of %s on %s", words.Size(s.Region/2), words.Number(gc.Humongous.Count),
			words.Count(gc.All.Count, "pause"), hit[0].Name())
		if gc.HumongousPeak > 0 {
			detail += " and took up to " + words.Size(gc.HumongousPeak)
		}
		finding.Details = []string{detail + "."}
		return finding
	},
}

var fullOldGeneration = &Rule{
	ID:      "full-old-generation",
	Meaning: "Live data that is neither cache nor a broadcast leaves the collector no room.",
	Threshold: fmt.Sprintf("Warning when GC is in trouble and collections leave %s of the old generation (%s of the heap under G1) in use.",
		words.Percent(crowded), words.Percent(crowdedRegions)),
	Fix: "A larger old generation or heap, or fewer tasks at once. If it grows without end, look for a leak.",
	check: func(s *subject) *Finding {
		if !s.crowded() || s.explained() {
			return nil
		}
		return &Finding{
			Severity: Warning, Summary: "Live data fills " + s.room(), because: "live data fills " + s.room(),
			Details:  []string{fmt.Sprintf("Up to %s stays in use after collection; %s.", words.Size(s.load.Live), s.roomSize())},
			Evidence: []profile.Evidence{s.load.Evidence}, Needs: []Need{{Want: LessGC}},
		}
	},
}

var prematurePromotion = &Rule{
	ID:        "premature-promotion",
	Meaning:   "Data that tasks need only briefly outlives the young generation, so it is copied again and again and then dies in the old one.",
	Threshold: fmt.Sprintf("Warning when GC is in trouble, the old generation has room, and %s of what is allocated survives a young collection.", words.Percent(survival)),
	Fix:       "A larger young generation: a lower NewRatio or a larger heap. In place of G1, Parallel GC if its Full GCs would be short.",
	check: func(s *subject) *Finding {
		gc := &s.Worst.GC
		survived := float64(gc.Survived) / float64(max(1, gc.Allocated))
		if !s.troubled() || s.explained() || s.has(heapOOM.ID) || survived < survival || gc.Survived < 2*s.load.Retained {
			return nil
		}
		young := "the young generation"
		if s.Young() > 0 {
			young = "a young generation of " + words.Size(s.Young())
		}
		return &Finding{
			Severity: Warning, Summary: "Short-lived data outlives the young generation", because: "short-lived data outlives the young generation",
			Details: []string{fmt.Sprintf("%s of new data survived %s, and %s was promoted.",
				words.Percent(min(1, survived)), young, words.Size(gc.Promoted))},
			JVMs: []string{s.Worst.ID}, Evidence: []profile.Evidence{gc.Young.Longest}, Needs: []Need{{Want: LessGC}, {Want: DieYoung}},
		}
	},
}

var smallInitialHeap = &Rule{
	ID:        "small-initial-heap",
	Meaning:   "The heap starts far below its maximum, and the JVM collects many times as it grows.",
	Threshold: fmt.Sprintf("Information: GC is in trouble or a Full GC was forced, and the heap started under %s of the size it reached.", words.Percent(smallStart)),
	Fix:       "-Xms equal to the heap. The container is granted that memory anyway.",
	check: func(s *subject) *Finding {
		gc := &s.Worst.GC
		if !s.troubled() && gc.Pressure.Count == 0 || s.Committed || !s.Worst.FromStart() || float64(gc.FirstCapacity) >= smallStart*float64(gc.HeapCapacity) {
			return nil
		}
		finding := &Finding{
			Severity: Info, JVMs: []string{s.Worst.ID}, Evidence: []profile.Evidence{gc.All.Longest}, Needs: []Need{{Want: CommittedHeap, Time: gc.Pressure.Time}},
			Summary: fmt.Sprintf("The %s heap started at %s and had to grow to %s", s.Role, words.Size(gc.FirstCapacity), words.Size(gc.HeapCapacity)),
		}
		if s.troubled() && !s.explained() && gc.Pressure.Count > 0 && !s.has(heapOOM.ID) {
			finding.Severity, finding.because, finding.Details = Warning, "the heap starts small", []string{finding.Summary + "."}
		}
		return finding
	},
}

var pageFaults = &Rule{
	ID:        "page-faults",
	Meaning:   "Collections copy into memory that was never used before, so the job stands still while the kernel supplies each page.",
	Threshold: fmt.Sprintf("Information: GC is in trouble, and young collections spent %s in the kernel.", words.Duration(noticeableFaults)),
	Fix:       "-XX:+AlwaysPreTouch moves that work out of the pauses and into the JVM's start. It pays in short jobs; a long one hardly notices.",
	check: func(s *subject) *Finding {
		hit := s.worst(func(jvm *profile.JVM) float64 { return excess(jvm.GC.KernelCPU.Seconds(), noticeableFaults.Seconds()) })
		if len(hit) == 0 || !s.troubled() {
			return nil
		}
		finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return jvm.GC.Young.Longest })
		var inKernel time.Duration
		for _, jvm := range hit {
			inKernel += min(jvm.GC.KernelCPU, jvm.GC.Young.Time)
		}
		finding.Severity, finding.Needs = Info, []Need{{Want: TouchedHeap, Time: inKernel}}
		finding.Summary = fmt.Sprintf("Collections on the %s spent %s in the kernel, waiting for fresh memory", s.Title(), words.Duration(inKernel))
		return finding
	},
}

var overProvisioned = &Rule{
	ID:      "over-provisioned",
	Meaning: "A much smaller executor would do as well.",
	Threshold: fmt.Sprintf("Information: nothing is wrong or spilled, and %d times the most that any collection left (%d under ZGC and Shenandoah), "+
		"with room for the cache and %s a core, is at most %s of the heap.", roomyHeap, roomyConcurrentHeap, words.Size(heapPerCore), words.Percent(worthShrinking)),
	Fix: "A smaller heap, if the job's input does not vary much from run to run.",
	check: func(s *subject) *Finding {
		if !s.runsTasks() || s.app.Failed || len(s.app.Incidents) > 0 || s.app.Work.Spills.Count > 0 || s.Origins.Heap == profile.Assumed ||
			(!s.app.Ended || s.app.Work.Tasks.Count == 0) && max(s.Worst.Observed(), s.app.Duration) < representative || s.has(oversizedCache.ID) {
			return nil
		}
		for _, finding := range s.found {
			if finding.Severity != Info {
				return nil
			}
		}
		used, enough, evidence := s.mostUsed()
		if used == 0 || float64(enough) > worthShrinking*float64(s.Heap) {
			return nil
		}
		return &Finding{
			Severity: Info, Evidence: []profile.Evidence{evidence}, Needs: []Need{{Want: LessHeap, Bytes: enough}},
			Summary: fmt.Sprintf("The %s never needed more than %s of a heap of %s", s.Title(), words.Size(used), words.Size(s.Heap)),
		}
	},
}

// mostUsed returns an upper bound of the live data in any JVM, and a heap that holds it well.
// Both are 0 when some JVM has no bound to trust.
func (s *subject) mostUsed() (used, enough int64, evidence profile.Evidence) {
	managed := s.load.Cached + s.load.Execution
	for _, jvm := range s.JVMs {
		bound, line, garbage := jvm.GC.Retained, jvm.GC.All.Longest, false
		switch {
		case jvm.GC.Young.Count+jvm.GC.Live().Count >= enoughCollections:
		case jvm.GC.All.Count > 0:
			for _, slice := range jvm.GC.Timeline.Slices {
				bound, garbage = max(bound, slice.High()), true
			}
		case jvm.Measured.Heap > 0 && jvm.Measured.Life >= representative:
			bound, line, garbage = jvm.Measured.Heap, jvm.Measured.WorstTask, true
		case jvm.Work.Tasks.Count+jvm.Measured.Tasks.Count > 0:
			return 0, 0, line
		}
		if bound > used {
			used, evidence = bound, line
		}
		if garbage { // A peak already includes the room that the collector had.
			bound /= 2
		}
		enough = max(enough, Sufficient(s.Side, max(bound, managed+profile.Baseline), max(managed, jvm.Measured.Storage)))
	}
	return used, enough, evidence
}

// Sufficient returns a heap with room to spare for live data, of which managed is cache and
// execution memory. Tasks may hold more between collections than any reading shows, so it is generous.
func Sufficient(side *profile.Side, live, managed int64) int64 {
	factor := int64(roomyHeap)
	if side.Collector.Concurrent() {
		factor = roomyConcurrentHeap
	}
	const spare = 1.5
	granted := sparkconf.Reserved + int64(spare*float64(max(managed, live-profile.Baseline))/side.Fraction)
	return min(record.TiB, max(factor*live, granted, sparkconf.Reserved+int64(side.Cores)*heapPerCore, sparkconf.MinHeap))
}

var noGCLog = &Rule{
	ID:        NoGCLog,
	Meaning:   "The logs hold no GC output for the JVMs that run tasks, so their heaps cannot be judged.",
	Threshold: "Information. Without another finding the verdict is unknown, never healthy.",
	Fix:       "Turn GC logging on, and collect the executors' stdout.",
	check: func(s *subject) *Finding {
		if !s.runsTasks() || s.HasGC() || len(s.JVMs) == 0 && s.app.HasGC() && s.Origins.Count != profile.Read {
			return nil
		}
		finding := &Finding{Severity: Info, Summary: fmt.Sprintf("These logs hold no GC output of the %s, so pauses and live data are unseen", s.Title())}
		if s.InForce.LogsGC() {
			finding.Details = []string{"GC logging is on: add their stdout, or the GC log files, to the paths given."}
		} else {
			finding.Needs = []Need{{Want: GCLogging}}
		}
		return finding
	},
}
