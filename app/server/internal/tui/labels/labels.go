// Package labels says what panes, workspaces and keys are called on screen. It only reads.
package labels

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// Labels has no state of its own.
type Labels struct {
	Settings  *settings.Settings
	Store     *store.Store
	Mux       *mux.Mux
	Agents    *agents.Agents
	Attention *attention.Attention
}

// Title is what a pane's title line says.
func (l Labels) Title(p *mux.Pane) string {
	var own string
	if p.Screen() != nil {
		own = p.Screen().Terminal().Title()
	}
	if s, ok := l.Store.Carried(p.ID()); ok {
		if s.Phase != journal.Live {
			own = "" // it is the shell's by now
		}
		return cmp.Or(s.Name.Label, own, hooks.Title(s.Agent))
	}
	if len(p.Command()) > 0 && p.Role() == machine.Command {
		return cmp.Or(own, filepath.Base(p.Command()[0]))
	}
	return cmp.Or(own, p.Program(), l.Path(p.Dir()))
}

// Agent is the name of the agent that a pane carries, if it carries one.
func (l Labels) Agent(pane string) (name string, ok bool) {
	s, ok := l.Store.Carried(pane)
	if !ok {
		return "", false
	}
	return cmp.Or(s.Name.Label, hooks.Title(s.Agent)), true
}

// Path shortens a path in the user's home.
func (l Labels) Path(path string) string { return theme.ShortPath(path, l.Settings.Home()) }

// Status is the mark that a pane's agent gets.
func (l Labels) Status(pane string) theme.Status {
	switch l.Attention.Of(pane).Reason {
	case attention.CutOff, attention.Failed:
		return theme.Blocked
	case attention.Finished, attention.Bell:
		return theme.Finished
	}
	return theme.Status(l.Agents.Status(pane))
}

// Urgency orders statuses by how much they need the user.
func Urgency(s theme.Status) int {
	return slices.Index([]theme.Status{theme.Idle, theme.Working, theme.Finished, theme.Blocked}, s)
}

// Workspace is a workspace's entry in the sidebar, but for its number.
func (l Labels) Workspace(w *layout.Workspace) ui.Workspace {
	focus := l.Mux.Pane(w.Focus())
	row := ui.Workspace{ID: w.ID(), Name: l.Mux.WorkspaceName(w), Folder: l.Path(focus.Dir()), Branch: focus.Branch()}
	for _, pane := range w.Panes() {
		status := l.Status(pane)
		if Urgency(status) > Urgency(row.Status) {
			row.Status = status
		}
		if name, ok := l.Agent(pane); ok {
			row.Agents = append(row.Agents, ui.Agent{Pane: pane, Name: name, Status: status})
		}
	}
	return row
}

// Chord is how to press an action, or "" if it has no key.
func (l Labels) Chord(name action.Name) string { return l.Settings.Config().Keymap.Chord(name) }

// Hint is that with a word on what it does. It is the zero Hint if either is missing.
func (l Labels) Hint(name action.Name, verb string) ui.Hint {
	if key := l.Chord(name); key != "" && verb != "" {
		return ui.Hint{Key: key, Verb: verb}
	}
	return ui.Hint{}
}
