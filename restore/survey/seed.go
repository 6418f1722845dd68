package survey

import (
	"errors"
	"slices"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/snapshot"
)

// Seeding is what an imported pane's agent has come to.
type Seeding struct {
	// Session is the conversation to offer. Its Agent is empty if there is none.
	Session journal.Session
	// Running is the agent's process, if the other tool still has it.
	Running journal.Process
}

// Lookup finds a session in the journal.
type Lookup func(journal.Key) (journal.Session, bool)

// Seed looks up the latest state of an imported pane: in the captures,
// else in the source's own record, else in the agent's store. After
// an error the pane should stay queued.
func Seed(host hooks.Host, pane string, queued snapshot.Import, captures []journal.Session, lookup Lookup) (Seeding, error) {
	record, err := importer.Reread(host, queued)
	if errors.Is(err, importer.ErrGone) {
		record, err = queued.Record, nil
	}
	if captured, found := latestIn(queued.ForeignID, captures); found && !captured.Seated.Before(record.Started.Add(-time.Second)) {
		return fromCapture(host, captured.Observed(Alive), queued), nil
	}
	if err != nil {
		return Seeding{}, err
	}
	return fromRecord(host, pane, record, lookup), nil
}

func latestIn(pane string, sessions []journal.Session) (latest journal.Session, found bool) {
	for _, s := range sessions {
		if s.Pane == pane && (!found || s.Seated.After(latest.Seated)) {
			latest, found = s, true
		}
	}
	return latest, found
}

func fromCapture(host hooks.Host, s journal.Session, queued snapshot.Import) Seeding {
	s.Resumable = s.Resumable || s.Silent && hasTranscript(host, s)
	switch {
	case s.Running():
		return Seeding{Session: s, Running: s.Seats()[0].Owner}
	case s.Phase != journal.Interrupted || !s.Resumable:
		return Seeding{}
	case s.Unclear && Alive(queued.Process):
		return Seeding{} // its terminal outlived it, so that goodbye was a quit
	}
	return Seeding{Session: s}
}

func fromRecord(host hooks.Host, pane string, r snapshot.Record, lookup Lookup) Seeding {
	if r.Agent == "" || r.Ended {
		return Seeding{}
	}
	s := journal.Session{Key: r.Key, Phase: journal.Interrupted, Launch: r.Launch, Mode: r.Mode, Transcript: r.Transcript, Seated: r.Started}
	if r.ID == "" {
		s.Key = journal.Placeholder(r.Agent, pane, r.Owner)
	} else {
		// A process that was seen running may have been prompted since.
		s.Resumable = !r.Unprompted || r.Owner.PID != 0 && hasTranscript(host, s)
	}
	if Alive(r.Owner) {
		return Seeding{Session: s, Running: r.Owner}
	}
	if own, ok := lookup(s.Key); ok {
		// The journal saw more than the other tool did.
		if own = own.Observed(Alive); own.Running() {
			return Seeding{Session: own, Running: own.Seats()[0].Owner}
		} else if own.Phase != journal.Interrupted {
			return Seeding{}
		}
	}
	if s.Resumable || s.IsPlaceholder() && len(matches(host, s, lookup)) > 0 {
		return Seeding{Session: s}
	}
	return Seeding{}
}

func hasTranscript(host hooks.Host, s journal.Session) bool {
	return Summary(host, s) != hooks.Summary{}
}

// Stale lists the captures from other tools that no import can bring over any
// more: their pane has gone, and no queued pane stands for it.
func Stale(captures []journal.Session, layout snapshot.Layout) []journal.Key {
	queued := map[string]bool{}
	for _, p := range layout.Panes {
		if p.Import != nil {
			queued[p.Import.ForeignID] = true
		}
	}
	var stale []journal.Key
	for _, s := range captures {
		if !queued[s.Pane] && !s.Observed(Alive).Running() && !tmuxHas(s.Pane) {
			stale = append(stale, s.Key)
		}
	}
	return stale
}

// tmuxHas reports whether a tmux pane still exists. Its first process is a
// child of the server, and carries the pane's id in its environment.
func tmuxHas(pane string) bool {
	server, id := journal.ParseTmuxPane(pane)
	if server.Boot = proc.Boot(); !Alive(server) {
		return false
	}
	return slices.ContainsFunc(proc.Children(server.PID), func(child proc.Info) bool {
		env, _ := proc.Environ(child.ID.PID)
		own := Getenv(env, "TMUX_PANE")
		return own == id || own == "" // one that hides its id may be the one
	})
}
