package recovery

import (
	"errors"
	"fmt"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// Resume brings back the session that a pane carries, in place of whatever runs
// there. It is for a request, so it neither waits for a turn nor counts towards a pause.
func (r *Resumes) Resume(p *mux.Pane, done loop.Answer) {
	if _, ok := r.Resumable(p.ID()); !ok {
		done.Fail(r.nothingToResume(p))
		return
	}
	r.pacer.Remove(p.ID())
	r.plan(p, true, done)
}

// plan examines a pane's session, and starts it unless something stands in the
// way. A guessed id is taken only if the resume was asked for.
func (r *Resumes) plan(p *mux.Pane, asked bool, done loop.Answer) {
	s, _ := r.store.Carried(p.ID())
	r.setState(p.ID(), Planning)
	r.findings.ExamineOne(s, func(f survey.Finding) {
		r.setState(p.ID(), None)
		now, _ := r.store.Carried(p.ID())
		switch {
		case p.Closed() || now.Key != f.Session.Key || now.Phase != journal.Interrupted:
			done.Fail(r.nothingToResume(p))
		case f.Obstacle != nil && (!f.Obstacle.Held() || !r.anyway[p.ID()]):
			r.DeferToBanner(f.Session)
			done.Fail(fmt.Errorf("cannot resume %s in pane %s: %w", hooks.Title(s.Agent), p.ID(), f.Obstacle))
		case f.Guess && !asked:
			r.DeferToBanner(f.Session)
		case r.findings.Identify(f, f.Likeliest().ID).IsPlaceholder():
			r.DeferToBanner(f.Session)
			done.Fail(errors.New("another pane has just taken the conversation found for pane " + p.ID() + "; try again"))
		default:
			r.start(p, f.Likeliest(), f.Dir(), done.Noting(f.GuessNotices()...))
			return
		}
		r.unqueue(p.ID())
	})
}

func (r *Resumes) nothingToResume(p *mux.Pane) error {
	if state, s := r.State(p.ID()); s.Phase == journal.Live || state != None && !state.Resumable() {
		return fmt.Errorf("the session of pane %s is already running there", p.ID())
	}
	return fmt.Errorf("pane %s carries no interrupted session; `paneward sessions` lists those that can be resumed by id", p.ID())
}

// DeferToBanner has a session wait behind its pane's banner, and not resume unasked.
func (r *Resumes) DeferToBanner(s journal.Session) {
	r.store.Record(journal.Event{Kind: journal.Placed, Key: s.Key, Pane: s.Pane})
}

// start has the pane run `paneward restore`, which claims the session and starts the agent.
func (r *Resumes) start(p *mux.Pane, s journal.Session, dir string, done loop.Answer) {
	delete(r.postponed, p.ID())
	p.SetDir(dir)
	p.SetCommand(nil)
	r.agents.SetName(p.ID(), s.Name)
	r.setState(p.ID(), Starting)
	// With no PATH on record, as after an import, the profile may be all that finds the agent.
	program := machine.Program{Role: machine.Resume, Session: s.Key, Anyway: r.anyway[p.ID()], Login: s.Launch.Surroundings.Toolchain == nil}
	r.mux.Start(p, program, func(result loop.Result) {
		if result.Err != nil && p.State() == mux.FailedToStart && !p.Closed() {
			r.setState(p.ID(), None)
			r.fail(p, result.Err.Error())
		}
		done(result)
	})

	starts := p.Starts()
	r.loop.After(restore.BootTime, func() {
		if p.Starts() == starts {
			r.booted(p.ID())
		}
	})
	r.loop.After(restore.Probation, func() {
		if p.Starts() == starts && r.underway[p.ID()] == Starting {
			r.handleNoClaim(p)
		}
	})
}

func (r *Resumes) handleClaim(c change.SessionClaimed) {
	p := r.mux.Pane(c.Pane)
	if p == nil {
		return
	}
	r.notices[c.Pane] = c.Notices
	p.FollowDir()
	switch s, _ := r.store.Carried(c.Pane); {
	// With no process yet, the claim has overtaken the news of its own start.
	case s.Owner.PID == p.Process().PID, !p.HasProcess() && r.underway[c.Pane] == Starting:
		p.SetRole(machine.Resume) // again, if the rc files were slow
		r.setState(c.Pane, Claimed)
	case r.underway[c.Pane] == Starting: // it runs below a shell that the rc files started, as if typed there
		r.leaveToShell(p)
	}
}

// leaveToShell stops treating a pane's process as a resume.
func (r *Resumes) leaveToShell(p *mux.Pane) {
	p.SetRole(machine.Shell)
	p.FollowDir()
	r.agents.SetName(p.ID(), journal.Name{})
	r.setState(p.ID(), None)
}

// handleNoClaim leaves the shell running: its rc files may be slow, or waiting for an answer.
func (r *Resumes) handleNoClaim(p *mux.Pane) {
	r.leaveToShell(p)
	if r.agents.Hosted(p.ID()) { // the rc files started another shell, and the user an agent in that
		return
	}
	s, _ := r.store.Carried(p.ID())
	r.store.Record(journal.Event{Kind: journal.Failed, Key: s.Key, Pane: p.ID(),
		Reason: "its rc files have taken 15 s; it resumes when they end, unless they have started another program"})
	r.countFailure(p.ID())
}

// handleExit takes stock when a pane's `paneward restore` has ended. The resume
// is over once package exits has given the pane a shell again.
func (r *Resumes) handleExit(c change.ProcessExited) {
	p, state := r.mux.Pane(c.Pane), r.underway[c.Pane]
	if p == nil || state != Starting && state != Claimed {
		return
	}
	switch s, _ := r.store.Carried(c.Pane); {
	case s.Phase == journal.Interrupted && state == Claimed && s.Failure != "" && !s.Held:
		r.countFailure(c.Pane)
	case s.Phase == journal.Interrupted && state == Starting && !machine.Killed(c.Exit):
		r.fail(p, "the shell ended before the resume began; check your rc files")
	default:
		r.booted(c.Pane)
	}
}

// fail journals a resume that did not get as far as its claim.
func (r *Resumes) fail(p *mux.Pane, reason string) {
	s, _ := r.store.Carried(p.ID())
	r.store.Record(journal.Event{Kind: journal.Failed, Key: s.Key, Pane: p.ID(), Reason: reason})
	r.agents.SetName(p.ID(), journal.Name{})
	r.mux.Explain(p, reason)
	r.countFailure(p.ID())
}
