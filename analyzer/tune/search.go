package tune

import (
	"math"
	"slices"

	"sparkgc/analyzer/rules"
	"sparkgc/parser/sparkconf"
)

// bounds is what a search may do.
type bounds struct {
	least, most int64 // heap
	commit      bool  // -Xms will equal the heap
}

// search returns the candidate with the least cost. Its order is fixed, and earlier ones win ties.
func (s *solver) search(b bounds) (best candidate) {
	strategies := s.model.strategies(!s.limits.NoCodeChanges && s.side == s.app.Workers)
	least := math.Inf(1)
	for _, heap := range s.heaps(b) {
		for _, count := range s.counts(heap, b) {
			for i := range strategies {
				c := candidate{Layout: s.chosen.Layout, count: count, strategy: &strategies[i], demand: s.model.after}
				c.Heap, c.Committed, c.demand.cache = heap, b.commit || c.Committed, int64(strategies[i].bytes/float64(count))
				if !s.allowed(c, b) {
					continue
				}
				for _, c.Layout = range s.layouts(c) {
					if cost := s.cost(c); cost < least {
						best, least = c, cost
					}
				}
			}
		}
	}
	return best
}

// heaps lists sizes about a tenth apart, the present one first.
func (s *solver) heaps(b bounds) []int64 {
	const reach = 4 // Beyond this factor the model is too far from what it saw.
	first := min(max(s.side.Heap, b.least), b.most)
	heaps := []int64{first}
	for heap := roundHeap(max(b.least, sparkconf.MinHeap, s.side.Heap/reach)); ; heap += heapStep(heap) {
		if heaps = append(heaps, min(heap, b.most)); heap >= min(b.most, reach*first) {
			return heaps
		}
	}
}

// counts offers more executors only once the heap can grow no further, and only for a cache.
func (s *solver) counts(heap int64, b bounds) []int {
	if n := s.side.Count; heap == b.most && s.canAddExecutors() && s.model.now.cache > 0 {
		return []int{n, (3*n + 1) / 2, 2 * n, 3 * n, 4 * n}
	}
	return []int{s.side.Count}
}

// allowed lets the heap shrink only when the cache leaves it, and only as far as is surely safe.
// Uncaching in turn is advised only where it gives memory back: for time alone its lead over
// serializing is within the error of the task times.
func (s *solver) allowed(c candidate, b bounds) bool {
	if c.Heap >= min(s.side.Heap, b.most) {
		return !c.strategy.drops
	}
	return c.strategy.drops && c.Heap >= rules.Sufficient(s.side, c.demand.managed()+c.demand.own, c.demand.managed())
}

// layouts lists the ways to divide a heap, the present one first.
func (s *solver) layouts(c candidate) (layouts []sparkconf.Layout) {
	splits := []sparkconf.Layout{c.Layout}
	if c.Collector.FixedGenerations() {
		// A young size stays as it is when the heap changes, but one that was only inferred may be a ratio.
		if c.YoungSize > 0 && c.Heap != s.side.Heap && (c.Heap < s.side.Heap || s.side.InForce.Setting(sparkconf.YoungSizeFlags...) == nil) {
			splits = nil
		}
		for ratio := 1; ratio <= highestNewRatio; ratio++ {
			split := c.Layout
			split.NewRatio, split.YoungSize = ratio, 0
			splits = append(splits, split)
		}
	}
	for _, split := range splits {
		layouts = append(layouts, split)
		if s.side != s.app.Workers || c.demand.fits(split) {
			continue
		}
		for _, fraction := range []float64{c.demand.fractionToFit(split), highestFraction} {
			higher := split
			if higher.Fraction = fraction; fraction > split.Fraction && c.demand.safeFraction(higher) {
				layouts = append(layouts, higher)
			}
		}
		// A cache that cannot fit is held down no further than the collector needs.
		lower := split
		for c.demand.cache > 0 && c.demand.crowding(lower) > 1 && lower.Fraction > lowestFraction {
			lower.Fraction = math.Round(lower.Fraction*20-1) / 20
		}
		if lower != split {
			layouts = append(layouts, lower)
		}
	}
	return layouts
}

// cost is the geometric mean of job time and memory-seconds, raised for each change, for each need
// left unmet, and steeply for a heap in which the collector would thrash.
func (s *solver) cost(c candidate) float64 {
	m := s.model
	cost := (m.time(c) + pauseWeight*m.pauseTime(c)) * math.Sqrt(float64(c.count)*float64(c.Heap+s.overheadFor(c.Heap)))
	changed := []bool{c.Heap != s.side.Heap, c.Fraction != s.side.Fraction, c.count != s.side.Count, s.resplits(c.Layout)}
	changes := len(slices.DeleteFunc(changed, func(is bool) bool { return !is })) + 3*min(1, c.strategy.edits)
	cost *= 1 + changeCost*float64(changes)
	switch {
	case c.demand.fits(c.Layout) || c.demand.managed() == c.demand.execution:
	case c.strategy.onDisk && c.demand.broadcast < c.Unified():
		cost *= overflowOnDiskCost
	default:
		cost *= unmetCost
	}
	if crowding := c.demand.crowding(c.Layout); crowding > 1 {
		const thrashing = 10
		cost *= thrashing * math.Pow(crowding, thrashing)
	}
	return cost
}

// resplits reports whether the generations' sizes need a flag.
func (s *solver) resplits(l sparkconf.Layout) bool {
	present := s.side.Layout
	present.Heap, present.Collector = l.Heap, l.Collector
	return l.Young() != present.Young() || l.YoungSize != present.YoungSize
}
