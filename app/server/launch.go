package server

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

const (
	// unwantedAfter is how long a server with no panes waits for whoever started it.
	unwantedAfter = 5 * time.Second
	// provenAfter is when a launch no longer counts towards a crash loop.
	provenAfter = time.Minute + time.Second
	keepAfter   = 500 * time.Millisecond
)

// Run is the `server` command. It returns when the server has ended.
func Run(dir statedir.Dir, host hooks.Host, build wire.Build) error {
	claim, err := dir.Claim()
	if err != nil {
		return err
	}
	defer claim.Release()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)

	m := newModel(dir, host, build)
	program := tea.NewProgram(m, tea.WithoutRenderer(), tea.WithInput(nil), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	m.send = program.Send

	// Listening comes before the write lock: a hook that finds the lock taken can then always reach the server.
	socket, err := dir.Listen(statedir.ServerSocket)
	if err != nil {
		claim.Ready(err)
		return err
	}
	writeLock, err := dir.LockWrite()
	if err == nil {
		defer writeLock.Release()
		err = m.launch()
	}
	if claim.Ready(err); err != nil {
		return errors.Join(err, socket.Close())
	}

	l := &listener{Listener: socket}
	go l.run(m)
	go m.writer.run()
	go func() {
		<-signals
		m.send(step(func() { m.stop(ending{how: terminated}) }))
	}()
	stopped := make(chan error, 1)
	go func() {
		_, err := program.Run()
		stopped <- err
	}()
	select {
	case err := <-stopped:
		return err
	case <-m.ended:
	}

	_ = l.Close() // from here on, hooks use the spool
	err = m.finish()
	program.Quit() // only now, since Update turns away the commands that came too late
	err = errors.Join(err, <-stopped)
	l.replies.Wait()
	return err
}

func newModel(dir statedir.Dir, host hooks.Host, build wire.Build) *model {
	return &model{
		services: services{dir: dir, log: dir.Logger(), build: build, started: time.Now()},
		layout:   layout{dock: &workspace{id: dockID}, panes: map[string]*slot{}},
		host:     host, ended: make(chan struct{}), flags: map[string]bool{},
		findings: map[journal.Key]survey.Finding{}, summaries: map[journal.Key]hooks.Summary{},
		watched: map[journal.Process]bool{}, followed: map[journal.Process]bool{},
	}
}

// past is what earlier launches left on disk.
type past struct {
	snapshot.Start
	state *journal.State
	runs  []journal.Run
	flags []string
}

// launch reads the store and meets the keeper, side by side, and then sets the model up from both.
func (m *model) launch() error {
	var handover keeper.Handover
	met := make(chan error, 1)
	go func() {
		var err error
		m.keeper, handover, err = keeper.Connect(m.dir, m.log)
		met <- err
	}()
	m.configure(config.Load(config.Path(os.Getenv)))
	if err := m.dir.Install(); err != nil {
		m.log.Warn("agents may not be able to report", "error", err)
	}
	before, err := m.openStore()
	if err = errors.Join(err, <-met); err != nil {
		if m.keeper != nil && len(handover.Held) == 0 {
			m.keeper.Shutdown() // or it would start this server again
		}
		return err
	}

	m.state, m.writer = before.state, newWriter(m.store, before.Saver, m.log, m.started)
	m.writer.report = func(trouble error, repaired string) {
		if trouble == nil {
			_ = m.dir.Install() // in case the disk refused it at the start
		}
		m.send(step(func() { m.storeReported(trouble, repaired) }))
	}
	for _, flag := range before.flags {
		m.flags[flag] = true
	}
	if before.Notice != "" {
		m.announceLong("layout", "An older layout was restored", before.Notice)
	}
	m.restoreLayout(before, handover)
	m.beginChores(len(before.runs) == 0)
	return nil
}

func (m *model) openStore() (before past, err error) {
	var repaired string
	if m.store, repaired, err = journal.Open(m.dir.Path); err != nil {
		return past{}, err
	}
	m.history = snapshot.NewStore(m.store)
	if before, err = m.readPast(); errors.Is(err, journal.ErrDamaged) {
		if repaired, err = m.store.Repair(); err == nil {
			before, err = m.readPast()
		}
	}
	if repaired != "" {
		m.announceLong("repair", "The database was damaged", repaired)
	}
	return before, err
}

func (m *model) readPast() (before past, err error) {
	// On a full disk the spool stays, and is taken in with the first hook.
	if err := m.store.Drain(survey.Alive); errors.Is(err, journal.ErrDamaged) {
		return past{}, err
	}
	var errs [4]error
	before.state, errs[0] = m.store.Load()
	before.runs, errs[1] = m.store.Runs()
	before.flags, errs[2] = m.store.Flags()
	before.Start, errs[3] = m.history.Begin(m.started)
	return before, errors.Join(errs[:]...)
}

func (m *model) restoreLayout(before past, handover keeper.Handover) {
	// With no process to adopt, it is a launch like any other, and what was undecided is asked again.
	survived := len(handover.Held) > 0 || len(handover.Parcel) > 0
	if !survived {
		m.awaitTheDying()
	}
	saved, changes := restore.Reconcile(m.withHeld(before.Layout, handover.Held), m.state, survey.Alive, m.started)
	m.writer.commit(changes...)
	m.nextPane, m.nextWorkspace, m.imported, m.richest = saved.NextPane, saved.NextWorkspace, saved.Imported, saved
	m.graft(saved)
	for _, held := range handover.Held {
		m.adopt(held, handover.Crashes)
	}
	for _, s := range m.state.Sessions() {
		m.watchSeats(s)
	}
	m.changed()

	if survived {
		m.adoptIdle(saved, handover.Parcel)
		m.postpone(slices.DeleteFunc(restore.Candidates(m.state), func(s journal.Session) bool {
			return m.panes[s.Pane] == nil || m.panes[s.Pane].phase != deferred
		}))
		return
	}
	afterCrash := map[config.Mode]restore.Opening{config.Ask: restore.Ask, config.Auto: restore.RecoverAll, config.Off: restore.RecoverNone}
	var stopped time.Time
	if len(before.runs) > 0 {
		stopped = before.runs[0].LastAlive
	}
	m.beginRecovery(restore.Open(before.runs, afterCrash[m.config.Recovery.Mode]), stopped)
}

// awaitTheDying gives agents whose panes have just gone the moment they need to
// follow, so that a quick relaunch offers them with the rest.
func (m *model) awaitTheDying() {
	var dying []proc.ID
	for _, s := range m.state.Sessions() {
		for _, seat := range s.Seats() {
			if seat.Pane != "" && !journal.IsForeign(seat.Pane) && survey.Alive(seat.Owner) {
				dying = append(dying, proc.ID(seat.Owner))
			}
		}
	}
	if len(dying) == 0 {
		return
	}
	waitFor(pane.Grace, dying...)
}

// withHeld gives a workspace to each running pane that was opened after the last save.
func (m *model) withHeld(saved snapshot.Layout, held []keeper.Held) snapshot.Layout {
	for _, h := range held {
		if m.state.IsClosed(h.Pane) || slices.ContainsFunc(saved.Panes, func(p snapshot.Pane) bool { return p.ID == h.Pane }) {
			continue
		}
		number, _ := strconv.Atoi(strings.TrimPrefix(h.Pane, "p"))
		dir, _ := proc.Cwd(h.Process.ID().PID)
		saved.NextPane = max(saved.NextPane, number+1)
		saved.Panes = append(saved.Panes, snapshot.Pane{ID: h.Pane, Dir: dir})
		saved.Workspaces = append(saved.Workspaces,
			snapshot.Workspace{ID: restore.NewWorkspaceID(&saved.NextWorkspace), Tree: split.Leaf(h.Pane), Focus: h.Pane})
	}
	return saved
}

// beginChores starts what can wait until the first prompt is on screen.
func (m *model) beginChores(firstLaunch bool) {
	m.watchConfig()
	m.pruneCaptures()
	m.followQueued()
	if firstLaunch {
		m.hintAtImport()
	}
	time.AfterFunc(keepAfter, func() {
		if err := m.dir.Keep(); err != nil {
			m.log.Warn("hooks will stop if this binary is moved", "error", err)
		}
	})
	time.AfterFunc(provenAfter, func() { m.writer.then(func() { _ = m.store.NoteAlive(time.Now()) }) })
	m.after(unwantedAfter, func() {
		if len(m.panes) == 0 {
			m.stop(ending{how: unwanted})
		}
	})
}
