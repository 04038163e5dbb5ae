// Command bench times a sparkgc binary on large inputs that it makes from testdata, and prints
// the tables of docs/performance.md. Run it from the project's root, on Linux or macOS.
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

type bench struct {
	Binary   string   `arg:"" type:"existingfile" help:"The sparkgc to time."`
	Sections []string `arg:"" optional:"" help:"Any of logs, forms, small, large, wide and fleet. Default: all."`
	Peer     string   `help:"A shell command to time on the same GC logs; $1 is the log."`
	Runs     int      `default:"5" help:"Each figure is the best of so many runs."`

	dir string
}

func main() {
	var b bench
	kong.Parse(&b)
	var err error
	b.dir, err = os.MkdirTemp("", "sparkgc-bench-")
	check(err)
	defer os.RemoveAll(b.dir)
	for _, section := range []struct {
		name string
		run  func()
	}{{"logs", b.logs}, {"forms", b.forms}, {"small", b.small}, {"large", b.large}, {"wide", b.wide}, {"fleet", b.fleet}} {
		if b.Sections == nil || slices.Contains(b.Sections, section.name) {
			fmt.Printf("\n%s\n", section.name)
			section.run()
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err) // Unlike an exit, this removes the inputs.
	}
}

type timing struct {
	time.Duration
	mebibytes int64
}

func (t timing) String() string { return fmt.Sprintf("%.3f s | %d MiB", t.Seconds(), t.mebibytes) }

// best returns the shortest time and the highest peak of memory.
func best(runs int, stdin func() io.Reader, command ...string) timing {
	result := timing{Duration: time.Hour}
	for range runs {
		var complaints bytes.Buffer
		process := exec.Command(command[0], command[1:]...)
		if process.Stderr = &complaints; stdin != nil {
			process.Stdin = stdin()
		}
		began := time.Now()
		check(process.Start())
		peak := watchMemory(process.Process.Pid)
		if err := process.Wait(); err != nil && process.ProcessState.ExitCode() != 1 { // 1 is a failed gate.
			log.Panicf("%s: %v: %s", strings.Join(command, " "), err, &complaints)
		}
		result = timing{min(result.Duration, time.Since(began)), max(result.mebibytes, peak())}
	}
	return result
}

// watchMemory follows a process's high-water mark, where there is a /proc. The figure that wait
// reports is no use: it starts from this program's own size.
func watchMemory(pid int) (peak func() int64) {
	done, result := make(chan bool), make(chan int64)
	go func() {
		var kibibytes int64
		for {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // It is gone once the process is.
			if _, line, ok := strings.Cut(string(status), "VmHWM:"); ok {
				_, _ = fmt.Sscan(line, &kibibytes)
			}
			select {
			case <-done:
				result <- kibibytes >> 10
				return
			case <-time.After(4 * time.Millisecond):
			}
		}
	}()
	return func() int64 {
		close(done)
		return <-result
	}
}

func (b *bench) sparkgc(runs int, args ...string) timing {
	return best(runs, nil, append([]string{b.Binary}, args...)...)
}
