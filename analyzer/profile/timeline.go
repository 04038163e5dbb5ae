package profile

import (
	"cmp"
	"time"

	"sparkgc/parser/record"
)

const (
	maxSlices   = 256
	finestShift = 18 // slices start at 2^18 µs, about a quarter of a second
)

// Timeline is a JVM's life in slices of equal length, which doubles whenever they run out.
// Slices keep extremes, so no spike is lost.
type Timeline struct {
	Slices  []Slice
	first   int64 // the number of Slices[0], counted from the clock's zero
	doubled int
}

// Slice sums up the collections that began in it.
type Slice struct {
	Paused    time.Duration
	High, Low int64 // the most before a collection and the least after one; 0 without any
	Fulls     int
}

func (s *Slice) merge(other Slice) {
	s.Paused, s.Fulls, s.High = s.Paused+other.Paused, s.Fulls+other.Fulls, max(s.High, other.High)
	s.Low = min(cmp.Or(s.Low, other.Low), cmp.Or(other.Low, s.Low))
}

func (t *Timeline) shift() int { return finestShift + t.doubled }

// Width returns the length of a slice.
func (t *Timeline) Width() time.Duration { return time.Microsecond << t.shift() }

// Start returns when slice i begins, in microseconds on the JVM's clock.
func (t *Timeline) Start(i int) int64 { return (t.first + int64(i)) << t.shift() }

func (t *Timeline) at(micros int64) *Slice {
	if len(t.Slices) == 0 {
		t.first = micros >> t.shift()
	}
	for micros>>t.shift()-t.first >= maxSlices {
		t.double()
	}
	i := int(max(0, micros>>t.shift()-t.first))
	for len(t.Slices) <= i {
		t.Slices = append(t.Slices, Slice{})
	}
	return &t.Slices[i]
}

func (t *Timeline) double() {
	size := 0
	for i, slice := range t.Slices {
		t.Slices[i] = Slice{}
		size = int((t.first+int64(i))>>1-t.first>>1) + 1
		t.Slices[size-1].merge(slice)
	}
	t.Slices, t.first, t.doubled = t.Slices[:size], t.first>>1, t.doubled+1
}

func (t *Timeline) add(start int64, c *record.Collection) {
	slice := t.at(start)
	if c.Kind == record.Full {
		slice.Fulls++
	}
	if c.Heap.Known && c.Kind != record.Phase {
		slice.High = max(slice.High, c.Heap.Before)
		if slice.Low == 0 || c.Heap.After < slice.Low {
			slice.Low = c.Heap.After
		}
	}
	for end := start + c.Duration.Microseconds(); ; slice = t.at(start) {
		next := min(end, (start>>t.shift()+1)<<t.shift())
		slice.Paused += time.Duration(next-start) * time.Microsecond
		if start = next; start >= end {
			return
		}
	}
}

func (t *Timeline) merge(later *Timeline) {
	for t.doubled < later.doubled {
		t.double()
	}
	for i, slice := range later.Slices {
		t.at(later.Start(i)).merge(slice)
	}
}
