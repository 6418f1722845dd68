// Package terminal is one attached terminal, with all that is its own: its
// painter, its dialog, its bottom line and its copy modes.
package terminal

import (
	"strings"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/tui/inbox"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// Terminal adds to a Viewer what only tui needs to know.
type Terminal struct {
	*viewers.Viewer
	Painter   *ui.Painter
	Flash     *Flash
	Dialog    *Dialogs
	Typeahead *Typeahead
	Copy      CopyModes
	Inbox     *inbox.Inbox // nil unless it is open

	// Prefixed holds from the prefix to the next key. Until RepeatUntil, a key that resizes needs no prefix.
	Prefixed    bool
	RepeatUntil time.Time
	// Numbered is the panes that show a number, in order, until the next key.
	Numbered []string
	// Drag is what a mouse button went down on, until it comes up, and DragRow where that was.
	Drag    *ui.Hit
	DragRow int

	loop     *loop.Loop
	link     *Link
	env      []string
	theme    *theme.Theme
	scene    *ui.Scene
	detached bool

	sidebarTop int
	scrolledIn *layout.Workspace // the one in view when the user scrolled the sidebar
}

// Attached reports whether it is still there. Check it in a step that comes later.
func (t *Terminal) Attached() bool { return !t.detached }

// Theme is the configured one, as this terminal can show it.
func (t *Terminal) Theme() *theme.Theme { return t.theme }

// ApplyTheme gives it a theme from the config.
func (t *Terminal) ApplyTheme(options theme.Options) {
	options.NoColor = posix.Getenv(t.env, "NO_COLOR") != ""
	t.theme = theme.New(options)
	t.Redraw()
}

// Scene is what it shows. It is nil until the first Show.
func (t *Terminal) Scene() *ui.Scene { return t.scene }

// Show hands a scene to the painter.
func (t *Terminal) Show(scene *ui.Scene) {
	t.scene = scene
	t.SetDrawn(scene.Geometry, t.Dialog.Current() != nil || t.Inbox != nil)
	t.sidebarTop = scene.SidebarTop()
	if !scene.SidebarScroll.Free {
		t.scrolledIn = nil
	}
	t.Painter.SetScene(scene)
	t.link.setBookmark(t.Workspace().ID())
}

// Front is the pane that the user's keys are about: a popup, or else the one selected in
// an open inbox, which may be none or closed, and else the focused one.
func (t *Terminal) Front() string {
	if t.InPopup() {
		return t.Popup().ID
	}
	if t.Inbox != nil {
		return t.Inbox.Selected()
	}
	return t.Focused()
}

// InPopup reports whether a popup is in front of its panes.
func (t *Terminal) InPopup() bool { return t.Popup().ID != "" }

// Synced reports whether typing goes to all the panes of its workspace. It never goes to those that a zoom, the inbox or a popup hides.
func (t *Terminal) Synced() bool {
	return t.Active().Synced() && !t.Active().Zoomed() && t.Inbox == nil && !t.InPopup()
}

// InList reports whether the inbox's list, and no pane, has the keyboard.
func (t *Terminal) InList() bool { return t.Inbox != nil && !t.Inbox.Typing() && !t.InPopup() }

// SidebarScroll is where its sidebar begins.
func (t *Terminal) SidebarScroll() ui.Scroll {
	return ui.Scroll{Top: t.sidebarTop, Free: t.scrolledIn == t.Workspace()}
}

// ScrollSidebar moves the sidebar by some lines, until another workspace is shown.
func (t *Terminal) ScrollSidebar(lines int) {
	t.sidebarTop, t.scrolledIn = t.sidebarTop+lines, t.Workspace()
	t.Redraw()
}

// Redraw asks for a new scene at the end of this Update.
func (t *Terminal) Redraw() { t.loop.Emit(change.ChromeChanged{}) }

// Resize follows the window, which may have lost what was drawn in it.
func (t *Terminal) Resize(cols, rows int) {
	t.Viewer.Resize(cols, rows)
	t.Painter.Redraw()
	t.Dialog.Refresh()
}

// Answer is the loop.Answer for something that this terminal's user asked for.
func (t *Terminal) Answer(r loop.Result) {
	switch {
	case r.Err != nil:
		t.Flash.WarnOf(r.Err)
	case r.Question != nil:
		t.Dialog.Confirm(r.Question.Title, r.Question.Text, r.Question.Yes)
	case len(r.Notices) > 0:
		t.Flash.Say(strings.Join(r.Notices, NoticeGap))
	}
}

// NoticeGap parts the notices that share a line.
const NoticeGap = " · "
