package analyzer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/scrub"
	"sparkgc/parser"
	"sparkgc/parser/source"
)

// collector gathers the JVM lifetimes of one file.
type collector struct {
	*run
	file  source.File
	parts []*profile.JVM
	logs  int
}

type foldedStream struct {
	*parser.Router
	close func()
}

func (s foldedStream) Close() {
	s.Router.Close()
	s.close()
}

func (r *run) read(ctx context.Context, file source.File) []*profile.JVM {
	c := &collector{run: r, file: file}
	r.reader.Read(ctx, file, c)
	r.lock.Lock()
	defer r.lock.Unlock()
	r.files += c.logs
	for _, part := range c.parts {
		r.seen.Merge(part.Names)
	}
	return c.parts
}

func (c *collector) Stream(stream source.Stream) source.LineSink {
	folder := profile.NewFolder(stream)
	return foldedStream{parser.New(folder), func() {
		parts := folder.Close()
		if c.parts = append(c.parts, parts...); len(parts) > 0 {
			c.logs++
		} else if stream.Path == stream.File {
			c.skip(source.Skip{File: stream.File, Reason: reasonUnknown})
		}
	}}
}

func (c *collector) Skip(skip source.Skip) { c.skip(skip) }

// Report notes a saved report. Reading it waits until the logs are known, as they take precedence.
func (c *collector) Report(name string, content io.Reader) {
	if !c.AllReports && !c.named[name] {
		return
	}
	if name == filepath.ToSlash(c.file.Path) && c.file.Size > 0 {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.reports = append(c.reports, c.file)
	} else if result := c.decode(name, content); result != nil {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.piped = append(c.piped, result)
	}
}

func (r *run) decode(name string, content io.Reader) *Result {
	result, err := ReadReport(content)
	if err != nil && (r.named[name] || !errors.Is(err, errOtherJSON)) {
		r.skip(source.Skip{File: name, Reason: err.Error(), Damaged: true})
	}
	return result
}

// reportReader is the second visit of a saved report.
type reportReader struct {
	source.Visitor
	run    *run
	result *Result
}

func (v *reportReader) Report(name string, content io.Reader) { v.result = v.run.decode(name, content) }

func (r *run) emitReports(ctx context.Context) error {
	emit := func(result *Result) error {
		r.files++
		for _, skipped := range result.Inputs.Skipped {
			if skipped.Damaged {
				r.skip(source.Skip(skipped))
			}
		}
		scrub.All(scrub.New(nil, r.names), result) // A report is as untrusted as a log.
		for _, app := range result.Applications {
			if !r.done[app.Identity()] {
				if err := r.report(app); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	}
	slices.SortFunc(r.reports, func(a, b source.File) int { return cmp.Compare(a.Path, b.Path) })
	for _, file := range r.reports {
		visit := &reportReader{Visitor: &collector{run: r}, run: r}
		if r.reader.Read(ctx, file, visit); visit.result != nil {
			if err := emit(visit.result); err != nil {
				return err
			}
		}
	}
	for _, result := range r.piped {
		if err := emit(result); err != nil {
			return err
		}
	}
	return nil
}

// maxReport is above the report of an application with 100,000 executors.
const maxReport = 128 << 20

var errOtherJSON = errors.New("not a report of `sparkgc analyze --format json`")

// ReadReport reads a saved JSON report.
func ReadReport(content io.Reader) (*Result, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), maxReport+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxReport {
		return nil, fmt.Errorf("a saved report may hold %d MiB; save one for each application", maxReport>>20)
	}
	// The version comes first, as a newer report may not decode at all.
	if version := gjson.GetBytes(data, "schema_version").Int(); version > SchemaVersion {
		return nil, fmt.Errorf("schema_version %d is newer than this sparkgc reads (%d); upgrade sparkgc", version, SchemaVersion)
	}
	if gjson.GetBytes(data, "kind").Exists() {
		return nil, errOtherJSON
	}
	var result Result
	if err := json.Unmarshal(data, &result); err != nil {
		return nil, fmt.Errorf("not a whole JSON report: %w", err)
	}
	if result.SchemaVersion < 1 || result.Applications == nil || slices.Contains(result.Applications, nil) {
		return nil, errOtherJSON
	}
	for _, app := range result.Applications {
		if err := app.validate(); err != nil {
			return nil, err
		}
	}
	return &result, nil
}

// validate checks what renderers rely on, in a report that someone may have edited.
func (a *Application) validate() error {
	if a.Advice == nil || a.Severity.Rank() < 0 {
		return errOtherJSON
	}
	for _, story := range a.Stories {
		if len(story.Findings) == 0 || slices.ContainsFunc(story.Findings, func(i int) bool { return i < 0 || i >= len(a.Findings) }) {
			return errors.New("a story names a finding that the report lacks")
		}
	}
	return nil
}
