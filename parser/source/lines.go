package source

import (
	"bytes"
	"fmt"
	"io"

	"golang.org/x/text/transform"

	"sparkgc/parser/codec"
	"sparkgc/parser/scan"
)

const (
	// MaxLine bounds a line. Only the plans in an event log come near it, and they are not needed.
	MaxLine = 8 << 20
	// maxSkippedLine is where input without line ends is given up as no log at all.
	maxSkippedLine = 512 << 20
)

// Stream is one log: a file, or a part of one that a wrapper had joined with others.
type Stream struct {
	File string // what a reader can open
	Path string // File, then the place within it; this says which JVM wrote the log
}

// LineSink receives the lines of one stream. A line has no line end and is valid during the call.
type LineSink interface {
	Line(text []byte, number int)
	// Overlong stands for a line longer than MaxLine, of which start is the beginning.
	Overlong(start []byte, number int)
	Close()
}

func (v *visit) text(name string, input io.Reader, head []byte) error {
	decoded := decodeHead(head)
	if len(decoded) != len(head) { // Without a mark the transformer would only copy.
		input = transform.NewReader(input, byteOrderMark())
	}
	sink := unwrap(name, decoded, v.Visitor)
	defer sink.Close()
	ahead := readAhead(input, (*chunk).index)
	defer ahead.Close()
	return (&splitter{sink: sink}).run(ahead)
}

type splitter struct {
	sink    LineSink
	number  int
	carried []byte // the start of a line that goes on in the next chunk
	length  int    // of that line so far, which may be more than is carried
}

func (s *splitter) run(input *chunks) error {
	for {
		next, err := input.next()
		if err != nil {
			if s.length > 0 {
				s.finishCarried()
			}
			return ignoreEOF(err)
		}
		s.split(next)
		if s.length > maxSkippedLine {
			return fmt.Errorf("%w: line %d is longer than %d MiB", codec.ErrLimit, s.number+1, maxSkippedLine>>20)
		}
	}
}

func (s *splitter) split(c *chunk) {
	start := int32(0)
	for _, end := range c.ends {
		switch line := c.data[start:end]; {
		case s.length > 0:
			s.carry(line)
			s.finishCarried()
		case c.plain:
			s.number++
			s.sink.Line(line, s.number)
		default:
			s.number++
			passClean(s.sink, line, s.number)
		}
		start = end + 1
	}
	s.carry(c.data[start:])
}

func (s *splitter) carry(data []byte) {
	s.length += len(data)
	if len(s.carried) == 0 { // Truncating a file in use leaves a hole of zeros at its start.
		data = bytes.TrimLeft(data, "\x00")
	}
	s.carried = append(s.carried, data[:min(len(data), MaxLine+1-len(s.carried))]...)
}

func (s *splitter) finishCarried() {
	if s.number++; len(s.carried) > MaxLine {
		s.sink.Overlong(s.carried, s.number)
	} else {
		passClean(s.sink, s.carried, s.number)
	}
	s.carried, s.length = s.carried[:0], 0
}

const (
	escape       = 0x1b
	noBreakSpace = "\u00a0" // what a web page turns spaces into
)

// passClean passes on a line as a terminal would show it: without colour escapes, and with each
// piece that a progress bar overwrote as a line of its own.
func passClean(sink LineSink, line []byte, number int) {
	line = bytes.TrimRight(bytes.TrimLeft(line, "\x00"), "\r")
	if bytes.IndexByte(line, escape) >= 0 {
		line = stripEscapes(line)
	}
	if scan.Contains(line, noBreakSpace) {
		line = bytes.ReplaceAll(line, []byte(noBreakSpace), []byte(" "))
	}
	for piece := range bytes.SplitSeq(line, []byte{'\r'}) {
		sink.Line(piece, number)
	}
}

func stripEscapes(line []byte) []byte {
	kept := line[:0]
	for i := 0; i < len(line); i++ {
		if line[i] != escape {
			kept = append(kept, line[i])
			continue
		}
		if i+1 < len(line) && line[i+1] == '[' {
			for i += 2; i < len(line) && line[i] < '@'; {
				i++
			}
		}
	}
	return kept
}
