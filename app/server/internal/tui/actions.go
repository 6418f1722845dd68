package tui

import (
	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/custom"
	"github.com/paneward/paneward/app/server/internal/tui/dialogs"
	"github.com/paneward/paneward/app/server/internal/tui/searching"
	"github.com/paneward/paneward/app/server/internal/tui/tasking"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/split"
)

// handler carries out an action for the user of one terminal.
type handler func(*terminal.Terminal)

// actions is where each row of package action meets its behaviour.
type actions struct {
	handlers map[action.Name]handler
	sessions dialogs.Sessions
	inboxes  inboxes
	quit     dialogs.Quit
	banners  bannerKeys
	settings *settings.Settings
	commands custom.Runner
}

// run does what a key, a palette entry or a click asked for.
func (a actions) run(t *terminal.Terminal, name action.Name) { a.perform(t, name, false) }

// runChosen is run for an entry of the palette, where Enter takes whatever a typing slip has put first.
func (a actions) runChosen(t *terminal.Terminal, name action.Name) { a.perform(t, name, true) }

func (a actions) perform(t *terminal.Terminal, name action.Name, chosen bool) {
	picking := dialogs.Picking(t)
	if name != action.Detach && name != action.Paste && name != action.SendPrefix {
		t.Dialog.Cancel()
	}
	t.Flash.Clear()
	t.Drag = nil
	if t.InPopup() {
		a.commands.OverPopup(t, a.settings.Config().Keymap.Action(name), func() { a.dispatch(t, name, chosen) })
		return
	}
	a.inboxes.makeWayFor(t, name)
	if picking && name == action.Sessions { // the key that opens the picker leads on to the whole list
		a.sessions.Open(t)
		return
	}
	a.dispatch(t, name, chosen)
}

func (a actions) dispatch(t *terminal.Terminal, name action.Name, chosen bool) {
	switch command, own := a.settings.Config().Commands[name]; {
	case own:
		a.commands.Run(t, command, command.Confirm || chosen && command.AsksInPalette())
	case chosen && name == action.Quit:
		a.quit.AlwaysAsk(t)
	case chosen && name == action.Dismiss:
		a.banners.askToDismiss(t)
	case a.handlers[name] == nil:
		t.Flash.Say("The config no longer has " + string(name))
	default:
		a.handlers[name](t)
	}
}

func newActions(p Parts, w widgets) actions {
	tasks := tasking.Dialogs{Loop: p.Loop, Viewers: p.Viewers, Mux: p.Mux, Tasks: p.Tasks, Labels: w.labels}
	arrange := arranger{tasks: tasks, attention: p.Attention, layout: p.Layout, viewers: p.Viewers, mux: p.Mux, history: p.History, labels: w.labels, arranging: w.arranging}
	banners := bannerKeys{mux: p.Mux, banners: w.banners, notices: w.notices}
	workspaces := dialogs.Workspaces{Layout: p.Layout, Viewers: p.Viewers, Mux: p.Mux, Labels: w.labels}
	closing := dialogs.Close{Layout: p.Layout, Mux: p.Mux, Labels: w.labels}
	agents := dialogs.Named{Settings: p.Settings, Viewers: p.Viewers, Mux: p.Mux, Names: p.Named, Labels: w.labels}
	snapshots := dialogs.Snapshots{Settings: p.Settings, History: p.History}
	keymap := func() *action.Keymap { return p.Settings.Config().Keymap }

	a := actions{inboxes: w.inboxes, sessions: dialogs.Sessions{Labels: w.labels, Store: p.Store, Viewers: p.Viewers, Titles: p.Titles, Resumes: p.Resumes,
		Folder: dialogs.Folder{Loop: p.Loop, Settings: p.Settings, Findings: p.Findings}}}
	a.banners, a.settings = banners, p.Settings
	a.commands = custom.Runner{Loop: p.Loop, Machine: p.Machine, Settings: p.Settings, Viewers: p.Viewers, Mux: p.Mux, Popups: p.Popups}
	a.quit = dialogs.Quit{Mux: p.Mux, Agents: p.Agents, Shutdown: p.Shutdown}
	a.handlers = map[action.Name]handler{
		action.SplitRight:   arrange.split(split.Row),
		action.SplitDown:    arrange.split(split.Column),
		action.NewDockPane:  arrange.newDockPane,
		action.FocusLeft:    arrange.focusToward(split.Left),
		action.FocusRight:   arrange.focusToward(split.Right),
		action.FocusUp:      arrange.focusToward(split.Up),
		action.FocusDown:    arrange.focusToward(split.Down),
		action.NextPane:     arrange.focusNext,
		action.LastPane:     arrange.focusLast,
		action.ResizeLeft:   arrange.resize(split.Left, 1),
		action.ResizeRight:  arrange.resize(split.Right, 1),
		action.ResizeUp:     arrange.resize(split.Up, 1),
		action.ResizeDown:   arrange.resize(split.Down, 1),
		action.ResizeLeft5:  arrange.resize(split.Left, 5),
		action.ResizeRight5: arrange.resize(split.Right, 5),
		action.ResizeUp5:    arrange.resize(split.Up, 5),
		action.ResizeDown5:  arrange.resize(split.Down, 5),
		action.Zoom:         arrange.zoom,
		action.SwapPrevious: arrange.swap(-1),
		action.SwapNext:     arrange.swap(+1),
		action.BreakPane:    func(t *terminal.Terminal) { workspaces.Move(t, p.Mux.Pane(t.Focused()), nil) },
		action.MovePane:     workspaces.AskWhereToMove,
		action.ClosePane:    closing.Pane,
		action.Reopen:       arrange.reopen,

		action.CopyMode:   w.delivery.copyModeEntry(),
		action.ScrollBack: w.delivery.copyModeEntry("pgup"),
		action.Paste:      w.delivery.pasteBuffer,

		action.PreviousPrompt: w.delivery.copyModeEntry("["),
		action.NextPrompt:     w.delivery.copyModeEntry("]"),
		action.CopyOutput:     w.delivery.copyOutput,

		action.NewWorkspace:      arrange.newWorkspace,
		action.NextWorkspace:     arrange.cycleWorkspace(+1),
		action.PreviousWorkspace: arrange.cycleWorkspace(-1),
		action.LastWorkspace:     arrange.showLastWorkspace,
		action.ChooseWorkspace:   workspaces.Choose,
		action.CloseWorkspace:    closing.Workspace,

		action.Inbox:     w.inboxes.toggle,
		action.NextAgent: arrange.focusNextAgent,
		action.Sessions: awaited(func(t *terminal.Terminal) {
			if len(p.Offer.Postponed()) > 0 {
				w.picker.Reopen(t)
			} else {
				a.sessions.Open(t)
			}
		}),
		action.Resume:       banners.accept,
		action.Dismiss:      banners.dismiss,
		action.SpawnAgent:   agents.AskToSpawn,
		action.StopAgent:    agents.AskToStop,
		action.InstallHooks: w.banners.Hooks.Ask,

		action.Snapshots:     awaited(snapshots.Open),
		action.SaveSnapshot:  snapshots.AskToSave,
		action.OpenProject:   dialogs.Project{Settings: p.Settings, Viewers: p.Viewers, Mux: p.Mux, Projects: p.Projects}.AskToOpen,
		action.Import:        w.importer.Open,
		action.ToggleSidebar: toggleSidebar,
		action.NarrowSidebar: arrange.resizeSidebar(-2),
		action.WidenSidebar:  arrange.resizeSidebar(+2),
		action.ToggleDock:    arrange.toggleDock,
		action.Palette:       func(t *terminal.Terminal) { dialogs.Palette(t, keymap(), a.runChosen) },
		action.Help:          func(t *terminal.Terminal) { dialogs.Help(t, keymap()) },
		action.ReloadConfig:  func(*terminal.Terminal) { p.Settings.Reload() },
		action.Restart:       func(t *terminal.Terminal) { t.Flash.WarnOf(p.Shutdown.Restart("")) },
		action.SendPrefix:    func(t *terminal.Terminal) { w.delivery.key(t, input.Key{Name: keymap().Prefix()}) },
		action.Detach:        func(t *terminal.Terminal) { w.terminals.Detach(t, terminal.Goodbye(wire.Detached, "")) },
		action.Quit:          a.quit.Ask,
	}
	for n := 1; n <= action.NumberedWorkspaces; n++ {
		a.handlers[action.Workspace(n)] = func(t *terminal.Terminal) { w.arranging.Show(t, n) }
	}
	for name, handle := range w.arranging.Handlers() {
		a.handlers[name] = handle
	}
	for name, handle := range tasks.Handlers() {
		a.handlers[name] = handle
	}
	conversations := searching.Dialogs{Loop: p.Loop, Machine: p.Machine, Settings: p.Settings, Store: p.Store, Viewers: p.Viewers, Findings: p.Findings, Forks: p.Forks,
		Terminals: w.terminals, Sessions: a.sessions, Dir: p.Dir}
	for name, handle := range conversations.Handlers() {
		a.handlers[name] = handle
	}
	return a
}

// awaited is for an action whose dialog may open in a later step.
func awaited(open handler) handler {
	return func(t *terminal.Terminal) {
		open(t)
		t.AwaitDialog()
	}
}
