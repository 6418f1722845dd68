package named

import (
	"errors"
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
)

// FindPane takes what the user gave for a pane: what FindOwn does, or else the name of a task, for its agent.
func (n *Names) FindPane(ref string) (*mux.Pane, error) {
	p, err := n.FindOwn(ref)
	if err == nil || errors.As(err, new(Ambiguous)) {
		return p, err
	}
	inTask := slices.DeleteFunc(n.mux.Panes(), func(p *mux.Pane) bool { return !n.inTask(p, ref) })
	agents := slices.DeleteFunc(slices.Clone(inTask), func(p *mux.Pane) bool {
		_, carries := n.store.Carried(p.ID())
		return !carries && !n.agents.Hosted(p.ID())
	})
	switch {
	case len(agents) > 1:
		return nil, Ambiguous{ref, "agents", len(agents)}
	case len(inTask) == 0:
		return nil, err
	}
	return append(agents, inTask...)[0], nil
}

// inTask also goes by the workspace, since a new pane's checkout takes a moment to find.
func (n *Names) inTask(p *mux.Pane, name string) bool {
	w := n.layout.Home(p.ID())
	return p.Checkout().IsTask(name) || w.Project() != "" && w.Name() == name && name != ""
}

// FindOwn takes a pane's id, its name, or its agent's NAME or TEAM/NAME.
func (n *Names) FindOwn(ref string) (*mux.Pane, error) {
	p, err := n.mux.FindPane(ref)
	if err == nil {
		return p, err
	}
	found := restore.Called(ref, n.mux.Panes(), func(p *mux.Pane) journal.Name { return n.NameIn(p.ID()) })
	what := "agents"
	for _, p := range n.mux.Panes() {
		if ref != "" && p.Name() == ref && !slices.Contains(found, p) {
			found, what = append(found, p), "panes"
		}
	}
	switch len(found) {
	case 0:
		return nil, err
	case 1:
		return found[0], nil
	}
	return nil, Ambiguous{ref, what, len(found)}
}

// Ambiguous is the error for a name that several panes answer to.
type Ambiguous struct {
	name, what string
	panes      int
}

func (a Ambiguous) Error() string {
	return fmt.Sprintf("%d %s are called %q; use TEAM/NAME, or an id from `paneward ls`", a.panes, a.what, a.name)
}
