// Package attention knows which panes need the user, why, and since when.
//
// A blocked agent needs them until it has its answer. Every other reason is a
// mark, which stays until the user has seen the pane, and is saved with the layout.
package attention

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// Attention holds the marks.
type Attention struct {
	loop    *loop.Loop
	store   *store.Store
	layout  *layout.Layout
	viewers *viewers.Viewers
	mux     *mux.Mux
	titles  *findings.Titles
	agents  *agents.Agents

	marks   map[string]mark
	midTurn map[string]bool      // the panes whose agents would be cut off if they died now
	ended   map[string]time.Time // when each pane's last turn did
	told    map[string]Item      // as of each pane's last AttentionChanged
	visited Item                 // where Next last led
	due     bool                 // something has changed since Settle last looked
}

// mark is news that the user has not seen.
type mark struct {
	reason Reason
	since  time.Time
	detail string
	// session is the conversation that it is about, if it is about one.
	session journal.Key
	// shown means that the pane has been in view since.
	shown bool
}

// New returns an Attention with no marks.
func New(l *loop.Loop, st *store.Store, lay *layout.Layout, v *viewers.Viewers, m *mux.Mux, t *findings.Titles, a *agents.Agents) *Attention {
	return &Attention{loop: l, store: st, layout: lay, viewers: v, mux: m, titles: t, agents: a,
		marks: map[string]mark{}, midTurn: map[string]bool{}, ended: map[string]time.Time{}, told: map[string]Item{}}
}

// Of says whether a pane needs the user. If not, it returns the zero Item.
func (a *Attention) Of(pane string) Item {
	if a.agents.Status(pane) == hooks.Blocked {
		return Item{Pane: pane, Reason: Blocked, Since: a.agents.StatusSince(pane), Detail: excerpt(a.agents.Question(pane))}
	}
	if m, marked := a.marks[pane]; marked {
		return Item{Pane: pane, Reason: m.reason, Since: m.since, Detail: m.detail}
	}
	return Item{}
}

// List returns all that need the user: the most urgent first, and of those the oldest.
func (a *Attention) List() []Item {
	var items []Item
	for _, p := range a.mux.Panes() {
		if item := a.Of(p.ID()); item.Reason != "" {
			items = append(items, item)
		}
	}
	sort.Slice(items, func(i, j int) bool { return byUrgency(items[i], items[j]) < 0 })
	return items
}

// Next is the item to go to from a pane. Asked again from there it goes on down the list, so
// that an agent which stays blocked does not keep the user from the rest.
func (a *Attention) Next(from string) (next Item, found bool) {
	items := slices.DeleteFunc(a.List(), func(item Item) bool { return item.Pane == from })
	if len(items) == 0 {
		return Item{}, false
	}
	at := 0
	if a.visited.Pane == from {
		at, _ = slices.BinarySearchFunc(items, a.visited, byUrgency)
	}
	a.visited = items[at%len(items)]
	return a.visited, true
}

// Headline words an item for a notification: "Claude Code needs you", and the workspace's name.
// It has nothing that the user or an agent said, since notifications leave the machine.
func (a *Attention) Headline(item Item) (news, workspace string) {
	s, _ := a.store.Carried(item.Pane)
	name := cmp.Or(s.Name.Label, hooks.Title(s.Agent), "Pane "+item.Pane)
	return excerpt(name + " " + verbs[item.Reason]), excerpt(a.mux.WorkspaceName(a.layout.Home(item.Pane)))
}

// MarkRead drops a pane's mark. A blocked agent still needs its answer.
func (a *Attention) MarkRead(pane string) {
	delete(a.marks, pane)
	a.publish(pane)
}

// mark notes news of a pane, unless the user saw it happen.
func (a *Attention) mark(pane string, m mark) {
	if m.reason == CutOff || !a.viewers.Watching(pane) {
		m.since, m.detail = time.Now(), excerpt(m.detail)
		a.marks[pane] = m
	}
	a.publish(pane)
}

// publish saves how a pane stands, and tells the listeners if that is news.
func (a *Attention) publish(pane string) {
	p := a.mux.Pane(pane)
	if p == nil {
		return
	}
	p.SetUnread(a.saved(pane))
	before, now := a.told[pane], a.Of(pane)
	if now != before {
		a.told[pane] = now
		// A question hides the pane's mark, which shows again once it is answered. That older mark must not notify anew.
		isNew := now.Reason != "" && now.Reason != before.Reason && !now.Since.Before(before.Since)
		a.loop.Emit(change.AttentionChanged{Pane: pane, New: isNew})
	}
}

// Settle drops the marks of the panes that the user now sees.
func (a *Attention) Settle() {
	if !a.due {
		return
	}
	a.due = false
	for pane, m := range a.marks {
		switch seen := a.inSight(pane, m); {
		case m.reason != CutOff && seen, m.shown && !seen:
			a.MarkRead(pane)
		case seen:
			// A resumed agent looks like any idle one, so its mark stays until the user moves on.
			m.shown = true
			a.marks[pane] = m
		}
	}
}

// inSight reports whether the user can see what a mark is about. They can't until its conversation is resumed.
func (a *Attention) inSight(pane string, m mark) bool {
	s, known := a.store.Session(m.session)
	return a.viewers.Watching(pane) && (!known || s.Phase == journal.Live && !s.Resuming)
}
