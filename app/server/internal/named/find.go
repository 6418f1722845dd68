package named

import (
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
)

// FindPane takes what the user gave for a pane: its id, its name, or its agent's NAME or TEAM/NAME.
func (n *Names) FindPane(ref string) (*mux.Pane, error) {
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
