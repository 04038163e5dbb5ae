package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"time"

	"sparkgc/analyzer"
	"sparkgc/parser/record"
)

var pauseColumns = []string{
	"file", "line", "log", "jvm", "collector", "kind", "cause", "uptime_s", "time", "duration_s",
	"heap_before_bytes", "heap_after_bytes", "heap_committed_bytes", "young_before_bytes", "young_after_bytes", "old_before_bytes", "old_after_bytes",
}

// PauseWriter writes one row for each pause. A log has millions, so rows are appended by hand; the
// only text from outside, the two names, goes through the standard encoders once for each log.
type PauseWriter struct {
	out       *bufio.Writer
	starts    []string // what stands before each column
	end, null string
	quote     string
	encode    func(string) string

	log, encodedFile, encodedLog string
	header                       string
	row                          []byte
	column                       int
}

// NewPauseWriter writes JSON Lines, or else CSV.
func NewPauseWriter(w io.Writer, jsonLines bool) *PauseWriter {
	p := &PauseWriter{out: bufio.NewWriterSize(w, 64<<10), end: "\n", encode: csvField}
	for _, name := range pauseColumns {
		if p.header += "," + name; jsonLines {
			p.starts = append(p.starts, `,"`+name+`":`)
		} else {
			p.starts = append(p.starts, ",")
		}
	}
	p.starts[0], p.header = p.starts[0][1:], p.header[1:]+"\n"
	if jsonLines {
		p.starts[0], p.header, p.end, p.null, p.quote, p.encode = "{"+p.starts[0], "", "}\n", "null", `"`, jsonString
	}
	return p
}

// Neither encoder can fail on a string and a buffer.

func csvField(text string) string {
	var field bytes.Buffer
	_ = csv.NewWriter(&field).WriteAll([][]string{{inert(text)}})
	return string(bytes.TrimSuffix(field.Bytes(), []byte("\n")))
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// Write adds a row.
func (p *PauseWriter) Write(pause *analyzer.Pause) error {
	if pause.Log != p.log {
		p.log, p.encodedFile, p.encodedLog = pause.Log, p.encode(pause.File), p.encode(pause.Log)
	}
	p.row, p.column, p.header = append(p.row[:0], p.header...), 0, ""
	p.next(true)
	p.row = append(p.row, p.encodedFile...)
	p.number(true, int64(pause.Line))
	p.next(true)
	p.row = append(p.row, p.encodedLog...)
	p.number(true, int64(pause.JVM))
	p.word(string(pause.Collector))
	p.word(pause.Kind.String())
	p.word(pause.Cause.String())
	p.seconds(pause.HasUptime, pause.Uptime)
	if p.next(pause.Wall != 0) {
		p.row = append(time.UnixMilli(int64(pause.Wall)).UTC().AppendFormat(append(p.row, p.quote...), "2006-01-02T15:04:05.000Z"), p.quote...)
	}
	p.seconds(true, pause.Duration)
	p.usage(&pause.Heap)
	p.number(pause.Heap.Capacity > 0, pause.Heap.Capacity)
	p.usage(&pause.Young)
	p.usage(&pause.Old)
	p.row = append(p.row, p.end...)
	_, err := p.out.Write(p.row)
	return err
}

// next begins a column, and fills it when its value is unknown.
func (p *PauseWriter) next(known bool) bool {
	p.row = append(p.row, p.starts[p.column]...)
	if p.column++; !known {
		p.row = append(p.row, p.null...)
	}
	return known
}

func (p *PauseWriter) number(known bool, value int64) {
	if p.next(known) {
		p.row = strconv.AppendInt(p.row, value, 10)
	}
}

func (p *PauseWriter) word(text string) {
	if p.next(text != "") {
		p.row = append(append(append(p.row, p.quote...), text...), p.quote...)
	}
}

func (p *PauseWriter) seconds(known bool, value time.Duration) {
	if p.next(known) {
		p.row = strconv.AppendFloat(p.row, float64(value)/float64(time.Second), 'f', -1, 64)
	}
}

func (p *PauseWriter) usage(u *record.Usage) {
	p.number(u.Known, u.Before)
	p.number(u.Known, u.After)
}

// Flush writes what is buffered.
func (p *PauseWriter) Flush() error { return p.out.Flush() }
