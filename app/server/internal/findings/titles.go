package findings

import (
	"maps"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// FirstTitles is how many transcripts are read before a list opens; the rest follow.
const FirstTitles = 50

// settleTime is how long after a hook its transcript is read again: agents report a prompt before they write it down.
const settleTime = 2 * time.Second

// Titles holds sessions' titles and last prompts. They are the user's words, so they stay in memory only.
type Titles struct {
	loop     *loop.Loop
	settings *settings.Settings

	read     map[journal.Key]hooks.Summary
	fresh    map[journal.Key]bool // read, or being read, since it last changed
	settling map[journal.Key]bool
}

// NewTitles returns Titles with none read yet.
func NewTitles(l *loop.Loop, s *settings.Settings) *Titles {
	return &Titles{loop: l, settings: s, read: map[journal.Key]hooks.Summary{}, fresh: map[journal.Key]bool{}, settling: map[journal.Key]bool{}}
}

// Of returns what was read of a session, or nothing.
func (ts *Titles) Of(key journal.Key) hooks.Summary { return ts.read[key] }

// Handle notes that a session which has changed may have another title. The old one holds until that has been read.
func (ts *Titles) Handle(c change.Change) {
	if c, ok := c.(change.SessionsChanged); ok {
		for _, s := range c.Put {
			ts.outdate(s.Key)
		}
	}
}

func (ts *Titles) outdate(key journal.Key) {
	if ts.read[key].Title == "" {
		delete(ts.fresh, key)
	}
	if ts.settling[key] {
		return
	}
	ts.settling[key] = true
	ts.loop.After(settleTime, func() {
		delete(ts.settling, key)
		delete(ts.fresh, key)
		ts.loop.Emit(change.FindingsChanged{})
	})
}

// Want reads a session's title, unless that has been done or begun since it changed.
func (ts *Titles) Want(s journal.Session) {
	if !ts.fresh[s.Key] {
		ts.fresh[s.Key] = true
		ts.Read([]journal.Session{s}, func() {})
	}
}

// Read reads the sessions' transcripts outside Update.
func (ts *Titles) Read(sessions []journal.Session, then loop.Step) {
	host := ts.settings.Host()
	ts.loop.Do(func() loop.Step {
		summaries := make(map[journal.Key]hooks.Summary, len(sessions))
		for _, s := range sessions {
			summaries[s.Key] = survey.Summary(host, s)
		}
		return func() {
			maps.Copy(ts.read, summaries)
			ts.loop.Emit(change.FindingsChanged{})
			then()
		}
	})
}
