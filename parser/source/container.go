package source

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"sparkgc/parser/scan"
)

// containerLog takes off what a container runtime adds to each line, and joins the lines it cut.
//
//	2025-03-11T08:15:14.213100000Z stdout P text             CRI; P is partial, F is final
//	2025-03-11T08:15:14.213100000Z text                      kubectl logs --timestamps
//	{"log":"text\n","stream":"stdout","time":"..."}          Docker; partial without the \n
type containerLog struct {
	LineSink
	partial   [2]partialLine // stdout, stderr
	unescaped []byte
}

type partialLine struct {
	text   []byte
	number int
}

// cutStamp cuts an RFC 3339 time with more than milliseconds, which no log4j pattern in common
// use and no JVM prints, or any such time that CRI's stream name follows.
func cutStamp(line []byte) ([]byte, bool) {
	const seconds = len("2006-01-02T15:04:05")
	if len(line) <= seconds || line[10] != 'T' || line[4] != '-' || line[16] != ':' {
		return line, false
	}
	end := bytes.IndexByte(line[seconds:], ' ')
	if end < 0 || end > len(".999999999+00:00") || line[seconds+end-1] == ':' {
		return line, false
	}
	rest := line[seconds+end+1:]
	return rest, scan.Digit(scan.At(line, seconds+4)) && line[seconds] == '.' || isCRI(rest)
}

func isCRI(rest []byte) bool {
	return (scan.Has(rest, "stdout ") || scan.Has(rest, "stderr ")) && (scan.At(rest, 7) == 'F' || scan.At(rest, 7) == 'P')
}

const dockerStart = `{"log":"`

func isDockerLine(line []byte) bool { return scan.Has(line, dockerStart) }

func (c *containerLog) Line(line []byte, number int) {
	if isDockerLine(line) {
		text, rest := c.unescape(line[len(dockerStart):])
		text, final := bytes.CutSuffix(text, []byte{'\n'})
		c.piece(text, number, scan.Has(rest, `,"stream":"stderr"`), final)
		return
	}
	rest, stamped := cutStamp(line)
	switch {
	case !stamped:
		c.LineSink.Line(line, number)
	case isCRI(rest):
		c.piece(rest[min(len(rest), len("stdout F ")):], number, rest[3] == 'e', rest[7] == 'F')
	default:
		c.LineSink.Line(rest, number)
	}
}

func (c *containerLog) piece(text []byte, number int, stderr, final bool) {
	partial := &c.partial[0]
	if stderr {
		partial = &c.partial[1]
	}
	if final && partial.number == 0 {
		c.LineSink.Line(text, number)
		return
	}
	if partial.number == 0 {
		partial.number = number
	}
	partial.text = append(partial.text, text[:min(len(text), MaxLine+1-len(partial.text))]...)
	if final {
		c.flush(partial)
	}
}

func (c *containerLog) flush(partial *partialLine) {
	if len(partial.text) > MaxLine {
		c.Overlong(partial.text, partial.number)
	} else if partial.number > 0 {
		c.LineSink.Line(partial.text, partial.number)
	}
	*partial = partialLine{text: partial.text[:0]}
}

// unescape decodes a JSON string up to its closing quote, into a reused buffer: every line of a
// Docker log needs it, and encoding/json would allocate for each.
func (c *containerLog) unescape(quoted []byte) (text, rest []byte) {
	text, coloured := c.unescaped[:0], false
	for end := -1; ; {
		if end < 0 {
			if end = bytes.IndexByte(quoted, '"'); end < 0 {
				end = len(quoted) // cut off
			}
		}
		slash := bytes.IndexByte(quoted[:end], '\\')
		if slash < 0 {
			text, rest = append(text, quoted[:end]...), quoted[min(end+1, len(quoted)):]
			break
		}
		char, width := escapedRune(quoted[slash:])
		if text = append(text, quoted[:slash]...); char != '\r' {
			text = utf8.AppendRune(text, char)
		}
		coloured = coloured || char == escape
		quoted, end = quoted[slash+width:], end-slash-width
	}
	if c.unescaped = text; coloured {
		text = stripEscapes(text)
	}
	return text, rest
}

func escapedRune(b []byte) (char rune, width int) {
	switch letter := scan.At(b, 1); {
	case letter == 'n':
		return '\n', 2
	case letter == 't':
		return '\t', 2
	case letter == 'r':
		return '\r', 2
	case letter == 'u' && len(b) >= 6:
		code, _ := strconv.ParseUint(string(b[2:6]), 16, 16)
		return rune(code), 6
	default:
		return rune(letter), min(2, len(b))
	}
}

func (c *containerLog) Close() {
	c.flush(&c.partial[0])
	c.flush(&c.partial[1])
	c.LineSink.Close()
}
