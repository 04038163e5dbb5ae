package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/term"

	"sparkgc/analyzer"
	"sparkgc/report"
)

// destination is shared by every command that writes something.
type destination struct {
	Output string `short:"o" env:"-" placeholder:"FILE" predictor:"path" help:"Write here, whole or not at all, and not to standard output."`
}

// reportFlags are shared by every command that writes a document.
type reportFlags struct {
	destination `embed:""`
	Format      string `short:"f" placeholder:"NAME" help:"text, markdown, jira, html or json (check adds junit, and fleet csv). Default: by the extension of -o, else text."`
}

// privacy is shared by every command that shows what is in logs.
type privacy struct {
	Anonymize bool `help:"Replace host names, addresses and user names."`
}

func (r *reportFlags) format(extra ...string) (report.Format, error) {
	return report.Choose(r.Format, r.Output, extra...)
}

func (r *reportFlags) publish(ctx context.Context, format report.Format, document *report.Document) error {
	style := report.Style{Colour: r.toStdout() && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(os.Stdout.Fd()))}
	return r.write(ctx, func(w io.Writer) error { return format.Write(w, document, style) })
}

func (d *destination) toStdout() bool { return d.Output == "" || d.Output == "-" }

func (d *destination) write(ctx context.Context, produce func(io.Writer) error) error {
	if d.toStdout() {
		return produce(os.Stdout)
	}
	return writeWhole(ctx, d.Output, produce)
}

// protect refuses to write over files that the command reads apart from its logs.
func (d *destination) protect(inputs ...string) error {
	output, err := os.Stat(d.Output)
	for _, path := range inputs {
		if input, inputErr := os.Stat(path); err == nil && inputErr == nil && os.SameFile(input, output) {
			return fmt.Errorf("%s is one of the inputs and would be overwritten; choose another name for -o", d.Output)
		}
	}
	return nil
}

// reading completes the options with what every reading of logs needs. Call stop before writing.
func (d *destination) reading(options *analyzer.Options) (stop func()) {
	bar := newProgress()
	if options.Stdin = os.Stdin; !d.toStdout() {
		options.Output = d.Output
	}
	if bar == nil {
		return func() {}
	}
	options.Progress = bar
	return bar.stop
}

// temporaries are the files being written, which an interrupt must not leave behind.
type temporaries struct{ sync.Map }

var unfinished temporaries

func (t *temporaries) removeAll() {
	for path := range t.Range {
		_ = os.Remove(path.(string)) // It may have been finished meanwhile.
	}
}

// writeWhole writes beside path and then renames, so that path is never seen half written.
func writeWhole(ctx context.Context, path string, produce func(io.Writer) error) error {
	mode, target := fs.FileMode(0o666), path
	if existing, err := os.Stat(path); err == nil {
		if !existing.Mode().IsRegular() { // such as /dev/stdout, which a rename would replace
			return explainWrite(path, writeFile(path, os.O_WRONLY, 0, produce))
		}
		mode = existing.Mode().Perm()
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temporary := filepath.Join(filepath.Dir(target), ".sparkgc-"+rand.Text()[:8])
	unfinished.Store(temporary, nil)
	defer unfinished.Delete(temporary)
	err := cmp.Or(writeFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, produce), ctx.Err())
	if err == nil {
		err = os.Rename(temporary, target)
	}
	if err != nil {
		_ = os.Remove(temporary) // It may never have been made.
	}
	return explainWrite(path, err)
}

func writeFile(path string, flags int, mode fs.FileMode, produce func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	return cmp.Or(produce(file), file.Close())
}

func explainWrite(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && (pathError.Path == path || strings.Contains(pathError.Path, ".sparkgc-")) {
		return fmt.Errorf("cannot write %s: %w", path, pathError.Err)
	}
	return err
}
