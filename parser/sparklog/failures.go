package sparklog

import (
	"bytes"

	"sparkgc/parser/record"
	"sparkgc/parser/scan"
)

// traceState says whose stack trace is being printed. A driver quotes its executors' errors:
//
//	WARN TaskSetManager: Lost task 1.0 in stage 1.0 (TID 9) (HOST executor 1): SomeException
//	Caused by: java.lang.OutOfMemoryError: Java heap space
type traceState struct {
	remote   bool // until the next log line
	executor string
}

func (p *Parser) fail(f record.Failure) bool {
	f.Pos, f.At, p.bare = p.line, p.now(), p.line.Line
	p.sink.Failure(&f)
	return true
}

func failure(kind record.FailureKind) func(*Parser, []byte) bool {
	return func(p *Parser, _ []byte) bool { return p.fail(record.Failure{Kind: kind}) }
}

func (p *Parser) outOfMemory(rest []byte) bool {
	if next := scan.At(rest, 0); next != ':' && len(bytes.TrimSpace(rest)) > 0 { // a stack frame, or talk of the error
		return false
	}
	f := record.Failure{Kind: scan.OutOfMemory(rest)}
	if own := scan.Has(p.header, "Exception in thread") || scan.Has(p.header, "#"); p.trace.remote && !own {
		f.Remote, f.Executor = true, p.trace.executor
	}
	return p.fail(f)
}

func (p *Parser) jobAborted(rest []byte) bool {
	p.bare = p.line.Line
	p.tell(record.AppFailed, nil, 0)
	if lost := scan.After(rest, "Lost task "); lost != nil {
		p.taskLost(lost)
	} else if results := scan.After(rest, "serialized results of "); results != nil {
		p.resultTooLarge(results)
	}
	return true
}

// Total size of serialized results of 9 tasks (1088.1 MiB) is bigger than spark.driver.maxResultSize (1024.0 MiB)
func (p *Parser) resultTooLarge(rest []byte) bool {
	return p.fail(record.Failure{
		Kind: record.ResultTooLarge, Used: scan.SizeAfter(rest, "tasks ("), Limit: scan.SizeAfter(rest, "maxResultSize ("),
	})
}

// Lost task 1.0 in stage 1.0 (TID 9) (HOST executor 1): REASON
// Lost task 1.0 in stage 1.0 (TID 9, HOST, executor 1): REASON
func (p *Parser) taskLost(rest []byte) bool {
	where, reason, ok := bytes.Cut(scan.After(rest, "(TID "), []byte("): "))
	if !ok {
		return false
	}
	if host := bytes.Trim(bytes.TrimLeft(where, "0123456789"), ",() "); len(host) > 0 {
		p.tell(record.Host, word(host), 0)
	}
	executor := word(scan.After(where, "executor "))
	if len(executor) == 0 {
		executor = word(scan.After(reason, "(executor "))
	}
	p.trace.remote, p.trace.executor = true, string(executor)
	p.remoteLoss(reason)
	return true
}

// Lost executor 1 on HOST: REASON
func (p *Parser) executorLost(rest []byte) bool {
	if !scan.Contains(rest, " on ") {
		return false
	}
	p.trace.remote, p.trace.executor = true, string(word(rest))
	p.tell(record.Host, scan.Until(scan.After(rest, " on "), ": "), 0)
	p.sink.Executor(&record.Executor{At: p.now(), ID: p.trace.executor, Gone: true, Reason: scan.After(rest, ": ")})
	p.remoteLoss(rest)
	return true
}

func (p *Parser) remoteLoss(reason []byte) {
	f := record.Failure{Remote: true, Executor: p.trace.executor}
	if scan.LossReason(reason, &f) {
		p.fail(f)
	}
}

// Removing executor 3 with no recent heartbeats: 130211 ms exceeds timeout 120000 ms
func (p *Parser) heartbeatMissed(rest []byte) bool {
	return scan.Contains(rest, " with no recent heartbeats") &&
		p.fail(record.Failure{Kind: record.HeartbeatLost, Remote: true, Executor: string(word(rest))})
}

// lossReason reads YARN's account of a container, which often names no executor.
func (p *Parser) lossReason([]byte) bool {
	p.trace.remote, p.trace.executor = true, string(word(scan.After(p.header, "remove executor ")))
	p.tell(record.Host, bytes.TrimSuffix(word(scan.After(p.line.Text, "on host: ")), []byte(".")), 0)
	p.remoteLoss(p.line.Text)
	return true
}

// The executor with id 2 exited with exit code 137(SIGKILL, possible container OOM).
func (p *Parser) podExited(rest []byte) bool {
	p.trace.executor = string(word(rest))
	p.remoteLoss(rest)
	return true
}

func (p *Parser) podKilled([]byte) bool {
	return p.fail(record.Failure{Kind: record.ContainerKill, Remote: true, Executor: p.trace.executor})
}
