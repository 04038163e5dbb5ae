package sparkconf

import (
	"math/bits"

	"sparkgc/parser/record"
)

// Figures from UnifiedMemoryManager, ResourceProfile and HotSpot's defaults.
const (
	Reserved        = 300 * record.MiB
	DefaultHeap     = record.GiB
	DefaultNewRatio = 2
	// MinHeap is the smallest round heap that every collector leaves Spark's required 450 MiB of.
	MinHeap = 640 * record.MiB
	// MaxCompressedHeap is the largest round heap with compressed object pointers.
	MaxCompressedHeap = 31 * record.GiB
	// PodOverheadFactor is the default for Python and R on Kubernetes.
	PodOverheadFactor = 0.4
	MaxRegion         = 32 * record.MiB

	minOverhead           = 384 * record.MiB
	defaultOverheadFactor = 0.1
)

// DefaultFraction returns the default of spark.memory.fraction.
func DefaultFraction(spark Version) float64 {
	if spark.Before(2, 0) {
		return 0.75
	}
	return 0.6
}

// DefaultOverhead returns the memory that a container gets beside its heap. A factor of 0 is Spark's own.
func DefaultOverhead(heap int64, factor float64) int64 {
	if factor == 0 {
		factor = defaultOverheadFactor
	}
	return max(minOverhead, int64(float64(heap)*factor)/record.MiB*record.MiB)
}

// DefaultRegion returns the size of G1's regions: a power of two that gives about 2048 of them.
func DefaultRegion(heap int64) int64 {
	wanted := min(max(heap/2048, record.MiB), MaxRegion)
	return 1 << bits.Len64(uint64(wanted-1))
}

// Layout is how a JVM's heap is divided.
type Layout struct {
	Collector record.Collector
	Heap      int64
	Committed bool  // -Xms equals -Xmx
	NewRatio  int   // 0 when not set
	YoungSize int64 // fixed by -Xmn, or as seen in the log; it overrides NewRatio
	Fraction  float64
}

// Young returns the largest size of the young generation, or 0 where it has no fixed one.
func (l Layout) Young() int64 {
	switch {
	case !l.Collector.FixedGenerations():
		return 0
	case l.YoungSize > 0:
		return min(l.YoungSize, l.Heap)
	case l.NewRatio > 0:
		return l.Heap / int64(l.NewRatio+1)
	}
	return l.Heap / (DefaultNewRatio + 1)
}

// Old returns the room for long-lived data.
func (l Layout) Old() int64 { return l.Heap - l.Young() }

// usable returns Runtime.maxMemory(), which leaves out one survivor space.
func (l Layout) usable() int64 {
	switch {
	case l.Collector != record.Parallel:
		return l.Heap - l.Young()/10
	case l.Committed:
		return l.Heap - l.Young()/8
	}
	return l.Heap - l.Young()/3
}

// Managed returns the part of the heap that spark.memory.fraction is a fraction of.
func (l Layout) Managed() int64 { return max(0, l.usable()-Reserved) }

// Unified returns the memory that the cache and execution share.
func (l Layout) Unified() int64 { return int64(float64(l.Managed()) * l.Fraction) }
