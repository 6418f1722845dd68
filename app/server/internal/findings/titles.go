package findings

import (
	"maps"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// FirstTitles is how many transcripts are read before a list opens; the rest follow.
const FirstTitles = 50

// Titles holds sessions' titles and last prompts. They are the user's words, so they stay in memory only.
type Titles struct {
	loop     *loop.Loop
	settings *settings.Settings

	read map[journal.Key]hooks.Summary
}

// NewTitles returns Titles with none read yet.
func NewTitles(l *loop.Loop, s *settings.Settings) *Titles {
	return &Titles{loop: l, settings: s, read: map[journal.Key]hooks.Summary{}}
}

// Of returns what was read of a session, or nothing.
func (ts *Titles) Of(key journal.Key) hooks.Summary { return ts.read[key] }

// Handle forgets the title of a session that has changed, since it may have had another prompt.
func (ts *Titles) Handle(c change.Change) {
	if c, ok := c.(change.SessionsChanged); ok {
		for _, s := range c.Put {
			delete(ts.read, s.Key)
		}
	}
}

// Want reads a session's title, unless that has been done or begun.
func (ts *Titles) Want(s journal.Session) {
	if _, asked := ts.read[s.Key]; !asked {
		ts.read[s.Key] = hooks.Summary{}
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
