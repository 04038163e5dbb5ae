package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sparkgc": main}) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var root = must(filepath.Abs("../.."))

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(root, "testdata", "script"),
		Setup: func(env *testscript.Env) error {
			// Reports quote paths and wrap around them, so no path may depend on where the checkout is.
			env.Setenv("ROOT", "project")
			env.Setenv("STORM", "project/testdata/logs/cache-old-gen")
			env.Setenv("RUNS", "project/testdata/runs")
			return os.Symlink(root, filepath.Join(env.WorkDir, "project"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE PROGRAM ARGS... runs a program and checks its exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "0"
				if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
					got = strings.TrimPrefix(exit.Error(), "exit status ")
				}
				if got != args[0] {
					ts.Fatalf("exit %s, want %s", got, args[0])
				}
			},
		},
	})
}

func TestDemoIsTheRunInTestdata(t *testing.T) {
	archive, files := tar.NewReader(must(gzip.NewReader(bytes.NewReader(demoLogs)))), 0
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		if header.Typeflag == tar.TypeReg {
			if files++; !bytes.Equal(must(io.ReadAll(archive)), must(os.ReadFile(filepath.Join(root, "testdata/logs/cache-old-gen", header.Name)))) {
				t.Errorf("%s differs", header.Name)
			}
		}
	}
	if files != 6 {
		t.Errorf("%d files", files)
	}
}

// TestReadme runs every command that the README shows after a "$ ", and holds it to the output below it.
func TestReadme(t *testing.T) {
	path := filepath.Join(root, "README.md")
	readme, ran := string(must(os.ReadFile(path))), 0
	fresh := regexp.MustCompile("(?m)^\\$ (.*)\n((?:(?:[^$`\n].*)?\n)*)").ReplaceAllStringFunc(readme, func(example string) string {
		line, shown, _ := strings.Cut(example, "\n")
		command := exec.Command("sh", "-c", strings.NewReplacer("go run ./cmd/sparkgc", "sparkgc", "report.html", filepath.Join(t.TempDir(), "report.html")).Replace(line[2:]))
		command.Dir, ran = root, ran+1
		output, err := command.Output()
		if err != nil && command.ProcessState.ExitCode() != exitFailed {
			t.Errorf("%s: %v", line, err)
		}
		if kept, cut := strings.CutSuffix(shown, "...\n"); cut { // The sample shows only the first lines.
			lines := strings.SplitAfter(string(output), "\n")
			return line + "\n" + strings.Join(lines[:min(len(lines), strings.Count(kept, "\n"))], "") + "...\n"
		}
		return line + "\n" + string(output)
	})
	if os.Getenv("SPARKGC_UPDATE") != "" {
		must(0, os.WriteFile(path, []byte(fresh), 0o666))
	} else if fresh != readme || ran == 0 {
		t.Error("the README's output is stale; run SPARKGC_UPDATE=1 go test ./... and review the difference")
	}
}

func TestOutputIsWholeOrAbsent(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "report.txt")
	must(0, os.WriteFile(path, []byte("earlier"), 0o600))
	ctx, interrupt := context.WithCancel(t.Context())
	for name, after := range map[string]func() error{"an error": func() error { return io.ErrShortWrite }, "Ctrl-C": func() error { interrupt(); return nil }} {
		err := writeWhole(ctx, path, func(w io.Writer) error {
			must(io.WriteString(w, "half"))
			return after()
		})
		if left := must(os.ReadDir(dir)); err == nil || len(left) != 1 || string(must(os.ReadFile(path))) != "earlier" {
			t.Errorf("after %s: %v, %v", name, err, left)
		}
	}
}
