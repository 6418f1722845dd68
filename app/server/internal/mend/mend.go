// Package mend keeps the state folder true to what is running. Whoever suspects
// that something is gone runs the same pass, which compares all of it and puts
// back what differs: the watch on the folder, a command that finds no socket, or
// the store when it finds its files removed.
package mend

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"

	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/restore/kept"
)

// Holdings is what a server has in its state folder, besides the database.
type Holdings struct {
	Dir       statedir.Dir
	Claim     *statedir.Claim
	WriteLock *statedir.Lock
	Socket    *statedir.Listener
	SSHAgent  *login.SSHAgent
}

// Mender runs the passes, outside Update.
type Mender struct {
	loop  *loop.Loop
	log   *slog.Logger
	store *store.Store
	host  hooks.Host
	// drainSpool takes in what hooks left while there was no socket.
	drainSpool func()
	due        chan os.Signal

	mu   sync.Mutex // through a pass over the holdings
	held Holdings
	// newSocket means that the socket has been made anew since the user was last told.
	newSocket atomic.Bool

	seen map[string]bool // the paths that were there at the last pass
}

// Start watches the folder until the loop ends.
func Start(l *loop.Loop, log *slog.Logger, st *store.Store, host hooks.Host, held Holdings, drainSpool func()) *Mender {
	m := &Mender{loop: l, log: log, store: st, host: host, drainSpool: drainSpool, held: held,
		due: make(chan os.Signal, 1), seen: map[string]bool{}}
	st.BeforeRepair(m.reclaim)
	go m.watch()
	return m
}

// Handle has a pass follow a repair, and the end of a full disk, which may have refused the scripts.
func (m *Mender) Handle(c change.Change) {
	switch c := c.(type) {
	case change.SaveErrorChanged:
		if c.Err == nil {
			m.schedule()
		}
	case change.StoreRepaired:
		m.schedule()
	}
}

func (m *Mender) schedule() {
	select {
	case m.due <- statedir.MendSignal:
	default:
	}
}

// pass reports whether the folder is the server's own.
func (m *Mender) pass() bool {
	err := m.reclaim()
	var renewed []string
	if m.newSocket.Swap(false) {
		renewed = append(renewed, "the server's socket")
	}
	if err == nil {
		renewed = append(renewed, m.renewShared()...)
	}
	m.loop.Post(func() {
		m.store.Verify() // which fails to save, and says why, if the folder is another's
		if len(renewed) > 0 {
			m.loop.Emit(change.FolderMended{Renewed: renewed})
		}
	})
	if len(renewed) > 0 {
		m.drainSpool()
	}
	return err == nil
}

// reclaim takes the locks before the socket, and both before the store may write:
// a server that has lost the folder to another must leave that one's files alone.
func (m *Mender) reclaim() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, step := range []func() error{m.held.Dir.Create, m.held.Claim.Renew, m.held.WriteLock.Renew, m.renewSocket} {
		switch err := step(); {
		case errors.Is(err, statedir.ErrLocked):
			return fmt.Errorf("another paneward has taken over %s; quit that one", m.held.Dir.Path)
		case err != nil:
			return err
		}
	}
	return nil
}

func (m *Mender) renewSocket() error {
	renewed, err := m.held.Socket.Renew()
	if renewed {
		m.newSocket.Store(true)
	}
	return err
}

// renewShared sees to what other processes use: the keeper's socket, and the agents' way to their hooks.
func (m *Mender) renewShared() (renewed []string) {
	dir := m.held.Dir
	switch conn, err := dir.Dial(statedir.KeeperSocket); {
	case err == nil:
		_ = conn.Close()
	case errors.Is(err, statedir.ErrNoSocket): // dialling has told it
		renewed = append(renewed, "the keeper's socket")
	}
	if m.vanished(dir.HookScript()) {
		renewed = append(renewed, "the hook script")
	}
	if m.vanished(kept.In(m.host).Path()) { // package transcripts hears of it
		renewed = append(renewed, "the kept transcripts")
	}
	m.held.SSHAgent.Renew()
	_, plugErr := m.host.PaneEnv(nil)
	if err := errors.Join(dir.Install(), plugErr); err != nil {
		m.log.Warn("agents may not be able to report", "error", err)
	}
	return renewed
}

func (m *Mender) vanished(path string) bool {
	_, err := os.Stat(path)
	was := m.seen[path]
	m.seen[path] = err == nil
	return was && err != nil
}
