// Package findings works out, outside Update, whether and how each session
// could be resumed, and remembers that for banners and lists.
package findings

import (
	"maps"
	"slices"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// Findings holds the last finding for each session that has been examined.
type Findings struct {
	loop     *loop.Loop
	settings *settings.Settings
	store    *store.Store

	found map[journal.Key]survey.Finding
}

// New returns Findings with nothing examined yet.
func New(l *loop.Loop, s *settings.Settings, st *store.Store) *Findings {
	return &Findings{loop: l, settings: s, store: st, found: map[journal.Key]survey.Finding{}}
}

// Of returns the last finding for a session, or the zero Finding.
func (fs *Findings) Of(key journal.Key) survey.Finding { return fs.found[key] }

// Handle forgets what stood in a session's way once it runs again.
func (fs *Findings) Handle(c change.Change) {
	if c, ok := c.(change.SessionsChanged); ok {
		for _, s := range c.Put {
			if s.Phase == journal.Live {
				delete(fs.found, s.Key)
			}
		}
	}
}

// Want examines a session, unless that has been done or begun.
func (fs *Findings) Want(s journal.Session) {
	if _, asked := fs.found[s.Key]; !asked {
		fs.found[s.Key] = survey.Finding{}
		fs.ExamineOne(s, func(survey.Finding) {})
	}
}

// ExamineOne is Examine for a single session.
func (fs *Findings) ExamineOne(s journal.Session, then func(survey.Finding)) {
	fs.Examine([]journal.Session{s}, func(found []survey.Finding) { then(found[0]) })
}

// Likeliest passes on a session or, if that is a placeholder, the conversation that it most likely stands for. The notices tell of a guess.
func (fs *Findings) Likeliest(s journal.Session, then func(s journal.Session, notices []string)) {
	if !s.IsPlaceholder() {
		then(s, nil)
		return
	}
	// Examine would journal the id, which only the agent itself may do while it runs.
	all, host := fs.store.WithRivals([]journal.Session{s}), fs.settings.Host()
	fs.store.Read(func(disk store.Disk) loop.Step {
		f := survey.Examine(host, all, disk.Lookup)[0]
		return func() { then(f.Likeliest(), f.GuessNotices()) }
	})
}

// Examine plans the sessions' resumes. A lost id for which the agent's store
// has exactly one conversation is journaled before then is called.
func (fs *Findings) Examine(sessions []journal.Session, then func([]survey.Finding)) {
	all, host := fs.store.WithRivals(sessions), fs.settings.Host()
	read := fs.store.ReadEarly
	if slices.ContainsFunc(all, journal.Session.IsPlaceholder) { // only its search asks the database
		read = fs.store.Read
	}
	read(func(disk store.Disk) loop.Step {
		found := survey.Examine(host, all, disk.Lookup)[:len(sessions)]
		return func() {
			if now, changed := fs.identifiedSince(sessions); changed {
				fs.Examine(now, then)
				return
			}
			for i, f := range found {
				if len(f.Matches) > 0 && !f.Guess {
					found[i].Session, found[i].Matches = fs.Identify(f, f.Matches[0].ID), nil
				}
			}
			for _, f := range found {
				fs.found[f.Session.Key] = f
			}
			fs.loop.Emit(change.FindingsChanged{})
			then(found)
		}
	})
}

// identifiedSince replaces the placeholders whose ids another search has found
// meanwhile, as when `spawn` and the launch that it caused both look.
func (fs *Findings) identifiedSince(sessions []journal.Session) (now []journal.Session, changed bool) {
	now = slices.Clone(sessions)
	for i, s := range now {
		if carried, _ := fs.store.Carried(s.Pane); fs.store.Outdated(s) && carried.Agent == s.Agent && carried.Seat == s.Seat {
			now[i], changed = carried, true
		}
	}
	return now, changed
}

// Identify gives a placeholder the id chosen among its matches. It returns the
// session unchanged if that is no match, or another pane has just taken it.
func (fs *Findings) Identify(f survey.Finding, id string) journal.Session {
	at := slices.IndexFunc(f.Matches, func(c hooks.Conversation) bool { return c.ID == id })
	if at < 0 {
		return f.Session
	}
	s := f.Identified(f.Matches[at])
	if !fs.store.Record(journal.Event{Kind: journal.Identified, Key: s.Key, Was: f.Session.ID, Transcript: s.Transcript}) {
		return f.Session
	}
	// The other placeholders have one conversation fewer to choose from.
	maps.DeleteFunc(fs.found, func(key journal.Key, _ survey.Finding) bool { return key.IsPlaceholder() })
	return s
}

// Move gives a session that is not running the folder that the user chose for it.
func (fs *Findings) Move(s journal.Session, dir string) {
	if !s.IsPlaceholder() && fs.store.Record(journal.Event{Kind: journal.Moved, Key: s.Key, Launch: journal.Launch{}.MovedTo(dir)}) {
		delete(fs.found, s.Key)
	}
}

// Sessions lists the sessions that the findings are about.
func Sessions(found []survey.Finding) []journal.Session {
	sessions := make([]journal.Session, len(found))
	for i, f := range found {
		sessions[i] = f.Session
	}
	return sessions
}
