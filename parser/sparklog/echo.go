package sparklog

import "bytes"

// echo drops the second copy of each message, where two log4j appenders write to one file. Tasks can
// log the same words twice, so it takes a doubled start of Spark to prove that.
type echo struct {
	last   []byte
	proven bool
}

func (e *echo) expect(message []byte) { e.last = append(e.last[:0], message...) }

func (e *echo) repeats(message []byte) bool {
	if len(e.last) == 0 && !e.proven {
		return false
	}
	if len(e.last) > 0 && bytes.Equal(e.last, message) {
		e.last, e.proven = e.last[:0], true
		return true
	}
	if e.last = e.last[:0]; e.proven {
		e.expect(message)
	}
	return false
}
