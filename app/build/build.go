// Package build says which paneward this is.
package build

import "runtime/debug"

// The Makefile sets these with -ldflags; otherwise Go's own record serves.
var version, commit string

// Version names the release and the commit, as far as they are known.
func Version() string {
	release, revision := version, commit
	if info, ok := debug.ReadBuildInfo(); ok {
		if release == "" && info.Main.Version != "(devel)" {
			release = info.Main.Version
		}
		for _, setting := range info.Settings {
			if revision == "" && setting.Key == "vcs.revision" {
				revision = setting.Value
			}
		}
	}
	if release == "" {
		release = "devel"
	}
	if revision == "" {
		return release
	}
	return release + " (commit " + revision + ")"
}
