// Package handover passes running panes from one server to the next. The keeper
// holds a note with each pane's process, always up to date in case of a crash;
// a restart adds the pane's whole screen to it.
package handover

import (
	"encoding/json"
	"runtime"
	"slices"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/screens"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/vt"
)

// note is one line of JSON, followed after a restart by the screen. A newer
// server reads an older one's notes, so fields are added and never changed.
type note struct {
	Role  machine.Role `json:"role"`
	Modes vt.Modes     `json:"modes"`
	agents.Handover
	Job mux.Job `json:"job,omitzero"`
	// Sessions are those that are live in the pane, in case the database has missed or lost them.
	Sessions []journal.Session `json:"sessions,omitempty"`
	// Closed lists other panes, whose closes the disk has refused. A closed pane has no note of its own.
	Closed []string `json:"closed,omitempty"`
	// Unsent is input that the process had not taken yet.
	Unsent []byte `json:"unsent,omitempty"`
	// Prompts were still waiting at a restart. A note that a crash leaves has none: it may be behind what was typed.
	Prompts []string `json:"prompts,omitempty"`
}

// idleScreen is what a pane with no process shows. It has no note to go in.
type idleScreen struct {
	Cols int    `json:"cols"`
	Rows int    `json:"rows"`
	Dump []byte `json:"dump"`
}

// Handover writes and reads the notes.
type Handover struct {
	machine machine.Machine
	store   *store.Store
	mux     *mux.Mux
	agents  *agents.Agents
	resumes *recovery.Resumes
	prompts *prompts.Queue
	screens *screens.Screens

	outdated      map[string]bool // panes whose notes are to be written again
	unsavedCloses []string
}

// New returns a Handover that has written no note yet.
func New(m machine.Machine, st *store.Store, mx *mux.Mux, a *agents.Agents, r *recovery.Resumes, q *prompts.Queue, sc *screens.Screens) *Handover {
	return &Handover{machine: m, store: st, mux: mx, agents: a, resumes: r, prompts: q, screens: sc, outdated: map[string]bool{}}
}

// Handle notes whose note a change has made out of date.
func (h *Handover) Handle(c change.Change) {
	switch c := c.(type) {
	case change.SessionsChanged:
		for _, s := range c.Put {
			h.outdated[s.Pane] = true
		}
	case change.PaneChanged:
		h.outdated[c.Pane] = true
	case change.ModesChanged:
		h.outdated[c.Pane] = true
	case change.AgentBound:
		h.outdated[c.Pane] = true
	case change.AgentChanged:
		h.outdated[c.Pane] = true
	case change.StatusChanged:
		h.outdated[c.Pane] = true
	case change.AgentLeft:
		h.outdated[c.Pane] = true
	case change.PaneClosed:
		h.noteCloseIfRefused(c.Pane)
	case change.SaveErrorChanged:
		if c.Err == nil {
			h.unsavedCloses = nil // a note that still has them does no harm
		}
	}
}

// Settle writes those notes.
func (h *Handover) Settle() {
	for id := range h.outdated {
		if p := h.mux.Pane(id); p != nil && p.HasProcess() {
			h.machine.SetNote(id, h.note(p, nil, nil))
		}
	}
	clear(h.outdated)
}

func (h *Handover) note(p *mux.Pane, unsent []byte, waiting []string) []byte {
	n := note{Role: p.Role(), Job: p.Job(), Modes: p.Screen().Terminal().Modes(), Handover: h.agents.Handover(p.ID()), Sessions: h.store.LiveIn(p.ID()),
		Closed: h.unsavedCloses, Unsent: unsent, Prompts: waiting}
	line, _ := json.Marshal(n) // plain data cannot fail
	return append(line, '\n')
}

// Release lets go of every process, and leaves its whole screen in its note. It
// returns the screens of the other panes, if any. It waits, so it is for after the last Update.
func (h *Handover) Release() (idleScreens []byte) {
	idle := map[string]idleScreen{}
	for _, p := range h.mux.Panes() {
		switch screen := p.Screen(); {
		case p.HasProcess():
			unsent := screen.Release()
			whole := slices.Concat(h.note(p, unsent, h.prompts.Handover(p.ID())), screen.Terminal().Dump())
			if h.machine.SetNote(p.ID(), whole); len(whole) >= longNote {
				runtime.GC() // of the copy that Concat has left behind
			}
		case screen != nil:
			cols, rows := screen.Terminal().Size()
			idle[p.ID()] = idleScreen{cols, rows, screen.Terminal().Dump()}
		}
	}
	if len(idle) > 0 {
		idleScreens, _ = json.Marshal(idle) // plain data cannot fail
	}
	return idleScreens
}
