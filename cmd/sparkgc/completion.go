package main

import (
	"cmp"
	"embed"
	"fmt"
	"os"
	"path/filepath"
)

type completionCommand struct {
	Shell string `arg:"" optional:"" help:"bash, zsh or fish. Default: your login shell."`
}

func (*completionCommand) Help() string {
	return "Example, for ~/.bashrc:\n\n  eval \"$(sparkgc completion bash)\""
}

// The shells call sparkgc itself for completions, which kongplete answers.
//
//go:embed completion
var completions embed.FS

func (c *completionCommand) Run() error {
	shell := cmp.Or(c.Shell, filepath.Base(os.Getenv("SHELL")))
	script, err := completions.ReadFile("completion/sparkgc." + shell)
	if err != nil {
		return fmt.Errorf("there is no completion for %q; name bash, zsh or fish", shell)
	}
	return show(string(script))
}
