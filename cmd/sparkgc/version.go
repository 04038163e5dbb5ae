package main

import (
	"cmp"
	"runtime/debug"
)

// Set by the release build. Other builds take both from what the Go toolchain stamps.
var version, commit string

func versionText() string {
	release, revision := version, commit
	if info, ok := debug.ReadBuildInfo(); ok {
		release = cmp.Or(release, info.Main.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				revision = cmp.Or(revision, setting.Value)
			}
		}
	}
	return "sparkgc " + release + ", commit " + cmp.Or(revision[:min(len(revision), 12)], "unknown")
}
