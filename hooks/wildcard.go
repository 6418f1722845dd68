package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/paneward/paneward/hooks/internal/manifest"
)

// A manifest's paths may have * for any part of a name, and {id} for a conversation's id.

const idMark = "{id}"

func isWild(step string) bool { return strings.Contains(step, "*") || strings.Contains(step, idMark) }

// splitWild cuts a path before its first step with a wildcard.
func splitWild(path string) (fixed, wild string) {
	steps := strings.Split(path, "/")
	at := slices.IndexFunc(steps, isWild)
	if at < 0 {
		return path, ""
	}
	return strings.Join(append(steps[:at:at], "."), "/"), strings.Join(steps[at:], "/")
}

// wildPattern is a regular expression for a path, whose first group is the id if it has one.
func (a *Agent) wildPattern(path string) string {
	return strings.NewReplacer(`\*`, `[^/]*?`, regexp.QuoteMeta(idMark), manifest.IDPattern(a.spec.ID)).Replace(regexp.QuoteMeta(path)) + "$"
}

// idInPath is the id in a path that ends as pattern does, or "".
func (a *Agent) idInPath(pattern, path string) string {
	if groups := compiled("(?:^|/)" + a.wildPattern(strings.TrimLeft(pattern, "~/"))).FindStringSubmatch(path); groups != nil {
		return groups[1]
	}
	return ""
}

// walk follows a wild path down from a folder, in reverse order of names, which is often the newest first.
type walk struct {
	agent *Agent
	// file hears of each regular file at the path's end, and returns false to stop.
	file func(path, id string, info fs.FileInfo) bool
	// folder, if set, hears of each name on the way, and of the id if that is known by then.
	folder func(path, id string)
	// err is the first thing that was there, but could not be read.
	err error
}

// from looks for the given id, or for any if that is empty. It returns false once it has been stopped.
func (w *walk) from(path, below, id string) bool {
	if below == "" {
		info, err := os.Stat(path)
		w.note(err)
		return err != nil || !info.Mode().IsRegular() || w.file(path, id, info)
	}
	if w.folder != nil {
		w.folder(path, id)
	}
	step, below, _ := strings.Cut(below, "/")
	if id != "" {
		step = strings.ReplaceAll(step, idMark, id)
	}
	if !isWild(step) {
		return w.from(filepath.Join(path, step), below, id)
	}
	entries, err := os.ReadDir(path)
	w.note(err)
	for _, entry := range slices.Backward(entries) {
		if id, ok := w.match(step, entry.Name(), id); ok && !w.from(filepath.Join(path, entry.Name()), below, id) {
			return false
		}
	}
	return true
}

func (w *walk) match(step, name, id string) (string, bool) {
	before, after, hasID := strings.Cut(step, idMark)
	if !hasID {
		return id, fits(step, name)
	}
	// Every search lists all stores, and a regular expression would take longer than the disk does.
	if w.agent.spec.ID == "uuid" {
		for at := 0; at+uuidLength <= len(name); at++ {
			if id := name[at : at+uuidLength]; isUUID(id) && fits(before, name[:at]) && fits(after, name[at+uuidLength:]) {
				return id, true
			}
		}
		return "", false
	}
	groups := compiled("^" + w.agent.wildPattern(step)).FindStringSubmatch(name)
	if groups == nil {
		return "", false
	}
	return groups[1], w.agent.ValidID(groups[1])
}

func fits(pattern, name string) bool { return pattern == name || orZero(filepath.Match(pattern, name)) }

func (w *walk) note(err error) {
	if w.err == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		w.err = err
	}
}
