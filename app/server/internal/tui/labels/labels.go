// Package labels says what panes, workspaces, agents and keys are called on screen. It only reads.
package labels

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/linecounts"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// Labels has no state of its own.
type Labels struct {
	Settings   *settings.Settings
	Store      *store.Store
	Mux        *mux.Mux
	Titles     *findings.Titles
	Agents     *agents.Agents
	Attention  *attention.Attention
	LineCounts *linecounts.Counts
}

// Title is the user's name for a pane, or else what runs in it. The subtitle is which agent that is, or what else there is to say.
func (l Labels) Title(p *mux.Pane) (title, subtitle string) {
	title, subtitle = l.contents(p)
	if p.Name() != "" {
		return p.Name(), title
	}
	return title, subtitle
}

func (l Labels) contents(p *mux.Pane) (title, subtitle string) {
	if s, ok := l.Store.Carried(p.ID()); ok {
		agent := hooks.Title(s.Agent)
		if name := cmp.Or(s.Name.Label, l.Titles.Of(s.Key).Title); name != "" {
			return name, agent
		}
		return agent, ""
	}
	var own string
	if p.Screen() != nil {
		own = p.Screen().Terminal().Title()
	}
	switch {
	case len(p.Command()) > 0 && p.Role() == machine.Command:
		return theme.Command(append([]string{filepath.Base(p.Command()[0])}, p.Command()[1:]...)), own
	case p.Program() != "" && !strings.HasPrefix(own, p.Program()):
		return p.Program(), own // a shell's title often stays while its job runs
	}
	return cmp.Or(own, l.Path(p.Dir())), ""
}

// Name is a pane's title alone.
func (l Labels) Name(pane string) string {
	title, _ := l.Title(l.Mux.Pane(pane))
	return title
}

// Path shortens a path in the user's home.
func (l Labels) Path(path string) string { return theme.ShortPath(path, l.Settings.Home()) }

var reasonMarks = map[attention.Reason]theme.Status{
	attention.Blocked: theme.Blocked, attention.CutOff: theme.CutOff, attention.Failed: theme.Failed,
	attention.Finished: theme.Finished, attention.Bell: theme.Bell,
}

// Status is why a pane needs the user, or else what its agent is doing.
func (l Labels) Status(pane string) theme.Status {
	return cmp.Or(reasonMarks[l.Attention.Of(pane).Reason], theme.Status(l.Agents.Status(pane)))
}

// Workspace is a workspace's entry in the sidebar, but for its number.
func (l Labels) Workspace(w *layout.Workspace) ui.Workspace {
	row := ui.Workspace{ID: w.ID(), Name: l.Mux.WorkspaceName(w), Folder: l.Path(l.Mux.Pane(w.Focus()).Dir())}
	for _, p := range l.Mux.PanesOf(w) {
		if row.Repository == "" { // the first pane's, so that moving the focus moves nothing in the sidebar
			row.Repository, row.Branch = p.Checkout().Repository, p.Checkout().Branch
			changed := l.LineCounts.Of(p.Checkout().Worktree)
			row.Added, row.Removed = changed.Added, changed.Removed
		}
		status := l.Status(p.ID())
		if status.MoreUrgent(row.Status) {
			row.Status = status
		}
		if _, carries := l.Store.Carried(p.ID()); carries || status != theme.None {
			row.Agents = append(row.Agents, ui.Agent{Pane: p.ID(), Name: l.Name(p.ID()), Status: status, Since: l.Attention.Of(p.ID()).Since})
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
