package named

import (
	"cmp"
	"errors"
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// leavingTime is how long a pane's process may take to end after its agent has.
const leavingTime = time.Second

// Request asks for a named agent. Args and Dir are for a fresh start.
type Request struct {
	restore.SpawnRequest
	Dir  string
	Args []string
	Env  []string // the newest terminal's if nil
}

// Spawn resumes the newest dead session of a name, or starts a fresh one. One that runs is left alone.
func (n *Names) Spawn(r Request, done loop.Answer) {
	if err := restore.CheckName(r.Name); err != nil {
		done.Fail(err)
		return
	}
	n.awaitLeaving(r.Name, time.Now().Add(leavingTime), func() {
		n.withSessions(r.Name, done, func(sessions []journal.Session) {
			host, disk := n.settings.Host(), n.store.Disk()
			if r.Env != nil {
				host.Env = r.Env
			}
			n.loop.Do(func() loop.Step {
				decision := survey.Spawn(host, r.SpawnRequest, r.Dir, sessions, disk.Lookup)
				dead := machine.Dead(n.machine, decision.Session)
				return func() { n.carryOut(r, decision, dead, done) }
			})
		})
	})
}

// awaitLeaving holds then back while a named agent has ended but its pane does
// not show that yet. `kill PID; paneward spawn NAME` must not say "already running".
func (n *Names) awaitLeaving(name journal.Name, deadline time.Time, then loop.Step) {
	p := n.paneOf(name)
	if p == nil || !time.Now().Before(deadline) {
		then()
		return
	}
	state, s := n.resumes.State(p.ID())
	owner := n.agents.Owner(p.ID())
	hasRun := state == recovery.Claimed || n.agents.Hosted(p.ID()) && s.Phase == journal.Interrupted
	ended := hasRun && s.Phase != journal.Live || p.Exiting()
	n.loop.Do(func() loop.Step {
		if state.Preparing() || !ended && (owner.PID == 0 || n.machine.Alive(owner)) {
			return then
		}
		time.Sleep(leavingTime / 50)
		return func() { n.awaitLeaving(name, deadline, then) }
	})
}

func (n *Names) carryOut(r Request, decision restore.Spawning, dead []journal.Process, done loop.Answer) {
	switch p := n.paneOf(r.Name); {
	case p != nil:
		done(loop.Result{Pane: p.ID(), Notices: []string{r.Name.Label + " is already running"}})
		return
	case n.store.Outdated(decision.Session):
		n.Spawn(r, done)
		return
	case decision.Verdict == restore.Refuse:
		done.Fail(errors.New(decision.Notice))
		return
	}
	if decision.Notice != "" {
		done = done.Noting(decision.Notice)
	}
	if decision.Verdict == restore.StartFresh {
		n.startFresh(r, decision.Session, done)
	} else {
		n.resume(r, decision.Session, dead, done)
	}
}

func (n *Names) resume(r Request, s journal.Session, dead []journal.Process, done loop.Answer) {
	n.store.Recall(s)
	if s.Phase != journal.Live { // its exit may be missing: `stop` on the last pane ends the server before that sees the agent go
		for _, owner := range dead {
			n.store.Record(journal.Event{Kind: journal.Exited, Key: s.Key, Owner: owner})
		}
	}
	n.store.Record(journal.Event{Kind: journal.Named, Key: s.Key, Name: r.Name})
	s, _ = n.store.Session(s.Key)
	p, err := n.resumes.PaneFor(s)
	if err == nil && s.Phase != journal.Live && p.Busy() {
		p, err = n.resumes.NewPaneFor(s)
	}
	switch {
	case err != nil:
		done.Fail(err)
	case s.Phase == journal.Live:
		done(loop.Result{Pane: p.ID()})
	default:
		if len(r.Args) > 0 {
			done = done.Noting("it keeps the flags that it was started with; --no-auto-resume starts fresh with new ones")
		}
		p.SetEnv(r.Env)
		n.layout.MarkEdited()
		n.resumes.Resume(p, done)
	}
}

// startFresh starts a new conversation under a name, which last belonged to old, if to any.
func (n *Names) startFresh(r Request, old journal.Session, done loop.Answer) {
	if old.Suspended { // or a visit would start a second agent of this name
		n.resumes.DeferToBanner(old)
	}
	// A name keeps its agent unless the user names another.
	agent, err := hooks.Lookup(cmp.Or(r.Agent, old.Agent, hooks.All()[0].Name))
	if err != nil {
		done.Fail(err)
		return
	}
	command := append([]string{agent.Executable}, agent.Fresh(r.Name.Label, r.Args)...)
	if pane := n.mux.OpenWorkspace(r.Name.Label, mux.Spec{Dir: r.Dir, Env: r.Env, Command: command}, done); pane != "" {
		n.agents.SetName(pane, r.Name)
	}
}
