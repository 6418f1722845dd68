package api

import (
	"errors"
	"fmt"

	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/named"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/split"
)

// panes serves the requests that open, arrange and read panes.
type panes struct {
	layout  *layout.Layout
	viewers *viewers.Viewers
	mux     *mux.Mux
	named   *named.Names
}

func specOf(p wire.NewPane) mux.Spec {
	return mux.Spec{Dir: p.Dir, Command: p.Command, Env: p.Env, Size: p.Size}
}

func (ps panes) new(r *request, p wire.NewPane) { ps.mux.OpenWorkspace(p.Name, specOf(p), r.answer) }

func (ps panes) split(r *request, p wire.NewPane) {
	if ps.layout.Current() == nil && p.Beside == "" { // the server was started for this very command
		if !p.Dock {
			ps.new(r, p)
			return
		}
		ps.mux.EnsureWorkspace(p.Dir)
	}
	if p.Beside == "" {
		p.Beside = ps.layout.Current().Focus()
	}
	r.withPane(p.Beside, func(from *mux.Pane) {
		spec, w, dir := specOf(p), ps.layout.Home(from.ID()), split.Row
		spec.From = from
		if p.Dock {
			w = ps.layout.Dock()
		}
		if p.Down {
			dir = split.Column
		}
		ps.mux.Split(w, dir, spec, r.answer)
	})
}

func (ps panes) focus(r *request, t wire.Target) {
	id, err := ps.paneOrWorkspace(t.Pane)
	if err == nil {
		ps.viewers.Focus(ps.viewers.Latest(), id)
	}
	r.finish(wire.Reply{}, err)
}

// paneOrWorkspace returns the pane of that id, or else the focused pane of that workspace, or else that of the agent of that name.
func (ps panes) paneOrWorkspace(ref string) (pane string, err error) {
	if ps.mux.Pane(ref) != nil {
		return ref, nil
	}
	w, err := ps.mux.FindWorkspace(ref)
	switch p, notNamed := ps.named.FindPane(ref); {
	case err != nil && notNamed == nil:
		return p.ID(), nil
	case err != nil && errors.As(notNamed, new(named.Ambiguous)):
		return "", notNamed
	case err != nil:
		return "", fmt.Errorf("there is no pane %q, and %w", ref, err)
	case w.Tree() == nil:
		return "", errors.New("the Dock is empty; `paneward split --dock` gives it a pane")
	}
	return w.Focus(), nil
}

func (ps panes) move(r *request, t wire.Target) {
	r.withPane(t.Pane, func(p *mux.Pane) {
		to, err := ps.mux.FindWorkspace(t.Workspace)
		if err == nil {
			err = ps.mux.Move(p, to)
		}
		r.finish(wire.Reply{}, err)
	})
}

func (ps panes) close(r *request, t wire.Target) {
	p, w, err := findPaneElseWorkspace(ps.named, ps.mux, t.Pane)
	switch {
	case p != nil:
		ps.mux.Close(p)
	case w != nil && w.Tree() != nil:
		ps.mux.Close(ps.mux.PanesOf(w)...)
	}
	r.finish(wire.Reply{}, err)
}

func (ps panes) capture(r *request, capture wire.Capture) {
	r.withPane(capture.Pane, func(p *mux.Pane) {
		if p.Screen() == nil {
			r.reply(wire.Reply{})
			return
		}
		p.Screen().Capture(capture.History, func(text []byte) {
			reply := wire.Encode(wire.KindReply, wire.Reply{})
			reply.Data = text
			r.send(reply)
		})
	})
}
