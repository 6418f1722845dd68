package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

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
			then(slices.DeleteFunc(m.state.Merge(stored), func(s journal.Session) bool { return s.Name != name }))
		}
	})
}

func (m *model) spawnNamed(r wire.Spawn, done answer) {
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
}

func (m *model) carryOut(r wire.Spawn, decision restore.Spawning, done answer) {
	if p := m.starting(r.Name); p != nil {
		done(wire.Reply{ID: p.id, Notices: []string{r.Name.Label + " is already running"}})
		return
	}
	if decision.Notice != "" {
		done = done.noting(decision.Notice)
	}
	if s := decision.Session; decision.Verdict != restore.StartFresh {
		m.state.Recall(s)
		m.record(journal.Event{Kind: journal.Named, Key: s.Key, Name: r.Name})
		if len(r.Args) > 0 && decision.Verdict == restore.ResumeNamed {
			done = done.noting("it keeps the flags that it was started with; --no-auto-resume starts fresh with new ones")
		}
		m.resumeAnywhere(nil, s, done)
		return
	}

	// A name keeps its agent unless the user names another.
	agent, err := hooks.Lookup(cmp.Or(r.Agent, decision.Session.Agent, hooks.All()[0].Name))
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
			done.fail(fmt.Errorf("no agent is named %q; `paneward sessions` lists the names", r.Name.Label))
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
		m.closePanes([]*slot{p}, done)
	})
}
