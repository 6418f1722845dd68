package handover

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/journal"
)

// RestoreSessions journals the sessions that the notes have and the database lacks,
// as when the last server died on a full disk. It runs at the launch, and returns how many there were.
func (h *Handover) RestoreSessions(running []keeper.Held) (restored int) {
	for _, held := range running {
		n, _ := readNote(held.Note)
		for _, noted := range n.Sessions {
			if !h.store.Knows(noted.Key) {
				stored, _ := h.store.Disk().Lookup(noted.Key)
				h.store.Recall(stored)
			}
			// A note travels more slowly than a commit, so the database may just as well be ahead.
			stored, _ := h.store.Session(noted.Key)
			if !noted.IsPlaceholder() && lastNews(noted).After(lastNews(stored)) && h.store.Record(retell(noted), machine.Dead(h.machine, stored)...) {
				restored++
				if noted.Name != (journal.Name{}) {
					h.store.Record(journal.Event{Kind: journal.Named, Key: noted.Key, Name: noted.Name})
				}
			}
		}
	}
	return restored
}

// readNote gives the defaults for a pane that has none.
func readNote(text []byte) (n note, dump []byte) {
	line, dump, _ := bytes.Cut(text, []byte("\n"))
	_ = json.Unmarshal(line, &n)
	return n, dump
}

func lastNews(s journal.Session) time.Time {
	return slices.MaxFunc([]time.Time{s.Seated, s.LastActive, s.Left}, time.Time.Compare)
}

// retell is the report that would have made the session what it is. Going through the fold ends the conversation that it replaced.
func retell(s journal.Session) journal.Event {
	return journal.Event{Kind: journal.Started, At: lastNews(s), Key: s.Key, Pane: s.Pane, Owner: s.Owner, Launch: s.Launch,
		Mode: s.Mode, Model: s.Model, Effort: s.Effort, Transcript: s.Transcript, HasHistory: s.Resumable, Silent: s.Silent, Inner: s.Inner}
}
