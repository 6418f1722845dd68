// Package server is the process that owns the panes' screens, the layout and
// the journal. It only launches, wires and ends the packages under internal,
// which do the work; docs/architecture.md has the map.
package server

import (
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/heap"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mend"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/transcripts"
	"github.com/paneward/paneward/app/server/internal/tui/dialogs"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/dialog"
)

// PathVar holds a pane's PATH from before a login shell's rc files replaced it.
const PathVar = machine.PathVar

// SessionRow is a session as the dialog and the command both show and filter it.
func SessionRow(s journal.Session, title string) dialog.SessionRow {
	return dialogs.SessionRow(s, title)
}

// launchTime is what the first prompt or the picker is given to appear, before the chores that can wait.
const launchTime = 500 * time.Millisecond

// Run is the `server` command. It returns when the server has ended.
func Run(dir statedir.Dir, host hooks.Host, build wire.Build) error {
	claim, err := dir.Claim()
	if err != nil {
		return err
	}
	defer claim.Release()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)

	// Listening comes before the write lock: a hook that finds the lock taken can then always reach the server.
	socket, err := dir.Listen(statedir.ServerSocket)
	if err != nil {
		claim.Ready(err)
		return err
	}
	var s *server
	log := dir.Logger()
	sshAgent := login.NewSSHAgent(dir, log)
	writeLock, err := dir.LockWrite()
	if err == nil {
		defer writeLock.Release()
		s, err = launchHere(mend.Holdings{Dir: dir, Claim: claim, WriteLock: writeLock, Socket: socket, SSHAgent: sshAgent}, log, host, build)
	}
	claim.Ready(err)
	if err != nil {
		return errors.Join(err, socket.Close())
	}

	l := &listener{Listener: socket, log: s.log, api: s.api, tui: s.tui, dir: dir, sshAgent: sshAgent}
	go l.run()
	go func() {
		<-signals
		s.terminate()
	}()
	err = s.run(func() { _ = l.Close() }) // from then on, hooks use the spool
	l.replies.Wait()
	return err
}

// launchHere opens the database and meets the keeper, side by side, and launches a server on both.
func launchHere(held mend.Holdings, log *slog.Logger, host hooks.Host, build wire.Build) (*server, error) {
	dir := held.Dir
	w := world{log: log, dir: dir, host: host, build: build, configPath: config.Path(os.Getenv), started: time.Now()}
	l := loop.New()
	var k *keeper.Keeper
	var keeperErr error
	var edits settings.Edits
	var readied sync.WaitGroup
	readied.Go(func() { k, w.left, keeperErr = keeper.Connect(dir, log) })
	readied.Go(func() { installScripts(log, dir) })
	readied.Go(func() {
		edits = settings.Watch(l.Context(), log, w.configPath)
		w.manifests = installPlugins(host)
	})
	st, past, storeErr := openStore(l, log, dir, w.started) // it takes longest, so it must not queue behind the rest
	readied.Wait()
	if err := errors.Join(storeErr, keeperErr); err != nil {
		if k != nil && len(w.left.Held) == 0 {
			k.Shutdown() // or the keeper would restart this server, only for it to fail again
		}
		return nil, err
	}
	heap.Tune(len(w.left.Held) > 0, launchTime)
	w.keeper, w.machine = k, machine.NewSystem(k, dir, w.log, held.SSHAgent, w.tasks())
	s := launch(w, l, st, past)

	files := transcripts.Start(l, w.log, s.settings, st, w.tasks())
	l.Listen(files, mend.Start(l, w.log, st, host, held, s.api.DrainSpool))
	go func() {
		for err := range k.Replacements() {
			l.Post(func() { l.Emit(change.KeeperReplaced{Err: err}) })
		}
	}()
	s.ending.closeTranscripts = files.Close
	s.settings.Follow(edits)
	if len(past.Runs) == 0 {
		s.tui.HintAtImport()
	}
	time.AfterFunc(launchTime, func() {
		if err := dir.Keep(); err != nil {
			w.log.Warn("hooks will stop if this binary is moved", "error", err)
		}
	})
	return s, nil
}

func installScripts(log *slog.Logger, dir statedir.Dir) {
	if err := dir.Install(); err != nil {
		log.Warn("agents may not be able to report", "error", err)
	}
}

// installPlugins returns what is wrong with the user's own manifests.
func installPlugins(host hooks.Host) (manifests error) {
	manifests = errors.Join(hooks.LoadManifests()...)
	_, _ = host.PaneEnv(nil) // each pane tries again, and logs a failure
	return manifests
}

func openStore(l *loop.Loop, log *slog.Logger, dir statedir.Dir, started time.Time) (*store.Store, store.Past, error) {
	db, repaired, err := journal.Open(dir.Path)
	if err != nil {
		return nil, store.Past{}, err
	}
	if repaired != "" {
		l.Emit(change.StoreRepaired{Notice: repaired})
	}
	return store.Open(l, log, db, survey.Alive, started)
}
