package server

import (
	"log/slog"
	"os"
	"time"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/api"
	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/autosave"
	"github.com/paneward/paneward/app/server/internal/away"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/commands"
	"github.com/paneward/paneward/app/server/internal/exits"
	"github.com/paneward/paneward/app/server/internal/feed"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/forks"
	"github.com/paneward/paneward/app/server/internal/handover"
	"github.com/paneward/paneward/app/server/internal/history"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/jobs"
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
	"github.com/paneward/paneward/app/server/internal/screens"
	"github.com/paneward/paneward/app/server/internal/scrollback"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/shutdown"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tasks"
	"github.com/paneward/paneward/app/server/internal/tui"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/snapshot/project"
)

// unwantedAfter is how long a server with no panes waits for whoever started it.
const unwantedAfter = 5 * time.Second

// world is all that a server is given from outside. Tests give it a fake machine and keeper.
type world struct {
	log        *slog.Logger
	dir        statedir.Dir
	host       hooks.Host
	build      wire.Build
	configPath string
	manifests  error // what is wrong with the user's own manifests
	started    time.Time
	machine    machine.Machine
	keeper     paneKeeper
	left       keeper.Handover // by the last server
}

// paneKeeper is the keeper process, as far as a server's end concerns it.
type paneKeeper interface {
	PID() int
	Restart(binary string, idleScreens []byte) error
	Retire() error
	Shutdown()
}

// server holds the ways into a launched server, and how to end it. No part can reach it.
type server struct {
	log      *slog.Logger
	loop     *loop.Loop
	settings *settings.Settings
	shutdown *shutdown.Shutdown
	api      *api.API
	tui      *tui.TUI
	ending   ending
}

// launch wires the parts, each to those built before it, and restores the last layout. The loop does not run yet.
func launch(w world, l *loop.Loop, st *store.Store, past store.Past) *server {
	m := w.machine
	set := settings.Load(l, w.log, w.configPath, w.host, w.manifests)
	lay := layout.New(l.Emit)
	view := viewers.New(lay, l.Emit)
	panes := mux.New(l, w.log, m, set, st, lay, view)
	floating := popups.New(st, view, panes)
	found, titles := findings.New(l, set, st), findings.NewTitles(l, set)
	running := agents.New(l, m, set, st, view, panes, found)
	imported := imports.New(l, m, set, st, lay, view, panes, running)
	approvals := project.ApprovalsIn(w.dir.Path)
	reruns := commands.New(l, lay, panes, approvals)
	resumes := recovery.NewResumes(l, m, set, st, lay, view, panes, found, running, imported, reruns)
	offer := recovery.NewOffer(l, st, view, panes, found, titles, resumes)
	byName := named.New(l, m, set, st, lay, panes, found, running, resumes)
	earlier := history.New(l, m, set, st, lay, view, panes, imported, resumes)
	folders := projects.New(l, st, lay, panes, approvals)
	needs := attention.New(l, st, lay, view, panes, titles, running)
	notifier := away.New(l, m, set, view, needs)
	queue := prompts.New(l, m, set, st, panes, running, resumes)
	work := tasks.New(tasks.Parts{Loop: l, Log: w.log, Machine: m, Settings: set, Store: st, Layout: lay, Mux: panes, History: earlier, Projects: folders,
		Prompts: queue, Files: w.tasks(), Self: w.dir.Self()})
	copies := forks.Forks{Loop: l, Settings: set, Store: st, Layout: lay, Mux: panes, Prompts: queue, Tasks: work, Self: w.dir.Self}
	changed := linecounts.New(l, set, view, panes, w.tasks())
	news := feed.New(needs, past.Launches, st.Sessions())
	saver := autosave.New(l, st, panes)
	texts := screens.New(l, w.log, set, view, panes, w.dir.Path)
	notes := handover.New(m, st, panes, running, resumes, queue, texts)
	stop := shutdown.New(l, st)
	terminals := tui.New(tui.Parts{Popups: floating, Loop: l, Log: w.log, Machine: m, Settings: set, Store: st, Layout: lay, Viewers: view, Mux: panes,
		Findings: found, Titles: titles, Agents: running, Attention: needs, Imports: imported, Resumes: resumes, Offer: offer, Named: byName, Prompts: queue, History: earlier,
		Commands: reruns, Projects: folders, Tasks: work, Forks: copies, LineCounts: changed, Shutdown: stop, Build: w.build, Dir: w.dir})
	requests := api.New(api.Parts{Loop: l, Popups: floating, Machine: m, Settings: set, Store: st, Layout: lay, Viewers: view, Mux: panes, Findings: found, Agents: running, Attention: needs, Imports: imported,
		Resumes: resumes, Named: byName, Prompts: queue, Feed: news, History: earlier, Projects: folders, Tasks: work, Forks: copies, Autosave: saver, Shutdown: stop, Spool: st.Spool(w.dir.Path), About: w.about()})

	l.Listen(view, panes, floating, found, titles, running, imported, resumes, offer, exits.New(panes, running), jobs.New(l, m, panes, running), needs, notifier, queue, news, saver, notes, stop,
		texts, scrollback.New(l, panes), changed, terminals, requests)
	l.SettleWith(imported, resumes, notes, terminals, needs, requests)

	w.left.Held = popups.EndLeftovers(w.left.Held)
	// A launch is cold if the keeper holds nothing of the last server, as after a reboot or a quit.
	// Only then is recovery offered: after a restart, or a crash of the server alone, the panes still run.
	cold := len(w.left.Held) == 0 && len(w.left.Parcel) == 0
	if cold {
		awaitDying(m, st.Sessions())
	}
	past.Layout = notes.RestoreCloses(past.Layout, w.left.Held)
	if restored := notes.RestoreSessions(w.left.Held); restored > 0 {
		l.Emit(change.SessionsRestored{Count: restored})
	}
	saved := st.Reconcile(notes.WithUnsaved(past.Layout, w.left.Held), m.Alive)
	lay.Restore(saved)
	panes.AddSaved(saved.Panes)
	running.WatchSessions(st.Sessions())
	if cold {
		offer.Begin(past.Runs, set.Config().Recovery.Mode)
	} else {
		notes.Adopt(w.left, saved.Panes)
		offer.Continue()
	}
	texts.Restore()
	needs.Restore(saved.Panes)
	notifier.Start()
	imported.PruneCaptures()
	imported.Follow()
	st.Start()
	stopIfUnwanted(l, panes, work, stop)
	return &server{log: w.log, loop: l, settings: set, shutdown: stop, api: requests, tui: terminals,
		ending: ending{log: w.log, dir: w.dir, keeper: w.keeper, machine: m, store: st, mux: panes, offer: offer, handover: notes, screens: texts}}
}

// stopIfUnwanted ends a server that has got no pane, once it has done with any task that it was started for.
func stopIfUnwanted(l *loop.Loop, panes *mux.Mux, work *tasks.Tasks, stop *shutdown.Shutdown) {
	l.After(unwantedAfter, func() {
		switch {
		case panes.Len() > 0:
		case work.Busy():
			stopIfUnwanted(l, panes, work, stop)
		default:
			stop.Stop(shutdown.Unwanted)
		}
	})
}

func (w world) tasks() task.Store { return task.NewStore(w.host.Home, w.host.Env) }

func (w world) about() func() wire.Server {
	k, build, started := w.keeper, w.build, w.started // capturing w would keep the last server's screens in memory
	return func() wire.Server {
		return wire.Server{PID: os.Getpid(), KeeperPID: k.PID(), Build: build, Started: started}
	}
}

// awaitDying gives agents whose panes have just gone the moment that they need
// to exit, so that a quick relaunch offers them with the rest.
func awaitDying(m machine.Machine, sessions []journal.Session) {
	var owners []journal.Process
	for _, s := range sessions {
		for _, seat := range s.Seats() {
			if seat.Pane != "" && !s.Inner && !journal.IsForeign(seat.Pane) {
				owners = append(owners, seat.Owner)
			}
		}
	}
	machine.WaitFor(m, pane.Grace, owners...)
}
