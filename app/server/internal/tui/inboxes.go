package tui

import (
	"cmp"
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tui/inbox"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// inboxes fills the terminals' inboxes, and carries out what their users ask for.
type inboxes struct {
	store     *store.Store
	layout    *layout.Layout
	viewers   *viewers.Viewers
	mux       *mux.Mux
	attention *attention.Attention
	resumes   *recovery.Resumes
	prompts   *prompts.Queue
	labels    labels.Labels
}

// toggle opens the inbox, or leads from its pane back to its list, or closes it.
func (in inboxes) toggle(t *terminal.Terminal) {
	switch {
	case t.Inbox == nil:
		t.Inbox = inbox.New()
		in.refresh(t) // the next key may come in this same step
		t.Inbox.SetTyping(time.Now(), false)
	case t.Inbox.Typing():
		t.Inbox.SetTyping(time.Now(), false)
	default:
		t.Inbox = nil
	}
}

// refresh brings an open inbox up to date, and returns when time alone will change it, or zero.
func (in inboxes) refresh(t *terminal.Terminal) time.Time {
	if t.Inbox == nil {
		return time.Time{}
	}
	var needing []string
	for _, item := range in.attention.List() {
		needing = append(needing, item.Pane)
	}
	due := t.Inbox.Update(time.Now(), needing, in.describe)
	in.resumes.VisitPane(t.Inbox.Selected())
	return due
}

func (in inboxes) describe(pane string) (inbox.Row, bool) {
	home := in.layout.Home(pane)
	if home == nil {
		return inbox.Row{}, false
	}
	item, status := in.attention.Of(pane), in.labels.Status(pane)
	detail := cmp.Or(item.Detail, string(status))
	if count, why := in.prompts.Waiting(pane); why != "" {
		detail = theme.Count(count, "prompt") + " waiting: " + why
	}
	_, carries := in.store.Carried(pane)
	return inbox.Row{HasAgent: carries, InboxRow: ui.InboxRow{Pane: pane, Workspace: in.mux.WorkspaceName(home), Title: in.labels.Name(pane),
		Status: status, Since: item.Since, Detail: detail}}, true
}

// handle takes a key or a paste while the list has the keyboard.
func (in inboxes) handle(t *terminal.Terminal, event input.Event) {
	t.Flash.Clear() // it would hide the draft
	switch intent := t.Inbox.Handle(time.Now(), event); intent.Verb {
	case inbox.Close:
		t.Inbox = nil
	case inbox.GoTo:
		in.goThere(t)
	case inbox.TypeInto:
		in.typeInto(t)
	case inbox.MarkRead:
		for _, pane := range intent.Panes {
			in.attention.MarkRead(pane)
		}
	case inbox.Send:
		in.send(t, intent.Panes, intent.Text)
	case inbox.NoAgent:
		t.Flash.Say("No agent runs there; tab types into the pane")
	case inbox.Nothing:
	}
}

func (in inboxes) goThere(t *terminal.Terminal) {
	if pane := t.Front(); in.mux.Pane(pane) != nil {
		t.Inbox = nil
		in.viewers.Focus(t.Viewer, pane)
	}
}

// typeInto gives the selected pane the keyboard, if the list has it.
func (in inboxes) typeInto(t *terminal.Terminal) {
	if t.InList() && in.mux.Pane(t.Front()) != nil {
		t.Inbox.SetTyping(time.Now(), true)
		t.Redraw()
	}
	if t.Inbox != nil && t.Inbox.Typing() {
		in.attention.MarkRead(t.Front())
	}
}

// send queues a prompt for each pane. If none takes it, the draft stays for the user to mend.
func (in inboxes) send(t *terminal.Terminal, panes []string, text string) {
	for _, pane := range panes {
		err := in.prompts.Add(pane, text, func(r loop.Result) { t.Flash.WarnOf(r.Err) })
		if err == nil {
			t.Inbox.Sent()
		}
		t.Flash.WarnOf(err)
	}
}

// makeWayFor closes the inbox before an action that has no meaning in it.
func (in inboxes) makeWayFor(t *terminal.Terminal, name action.Name) {
	if t.Inbox == nil {
		return
	}
	switch name {
	case action.Inbox, action.Resume, action.Dismiss, action.CopyMode, action.ScrollBack, action.Paste, action.SendPrefix,
		action.PreviousPrompt, action.NextPrompt, action.CopyOutput,
		action.ToggleSidebar, action.NarrowSidebar, action.WidenSidebar, action.Palette, action.Help, action.Detach:
	case action.ClosePane, action.CloseWorkspace, action.Zoom, action.SplitRight, action.SplitDown, action.MovePane, action.BreakPane, action.RenamePane,
		action.NewTask, action.Review, action.MergeTask, action.ArchiveTask, action.Read, action.Fork:
		in.goThere(t) // the user means the pane that they see
		t.Inbox = nil
	default:
		t.Inbox = nil
	}
}

// click acts on a click while the inbox is open, and reports whether that is all there is to do.
func (in inboxes) click(t *terminal.Terminal, hit ui.Hit) (done bool) {
	t.Redraw()
	switch hit.Target {
	case ui.HitInbox:
		t.Inbox.Click(time.Now(), hit.Line)
	case ui.HitKey:
		if t.Inbox.Typing() { // its one hint
			in.toggle(t)
		} else {
			in.handle(t, input.Key{Name: hit.Key})
		}
	case ui.HitPane, ui.HitTitle:
		in.typeInto(t)
	case ui.HitWorkspace:
		t.Inbox = nil
		return false
	default:
		return false
	}
	return true
}
