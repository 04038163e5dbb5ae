// Package source turns paths into lines of text. It walks directories, opens archives, decodes
// compression, and takes off the wrappers that YARN and Kubernetes put around logs.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is one input found by Walk.
type File struct {
	Path string
	Size int64
}

// Skip is an input that was not read, or not to its end.
type Skip struct {
	File   string
	Reason string
	// Damaged is set when the input may have held evidence, as opposed to being no Spark log.
	Damaged bool
}

type walker struct {
	ctx   context.Context
	seen  map[string]bool // resolved paths, which ends symlink loops and overlapping arguments
	files []File
	skips []Skip
}

// Walk lists the files under paths, each once, in a fixed order.
func Walk(ctx context.Context, paths []string) ([]File, []Skip, error) {
	w := walker{ctx: ctx, seen: map[string]bool{}}
	for _, path := range paths {
		if path == Stdin {
			w.add(path, path, 0)
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read %s: %w", path, cause(err))
		}
		if info.IsDir() {
			w.directory(path, resolve(path), "")
		} else { // A named pipe is welcome here, for <(yarn logs ...).
			w.add(path, resolve(path), info.Size())
		}
	}
	return w.files, w.skips, ctx.Err()
}

func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// cause drops the operation and the path, which messages give in their own words.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func (w *walker) first(resolved string) bool {
	seen := w.seen[resolved]
	w.seen[resolved] = true
	return !seen
}

func (w *walker) add(path, resolved string, size int64) {
	if w.first(resolved) {
		w.files = append(w.files, File{path, size})
	}
}

func (w *walker) skip(path, reason string, damaged bool) {
	w.skips = append(w.skips, Skip{filepath.ToSlash(path), reason, damaged})
}

// directory walks dir; inside is its path below the argument, the only part that is judged by name.
func (w *walker) directory(dir, resolved, inside string) {
	if w.ctx.Err() != nil || !w.first(resolved) {
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.skip(dir, cause(err).Error(), true)
	}
	for _, entry := range entries {
		path, target := filepath.Join(dir, entry.Name()), filepath.Join(resolved, entry.Name())
		if entry.Type()&fs.ModeSymlink != 0 {
			target = resolve(path)
		}
		info, err := os.Stat(path)
		switch below := inside + "/" + entry.Name(); {
		case err != nil:
			w.skip(path, cause(err).Error(), errors.Is(err, fs.ErrPermission))
		case info.IsDir():
			w.directory(path, target, below)
		case !info.Mode().IsRegular():
			w.skip(path, "not a regular file", false)
		case foreign(below):
			w.skip(path, ReasonForeign, false)
		case info.Size() > 0:
			w.add(path, target, info.Size())
		}
	}
}
