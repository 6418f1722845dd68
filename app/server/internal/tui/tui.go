// Package tui is the server's side of the attached terminals. It turns their
// keys and clicks into calls on the other parts, and changes into scenes.
//
//	input ──► keyboard ──► actions, mouse, delivery ──► dialogs, mux, recovery …
//	changes ──► notices, alerts, picker, publisher ──► scene ──► painter
package tui

import (
	"log/slog"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/arrange"
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/commands"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/forks"
	"github.com/paneward/paneward/app/server/internal/history"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/linecounts"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/named"
	"github.com/paneward/paneward/app/server/internal/popups"
	"github.com/paneward/paneward/app/server/internal/projects"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/shutdown"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tasks"
	"github.com/paneward/paneward/app/server/internal/tui/arranging"
	"github.com/paneward/paneward/app/server/internal/tui/banner"
	"github.com/paneward/paneward/app/server/internal/tui/dialogs"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/navigation"
	"github.com/paneward/paneward/app/server/internal/tui/notices"
	"github.com/paneward/paneward/app/server/internal/tui/scene"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

// Parts is what New wires the terminals to. Each type here keeps only those that it uses.
type Parts struct {
	Loop       *loop.Loop
	Log        *slog.Logger
	Machine    machine.Machine
	Settings   *settings.Settings
	Store      *store.Store
	Layout     *layout.Layout
	Viewers    *viewers.Viewers
	Mux        *mux.Mux
	Popups     *popups.Popups
	Findings   *findings.Findings
	Titles     *findings.Titles
	Agents     *agents.Agents
	Attention  *attention.Attention
	Imports    *imports.Imports
	Resumes    *recovery.Resumes
	Offer      *recovery.Offer
	Named      *named.Names
	Prompts    *prompts.Queue
	History    *history.History
	Commands   *commands.Commands
	Projects   *projects.Projects
	Tasks      *tasks.Tasks
	Forks      forks.Forks
	LineCounts *linecounts.Counts
	Shutdown   *shutdown.Shutdown
	Build      wire.Build
	Dir        statedir.Dir
}

// widgets is what New builds first, since the keys and the scenes both need it.
type widgets struct {
	terminals *terminal.List
	labels    labels.Labels
	notices   *notices.Board
	banners   banner.Banners
	picker    dialogs.Picker
	importer  dialogs.Import
	delivery  delivery
	inboxes   inboxes
	arranging arranging.Actions
}

// TUI is the way in for terminals and for changes.
type TUI struct {
	terminals *terminal.List
	attacher  *attacher
	notices   *notices.Board
	picker    dialogs.Picker
	importer  dialogs.Import
	states    dialogs.States
	alerts    alerts
	publisher *publisher
}

// New returns a TUI with no terminal attached.
func New(p Parts) *TUI {
	w := newWidgets(p)
	actions := newActions(p, w)
	keys := keyboard{loop: p.Loop, settings: p.Settings, viewers: p.Viewers, mux: p.Mux, actions: actions, delivery: w.delivery, arranging: w.arranging,
		navigator: navigation.Navigator{Loop: p.Loop, Machine: p.Machine, Settings: p.Settings, Mux: p.Mux},
		mouse:     mouse{layout: p.Layout, viewers: p.Viewers, mux: p.Mux, notices: w.notices, actions: actions, delivery: w.delivery, inboxes: w.inboxes, arranging: w.arranging}}
	scenes := scene.Builder{Settings: p.Settings, Store: p.Store, Layout: p.Layout, Mux: p.Mux, Titles: p.Titles, Agents: p.Agents, Prompts: p.Prompts,
		Imports: p.Imports, Offer: p.Offer, Labels: w.labels, Notices: w.notices, Banners: w.banners}
	return &TUI{
		terminals: w.terminals, notices: w.notices, picker: w.picker, importer: w.importer,
		attacher: &attacher{loop: p.Loop, machine: p.Machine, settings: p.Settings, layout: p.Layout, viewers: p.Viewers, mux: p.Mux, shutdown: p.Shutdown,
			terminals: w.terminals, notices: w.notices, keyboard: keys, build: p.Build, logPath: p.Dir.LogPath(),
			login: dialogs.Login{Loop: p.Loop, Machine: p.Machine, Notices: w.notices, Quit: dialogs.Quit{Mux: p.Mux, Agents: p.Agents, Shutdown: p.Shutdown}}},
		states: dialogs.States{Store: p.Store, Labels: w.labels, Terminals: w.terminals},
		alerts: alerts{settings: p.Settings, viewers: p.Viewers, attention: p.Attention, terminals: w.terminals},
		publisher: &publisher{loop: p.Loop, viewers: p.Viewers, mux: p.Mux, offer: p.Offer,
			terminals: w.terminals, banners: w.banners, scenes: scenes, inboxes: w.inboxes, store: p.Store, titles: p.Titles, painted: map[*mux.Screen]bool{}},
	}
}

func newWidgets(p Parts) widgets {
	w := widgets{
		terminals: terminal.NewList(p.Loop, p.Settings, p.Viewers),
		labels:    labels.Labels{Settings: p.Settings, Store: p.Store, Mux: p.Mux, Titles: p.Titles, Agents: p.Agents, Attention: p.Attention, LineCounts: p.LineCounts},
		notices:   notices.New(p.Loop, p.Log, p.Settings),
		arranging: arranging.Actions{Arranger: arrange.Arranger{Layout: p.Layout, Viewers: p.Viewers, Mux: p.Mux}},
	}
	w.banners = banner.Banners{Settings: p.Settings, Store: p.Store, Mux: p.Mux, Findings: p.Findings, Titles: p.Titles, Agents: p.Agents,
		Imports: p.Imports, Resumes: p.Resumes, Labels: w.labels, Hooks: dialogs.Hooks{Loop: p.Loop, Settings: p.Settings},
		Folder: dialogs.Folder{Loop: p.Loop, Settings: p.Settings, Findings: p.Findings}}
	w.picker = dialogs.Picker{Settings: p.Settings, Attention: p.Attention, Layout: p.Layout, Mux: p.Mux, Titles: p.Titles, Resumes: p.Resumes, Offer: p.Offer,
		Commands: p.Commands, Terminals: w.terminals, Notices: w.notices}
	w.importer = dialogs.Import{Loop: p.Loop, Settings: p.Settings, Store: p.Store, Layout: p.Layout, History: p.History, Notices: w.notices}
	w.inboxes = inboxes{store: p.Store, layout: p.Layout, viewers: p.Viewers, mux: p.Mux, attention: p.Attention, resumes: p.Resumes, prompts: p.Prompts, labels: w.labels}
	w.delivery = delivery{settings: p.Settings, layout: p.Layout, inboxes: w.inboxes, mux: p.Mux, resumes: p.Resumes, terminals: w.terminals}
	return w
}

// Serve attaches a terminal, and returns when its client has gone. Call it outside Update.
func (t *TUI) Serve(conn terminal.Conn, tty terminal.TTY, hello wire.Hello) {
	t.attacher.serve(terminal.NewLink(conn, tty), hello)
}

// Handle shows the user what has changed.
func (t *TUI) Handle(c change.Change) {
	t.attacher.handle(c)
	t.notices.Handle(c)
	t.picker.Handle(c)
	t.states.Handle(c)
	t.alerts.handle(c)
	t.publisher.handle(c)
}

// Settle publishes new scenes, if need be.
func (t *TUI) Settle() { t.publisher.settle() }

// HintAtImport tells a new user if another tool has a layout to bring over.
func (t *TUI) HintAtImport() { t.importer.Hint() }

// Finish gives every terminal back with a last message, after the last Update.
func (t *TUI) Finish(last wire.Message) { t.terminals.DetachAll(last) }
