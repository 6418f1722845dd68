package tui

import (
	"slices"

	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui/copymode"
)

// delivery takes input that is not meant for paneward itself to whatever has a
// terminal's keyboard: its dialog, its inbox, its copy mode, or the pane in front.
type delivery struct {
	settings  *settings.Settings
	layout    *layout.Layout
	mux       *mux.Mux
	resumes   *recovery.Resumes
	terminals *terminal.List
	inboxes   inboxes
}

func (d delivery) key(t *terminal.Terminal, key input.Key) {
	d.route(t, key, func(mode *copymode.Mode) copymode.Intent { return mode.Key(key) })
}

func (d delivery) paste(t *terminal.Terminal, text string) {
	d.route(t, input.Paste(text), func(mode *copymode.Mode) copymode.Intent {
		mode.Paste(text)
		return copymode.Intent{}
	})
}

func (d delivery) route(t *terminal.Terminal, event input.Event, inCopyMode func(*copymode.Mode) copymode.Intent) {
	switch {
	case t.Dialog.Current() != nil:
		t.Dialog.Update(event)
	case t.InList():
		d.inboxes.handle(t, event)
	case t.Copy.Active(t.Front()):
		d.toCopyMode(t, d.mux.PaneOrPopup(t.Front()), inCopyMode)
	default:
		d.toPane(t, event)
	}
}

func (d delivery) toPane(t *terminal.Terminal, event input.Event) {
	p := d.mux.PaneOrPopup(t.Front())
	if p == nil { // closed while the user typed into it from the inbox
		return
	}
	if p.State() == mux.Deferred {
		d.resumes.Visit(d.layout.Home(p.ID())) // typeahead that came with the key that got here
	}
	for _, p := range d.receivers(t, p) {
		if p.State() == mux.Running {
			t.Flash.WarnOf(p.Type(p.Encode(event)))
		}
	}
}

// receivers is the pane in front or, while its workspace is synced and in full view, all the panes there.
func (d delivery) receivers(t *terminal.Terminal, front *mux.Pane) []*mux.Pane {
	if !t.Synced() {
		return []*mux.Pane{front}
	}
	return slices.DeleteFunc(d.mux.PanesOf(t.Active()), func(p *mux.Pane) bool { return t.Copy.Active(p.ID()) })
}

func (d delivery) toCopyMode(t *terminal.Terminal, p *mux.Pane, use func(*copymode.Mode) copymode.Intent) {
	t.WithScreen(p.Screen(), func() {
		mode := t.Copy.In(p)
		mode.SetKeys(d.settings.Config().UI.CopyKeys)
		if intent := use(mode); intent.Copy != "" {
			d.terminals.Copy(t, intent.Copy)
			t.Flash.Say("Copied")
		}
		t.Redraw()
	})
}

// copyModeEntry is the action that enters copy mode, and then presses keys in it.
func (d delivery) copyModeEntry(keys ...string) handler {
	return func(t *terminal.Terminal) {
		p := d.mux.PaneOrPopup(t.Front())
		if p == nil || p.Screen() == nil {
			return
		}
		d.inboxes.typeInto(t)
		d.toCopyMode(t, p, func(mode *copymode.Mode) copymode.Intent {
			mode.Enter()
			for _, key := range keys {
				mode.Key(input.Key{Name: key})
			}
			return copymode.Intent{}
		})
	}
}

func (d delivery) copyOutput(t *terminal.Terminal) {
	if p := d.mux.PaneOrPopup(t.Front()); p != nil && p.Screen() != nil {
		d.toCopyMode(t, p, func(*copymode.Mode) copymode.Intent {
			output, err := copymode.LastOutput(p.Screen().Terminal())
			t.Flash.WarnOf(err)
			return copymode.Intent{Copy: output}
		})
	}
}

func (d delivery) pasteBuffer(t *terminal.Terminal) {
	if d.terminals.Buffer() == "" {
		t.Flash.Say("Nothing has been copied yet")
		return
	}
	d.paste(t, d.terminals.Buffer())
}
