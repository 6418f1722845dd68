// Package posix holds the few helpers for environments, shell words and files
// that every folder needs. It imports nothing else of paneward.
package posix

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Getenv looks a variable up in an environment of NAME=value entries.
// The last entry wins, as it does for a program that os/exec starts.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// LookPath finds a command as a shell with that environment would, but never
// through a relative folder in PATH.
func LookPath(command string, env []string) (path string, found bool) {
	paths := []string{command}
	if !strings.Contains(command, "/") {
		paths = nil
		for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
			if filepath.IsAbs(dir) {
				paths = append(paths, filepath.Join(dir, command))
			}
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path, true
		}
	}
	return "", false
}

// JoinPaths appends to one PATH the folders of another that it lacks.
func JoinPaths(path, more string) string {
	dirs := filepath.SplitList(path)
	for _, dir := range filepath.SplitList(more) {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}
