package api

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/paneward/paneward/app/server/internal/arrange"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/named"
	"github.com/paneward/paneward/app/wire"
)

// arranging serves the requests that rearrange and name what is open.
type arranging struct{ arrange.Arranger }

// withOrigin calls use with the pane that a command ran in, or else the focused one.
func (a arranging) withOrigin(r *request, pane string, use func(*mux.Pane)) {
	switch latest := a.Viewers.Latest(); {
	case a.Layout.Current() == nil:
		r.fail(errors.New("no pane is open; `paneward new` opens one"))
	case latest != nil:
		r.withPane(cmp.Or(pane, latest.Focused()), use)
	default:
		r.withPane(cmp.Or(pane, a.Layout.Current().Focus()), use)
	}
}

func (a arranging) focusToward(r *request, t wire.Toward) {
	a.withOrigin(r, t.From, func(from *mux.Pane) {
		a.Viewers.Focus(a.Viewers.Latest(), a.Neighbour(from.ID(), t.Side))
		r.reply(wire.Reply{})
	})
}

func (a arranging) layout(r *request, how wire.Arrangement) {
	apply := func(w *layout.Workspace, err error) {
		if err == nil {
			_, err = a.Apply(w, how.Layout)
		}
		r.finish(wire.Reply{}, err)
	}
	if how.Workspace != "" {
		apply(a.Mux.FindWorkspace(how.Workspace))
		return
	}
	a.withOrigin(r, how.Pane, func(p *mux.Pane) { apply(a.Layout.Home(p.ID()), nil) })
}

func (a arranging) rename(r *request, n wire.Rename) {
	p, w, err := findPaneElseWorkspace(r.names, a.Mux, n.Ref)
	switch {
	case p != nil:
		err = a.NamePane(p, n.Name)
	case w != nil:
		err = a.NameWorkspace(w, n.Name)
	}
	r.finish(wire.Reply{}, err)
}

func (a arranging) renumber(r *request, n wire.Renumber) {
	w, err := a.Mux.FindWorkspace(n.Workspace)
	if err == nil {
		err = a.Layout.Renumber(w, n.Number)
	}
	r.finish(wire.Reply{}, err)
}

// findPaneElseWorkspace returns one of its three results. A name that a pane and
// a workspace share means the pane, which is the smaller thing to change.
func findPaneElseWorkspace(names *named.Names, m *mux.Mux, ref string) (*mux.Pane, *layout.Workspace, error) {
	p, err := names.FindOwn(ref)
	if err == nil || errors.As(err, new(named.Ambiguous)) {
		return p, nil, err
	}
	w, err := m.FindWorkspace(ref)
	if err != nil {
		return nil, nil, fmt.Errorf("there is no pane %q, and %w", ref, err)
	}
	return nil, w, nil
}
