package main

import (
	"cmp"
	"runtime/debug"
)

// version is set by the release build. The commit, and any other build's version, are stamped by Go.
var version string

func versionText() string {
	release, revision := version, "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		release = cmp.Or(release, info.Main.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				revision = setting.Value
			}
		}
	}
	return "sparkgc " + release + ", commit " + revision[:min(len(revision), 12)]
}
