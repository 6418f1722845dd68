package hooks

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/hooks/internal/manifest"
)

// Store is an agent's own record of its conversations. It only reads.
type Store struct {
	agent *Agent
	// root is the agent's home, and pidFile as in its manifest.
	root, pidFile string
	// The transcripts are at below, which has wildcards, under top. With no below, top is the one file that has them all.
	top, below string
}

// Store opens the store that a launch with this environment uses. It does no I/O.
func (a *Agent) Store(home string, env map[string]string) Store {
	s := Store{agent: a, root: a.home(home, env), pidFile: a.placed(a.spec.Live.File.Path, home, env)}
	fixed, wild := splitWild(a.spec.Store.Path.Choose(env))
	s.top, s.below = manifest.Place{fixed}.In(env, home, s.root), wild
	return s
}

func (s Store) archive() archive { return s.agent.dialect.archive(files{store: s}) }

// isProof reports whether each conversation has a file of its own, without which it is gone.
func (s Store) isProof() bool { return s.below != "" && !s.agent.spec.Store.Optional }

// beside guesses where a transcript is, from another file of its conversation. It is empty if the name has a wildcard.
func (s Store) beside(file, id string) string {
	name := strings.ReplaceAll(filepath.Base(s.below), idMark, id)
	if s.below == "" || isWild(name) {
		return ""
	}
	return filepath.Join(filepath.Dir(file), name)
}

// readable reports whether its conversations can be read as messages.
func (s Store) readable() bool {
	_, inDatabase := s.archive().(database)
	return inDatabase || len(s.agent.spec.Store.User) > 0
}

// hasHistory reports whether a conversation has been prompted. One that can't be read gets the benefit of the doubt.
func (s Store) hasHistory(id, hint string) bool {
	if s.readable() {
		return s.Summary(id, hint) != Summary{}
	}
	_, presence := s.Find(id, hint)
	return presence != Missing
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
	path, p = s.archive().find(id)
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
	found := s.archive().summarize(id, path)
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
	found := s.archive().list(resolved(dir), since)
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
