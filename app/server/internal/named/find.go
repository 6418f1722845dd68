package named

import (
	"fmt"

	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
)

// FindPane takes what the user gave for a pane: its id, or its agent's NAME or TEAM/NAME.
// A name alone means the agent with no team or, failing that, the only one of that name.
func (n *Names) FindPane(ref string) (*mux.Pane, error) {
	p, err := n.mux.FindPane(ref)
	if err == nil || ref == "" {
		return p, err
	}
	var exact, inTeams []*mux.Pane
	for _, p := range n.mux.Panes() {
		switch name := n.NameIn(p.ID()); {
		case name == journal.Name{Label: ref}, name.Team != "" && name.Team+"/"+name.Label == ref:
			exact = append(exact, p)
		case name.Label == ref:
			inTeams = append(inTeams, p)
		}
	}
	if len(exact) == 0 {
		exact = inTeams
	}
	switch len(exact) {
	case 0:
		return nil, err
	case 1:
		return exact[0], nil
	}
	return nil, Ambiguous{ref, len(exact)}
}

// Ambiguous is the error for a name that several panes answer to.
type Ambiguous struct {
	name  string
	panes int
}

func (a Ambiguous) Error() string {
	return fmt.Sprintf("%d agents are called %q; use TEAM/NAME, or an id from `paneward ls`", a.panes, a.name)
}
