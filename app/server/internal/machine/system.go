package machine

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
)

// System is the real Machine. The keeper is the parent of what it spawns.
type System struct {
	keeper   *keeper.Keeper
	dir      statedir.Dir
	log      *slog.Logger
	sshAgent *login.SSHAgent
	tasks    task.Store
}

// NewSystem returns the machine that this process runs on.
func NewSystem(k *keeper.Keeper, dir statedir.Dir, log *slog.Logger, sshAgent *login.SSHAgent, tasks task.Store) *System {
	return &System{keeper: k, dir: dir, log: log, sshAgent: sshAgent, tasks: tasks}
}

// NewScreen implements Machine.
func (*System) NewScreen(terminal *vt.Terminal, on pane.Callbacks) Screen {
	return pane.New(terminal, on)
}

// SetNote implements Machine.
func (s *System) SetNote(pane string, note []byte) { s.keeper.SetNote(pane, note) }

// Wait implements Machine.
func (*System) Wait(ctx context.Context, p journal.Process) error { return proc.Wait(ctx, proc.ID(p)) }

// Signal implements Machine.
func (*System) Signal(p journal.Process, sig syscall.Signal) error {
	return proc.Signal(proc.ID(p), sig)
}

// EndSessions implements Machine.
func (*System) EndSessions(leaders []journal.Process) {
	ids := make([]proc.ID, len(leaders))
	for i, leader := range leaders {
		ids[i] = proc.ID(leader)
	}
	pane.EndSessions(pane.Grace, ids...)
}

// Continue implements Machine.
func (*System) Continue(leader journal.Process) {
	if proc.Alive(proc.ID(leader)) {
		_ = syscall.Kill(-leader.PID, syscall.SIGCONT) // it may have just ended
	}
}

// Alive implements Machine.
func (*System) Alive(p journal.Process) bool { return proc.Alive(proc.ID(p)) }

// Lookup implements Machine.
func (*System) Lookup(pid int) (proc.Info, error) { return proc.Lookup(pid) }

// Cwd implements Machine.
func (*System) Cwd(pid int) string {
	cwd, _ := proc.Cwd(pid)
	return cwd
}

// Argv implements Machine.
func (*System) Argv(pid int) []string {
	argv, _ := proc.Argv(pid)
	return argv
}

// Environ implements Machine.
func (*System) Environ(pid int) []string {
	env, _ := proc.Environ(pid)
	return env
}

// Redirected implements Machine.
func (*System) Redirected(pid int) bool { return proc.Redirected(pid) }

// Device implements Machine.
func (*System) Device(tty string) uint64 {
	device, _ := proc.Device(tty)
	return device
}

// JobPrograms implements Machine. A program goes by the name that it was started under, and by
// that of its file up to the first dot: git's "editor" is a link to vim.basic on Debian.
func (s *System) JobPrograms(pid, group int) (names []string) {
	if info, err := proc.Lookup(pid); err == nil && info.Group == group {
		exe, _ := proc.Exe(pid)
		file, _, _ := strings.Cut(filepath.Base(exe), ".")
		names = append(names, info.Name, file)
	}
	for _, child := range proc.Children(pid) {
		names = append(names, s.JobPrograms(child.ID.PID, group)...)
	}
	return names
}

// FindAgent implements Machine.
func (*System) FindAgent(host hooks.Host, pid int, last hooks.Sighting) hooks.Sighting {
	seen, found := host.SightAgain(pid, last)
	if !found || proc.Redirected(seen.Owner.PID) { // `claude | less` is in print mode without any flag
		return hooks.Sighting{}
	}
	return seen
}

// LoginTrouble implements Machine.
func (s *System) LoginTrouble(env []string) string { return keeper.SessionTrouble(s.dir, env) }
