// Package gclog reads HotSpot's GC logs: the legacy form of JDK 6 to 8 and unified logging.
package gclog

import (
	"bytes"
	"hash/crc32"
	"time"

	"sparkgc/parser/record"
	"sparkgc/parser/scan"
)

const (
	// recentPauses covers the 8 KiB that Spark's log copier can write a second time as a JVM exits.
	recentPauses = 128
	// clockJitter is how far uptime may step back within one JVM, as threads stamp before they write.
	clockJitter = time.Second
	// earlyUptime is the age by which a new JVM has surely collected, if it works at all.
	earlyUptime = time.Minute
	// maxQuote bounds the copy kept of a record's first line.
	maxQuote = 400
)

// Parser reads the GC output of one stream.
type Parser struct {
	sink      record.Sink
	clock     scan.Clock
	fact      record.Fact
	collector record.Collector
	legacy    legacyState
	unified   unifiedState
	header    headerState

	effort      record.Collection
	wantsEffort bool

	last   mark
	recent [recentPauses]mark
	count  int
}

// mark is enough of a pause to know it again.
type mark struct {
	uptime, duration time.Duration
	wall             record.Instant
	number, after    int64
}

// New returns a parser that writes to sink.
func New(sink record.Sink) *Parser { return &Parser{sink: sink} }

// Line reads a line that may begin with GC output, and reports whether it held nothing else.
func (p *Parser) Line(text []byte, number int) bool {
	if p.legacy.open() {
		p.scanLegacy(text, 0, number)
		return false
	}
	start := 0
	for start < len(text) && text[start] == ' ' {
		start++
	}
	switch first := scan.At(text, start); {
	case first == '[' && start > 0 && p.isG1Detail(text[start+1:]):
		return true
	case first == '[' && opensLegacy(text[start+1:]), scan.Digit(first) && scan.At(text, start+2) != '/' && isStamp(text, start):
		return p.scanLegacy(text, start, number)
	case first == '[' || first == 'G':
		return p.unifiedLine(text, start, number) || p.headerLine(text[start:], number)
	case scan.Digit(first):
		return p.rotationLine(text)
	default:
		return p.headerLine(text[start:], number)
	}
}

// Embedded looks for GC output behind other text, such as a launcher's prefix or a quote mark.
func (p *Parser) Embedded(text []byte, number int) {
	if p.legacy.lastLine == number && p.legacy.open() {
		return
	}
	bracket := bytes.IndexByte(text, '[')
	switch {
	case bracket < 0 && !scan.Contains(text, "GC("):
	case p.unifiedLine(text, max(bracket, 0), number):
	case p.legacy.lastLine != number && (scan.Contains(text, "[GC") || scan.Contains(text, "[Full GC") || scan.Contains(text, "[Eden: ")):
		p.scanLegacy(text, 0, number)
	}
}

// Flush ends whatever record is in hand. Call it at the end of the stream.
func (p *Parser) Flush() {
	p.flushLegacy()
	p.flushUnified()
}

func (p *Parser) tell(topic record.Topic, line int, value string, number int64) {
	p.fact = record.Fact{Pos: record.Pos{Line: line}, Topic: topic, Value: value, Number: number}
	p.sink.Fact(&p.fact)
}

func (p *Parser) uses(collector record.Collector, line int) {
	if p.collector != collector {
		p.collector = collector
		p.tell(record.CollectorUsed, line, string(collector), 0)
	}
}

func (p *Parser) torn(line int) { p.sink.Damage(record.Damage{Line: line, Reason: "torn GC record"}) }

// newJVM forgets the JVM so far.
func (p *Parser) newJVM(topic record.Topic, line int) {
	p.tell(topic, line, "", 0)
	p.collector, p.last, p.count, p.header = "", mark{}, 0, headerState{}
}

func markOf(c *record.Collection) mark {
	if !c.Heap.Known { // Two of ZGC's pauses can share a millisecond and a length.
		return mark{c.Uptime, c.Duration, c.Wall, c.Number, int64(crc32.ChecksumIEEE(c.Text[:min(len(c.Text), maxQuote)]))}
	}
	return mark{c.Uptime, c.Duration, c.Wall, c.Number, c.Heap.After}
}

// emit passes a finished record on, unless it repeats an earlier one.
func (p *Parser) emit(c *record.Collection, collector record.Collector) {
	now := markOf(c)
	if c.Kind.IsPause() {
		if p.count > 0 && p.repeats(now, c.HasUptime) {
			return
		}
		if p.count > 0 && p.isAnotherJVM(now, c.HasUptime) {
			p.newJVM(record.JVMReplaced, c.Line)
		}
		p.last, p.recent[p.count%recentPauses] = now, now
		p.count++
		p.header.exited, p.wantsEffort = false, c.Kind == record.Young && c.Young.Known
	}
	if collector != "" && (collector != record.Serial || p.collector != record.CMS) { // CMS can pair with DefNew.
		p.uses(collector, c.Line)
	}
	p.sink.Collection(c)
}

// readEffort reads the CPU seconds that follow a young collection: "0.01 sys=0.02" or "0.01s Sys=0.02s".
func (p *Parser) readEffort(seconds []byte) {
	if !p.wantsEffort {
		return
	}
	user, end := scan.Decimal(seconds, 0)
	if scan.At(seconds, end) == 's' {
		end++
	}
	kernel, _ := scan.Decimal(seconds, end+len(" sys="))
	p.effort.Kind, p.wantsEffort = record.Effort, false
	p.effort.Duration, p.effort.Kernel = time.Duration(user.Times(int64(time.Second))), time.Duration(kernel.Times(int64(time.Second)))
	p.sink.Collection(&p.effort)
}

func (p *Parser) repeats(now mark, hasUptime bool) bool {
	timed := hasUptime || now.wall != 0
	if !timed && !p.header.exited || now.uptime > p.last.uptime || now.wall > p.last.wall {
		return false
	}
	for _, earlier := range p.recent[:min(p.count, recentPauses)] {
		if earlier == now {
			return true
		}
	}
	return false
}

func (p *Parser) isAnotherJVM(now mark, hasUptime bool) bool {
	if !hasUptime {
		return p.header.exited || now.number == 1 && p.last.number > 2
	}
	if now.uptime+now.duration < p.last.uptime-clockJitter || p.header.exited && now.uptime < earlyUptime {
		return true
	}
	wallPassed := time.Duration(now.wall-p.last.wall) * time.Millisecond
	return now.uptime < earlyUptime && p.last.wall != 0 && wallPassed > now.uptime+clockJitter
}

// keep copies a record's text, so that the record can outlive its line.
func keep(c *record.Collection, buffer *[]byte) {
	*buffer = append((*buffer)[:0], c.Text[:min(len(c.Text), maxQuote)]...)
	c.Text = *buffer
}
