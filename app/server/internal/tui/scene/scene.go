// Package scene works out what a terminal shows, apart from the text inside its panes. It only reads.
package scene

import (
	"cmp"
	"strings"
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tui/banner"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/notices"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// Builder has no state of its own.
type Builder struct {
	Settings *settings.Settings
	Store    *store.Store
	Layout   *layout.Layout
	Mux      *mux.Mux
	Titles   *findings.Titles
	Agents   *agents.Agents
	Imports  *imports.Imports
	Offer    *recovery.Offer
	Prompts  *prompts.Queue
	Labels   labels.Labels
	Notices  *notices.Board
	Banners  banner.Banners
}

// Geometry says where everything goes on a terminal's screen.
func (b Builder) Geometry(t *terminal.Terminal) ui.Geometry {
	frame := t.Frame()
	if t.Inbox != nil {
		frame.Tree, frame.Dock, frame.Focus, frame.InboxRows = nil, nil, "", t.Inbox.Height(frame.Height)
		if b.Mux.Pane(t.Front()) != nil {
			frame.Tree = split.Leaf(t.Front())
		}
	}
	frame.Banners = map[string]bool{}
	for _, id := range append(frame.Tree.Panes(), frame.Dock.Panes()...) {
		frame.Banners[id] = b.Banners.For(b.Mux.Pane(id)).Headline != ""
	}
	return frame.Arrange()
}

// Build returns a new scene, which the terminal's painter may keep.
func (b Builder) Build(t *terminal.Terminal, geometry ui.Geometry) *ui.Scene {
	scene := &ui.Scene{
		Geometry: geometry, Theme: t.Theme(), Panes: make(map[string]ui.Pane, len(geometry.Panes)), Focus: t.Front(),
		Bottom: b.bottomLine(t, geometry), Dialog: t.Dialog.View(), Mouse: b.Settings.Config().UI.Mouse,
		WindowTitle: b.Mux.WorkspaceName(t.Workspace()) + " · paneward", Now: ui.Clock(time.Now()), SidebarScroll: t.SidebarScroll(),
		Numbered: t.Numbered,
	}
	if t.Inbox != nil {
		scene.Inbox = t.Inbox.View(b.Labels.Chord(action.Inbox))
	}
	if t.InList() {
		scene.Focus = ""
	}
	for _, box := range geometry.Panes {
		if box.ID == geometry.Popup.ID {
			scene.Panes[box.ID] = ui.Pane{Terminal: b.Mux.PaneOrPopup(box.ID).Screen().Terminal(), Copy: t.Copy.View(box.ID)}
			continue
		}
		view := b.pane(b.Mux.Pane(box.ID))
		view.Copy = t.Copy.View(box.ID)
		view.Synced = t.Inbox == nil && b.Layout.Home(box.ID).Synced() && !box.Zoomed
		view.Named = b.Mux.Pane(box.ID).Name() != ""
		scene.Panes[box.ID] = view
	}
	if !geometry.Sidebar.Empty() {
		scene.Workspaces = make([]ui.Workspace, 0, len(b.Layout.Workspaces()))
		for i, w := range b.Layout.Workspaces() {
			row := b.Labels.Workspace(w)
			row.Number, row.Current = i+1, w == t.Workspace()
			scene.Workspaces = append(scene.Workspaces, row)
		}
	}
	return scene
}

func (b Builder) pane(p *mux.Pane) ui.Pane {
	view := ui.Pane{Status: b.Labels.Status(p.ID()), Banner: b.Banners.For(p).Banner}
	view.Title, view.Subtitle = b.Labels.Title(p)
	s, _ := b.Store.Carried(p.ID())
	foreign, _ := b.Imports.Elsewhere(p.ID())
	view.Banner.Subject = hooks.Title(cmp.Or(foreign.Agent, s.Agent))
	switch {
	case p.Screen() == nil || p.State() == mux.Deferred:
		view.Placeholder = b.placeholder(s)
	case p.Blank():
		view.Placeholder = strings.ReplaceAll(p.Problem(), ": ", ":\n") // a narrow banner has no room for it
	default:
		view.Terminal = p.Screen().Terminal()
	}
	if !b.Agents.Protected(p.ID()) {
		view.Marks = []string{"not protected"}
	}
	if count, why := b.Prompts.Waiting(p.ID()); why != "" { // or it would be typed out of the blue
		view.Marks = append(view.Marks, theme.Count(count, "prompt")+" waiting")
	}
	return view
}

// placeholder is what a pane shows before anything runs in it.
func (b Builder) placeholder(s journal.Session) string {
	if s.Agent == "" {
		return ""
	}
	text := hooks.Title(s.Agent) + "\n" + theme.Plain(b.Titles.Of(s.Key).Title)
	if s.Suspended && !b.Offer.Undecided() {
		text += "\nwaiting for its turn to resume"
	}
	return text
}
