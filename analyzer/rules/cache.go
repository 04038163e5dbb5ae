package rules

import (
	"fmt"
	"slices"
	"strconv"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/words"
)

func nameRDDs(rdds []*profile.RDD) (name, takes string) {
	var ids []string
	for _, rdd := range rdds {
		ids = append(ids, strconv.Itoa(rdd.ID))
	}
	if len(ids) == 1 {
		return "RDD " + ids[0], "s"
	}
	return "RDDs " + words.List(ids), ""
}

func (s *subject) rdds(keep func(*profile.RDD) bool) []*profile.RDD {
	if !s.runsTasks() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.app.Cache.RDDs), func(rdd *profile.RDD) bool { return !keep(rdd) })
}

// crowded reports whether live data leaves the collector too little room.
func (s *subject) crowded() bool {
	limit := crowdedRegions
	if s.Collector.FixedGenerations() {
		limit = crowded
	}
	return s.troubled() && float64(s.load.Live) >= limit*float64(s.Old())
}

// roomSize describes where long-lived data must fit, with the setting behind it.
func (s *subject) roomSize() string {
	text := s.room() + " holds " + words.Size(s.Old())
	if s.Collector.FixedGenerations() && s.NewRatio > 0 && s.YoungSize == 0 {
		text += fmt.Sprintf(" (NewRatio=%d)", s.NewRatio)
	}
	return text
}

var oversizedCache = &Rule{
	ID:      "oversized-cache",
	Meaning: "Cached data does not fit storage memory, or fits it but crowds the old generation.",
	Threshold: fmt.Sprintf("Warning when blocks were refused, or evicted and needed again; or when GC is in trouble, live data takes %s "+
		"of the old generation (%s of the heap under G1) and %s of it is cache. Eviction of blocks that nothing reads again is information.",
		words.Percent(crowded), words.Percent(crowdedRegions), words.Percent(dominant)),
	Fix: "A serialized storage level with Kryo, a larger old generation or heap, or no cache where computing again is cheaper.",
	check: func(s *subject) *Finding {
		finding := s.overflow()
		if s.runsTasks() && s.crowded() && float64(s.load.Cached) >= dominant*float64(s.load.Live) {
			finding = s.crowding(finding)
		}
		return finding
	},
}

func (s *subject) overflow() *Finding {
	hit := s.rdds(func(rdd *profile.RDD) bool { return rdd.Overflowed })
	if len(hit) == 0 {
		return nil
	}
	cache, top := &s.app.Cache, hit[0]
	finding := &Finding{Severity: Info, Summary: "Older cached data was evicted, and not needed again"}
	var refusals, evictions int
	for i, rdd := range hit {
		if i < maxEvidence {
			evidence := []profile.Evidence{rdd.FirstRefusal, rdd.FirstEviction, rdd.FirstStore}
			finding.Evidence = append(finding.Evidence, evidence[max(0, slices.IndexFunc(evidence, func(e profile.Evidence) bool { return e.Found() }))])
		}
		refusals, evictions = refusals+max(rdd.MeasuredRefusals, min(1, rdd.Refusals)), evictions+rdd.Evictions
		if rdd.Refusals > 0 || rdd.Evictions == 0 || rdd.Stores > rdd.Parts || rdd.DiskWrites > 0 {
			finding.Severity, finding.Summary = Warning, "The cache does not fit in memory"
			finding.Needs = []Need{{Want: FitCache}}
		}
	}
	name, verb := nameRDDs(hit)
	bound := "about"
	if top.Stores == 0 {
		bound = "over"
	}
	if len(hit) < len(cache.RDDs) && cache.Demand > top.Whole {
		name, verb = "The cached RDDs", ""
	}
	finding.Details = []string{fmt.Sprintf("%s need%s %s %s; storage memory holds %s (%s of %s).", name, verb, bound,
		words.Size(cache.Demand), words.Size(s.Capacity*int64(s.Count)), words.Count(s.Count, string(s.Role)), words.Size(s.Capacity))}
	fate := "computed again when read"
	if top.UsesDisk() {
		fate = "read back from disk"
	}
	switch {
	case refusals > 0:
		finding.Details = append(finding.Details, fmt.Sprintf("A block found no room %s; such blocks are %s.", words.Count(refusals, "time"), fate))
	case evictions > 0:
		finding.Details = append(finding.Details, fmt.Sprintf("A block was evicted %s; such blocks are %s.", words.Count(evictions, "time"), fate))
	}
	if finding.Severity == Warning && s.troubled() && float64(s.load.Cached) >= contributing*float64(s.load.Live) {
		finding.because = "the cache does not fit in memory"
	}
	return finding
}

func (s *subject) crowding(overflow *Finding) *Finding {
	cached := s.rdds(func(rdd *profile.RDD) bool { return rdd.Peak > 0 && rdd.Peak >= s.app.Cache.Peak/10 })
	if len(cached) == 0 {
		return overflow
	}
	name, verb := nameRDDs(cached)
	finding := &Finding{
		Severity: Warning, Summary: "The cache fills " + s.room(), because: "the cache fills " + s.room(),
		Details:  []string{fmt.Sprintf("%s take%s %s on each %s; %s.", name, verb, words.Size(s.load.Cached), s.Role, s.roomSize())},
		Evidence: []profile.Evidence{cached[0].FirstStore, s.load.Evidence}, Needs: []Need{{Want: LessGC}},
	}
	if overflow != nil && overflow.Severity == Warning {
		finding.Details = append(finding.Details, overflow.Details[0])
		finding.Evidence, finding.Needs = append(finding.Evidence, overflow.Evidence[0]), append(finding.Needs, overflow.Needs...)
	}
	return finding
}

// neverRead is certain only when the job ran to its end, and its reads would have been logged.
func (s *subject) neverRead(rdd *profile.RDD) bool {
	complete := rdd.Witnessed && len(s.JVMs) >= s.Count && s.app.Work.Tasks.Count >= rdd.Parts || rdd.Stages > 0 && !s.app.Compacted
	return complete && s.app.Ended && !s.app.Failed && rdd.Hits == 0 && rdd.Rereads() == 0 && rdd.Stages <= 1
}

var unusedCache = &Rule{
	ID:        "unused-cache",
	Meaning:   "An RDD was cached and never read again.",
	Threshold: "Information: the job ran to its end, and no task or later stage read the RDD. RDDs under a twentieth of storage memory are ignored.",
	Fix:       "Remove its cache() or persist() call.",
	check: func(s *subject) *Finding {
		hit := s.rdds(func(rdd *profile.RDD) bool { return s.neverRead(rdd) && rdd.Whole/int64(s.Count) > s.Capacity/20 })
		if len(hit) == 0 {
			return nil
		}
		finding := &Finding{Severity: Info}
		var size int64
		for i, rdd := range hit {
			if size += rdd.Whole; i < maxEvidence {
				finding.Evidence = append(finding.Evidence, rdd.FirstStore)
			}
			finding.Needs = append(finding.Needs, Need{Want: DropCache, RDD: rdd})
		}
		name, _ := nameRDDs(hit)
		finding.Summary = fmt.Sprintf("Nothing read %s (%s) from the cache", name, words.Size(size))
		return finding
	},
}

var largeBroadcast = &Rule{
	ID:      "large-broadcast",
	Meaning: "A broadcast value fills the heap. Every executor holds a whole copy, even one that Spark could not fit in storage memory.",
	Threshold: fmt.Sprintf("Warning when GC is in trouble, and a broadcast of %s or more is %s of the live data and crowds the heap or was refused; "+
		"or after an OOM or a run of Full GCs, when no executor held it and the driver had made one of %[2]s of the executors' heap.", words.Size(largeBroadcastBytes), words.Percent(dominant)),
	Fix: "More heap, or a more compact value: primitive arrays in place of maps of boxed values.",
	check: func(s *subject) *Finding {
		if sent := s.load.Unbuilt; sent != nil && s.Origins.Heap != profile.Assumed && float64(sent.Largest) >= dominant*float64(s.Heap) {
			return &Finding{
				Severity: Warning, Summary: "A broadcast is too large for the executors", because: "a broadcast is too large",
				Details: []string{fmt.Sprintf("The driver made a broadcast of %s or more, which each executor must hold in a heap of %s.",
					words.Size(sent.Largest), words.Size(s.Heap))},
				Evidence: []profile.Evidence{sent.Evidence}, Needs: []Need{{Want: HoldBroadcast, Bytes: sent.Largest}},
			}
		}
		hit := s.worst(func(jvm *profile.JVM) float64 {
			if float64(jvm.Broadcasts.Largest) < dominant*float64(s.load.Live) {
				return 0
			}
			return excess(float64(jvm.Broadcasts.Largest), float64(largeBroadcastBytes))
		})
		if len(hit) == 0 || !s.troubled() || !s.crowded() && !hit[0].Broadcasts.Refused || s.explained() {
			return nil
		}
		finding := about(hit, func(jvm *profile.JVM) profile.Evidence { return jvm.Broadcasts.Evidence })
		finding.Severity, finding.Summary, finding.because = Warning, "A broadcast fills "+s.room(), "a broadcast fills "+s.room()
		finding.Details = []string{fmt.Sprintf("With a broadcast of %s, live data reaches %s; %s.", words.Size(hit[0].Broadcasts.Largest), words.Size(s.load.Live), s.roomSize())}
		if hit[0].Broadcasts.Refused {
			finding.Details = append(finding.Details, "It did not fit storage memory, so tasks read it back from disk whenever the JVM has let it go.")
		}
		finding.Needs = []Need{{Want: LessGC}}
		return finding
	},
}
