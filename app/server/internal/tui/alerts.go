package tui

import (
	"cmp"

	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
)

// alerts passes bells, notifications and copied text on to the outer terminals.
type alerts struct {
	settings  *settings.Settings
	layout    *layout.Layout
	viewers   *viewers.Viewers
	mux       *mux.Mux
	attention *attention.Attention
	terminals *terminal.List
	labels    labels.Labels
}

func (a alerts) handle(c change.Change) {
	switch c := c.(type) {
	case change.BellRang:
		for _, t := range a.terminals.All() {
			if t.Shows(c.Pane) {
				t.Painter.Bell()
			}
		}
	case change.TextCopied:
		if all := a.terminals.All(); len(all) > 0 {
			a.terminals.Copy(all[0], c.Text)
		}
	case change.NotificationSent:
		a.notify(c.Pane, c.Title, c.Body)
	case change.AttentionChanged:
		if c.New {
			a.announce(a.attention.Of(c.Pane))
		}
	}
}

func (a alerts) announce(item attention.Item) {
	switch item.Reason {
	case attention.Blocked:
		a.notifyOfAgent(item.Pane, "needs you")
	case attention.Failed:
		a.notifyOfAgent(item.Pane, "has failed")
	case attention.Finished:
		a.notifyOfAgent(item.Pane, "has finished")
	}
}

func (a alerts) notifyOfAgent(pane, news string) {
	if home := a.layout.Home(pane); home != nil {
		name, _ := a.labels.Agent(pane)
		a.notify(pane, cmp.Or(name, "Pane "+pane)+" "+news, a.mux.WorkspaceName(home))
	}
}

// notify raises a desktop notification about a pane, unless the user is looking at it.
func (a alerts) notify(pane, title, body string) {
	if a.settings.Config().UI.Notifications && !a.viewers.Watching(pane) {
		for _, t := range a.terminals.All() {
			t.Painter.Notify(title, body)
		}
	}
}
