package hooks

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Store is an agent's own record of its conversations. It only reads, and
// never a whole transcript.
type Store struct {
	agent *Agent
	root  string
}

// archive reads one agent's store. Ids are valid by the time they get here.
type archive interface {
	// find returns the transcript's path; if it is Missing, where it was looked for.
	find(root, id string) (string, Presence)
	summarize(root, id, path string) Summary
	// list may leave Summary empty. dir has its symlinks resolved.
	list(root, dir string, since time.Time) []Conversation
	// surroundings names the files besides a transcript that a resume reads, and
	// the folders where a new transcript goes.
	surroundings(at place) (others, folders []string)
}

// Store opens the store that a launch with this environment uses. It does no I/O.
func (a *Agent) Store(home string, env map[string]string) Store {
	return Store{agent: a, root: a.dialect.root(home, env)}
}

// Presence says whether a transcript exists.
type Presence int

// Unknown is for a store that paneward can't read.
const (
	Unknown Presence = iota
	Present
	Missing
)

// Find locates id's transcript. hint is the recorded path, which may be empty
// or wrong. If the transcript is Missing, path is where it was expected.
func (s Store) Find(id, hint string) (path string, p Presence) {
	if !s.agent.ValidID(id) {
		return s.root, Missing
	}
	if isFile(hint) {
		return hint, Present
	}
	path, p = s.agent.dialect.find(s.root, id)
	if p != Present {
		path = cmp.Or(hint, path)
	}
	return path, p
}

// Summary is text from a transcript: one line each, not yet safe to print.
type Summary struct{ Title, LastPrompt string }

// Summary reads the head and tail of id's transcript. It is empty if there is none.
func (s Store) Summary(id, hint string) Summary {
	path, p := s.Find(id, hint)
	if p != Present {
		return Summary{}
	}
	found := s.agent.dialect.summarize(s.root, id, path)
	return Summary{Title: oneLine(found.Title), LastPrompt: oneLine(found.LastPrompt)}
}

// Conversation is a prompted, interactive main session in a store.
type Conversation struct {
	ID, Path        string
	Started, Active time.Time
	// Name is the title that the user gave it, if any.
	Name string
	Summary
}

// List returns the conversations begun in dir and active since the given time,
// in no order and without their Summary. What can't be read is left out.
func (s Store) List(dir string, since time.Time) []Conversation {
	if dir == "" {
		return nil
	}
	found := s.agent.dialect.list(s.root, resolved(dir), since)
	return slices.DeleteFunc(found, func(c Conversation) bool { return !s.agent.madeID(c.ID) })
}

func resolved(path string) string {
	return cmp.Or(orZero(filepath.EvalSymlinks(path)), filepath.Clean(path))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// absence is what a failed search proves, given the error in reading its folder.
func absence(err error) Presence {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return Missing
	}
	return Unknown
}

// gather describes each file of a folder that was written since the given time.
// describe returns false for a file that is no conversation.
func gather(folder string, since time.Time, describe func(c *Conversation) bool) []Conversation {
	var found []Conversation
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".jsonl" {
			continue
		}
		c := Conversation{Path: filepath.Join(folder, entry.Name())}
		c.Active = lastModified(c.Path)
		if !c.Active.IsZero() && !c.Active.Before(since) && describe(&c) {
			found = append(found, c)
		}
	}
	return found
}

// lastModified is zero if none of the files is there.
func lastModified(paths ...string) (last time.Time) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}
