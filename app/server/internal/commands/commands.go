// Package commands decides what becomes of a pane's saved command once the pane is back
// without its process. One that an approved project lists starts; any other waits for the user.
package commands

import (
	"slices"

	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/snapshot/project"
)

// Commands reads a project's file each time that it matters, since that may have changed.
type Commands struct {
	loop      *loop.Loop
	layout    *layout.Layout
	mux       *mux.Mux
	approvals project.Approvals

	visiting map[string]bool // panes whose project is being read
	unasked  map[string]bool // panes whose commands start by themselves, as of the last Examine
}

// New returns Commands that has examined none.
func New(l *loop.Loop, lay *layout.Layout, mx *mux.Mux, approvals project.Approvals) *Commands {
	return &Commands{loop: l, layout: lay, mux: mx, approvals: approvals, visiting: map[string]bool{}}
}

// Visit starts a Deferred pane that has no session to resume: its project's command, or else a shell.
func (c *Commands) Visit(p *mux.Pane) {
	switch {
	case c.visiting[p.ID()]:
	case !c.inProject(p):
		c.mux.StartShell(p)
	default:
		c.visiting[p.ID()] = true
		c.findApproved([]*mux.Pane{p}, func(approved map[string]bool) {
			delete(c.visiting, p.ID())
			switch {
			case p.Closed() || p.State() != mux.Deferred:
			case approved[p.ID()]:
				c.mux.Run(p, p.Command(), loop.Ignore)
			default:
				c.mux.StartShell(p)
			}
		})
	}
}

// Examine readies Offered, and then calls then.
func (c *Commands) Examine(then loop.Step) {
	c.findApproved(c.mux.Panes(), func(approved map[string]bool) {
		c.unasked = approved
		then()
	})
}

// Offered lists the panes whose commands wait for the user.
func (c *Commands) Offered() []*mux.Pane {
	return slices.DeleteFunc(c.mux.Panes(), func(p *mux.Pane) bool { return !c.offers(p) })
}

func (c *Commands) offers(p *mux.Pane) bool {
	if p.State() == mux.Deferred {
		return len(p.Command()) > 0 && !c.unasked[p.ID()]
	}
	return len(p.Command()) > 0 && p.Role() == machine.Shell
}

// Choose starts the offered commands of some panes. It returns those that are busy with something else.
func (c *Commands) Choose(panes []string) (busy []string) {
	for _, id := range panes {
		switch p := c.mux.Pane(id); {
		case p == nil || !c.offers(p):
		case p.Busy():
			busy = append(busy, id)
		default:
			c.mux.RunAgain(p, loop.Ignore)
		}
	}
	return busy
}

func (c *Commands) inProject(p *mux.Pane) bool {
	return len(p.Command()) > 0 && c.layout.Home(p.ID()).Project() != ""
}

// findApproved tells which of the panes have a command that their workspace's project lists and the user has approved.
func (c *Commands) findApproved(panes []*mux.Pane, then func(approved map[string]bool)) {
	byProject := map[string][]snapshot.Pane{}
	for _, p := range panes {
		if c.inProject(p) {
			dir := c.layout.Home(p.ID()).Project()
			byProject[dir] = append(byProject[dir], snapshot.Pane{ID: p.ID(), Dir: p.Dir(), Command: p.Command()})
		}
	}
	c.loop.Do(func() loop.Step {
		approved := map[string]bool{}
		for dir, panes := range byProject {
			if file, err := project.Load(dir); err == nil && c.approvals.Has(file) {
				for _, p := range panes {
					approved[p.ID] = file.Runs(dir, p)
				}
			}
		}
		return func() { then(approved) }
	})
}
