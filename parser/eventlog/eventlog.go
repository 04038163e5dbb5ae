// Package eventlog reads Spark's event log: one JSON object a line, named by its "Event".
package eventlog

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"

	"sparkgc/parser/record"
	"sparkgc/parser/scan"
)

// Parser reads the events of one stream.
type Parser struct {
	sink  record.Sink
	line  record.Pos
	begun bool
	task  record.Task
	block record.Block
}

// New returns a parser that writes to sink.
func New(sink record.Sink) *Parser { return &Parser{sink: sink} }

// readers holds the events that say something about memory. The rest are never decoded.
var readers = map[string]func(*Parser, gjson.Result){
	"SparkListenerLogStart":             (*Parser).logStart,
	"DBCEventLoggingListenerMetadata":   (*Parser).logStart,
	"SparkListenerApplicationStart":     (*Parser).applicationStart,
	"SparkListenerApplicationEnd":       (*Parser).applicationEnd,
	"SparkListenerEnvironmentUpdate":    (*Parser).environment,
	"SparkListenerResourceProfileAdded": (*Parser).resourceProfile,
	"SparkListenerExecutorAdded":        (*Parser).executorAdded,
	"SparkListenerExecutorRemoved":      (*Parser).executorRemoved,
	"SparkListenerBlockManagerAdded":    (*Parser).blockManagerAdded,
	"SparkListenerJobEnd":               (*Parser).jobEnd,
	"SparkListenerStageSubmitted":       (*Parser).stageSubmitted,
	"SparkListenerTaskEnd":              (*Parser).taskEnd,
	"SparkListenerStageExecutorMetrics": (*Parser).executorMetrics,
	"SparkListenerBlockUpdated":         (*Parser).blockUpdated,
	"SparkListenerUnpersistRDD":         (*Parser).unpersisted,
}

// name returns the event's name, or nil for a line that is no event. Spark writes it first.
func name(text []byte) []byte {
	const key = `{"Event":`
	if !scan.Has(text, key) {
		return nil
	}
	value := bytes.TrimLeft(text[len(key):], `" `)
	return value[:max(0, bytes.IndexByte(value, '"'))]
}

// Needs reports whether a line that begins with start would have been read. Other events are not missed.
func Needs(start []byte) bool {
	event := name(start)
	return event == nil || readers[string(event)] != nil
}

// Line reads one line and reports whether it was an event.
func (p *Parser) Line(text []byte, number int) bool {
	event := name(text)
	if event == nil {
		return false
	}
	p.line = record.Pos{Line: number}
	if !p.begun {
		p.begun = true
		p.tell(record.EventLog, "", 0)
	}
	read := readers[string(event)]
	switch text = bytes.TrimRight(text, " \t"); {
	case text[len(text)-1] != '}':
		p.sink.Damage(record.Damage{Line: number, Reason: "event cut short"})
	case read != nil:
		// The readers see the line in place, and copy every string that they pass on.
		read(p, gjson.Result{Type: gjson.JSON, Raw: scan.View(text)})
	case scan.Has(event, "org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart"):
		p.tell(record.UsesSQL, "", 0)
	}
	return true
}

func (p *Parser) tell(topic record.Topic, value string, number int64) {
	p.sink.Fact(&record.Fact{Pos: p.line, Topic: topic, Value: strings.Clone(value), Number: number})
}

func (p *Parser) tellTime(topic record.Topic, value string, at gjson.Result) {
	p.sink.Fact(&record.Fact{Pos: p.line, Topic: topic, Value: strings.Clone(value), At: record.Instant(at.Int())})
}

// amount reads a count or a size, bounded like the numbers in text logs.
func amount(value gjson.Result, unit int64) int64 {
	return scan.Number{Digits: max(0, value.Int())}.Times(unit)
}
