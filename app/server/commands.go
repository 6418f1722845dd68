package server

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

// serve routes a command to what the keys would run.
func (m *model) serve(r request) {
	m.recall(r.recalled)
	now := answer(func(reply wire.Reply) { r.reply(wire.Encode(wire.KindReply, reply)) })
	done := m.durably(now)
	switch r.Kind {
	case wire.KindHook:
		handle(r, now, func(report hooks.Report) {
			m.hear(report)
			m.writer.then(func() { now(wire.Reply{}) })
		})
	case wire.KindRecord:
		handle(r, now, func(record wire.Record) { m.recordForRestore(record, done) })
	case wire.KindStatus:
		now(wire.Reply{Server: wire.Server{PID: os.Getpid(), KeeperPID: m.keeper.PID(), Build: m.build, Started: m.started, Trouble: m.trouble}})
	case wire.KindList:
		now(wire.Reply{Listing: m.listing()})
	case wire.KindNew:
		handle(r, now, func(spec wire.NewPane) { m.openWorkspace(spec, nil, done) })
	case wire.KindSplit:
		handle(r, now, func(spec wire.NewPane) { m.splitCommand(spec, done) })
	case wire.KindFocus:
		handle(r, now, func(t wire.Target) { done.with(wire.Reply{}, m.focusCommand(t.Pane)) })
	case wire.KindMove:
		m.withPane(r, now, func(p *slot, t wire.Target) { done.with(wire.Reply{}, m.moveCommand(p, t.Workspace)) })
	case wire.KindClose:
		m.withPane(r, now, func(p *slot, _ wire.Target) { m.closePanes([]*slot{p}, done) })
	case wire.KindResume:
		m.withPane(r, now, func(p *slot, _ wire.Target) { m.resumeHere(nil, p, done) })
	case wire.KindSend:
		handle(r, now, func(send wire.Send) { now.with(m.sendCommand(send)) })
	case wire.KindCapture:
		handle(r, now, func(capture wire.Capture) { m.capture(capture, r, now) })
	case wire.KindWait:
		handle(r, now, func(wait wire.Wait) {
			m.waiters = append(m.waiters, &waiter{Wait: wait, done: done, gone: r.gone})
			m.answerWaiters()
		})
	case wire.KindSpawn:
		handle(r, now, func(spawn wire.Spawn) { m.spawnNamed(spawn, done) })
	case wire.KindStop:
		handle(r, now, func(stop wire.Stop) { m.stopNamed(stop, done) })
	case wire.KindImport:
		handle(r, now, func(foreign snapshot.Layout) { m.importLayout(nil, foreign, done) })
	case wire.KindSaveSnapshot:
		handle(r, now, func(s wire.Snapshot) { m.saveSnapshot(s.Ref, now) })
	case wire.KindRestoreSnapshot:
		handle(r, now, func(s wire.Snapshot) { m.restoreSnapshot(nil, s, done) })
	case wire.KindDeleteSnapshot:
		handle(r, now, func(s wire.Snapshot) { m.deleteSnapshot(s.Ref, now) })
	case wire.KindQuit:
		m.stop(ending{how: quitted, done: now})
	case wire.KindRestart:
		handle(r, now, func(build wire.Build) { m.stop(ending{how: restarted, binary: build.Path, done: now}) })
	default:
		now.fail(errors.New("the running server is older than this command; run `paneward restart`"))
	}
}

// handle decodes a request's body for its handler.
func handle[Body any](r request, done answer, handler func(Body)) {
	body, err := wire.Decode[Body](r.Message)
	if err != nil {
		done.fail(err)
		return
	}
	handler(body)
}

func (m *model) withPane(r request, done answer, handler func(*slot, wire.Target)) {
	handle(r, done, func(t wire.Target) {
		p, err := m.findPane(t.Pane)
		if err != nil {
			done.fail(err)
			return
		}
		handler(p, t)
	})
}

// latest is the client that a command acts for, if any is attached.
func (m *model) latest() *client {
	if len(m.clients) == 0 {
		return nil
	}
	return m.clients[0]
}

func (m *model) splitCommand(spec wire.NewPane, done answer) {
	if m.current == nil && spec.Beside == "" { // the server was started for this very command
		if !spec.Dock {
			m.openWorkspace(spec, nil, done)
			return
		}
		m.keepAWorkspace(spec.Dir)
	}
	if spec.Beside == "" {
		spec.Beside = m.current.focus
	}
	from, err := m.findPane(spec.Beside)
	if err != nil {
		done.fail(err)
		return
	}
	m.splitPane(spec, from, done)
}

func (m *model) focusCommand(ref string) error {
	p := m.panes[ref]
	if p == nil {
		w, err := m.findWorkspace(ref)
		if err != nil {
			return fmt.Errorf("there is no pane %q, and %w", ref, err)
		}
		if p = m.panes[w.focus]; p == nil {
			return errors.New("the Dock is empty; `paneward split --dock` gives it a pane")
		}
	}
	m.focus(m.latest(), p)
	return nil
}

func (m *model) moveCommand(p *slot, ref string) error {
	to, err := m.findWorkspace(ref)
	if err != nil {
		return err
	}
	return m.movePane(p, to)
}

func (m *model) sendCommand(send wire.Send) (wire.Reply, error) {
	p, err := m.findPane(send.Pane)
	if err != nil {
		return wire.Reply{}, err
	}
	if _, carries := m.state.Carried(p.id); p.phase == deferred && !carries && p.queued == nil {
		m.openShell(p)
	}
	if err := p.write(send.Text); err != nil || !send.Enter {
		return wire.Reply{}, err
	}
	if len(send.Text) > 0 && m.status(p) != "" {
		return wire.Reply{EnterOwed: true}, nil
	}
	return wire.Reply{}, p.write(input.Encode(input.Key{Name: "enter"}, p.screen.Terminal().Modes()))
}

func (m *model) capture(capture wire.Capture, r request, done answer) {
	p, err := m.findPane(capture.Pane)
	if err != nil || p.screen == nil {
		done.with(wire.Reply{}, err)
		return
	}
	terminal := p.screen.Terminal()
	m.do(func() step {
		reply := wire.Encode(wire.KindReply, wire.Reply{})
		reply.Data = []byte(terminal.Text(capture.History))
		r.reply(reply)
		return nil
	})
}

func (m *model) listing() wire.Listing {
	listing := wire.Listing{Workspaces: []wire.ListedWorkspace{}, Dock: m.listPanes(m.dock)}
	for _, w := range m.workspaces {
		listing.Workspaces = append(listing.Workspaces, wire.ListedWorkspace{ID: w.id, Name: m.nameOf(w), Current: w == m.current, Panes: m.listPanes(w)})
	}
	return listing
}

func (m *model) listPanes(w *workspace) []wire.ListedPane {
	listed := []wire.ListedPane{}
	for _, p := range m.panesOf(w) {
		entry := wire.ListedPane{ID: p.id, Cwd: p.dir, Focused: p.id == w.focus,
			State: [...]string{deferred: "deferred", running: "running", exited: "exited", blocked: "failed"}[p.phase]}
		if p.process != nil {
			entry.PID = p.process.ID().PID
		}
		s, carries := m.state.Carried(p.id)
		s = s.Observed(survey.Alive) // its exit may be a moment from being journaled
		if p.elsewhere.Agent != "" && !carries {
			s, carries = p.elsewhere, true
			s.Phase = journal.Live
		}
		if carries {
			entry.Agent = &wire.ListedAgent{Kind: s.Agent, State: s.Phase, Status: cmp.Or(m.status(p), hooks.Idle), Protected: p.agent.protected()}
			if !s.IsPlaceholder() {
				entry.Agent.SessionID = s.ID
			}
		}
		if _, waiting := m.waiting(p); waiting && p.phase != deferred && (s.Failure != "" || m.findings[s.Key].Obstacle != nil) {
			entry.State = "failed"
		}
		listed = append(listed, entry)
	}
	return listed
}
