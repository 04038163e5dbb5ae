package main

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"sparkgc/analyzer/words"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// quietTime is how long work may take before it shows a bar.
const quietTime = time.Second

// progress draws a bar from a goroutine of its own, so that readers only add to a counter.
type progress struct {
	read    atomic.Int64
	done    chan struct{}
	drawing sync.WaitGroup
}

// newProgress returns nil when standard error is no terminal.
func newProgress() *progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return &progress{done: make(chan struct{})}
}

func (p *progress) Add(bytes int) { p.read.Add(int64(bytes)) }

func (p *progress) Start(total int64) {
	if total == 0 {
		total = -1 // A pipe has no size, and gets a spinner.
	}
	p.drawing.Go(func() {
		var bar *progressbar.ProgressBar
		for wait := quietTime; ; wait = 100 * time.Millisecond {
			select {
			case <-time.After(wait):
			case <-p.done:
				if bar != nil {
					_ = bar.Finish() // A bar that cannot be drawn harms nothing.
				}
				return
			}
			if bar == nil {
				bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr),
					progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish(),
					progressbar.OptionSetSpinnerChangeInterval(0))
			}
			if read := p.read.Load(); total < 0 || read < total {
				bar.Describe("read " + words.Size(read))
				_ = bar.Set64(read)
			}
		}
	})
}

func (p *progress) stop() {
	close(p.done)
	p.drawing.Wait()
}
