package profile

import (
	"math"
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

// Slice sums up the collections that began in it. There are many, so its fields are small.
type Slice struct {
	Paused    float32 // seconds
	high, low uint32  // KiB
	Fulls     int32
}

// High returns the most bytes in use before a collection, or 0 without any.
func (s Slice) High() int64 { return int64(s.high) * record.KiB }

// Low returns the least bytes in use after one.
func (s Slice) Low() int64 { return int64(s.low) * record.KiB }

func (s *Slice) merge(other Slice) {
	s.Paused, s.Fulls, s.high = s.Paused+other.Paused, s.Fulls+other.Fulls, max(s.high, other.high)
	if s.low == 0 || other.low > 0 && other.low < s.low {
		s.low = other.low
	}
}

func kibibytes(bytes int64) uint32 { return uint32(min(bytes/record.KiB, math.MaxUint32)) }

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
		slice.merge(Slice{high: kibibytes(c.Heap.Before), low: kibibytes(c.Heap.After)})
	}
	for end := start + c.Duration.Microseconds(); ; slice = t.at(start) {
		next := min(end, (start>>t.shift()+1)<<t.shift())
		slice.Paused += float32(next-start) / second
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
