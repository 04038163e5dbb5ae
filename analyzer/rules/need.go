package rules

import (
	"time"

	"sparkgc/analyzer/profile"
)

// Want is a kind of need.
type Want int

const (
	// LessGC asks for a heap, generations and cache that together collect less.
	LessGC Want = iota
	// FitCache asks for the cache to fit, or to cost less for not fitting.
	FitCache
	// SurviveOOM asks for more heap than the Bytes that ran out. Where the tasks' results filled it, Results estimates them.
	SurviveOOM
	// HoldBroadcast asks for room for a broadcast of Bytes that no executor has held yet.
	HoldBroadcast
	// SmallerTasks asks that a task of Stage needs less than the Bytes it did.
	SmallerTasks
	// MoreOffHeap asks for more room beside the heap; the container had used Bytes of Limit.
	MoreOffHeap
	MoreDirectMemory
	MoreMetaspace
	LargerResults // of Bytes in all
	LargerRegions
	// DieYoung asks that the tasks' data is not promoted.
	DieYoung
	CommittedHeap // as growing took Time
	TouchedHeap   // as page faults took Time
	NoMetadataGC  // which took Time
	NoExplicitGC
	// LessHeap says that a heap of Bytes would do.
	LessHeap
	// DropCache says that RDD is not worth caching.
	DropCache
	GCLogging
)

// Need is what would answer a finding, in terms of memory and not of settings.
type Need struct {
	Want                  Want
	Bytes, Limit, Results int64
	Time                  time.Duration
	Stage                 *profile.Stage
	RDD                   *profile.RDD
}
