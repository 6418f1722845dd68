package survey

import (
	"errors"
	"slices"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/snapshot"
)

// Seeding is what an imported pane's agent has come to.
type Seeding struct {
	// Session is the conversation to offer. Its Agent is empty if there is none.
	// One that is still running is not Resumable until it has been prompted.
	Session journal.Session
	// Running is the agent's process, if the other tool still has it.
	Running journal.Process
	// Record is the source's latest word on the pane.
	Record snapshot.Record
	// Unplaced are the conversations that a placeholder may stand for, and that a
	// daemon has journaled with no pane. They can be matched once they are forgotten.
	Unplaced []journal.Session
}

// Lookup finds a session in the journal.
type Lookup func(journal.Key) (journal.Session, bool)

// Seed looks up the latest state of an imported pane: in the captures,
// else in the source's own record, else in the agent's store. After
// an error the pane should stay queued.
func Seed(host hooks.Host, pane string, queued snapshot.Import, captures []journal.Session, lookup Lookup) (Seeding, error) {
	record, err := importer.Reread(host, queued)
	// The queued record stands if the pane has left its source. So it does if a tmux pane
	// now has no agent, since tmux keeps no record and shows an agent only while that runs.
	if errors.Is(err, importer.ErrGone) || err == nil && record.Agent == "" && journal.IsForeign(queued.ForeignID) {
		record, err = queued.Record, nil
	}
	var seeding Seeding
	captured, found := captureFor(queued.ForeignID, record, captures)
	captured = captured.Observed(Alive)
	switch {
	// Between a goodbye and the next hello, as in a /clear, only the record shows that the agent still runs.
	case found && (captured.Running() || !Alive(record.Owner)):
		seeding = fromCapture(host, captured, queued)
	case err != nil:
		return Seeding{}, err
	default:
		seeding = fromRecord(host, pane, record, lookup)
	}
	seeding.Record = record
	return seeding, nil
}

// WithCaptures corrects an import's records by what hooks have told, for a
// summary that agrees with the banners to come.
func WithCaptures(r importer.Result, captures []journal.Session) importer.Result {
	r.Layout.Panes = slices.Clone(r.Layout.Panes)
	for i, p := range r.Layout.Panes {
		queued := *p.Import
		if s, found := captureFor(queued.ForeignID, queued.Record, captures); found && !s.Silent {
			queued.Record.Key, queued.Record.Unprompted, queued.Record.Ended = s.Key, !s.Resumable, wasQuit(s.Observed(Alive), queued)
			r.Layout.Panes[i].Import = &queued
		}
	}
	return r
}

// captureFor finds the last conversation captured in a foreign pane, unless the record is of a later agent.
func captureFor(pane string, record snapshot.Record, captures []journal.Session) (latest journal.Session, found bool) {
	for _, s := range captures {
		if s.Pane == pane && (!found || s.Seated.After(latest.Seated)) {
			latest, found = s, true
		}
	}
	// A start time is known only roughly.
	return latest, found && (latest.Owner == record.Owner || !latest.Seated.Before(record.Started.Add(-time.Second)))
}

func fromCapture(host hooks.Host, s journal.Session, queued snapshot.Import) Seeding {
	s.Resumable = s.Resumable || s.Silent && hasTranscript(host, s)
	switch {
	case s.Running():
		return Seeding{Session: s, Running: s.Seats()[0].Owner}
	case wasQuit(s, queued) || !s.Resumable:
		return Seeding{}
	}
	return Seeding{Session: s}
}

// wasQuit takes an unclear goodbye for a quit if the agent's terminal outlived it.
func wasQuit(s journal.Session, queued snapshot.Import) bool {
	return s.Phase != journal.Live && (s.Phase != journal.Interrupted || s.Unclear && Standing(queued.Process))
}

// Standing reports whether a process still runs on a terminal, which it loses in a hang-up.
func Standing(p journal.Process) bool {
	info, err := proc.Lookup(p.PID)
	return err == nil && info.TTY != 0 && Alive(p)
}

func fromRecord(host hooks.Host, pane string, r snapshot.Record, lookup Lookup) Seeding {
	if r.Agent == "" || r.Ended {
		return Seeding{}
	}
	s := journal.Session{Key: r.Key, Phase: journal.Interrupted, Launch: r.Launch, Mode: r.Mode, Transcript: r.Transcript, Seated: r.Started}
	var unplaced []journal.Session
	if r.ID == "" {
		s.Key = journal.Placeholder(r.Agent, pane, r.Owner)
		s.Resumable, unplaced = hasConversation(host, s, r.Owner.PID != 0, lookup)
	} else {
		// A process that was seen running may have been prompted since.
		s.Resumable = !r.Unprompted || r.Owner.PID != 0 && hasTranscript(host, s)
	}
	if Alive(r.Owner) {
		return Seeding{Session: s, Running: r.Owner}
	}
	if own, ok := lookup(s.Key); ok {
		// The journal saw more than the other tool did.
		own = own.Observed(Alive)
		if own.Running() {
			return Seeding{Session: own, Running: own.Seats()[0].Owner}
		} else if own.Phase != journal.Interrupted {
			return Seeding{}
		}
	}
	if !s.Resumable {
		return Seeding{}
	}
	return Seeding{Session: s, Unplaced: unplaced}
}

// hasConversation reports whether the agent's store has a conversation for a placeholder. An agent
// that was seen running may have been the client of a daemon, as Codex is by default.
func hasConversation(host hooks.Host, s journal.Session, seen bool, lookup Lookup) (found bool, unplaced []journal.Session) {
	found = len(matches(host, s, func(key journal.Key) (journal.Session, bool) {
		known, ok := lookup(key)
		if ok && seen && known.Pane == "" && known.Open() && !Standing(known.Owner) {
			unplaced = append(unplaced, known)
			return journal.Session{}, false
		}
		return known, ok
	})) > 0
	return found, unplaced
}

func hasTranscript(host hooks.Host, s journal.Session) bool {
	return Summary(host, s) != hooks.Summary{}
}

// Stranded returns the captures whose agent and pane have both gone, so that
// no later import can bring them over.
func Stranded(captures []journal.Session) []journal.Session {
	return slices.DeleteFunc(slices.Clone(captures), func(s journal.Session) bool { return s.Observed(Alive).Running() || tmuxHas(s.Pane) })
}

// tmuxHas reports whether a tmux pane still exists. Its first process is a
// child of the server, and carries the pane's id in its environment.
func tmuxHas(pane string) bool {
	server, id := journal.ParseTmuxPane(pane)
	server.Boot = proc.Boot()
	if !Alive(server) {
		return false
	}
	return slices.ContainsFunc(proc.Children(server.PID), func(child proc.Info) bool {
		env, _ := proc.Environ(child.ID.PID)
		own := posix.Getenv(env, "TMUX_PANE")
		return own == id || own == "" // one that hides its id may be the one
	})
}
