package tui

import (
	"cmp"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/shutdown"
	"github.com/paneward/paneward/app/server/internal/tui/dialogs"
	"github.com/paneward/paneward/app/server/internal/tui/notices"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// attacher takes terminals in, and keeps them in line with the config.
type attacher struct {
	loop      *loop.Loop
	machine   machine.Machine
	settings  *settings.Settings
	layout    *layout.Layout
	viewers   *viewers.Viewers
	mux       *mux.Mux
	shutdown  *shutdown.Shutdown
	terminals *terminal.List
	notices   *notices.Board
	login     dialogs.Login
	keyboard  keyboard
	build     wire.Build
	logPath   string

	sidebar     bool      // as the config last had it
	newestLogin time.Time // of the terminal whose variables new panes get
}

// serve runs outside Update, for as long as the terminal's client is connected.
func (a *attacher) serve(link *terminal.Link, hello wire.Hello) {
	var t *terminal.Terminal // only steps touch it; nil if it was refused
	whileAttached := func(step loop.Step) {
		a.loop.Post(func() {
			if t != nil && t.Attached() {
				step()
			}
		})
	}
	device := a.machine.Device(hello.TTY)
	a.loop.Post(func() { t = a.attach(link, hello, device) })
	link.ReadSizes(func(size wire.Size) {
		whileAttached(func() {
			t.Resize(size.Cols, size.Rows)
			a.measureCell(t, size) // the font may have been zoomed
		})
	})
	whileAttached(func() { a.detach(t, wire.Message{}) })
}

func (a *attacher) attach(link *terminal.Link, hello wire.Hello, device uint64) *terminal.Terminal {
	if p := a.mux.OnTTY(device); p != nil {
		why := "this terminal is already pane " + p.ID() + " of paneward; use `paneward new` or `paneward split`, or attach from another terminal"
		go link.Close(terminal.Goodbye(wire.Refused, why))
		return nil
	}
	if !hello.Predates(a.newestLogin) {
		a.newestLogin = hello.Since
		a.settings.SetEnv(hello.Env)
	}
	if w := cmp.Or(a.layout.Workspace(hello.Bookmark), a.viewers.Unshown()); w != nil {
		a.layout.SetCurrent(w)
	}
	t := a.terminals.Attach(link, hello)
	a.measureCell(t, hello.Size)
	t.SetSidebar(sidebarMode(a.sidebar))
	a.mux.EnsureWorkspace(hello.Cwd)
	t.Typeahead.OnReplay(func(events []input.Event) { a.keyboard.handle(t, events) })
	go func() {
		link.ReadInput(func(events []input.Event) { a.loop.Post(func() { a.keyboard.handle(t, events) }) })
		a.loop.Post(func() { a.detach(t, terminal.Goodbye(wire.Detached, "")) })
	}()
	a.greet(t, hello)
	a.login.Check(hello.Env)
	return t
}

// measureCell takes a window's pixels, if its tty has them, as the terminal's word on the size of a cell.
func (a *attacher) measureCell(t *terminal.Terminal, size wire.Size) {
	if size.Cols > 0 && size.Rows > 0 && size.Width >= size.Cols && size.Height >= size.Rows {
		a.keyboard.reply(t, input.Reply{Kind: input.CellSize, Width: size.Width / size.Cols, Height: size.Height / size.Rows})
	}
}

func (a *attacher) detach(t *terminal.Terminal, last wire.Message) {
	t.Typeahead.AfterInput(func() { a.terminals.Detach(t, last) })
}

func (a *attacher) greet(t *terminal.Terminal, hello wire.Hello) {
	switch hello.After {
	case wire.AfterCrash:
		t.Flash.Warn("The server crashed and was restarted; the panes kept running. Log: " + theme.ShortPath(a.logPath, a.settings.Home()))
	case wire.AfterRestart:
		t.Flash.Say("The server was restarted; the panes kept running")
	default:
	}
	if hello.Build.NewerThan(a.build) {
		a.notices.Announce(notices.Notice{ID: "upgrade", Text: "This paneward is newer than the running server", Verb: "restart, keeping the panes",
			Accept: func(t *terminal.Terminal) { t.Flash.WarnOf(a.shutdown.Restart(hello.Build.Path)) }})
	}
}

func (a *attacher) handle(c change.Change) {
	loaded, ok := c.(change.ConfigLoaded)
	if !ok {
		return
	}
	wanted := a.settings.Config().UI
	for _, t := range a.terminals.All() {
		t.ApplyTheme(wanted.Theme)
		if wanted.Sidebar != a.sidebar { // otherwise the user's own toggle stands
			t.SetSidebar(sidebarMode(wanted.Sidebar))
		}
		t.Flash.Clear()
		if loaded.Err == nil && loaded.Manifests == nil {
			t.Flash.Say("Config reloaded")
		}
	}
	a.sidebar = wanted.Sidebar
}

func sidebarMode(wanted bool) ui.SidebarMode {
	if wanted {
		return ui.SidebarAuto
	}
	return ui.SidebarOff
}
