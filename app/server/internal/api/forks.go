package api

import (
	"fmt"

	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/forks"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
)

// conversations serves `fork`, and tells that and `transcript` which session a pane has.
type conversations struct {
	store    *store.Store
	findings *findings.Findings
	forks    forks.Forks
}

func (c conversations) carried(r *request, t wire.Target) {
	r.withPane(t.Pane, func(p *mux.Pane) {
		if s, carries := c.store.Carried(p.ID()); carries {
			c.findings.Likeliest(s, func(s journal.Session, guess []string) { r.reply(wire.Reply{Session: s, Notices: guess}) })
		} else {
			r.fail(fmt.Errorf("pane %s carries no session; give an agent and an id from `paneward search`", p.ID()))
		}
	})
}

func (c conversations) fork(r *request, f wire.Fork) {
	c.forks.Fork(forks.Request{Session: f.Session, Agent: f.Agent, Task: f.Task, Env: f.Env}, func(result loop.Result) {
		r.finish(wire.Reply{ID: result.Pane, Notices: result.Notices, Unapproved: result.Question != nil}, result.Err)
	})
}
