package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// leavingTime is how long a pane's process may take to follow its agent.
const leavingTime = time.Second

// nameIn is the name of the agent that a pane runs or carries.
func (m *model) nameIn(p *slot) journal.Name {
	s, _ := m.state.Carried(p.id)
	return cmp.Or(p.name, s.Name)
}

// starting finds the pane where a named agent runs or is on its way, even before it has reported.
func (m *model) starting(name journal.Name) *slot {
	for _, p := range m.panes {
		if p.name == name && p.phase == running || p.preparing && m.nameIn(p) == name {
			return p
		}
	}
	return nil
}

// withNamed calls then with every session that has answered to a name.
func (m *model) withNamed(name journal.Name, done answer, then func([]journal.Session)) {
	if err := restore.CheckName(name); err != nil {
		done.fail(err)
		return
	}
	m.read(func() step {
		stored, err := m.store.Named(name)
		return func() {
			if err != nil {
				done.fail(err)
				return
			}
			then(slices.DeleteFunc(m.state.Merge(stored), func(s journal.Session) bool { return s.Name != name || m.outdated(s) }))
		}
	})
}

func (m *model) spawnNamed(r wire.Spawn, done answer) {
	m.onceSettled(r.Name, time.Now().Add(leavingTime), func() {
		m.withNamed(r.Name, done, func(sessions []journal.Session) {
			host := m.host
			if r.Env != nil {
				host.Env = r.Env
			}
			m.do(func() step {
				decision := survey.Spawn(host, r.SpawnRequest, r.Dir, sessions, m.stored)
				return func() { m.carryOut(r, decision, done) }
			})
		})
	})
}

// onceSettled holds then back while a named agent has gone but its pane has yet to follow.
func (m *model) onceSettled(name journal.Name, deadline time.Time, then func()) {
	if p := m.starting(name); p != nil && !p.preparing && time.Now().Before(deadline) {
		s, _ := m.state.Carried(p.id)
		if p.agent.owner.PID != 0 && !survey.Alive(p.agent.owner) || p.claimed && s.Phase != journal.Live {
			m.after(leavingTime/50, func() { m.onceSettled(name, deadline, then) })
			return
		}
	}
	then()
}

func (m *model) carryOut(r wire.Spawn, decision restore.Spawning, done answer) {
	if p := m.starting(r.Name); p != nil {
		done(wire.Reply{ID: p.id, Notices: []string{r.Name.Label + " is already running"}})
		return
	}
	if m.outdated(decision.Session) {
		m.spawnNamed(r, done)
		return
	}
	if decision.Verdict == restore.Refuse {
		done.fail(errors.New(decision.Notice))
		return
	}
	if decision.Notice != "" {
		done = done.noting(decision.Notice)
	}
	if decision.Verdict == restore.StartFresh {
		m.startNamed(r, decision.Session, done)
		return
	}
	m.state.Recall(decision.Session)
	m.record(journal.Event{Kind: journal.Named, Key: decision.Session.Key, Name: r.Name})
	s, _ := m.state.Session(decision.Session.Key)
	p, err := m.paneFor(s)
	if err == nil && s.Phase != journal.Live && p.busy() {
		p, err = m.newPaneFor(s)
	}
	switch {
	case err != nil:
		done.fail(err)
	case s.Phase == journal.Live:
		done(wire.Reply{ID: p.id})
	default:
		if len(r.Args) > 0 {
			done = done.noting("it keeps the flags that it was started with; --no-auto-resume starts fresh with new ones")
		}
		p.env = r.Env
		m.edited()
		m.resume(p, true, done)
	}
}

// startNamed starts a new conversation under a name, which last belonged to old, if to any.
func (m *model) startNamed(r wire.Spawn, old journal.Session, done answer) {
	if old.Suspended { // or a visit would start a second agent of this name
		m.hold(old)
	}
	// A name keeps its agent unless the user names another.
	agent, err := hooks.Lookup(cmp.Or(r.Agent, old.Agent, hooks.All()[0].Name))
	if err != nil {
		done.fail(err)
		return
	}
	spec := wire.NewPane{Name: r.Name.Label, Dir: r.Dir, Env: r.Env, Command: append([]string{agent.Executable}, agent.Fresh(r.Name.Label, r.Args)...)}
	if p := m.openWorkspace(spec, nil, done); p != nil {
		p.name = r.Name
	}
}

// stopNamed closes a named agent's pane. Its conversation resumes at the next spawn, unless it is done.
func (m *model) stopNamed(r wire.Stop, done answer) {
	m.withNamed(r.Name, done, func(sessions []journal.Session) {
		s, found := restore.Newest(sessions, r.Name)
		p := m.starting(r.Name)
		if carried, _ := m.state.Carried(s.Pane); p == nil && found && carried.Key == s.Key {
			p = m.panes[s.Pane]
		}
		switch {
		case p == nil && !found:
			done.fail(fmt.Errorf("no agent is named %q; `paneward sessions` lists the names", restore.FullName(r.Name)))
			return
		case p == nil && s.Phase == journal.Live:
			done.fail(errors.New(restore.Whereabouts(s)))
			return
		case found && r.Done:
			m.state.Recall(s)
			m.record(journal.Event{Kind: journal.Retired, Key: s.Key})
		}
		if p == nil {
			done(wire.Reply{Notices: []string{r.Name.Label + " was not running"}})
			return
		}
		m.closeNamed(p, done)
	})
}

// closeNamed first looks for a lost id, since a placeholder does not outlast its pane.
func (m *model) closeNamed(p *slot, done answer) {
	s, _ := m.state.Carried(p.id)
	if !s.IsPlaceholder() {
		m.closePanes([]*slot{p}, done)
		return
	}
	m.record(journal.Event{Kind: journal.Suspended, Key: s.Key}) // only a dead one can be identified
	p.preparing = true
	m.examine([]journal.Session{s}, func([]survey.Finding) {
		if m.has(p) {
			m.closePanes([]*slot{p}, done)
		} else {
			done(wire.Reply{})
		}
	})
}
