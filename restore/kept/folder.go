// Package kept holds on to the transcripts of conversations that can still be
// resumed, since some agents delete old ones, and readies a transcript for its resume.
//
// A transcript at PATH is kept as kept/AGENT/ID/PATH in the state folder, so
// the name alone says where it goes back.
package kept

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

const (
	keptName    = "kept"
	damagedName = "damaged"
	// Files with these endings lie beside the kept ones, and are never put back.
	draftSuffix    = ".draft"
	replacedSuffix = ".replaced"
)

// Folder is the kept transcripts of one state folder. Its methods do I/O.
type Folder struct{ host hooks.Host }

// In does no I/O.
func In(host hooks.Host) Folder { return Folder{host} }

// Path is where the transcripts are kept.
func (f Folder) Path() string { return filepath.Join(f.host.StateDir, keptName) }

// DamagedPath is where the originals of mended transcripts are.
func (f Folder) DamagedPath() string { return filepath.Join(f.host.StateDir, damagedName) }

// Keys lists the sessions of which something is kept.
func (f Folder) Keys() []journal.Key { return keysIn(f.Path()) }

// folderOf is a session's folder under top. It is empty for a key that is not safe in a path.
func folderOf(top string, key journal.Key) string {
	var unnamed hooks.Agent // the session's manifest may have gone
	if !posix.IsName(key.Agent) || !unnamed.ValidID(key.ID) || !filepath.IsAbs(top) {
		return ""
	}
	return filepath.Join(top, key.Agent, key.ID)
}

// keysIn lists the sessions that have a folder under top.
func keysIn(top string) (keys []journal.Key) {
	for _, agent := range hooks.All() {
		entries, _ := os.ReadDir(filepath.Join(top, agent.Name)) // what can't be read holds nothing of use
		for _, entry := range entries {
			keys = append(keys, journal.Key{Agent: agent.Name, ID: entry.Name()})
		}
	}
	return keys
}

// filesIn lists the regular files below a folder.
func filesIn(folder string) (paths []string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// entry is one kept file, and the place of the agent's own.
type entry struct{ path, origin string }

func (f Folder) entries(key journal.Key) (entries []entry) {
	folder := folderOf(f.Path(), key)
	for _, path := range filesIn(folder) {
		if ending := filepath.Ext(path); ending != draftSuffix && ending != replacedSuffix {
			entries = append(entries, entry{path, strings.TrimPrefix(path, folder)})
		}
	}
	return entries
}

// vacant reports whether nothing at all is where the agent had the file.
func (e entry) vacant() bool {
	_, err := os.Lstat(e.origin)
	return errors.Is(err, fs.ErrNotExist)
}

// isFor reports whether e keeps that transcript, though it may have moved since.
func (e entry) isFor(transcript string) bool {
	return filepath.Base(e.origin) == filepath.Base(resolved(transcript))
}

// deleted lists the kept files that the agent no longer has, there or elsewhere.
func (f Folder) deleted(s journal.Session) []entry {
	entries := slices.DeleteFunc(f.entries(s.Key), func(e entry) bool { return !e.vacant() })
	if len(entries) == 0 {
		return nil
	}
	present := f.host.Files(s).Transcripts
	return slices.DeleteFunc(entries, func(e entry) bool { return slices.ContainsFunc(present, e.isFor) || f.emptied(s, e) })
}

// emptied reports whether a kept file has lost its conversation, as a link does with the agent's file.
func (f Folder) emptied(s journal.Session, e entry) bool {
	s.Transcript = e.path
	return len(f.host.Files(s).Transcripts) == 0
}

// Find is [hooks.Store.Verify], except that a transcript that can be put back is Present.
func (f Folder) Find(agent *hooks.Agent, s journal.Session) (path string, p hooks.Presence) {
	path, p = agent.Store(f.host.Home, s.Launch.Env).Verify(s.ID, s.Transcript)
	if p == hooks.Missing {
		if deleted := f.deleted(s); len(deleted) > 0 {
			return deleted[0].origin, hooks.Present
		}
	}
	return path, p
}

// Readable points a session at its kept transcript if the agent has deleted its
// own, so that its title and its last choices can be read before it is put back.
func (f Folder) Readable(s journal.Session) journal.Session {
	if _, err := os.Stat(s.Transcript); err == nil {
		return s
	}
	for _, e := range f.deleted(s) {
		// Only a fork has several files, and its own is named by its id.
		if len(f.entries(s.Key)) == 1 || strings.Contains(e.origin, s.ID) {
			s.Transcript = e.path
		}
	}
	return s
}

// Forget removes all that is held of a session, and reports whether there was
// anything. It never touches the agent's own files.
func (f Folder) Forget(key journal.Key) (held bool, err error) {
	for _, top := range []string{f.Path(), f.DamagedPath()} {
		folder := folderOf(top, key)
		if _, err := os.Lstat(folder); err != nil {
			continue
		}
		if err := os.RemoveAll(folder); err != nil {
			return true, fmt.Errorf("%w; remove %s by hand", err, folder)
		}
		held = true
	}
	return held, nil
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
