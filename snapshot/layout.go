// Package snapshot saves layouts: the current one, through the overwrite guard,
// and a history of earlier ones.
package snapshot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
)

// Layout is everything needed to put the screen back. Its JSON form is stored,
// so fields are added and never renamed. No method changes a layout in place.
type Layout struct {
	Workspaces []Workspace `json:"workspaces,omitempty"`
	// Current is the id of the workspace in view.
	Current string `json:"current,omitempty"`
	Dock    Dock   `json:"dock,omitzero"`
	// SidebarWidth is in cells; zero leaves it to the screen.
	SidebarWidth int `json:"sidebar_width,omitempty"`
	// Panes describes each leaf of the trees, in any order.
	Panes []Pane `json:"panes,omitempty"`
	// NextPane and NextWorkspace are the numbers of the next ids to give out.
	NextPane      int `json:"next_pane,omitempty"`
	NextWorkspace int `json:"next_workspace,omitempty"`
	// Emptied means that the user closed everything. No other layout may be empty.
	Emptied bool `json:"emptied,omitempty"`
	// Imported lists the foreign ids that were ever carried over.
	Imported []string `json:"imported,omitempty"`
}

// Workspace is one screenful of panes.
type Workspace struct {
	ID string `json:"id"`
	// Name is the user's, and empty if they gave none.
	Name   string      `json:"name,omitempty"`
	Tree   *split.Node `json:"tree"`
	Focus  string      `json:"focus,omitempty"`
	Zoomed bool        `json:"zoomed,omitempty"`
	// Project is the folder that it was opened as a project from, if it was.
	Project string `json:"project,omitempty"`
}

// Dock is the strip of panes that stays in view across workspaces.
type Dock struct {
	Tree  *split.Node `json:"tree,omitempty"`
	Focus string      `json:"focus,omitempty"`
	Shown bool        `json:"shown,omitempty"`
	// Size is in cells; zero leaves it to the screen.
	Size int `json:"size,omitempty"`
}

// Pane is what a pane was doing.
type Pane struct {
	ID  string `json:"id"`
	Dir string `json:"dir,omitempty"`
	// Name is the user's, and empty if they gave none.
	Name string `json:"name,omitempty"`
	// Command is empty for a shell. It is offered, and runs unasked only if an approved project lists it.
	Command []string `json:"command,omitempty"`
	// RCFiles means that Command needs what the user's shell sets up, as it was typed or is a project's.
	RCFiles bool        `json:"rc_files,omitempty"`
	Session journal.Key `json:"session,omitzero"`
	Exited  bool        `json:"exited,omitempty"`
	// Exit says how the process ended, in words.
	Exit string `json:"exit,omitempty"`
	// ExitCode is absent if it is not known. A signal counts as 128 and its number.
	ExitCode *int   `json:"exit_code,omitempty"`
	Unread   Unread `json:"unread,omitzero"`
	// Import is set while the pane waits for its session to be looked up.
	Import *Import `json:"import,omitempty"`
}

// Unread is why a pane will need the user at the next launch. It holds nothing that the pane showed.
type Unread struct {
	Reason string `json:"reason,omitempty"`
	// Since is zero for a turn that was still going on.
	Since time.Time `json:"since,omitzero"`
}

// Import is a pane's entry in the migration queue.
type Import struct {
	// Source names the importer, and Origin the file or socket that it read.
	Source string `json:"source"`
	Origin string `json:"origin,omitempty"`
	// ForeignID is the same on every import. For a running tmux it is a journal.TmuxPane.
	ForeignID string `json:"foreign_id"`
	// Process is the foreign pane's first process, if known.
	Process journal.Process `json:"process,omitzero"`
	Record  Record          `json:"record,omitzero"`
}

// Record is what another tool knows of a pane's agent, validated and sanitised.
// Agent is empty if there is none; ID is empty if the tool does not know it.
type Record struct {
	journal.Key
	Launch     journal.Launch `json:"launch,omitzero"`
	Mode       string         `json:"mode,omitempty"`
	Transcript string         `json:"transcript,omitempty"`
	// Owner is the agent's process, if it was running when the record was read.
	Owner      journal.Process `json:"owner,omitzero"`
	Started    time.Time       `json:"started,omitzero"`
	LastActive time.Time       `json:"last_active,omitzero"`
	// FromArgv means that ID was on the command line, and the agent may have moved on since.
	FromArgv   bool `json:"from_argv,omitempty"`
	Ended      bool `json:"ended,omitempty"`
	Unprompted bool `json:"unprompted,omitempty"`
}

// Resumable reports whether the record names a conversation worth offering.
func (r Record) Resumable() bool { return r.ID != "" && !r.Ended && !r.Unprompted }

// Richness measures how much there is to lose with a layout.
type Richness struct {
	Panes, Workspaces, Agents int
}

// Compare orders by panes, then workspaces, then agents: negative if r is poorer.
func (r Richness) Compare(other Richness) int {
	return cmp.Or(cmp.Compare(r.Panes, other.Panes), cmp.Compare(r.Workspaces, other.Workspaces), cmp.Compare(r.Agents, other.Agents))
}

// Richness counts the Dock's panes too.
func (l Layout) Richness() Richness {
	r := Richness{Panes: len(l.Panes), Workspaces: len(l.Workspaces)}
	for _, pane := range l.Panes {
		if pane.Session != (journal.Key{}) {
			r.Agents++
		}
	}
	return r
}

// Without returns the layout less the panes that drop picks, and less the
// workspaces that this empties. A focus that points nowhere moves to the first pane or workspace.
func (l Layout) Without(drop func(pane string) bool) Layout {
	keep := func(pane string) bool { return !drop(pane) }
	workspaces := l.Workspaces
	l.Workspaces = nil
	for _, w := range workspaces {
		w.Tree = w.Tree.Filter(keep)
		if w.Tree == nil {
			continue
		}
		if !w.Tree.Has(w.Focus) {
			w.Focus, w.Zoomed = firstPane(w.Tree), false
		}
		l.Workspaces = append(l.Workspaces, w)
	}
	if len(l.Workspaces) == 0 {
		l.Current = ""
	} else if !slices.ContainsFunc(l.Workspaces, func(w Workspace) bool { return w.ID == l.Current }) {
		l.Current = l.Workspaces[0].ID
	}
	l.Dock.Tree = l.Dock.Tree.Filter(keep)
	if !l.Dock.Tree.Has(l.Dock.Focus) {
		l.Dock.Focus = firstPane(l.Dock.Tree)
	}
	l.Panes = slices.DeleteFunc(slices.Clone(l.Panes), func(p Pane) bool { return drop(p.ID) })
	return l
}

// withoutUnread is the layout as history keeps it. Unread marks would only make equal layouts differ.
func (l Layout) withoutUnread() Layout {
	l.Panes = slices.Clone(l.Panes)
	for i := range l.Panes {
		l.Panes[i].Unread = Unread{}
	}
	return l
}

func firstPane(tree *split.Node) string {
	if tree == nil {
		return ""
	}
	return tree.Panes()[0]
}

// Validate says why a layout could not be restored.
func (l Layout) Validate() error {
	switch {
	case len(l.Panes) == 0 && !l.Emptied:
		return errors.New("it has no panes")
	case len(l.Panes) > split.MaxPanes:
		return fmt.Errorf("it has %d panes, and the limit is %d", len(l.Panes), split.MaxPanes)
	}
	trees := []*split.Node{l.Dock.Tree}
	seen := make(map[string]bool, len(l.Workspaces))
	for _, w := range l.Workspaces {
		if w.ID == "" || seen[w.ID] || w.Tree == nil {
			return fmt.Errorf("workspace %q is empty, or its id is not its own", w.ID)
		}
		seen[w.ID] = true
		trees = append(trees, w.Tree)
	}
	unplaced := make(map[string]bool, len(l.Panes))
	for _, pane := range l.Panes {
		if unplaced[pane.ID] {
			return fmt.Errorf("pane %q is described twice", pane.ID)
		}
		unplaced[pane.ID] = true
	}
	for _, tree := range trees {
		if err := tree.Validate(); err != nil {
			return err
		}
		for _, id := range tree.Panes() {
			if !unplaced[id] {
				return fmt.Errorf("pane %q is placed twice, or is not described", id)
			}
			delete(unplaced, id)
		}
	}
	if len(unplaced) > 0 {
		return fmt.Errorf("%d of its panes are in no workspace", len(unplaced))
	}
	return nil
}

// encode gives equal layouts equal bytes, in whatever order their panes are listed.
func (l Layout) encode() ([]byte, error) {
	if err := l.Validate(); err != nil {
		return nil, fmt.Errorf("the layout can't be saved: %w", err)
	}
	l.Panes = append([]Pane(nil), l.Panes...)
	sort.Slice(l.Panes, func(i, j int) bool {
		a, b := l.Panes[i].ID, l.Panes[j].ID
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) < 0
	})
	l.Imported = slices.Compact(slices.Sorted(slices.Values(l.Imported)))
	return json.Marshal(l)
}

func decode(body []byte) (Layout, error) {
	var l Layout
	if err := json.Unmarshal(body, &l); err != nil {
		return Layout{}, err
	}
	if err := l.Validate(); err != nil {
		return Layout{}, err
	}
	return l, nil
}
