// Package synth makes large inputs for tests and benchmarks.
package synth

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strconv"
	"time"
)

// counter is a kind of value that must move on in each repetition of a log.
type counter struct {
	pattern string // its first group is the value
	layout  string // for times
	perTick int64  // how far it moves for each second of the sample; 0 moves it by its own range
}

var counters = []counter{
	{`(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.\d{3}[+-]`, "2006-01-02T15:04:05", 1},
	{`(?m:^)(\d\d/\d\d/\d\d \d\d:\d\d:\d\d)`, "06/01/02 15:04:05", 1},
	{`(\d+)\.\d{3}(?:: |s\])`, "", 1},
	{`Time":(1\d{12})`, "", 1000},
	{`GC\((\d+)`, "", 0},
	{`(?:TID |"Task ID":)(\d+)`, "", 0},
	{`(?:in stage |"Stage ID":)(\d+)`, "", 0},
}

var (
	firstWork = regexp.MustCompile(`(?m)^.*(\[GC|GC\(0\)|Got assigned task|SparkListenerJobStart)`)
	lastWork  = regexp.MustCompile(`(?m)^(Heap$|.*(gc,heap,exit|commanded a shutdown|SparkListenerApplicationEnd))`)
)

// sampleSeconds is longer than the runs that are grown.
const sampleSeconds = 40

// Grow writes sample's start, and then repeats its work with clocks and ids moved on, to size bytes.
func Grow(w io.Writer, sample []byte, size int64) error {
	type hole struct {
		before  []byte
		counter int
		value   int64
	}
	start, end := firstWork.FindIndex(sample)[0], bytes.LastIndexByte(sample, '\n')+1
	if last := lastWork.FindIndex(sample); last != nil {
		end = last[0]
	}
	pattern := ""
	for _, c := range counters {
		pattern += "|" + c.pattern
	}
	var holes []hole
	body, done, steps := sample[start:end], 0, make([]int64, len(counters))
	for _, match := range regexp.MustCompile(pattern[1:]).FindAllSubmatchIndex(body, -1) {
		for i, c := range counters {
			if from, to := match[2+2*i], match[3+2*i]; from >= 0 {
				value, _ := strconv.ParseInt(string(body[from:to]), 10, 64)
				if at, err := time.Parse(c.layout, string(body[from:to])); err == nil {
					value = at.Unix()
				}
				if steps[i] = max(steps[i], value+1); c.perTick > 0 {
					steps[i] = c.perTick * sampleSeconds
				}
				holes, done = append(holes, hole{body[done:from], i, value}), to
			}
		}
	}
	out, text := bufio.NewWriterSize(w, 1<<20), bytes.Clone(sample[:start])
	for round := int64(0); size > 0; round++ {
		for _, h := range holes {
			value := h.value + round*steps[h.counter]
			if text = append(text, h.before...); counters[h.counter].layout != "" {
				text = time.Unix(value, 0).UTC().AppendFormat(text, counters[h.counter].layout)
			} else {
				text = strconv.AppendInt(text, value, 10)
			}
		}
		n, err := out.Write(append(text, body[done:]...))
		if err != nil {
			return err
		}
		size, text = size-int64(n), text[:0]
	}
	return out.Flush()
}
