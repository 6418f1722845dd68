package tui

import (
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
)

// alerts passes bells, notifications and copied text on to the outer terminals.
type alerts struct {
	settings  *settings.Settings
	viewers   *viewers.Viewers
	attention *attention.Attention
	terminals *terminal.List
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

// announce tells of a pane that has just come to need the user.
func (a alerts) announce(item attention.Item) {
	switch {
	case item.Reason == attention.Bell && item.Detail == "": // with a detail it was a notification, which has been passed on
		for _, t := range a.terminals.All() {
			if !t.Shows(item.Pane) {
				t.Painter.Bell()
			}
		}
	case item.Reason != attention.Bell && item.Reason != "":
		news, workspace := a.attention.Headline(item)
		a.notify(item.Pane, news, workspace)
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
