package recovery

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// Request is what the banner and `restore --pane` do: Resume, once the pane's
// import has been seen to, and with a question first if that would stop something.
func (r *Resumes) Request(p *mux.Pane, origin loop.Origin, done loop.Answer) {
	again := func(result loop.Result) {
		if result.Err != nil {
			done(result)
			return
		}
		r.Request(p, origin, done)
	}
	state, _ := r.State(p.ID())
	switch s, elsewhere := r.imports.Elsewhere(p.ID()); {
	case elsewhere:
		source := p.Import().Source
		running := fmt.Sprintf("%s is still running in %s (pid %d)", hooks.Title(s.Agent), source, s.Owner.PID)
		if origin == loop.Script {
			done.Fail(errors.New(running + "; close it there, or take it over from the pane's banner"))
			return
		}
		done(loop.Result{Question: &loop.Question{Title: "Stop it in " + source + " and resume here?",
			Text: running + ". A turn in progress is cut short.", Yes: func() { r.imports.TakeOver(p, s, again) }}})
	case p.Import() != nil && !state.Resumable() && !state.Preparing():
		r.imports.Resolve(p, again)
	case !state.Resumable() || !p.Busy():
		r.Resume(p, done)
	case origin == loop.User:
		done(loop.Result{Question: &loop.Question{Title: "Stop what runs here and resume?",
			Text: "Resuming replaces this pane's shell, which is busy.", Yes: func() { r.Resume(p, done) }}})
	default:
		r.resumeIfAskedFromInside(p, done)
	}
}

// resumeIfAskedFromInside refuses a busy pane, unless all that keeps it busy is the `paneward restore` that asks.
func (r *Resumes) resumeIfAskedFromInside(p *mux.Pane, done loop.Answer) {
	group, _ := p.Screen().Foreground()
	r.loop.Do(func() loop.Step {
		argv := r.machine.Argv(group)
		inside := len(argv) > 1 && filepath.Base(argv[0]) == "paneward" && argv[1] == "restore"
		return func() {
			if inside && p.Role() == machine.Shell || !p.Busy() {
				r.Resume(p, done)
			} else {
				done.Fail(errors.New("pane " + p.ID() + " is busy; end what runs in it, then try again"))
			}
		}
	})
}

// PaneFor finds the pane that runs or carries a session. A dead one that has none gets a new workspace.
func (r *Resumes) PaneFor(s journal.Session) (*mux.Pane, error) {
	p := r.mux.Pane(s.Pane)
	switch carried, _ := r.store.Carried(s.Pane); {
	case s.Phase == journal.Live && p == nil:
		return nil, errors.New(restore.Whereabouts(s))
	case s.Phase == journal.Live, p != nil && carried.Key == s.Key:
		return p, nil
	}
	return r.NewPaneFor(s)
}

// NewPaneFor has a new workspace carry a dead session.
func (r *Resumes) NewPaneFor(s journal.Session) (*mux.Pane, error) {
	p, err := r.mux.AddWorkspace(s.Name.Label, s.Launch.Dir)
	if err == nil {
		r.store.Record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.ID()})
	}
	return p, err
}

// Open finds a pane for any session from the list, resumes it there unless it
// runs, and tells found which pane that is. One that cannot be resumed gets no pane.
func (r *Resumes) Open(listed journal.Session, found func(pane string), done loop.Answer) {
	r.store.Recall(listed)
	listed, _ = r.store.Session(listed.Key)
	r.findings.ExamineOne(listed, func(f survey.Finding) {
		s, _ := r.store.Session(listed.Key)
		if f.Obstacle != nil && s.Phase != journal.Live {
			done.Fail(fmt.Errorf("cannot resume %s: %w", hooks.Title(s.Agent), f.Obstacle))
			return
		}
		p, err := r.PaneFor(s)
		if err != nil {
			done.Fail(err)
			return
		}
		if _, resumable := r.Resumable(p.ID()); resumable && s.Phase != journal.Live {
			r.Request(p, loop.User, done)
		}
		found(p.ID())
	})
}
