package scene

import (
	"slices"
	"sort"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

func (b Builder) bottomLine(t *terminal.Terminal, geometry ui.Geometry) ui.BottomLine {
	line := ui.BottomLine{Workspace: b.Mux.WorkspaceName(t.Workspace()), Help: b.Labels.Hint(action.Help, "help"),
		Counts: b.counts(), Inbox: b.Labels.Hint(action.Inbox, "inbox"), Calls: b.calls(geometry), Answer: b.Labels.Hint(action.NextAgent, "go")}
	if t.Prefixed {
		for _, hint := range b.Settings.Config().Keymap.Hints() {
			line.Hints = append(line.Hints, ui.Hint{Key: hint.Keys, Verb: hint.Title})
		}
	}
	if len(t.Numbered) > 0 {
		keys := ui.PaneKeys(len(t.Numbered))
		line.Hints = []ui.Hint{{Key: keys[0] + "-" + keys[len(keys)-1], Verb: "go to that pane"}, {Key: "esc", Verb: "cancel"}}
	}
	if t.InPopup() && t.Prefixed {
		line.Hints = slices.DeleteFunc(line.Hints, func(hint ui.Hint) bool {
			bound, _ := b.Settings.Config().Keymap.Lookup(hint.Key)
			return !bound.OverPopup
		})
	}
	if t.InPopup() {
		line.Help, line.Inbox, line.Answer = b.Labels.Hint(action.ClosePane, "close"), ui.Hint{}, ui.Hint{}
	}
	line.Synced = t.Synced()
	line.Message, line.Tone = t.Flash.Text()
	drafting := t.Inbox != nil && t.Inbox.Drafting() // in this same line
	if err := b.Store.SaveError(); err != nil && line.Message == "" && !drafting {
		line.Message, line.Tone = "Not saving: "+err.Error()+". Panes keep working, and saving resumes by itself.", ui.Error
	}
	notice := b.Notices.First()
	line.Notice = notice.Text
	// While the focused pane has a banner, the keys are the banner's.
	if notice.Text != "" && b.Banners.For(b.Mux.Pane(t.Focused())).Headline == "" {
		line.Accept, line.Dismiss = b.Labels.Hint(action.Resume, notice.Verb), b.Labels.Hint(action.Dismiss, "dismiss")
	}
	return line
}

func (b Builder) counts() ui.Counts {
	counts := ui.Counts{}
	for _, pane := range b.Layout.Panes() {
		counts[b.Labels.Status(pane)]++
	}
	return counts
}

// calls lists the workspaces, and the Dock, that have an agent which needs the
// user and which neither a pane nor the sidebar shows.
func (b Builder) calls(geometry ui.Geometry) []ui.Call {
	homes := []*layout.Workspace{b.Layout.Dock()}
	if geometry.Sidebar.Empty() {
		homes = append(homes, b.Layout.Workspaces()...)
	}
	var calls []ui.Call
	for _, w := range homes {
		loudest := theme.Working
		for _, pane := range w.Panes() {
			if status := b.Labels.Status(pane); status.MoreUrgent(loudest) {
				if _, shown := geometry.Pane(pane); !shown {
					loudest = status
				}
			}
		}
		if loudest != theme.Working {
			calls = append(calls, ui.Call{Name: b.Mux.WorkspaceName(w), Status: loudest})
		}
	}
	order := theme.ByUrgency()
	sort.SliceStable(calls, func(i, j int) bool {
		return slices.Index(order, calls[i].Status) < slices.Index(order, calls[j].Status)
	})
	return calls
}
