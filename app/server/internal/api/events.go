package api

import (
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// events serves the requests that bring a journal event: hooks, and `paneward restore`.
type events struct {
	loop    *loop.Loop
	machine machine.Machine
	store   *store.Store
	agents  *agents.Agents
	spool   *store.Spool
}

// fetched is what Update needs to know about an event's session, and may not read for itself.
type fetched struct {
	stored journal.Session
	dead   []journal.Process
}

// prepare runs outside Update. It first takes in what hooks spooled, which is older than this request.
func (ev *events) prepare(message wire.Message) fetched {
	ev.drainSpool()
	report, _ := wire.Decode[hooks.Report](message) // a Record has its event in the same place; a bad body fails in Update
	return ev.fetch(report.Event)
}

func (ev *events) drainSpool() {
	ev.spool.Drain(func(e journal.Event) {
		session := ev.fetch(e)
		ev.loop.Post(func() { ev.handleHook(hooks.Report{Event: e}, session) })
	})
}

// fetch asks memory first, which is ahead of the disk while the spool is taken in, or the disk is full.
func (ev *events) fetch(e journal.Event) (session fetched) {
	var s journal.Session
	var known bool
	ev.loop.Call(func() { s, known = ev.store.Session(e.Key) })
	if !known {
		s, _ = ev.store.Disk().Lookup(e.Key)
		session.stored = s
	}
	if s.Owner != e.Owner || len(s.Others) > 0 { // nearly every hook has no other process to ask about
		session.dead = machine.Dead(ev.machine, s)
	}
	return session
}

func (ev *events) handleHook(report hooks.Report, session fetched) {
	ev.store.Recall(session.stored)
	ev.agents.HandleHook(report, session.dead)
}

func (ev *events) hook(r *request, report hooks.Report) {
	ev.handleHook(report, r.session)
	r.reply(wire.Reply{})
}

func (ev *events) record(r *request, record wire.Record) {
	ev.store.Recall(r.session.stored)
	ev.agents.HandleRestore(record.Event, record.Notices, r.session.dead, func() {
		s, _ := ev.store.Session(record.Event.Key)
		r.reply(wire.Reply{Session: s})
	})
}
