package api

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// inbox serves `inbox`.
func (l listing) inbox(r *request) {
	var items []wire.InboxItem
	var sessions []journal.Session
	for _, item := range l.attention.List() {
		p := l.mux.Pane(item.Pane)
		s, _ := l.store.Carried(item.Pane)
		sessions = append(sessions, s)
		items = append(items, wire.InboxItem{Pane: item.Pane, Workspace: l.mux.WorkspaceName(l.layout.Home(item.Pane)), Reason: string(item.Reason),
			Agent: s.Agent, Title: commandOf(p, s), Detail: item.Detail, Since: item.Since.UTC().Truncate(time.Second)})
	}
	host := l.settings.Host()
	l.loop.Do(func() loop.Step {
		for i, s := range sessions {
			if s.Agent != "" {
				items[i].Title = survey.Summary(host, s).Title
			}
		}
		r.sendReply(wire.Reply{Inbox: items})
		return nil
	})
}
