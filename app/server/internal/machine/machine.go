// Package machine is the server's way to processes and PTYs. Tests put package
// fake in its place, and so run the real rules on fake time.
package machine

import (
	"context"
	"syscall"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
)

// Machine is safe for concurrent use. Only NewScreen and SetNote may be called
// in Update: the rest read /proc or wait.
type Machine interface {
	NewScreen(*vt.Terminal, pane.Callbacks) Screen
	// SetNote leaves a note with a pane's process, for the next server to find.
	SetNote(pane string, note []byte)

	Spawn(Spec) (pane.Process, error)
	// Run runs a command outside any pane, with the host's environment, in the user's home and with no input or output.
	Run(ctx context.Context, host hooks.Host, argv []string) error
	// RunDetached runs a Spec's command with no terminal, input or output, and returns when it ends. It outlives the server.
	RunDetached(Spec) error
	// Wait returns nil when the process has ended, or else the context's error.
	Wait(context.Context, journal.Process) error
	Signal(journal.Process, syscall.Signal) error
	// EndSessions returns once nothing is left of what some panes' processes started, and kills what lingers.
	EndSessions(leaders []journal.Process)
	// Continue sends SIGCONT to the process group of a leader.
	Continue(leader journal.Process)

	// Alive reports whether that very process still runs.
	Alive(journal.Process) bool
	// Lookup describes a running process. The next four return nothing if they cannot tell.
	Lookup(pid int) (proc.Info, error)
	Cwd(pid int) string
	Argv(pid int) []string
	Environ(pid int) []string
	Device(tty string) uint64
	// Redirected reports whether a process is known to read from or write to something other than a terminal.
	Redirected(pid int) bool
	// JobPrograms names the programs at or below pid that are in a process group, such as git and the editor that it started.
	JobPrograms(pid, group int) []string
	// FindAgent looks for an interactive agent at or below pid. It returns the zero Sighting if there is none.
	FindAgent(host hooks.Host, pid int, last hooks.Sighting) hooks.Sighting
	// LoginTrouble says what the panes lack in their login session for a user who logged in with env, if anything.
	LoginTrouble(env []string) string
}

// Screen joins a terminal emulator to one process after another. The methods are those of pane.Pane.
type Screen interface {
	Terminal() *vt.Terminal
	Attach(pane.Process)
	HangUp()
	Release() (unsent []byte)
	Write(input []byte) (int, error)
	Resize(cols, rows int)
	Nudge()
	Foreground() (pgid int, err error)
	LeaveRawMode()
	MendLineMode()
}

// Role is what a pane's process was started as. The values are in the notes
// that a server leaves for the next, so they never change.
type Role string

// The roles.
const (
	Shell   Role = "shell"
	Command Role = "command"
	Resume  Role = "resume" // `paneward restore`
)

// Program is what a pane is to run.
type Program struct {
	Role    Role
	Command []string    // for Command
	RCFiles bool        // for Command: where the user's shell would show its first prompt
	Session journal.Key // for Resume
	Anyway  bool        // for Resume: though it would be held
	Login   bool        // for Resume: in a login shell, even where a pane's is none
}

// Spec is a process to start in a pane.
type Spec struct {
	Program
	Pane string
	// From is set for a process outside the layout: it is the pane that the user started it from.
	From string
	Dir  string
	Host hooks.Host // its Env is what the pane's environment is made from
	// Shell is the one in the config, if any.
	Shell      string
	Cols, Rows int

	CellWidth, CellHeight int // in pixels
}

// PopupMark begins the name under which the keeper holds a popup's process, so that no later server takes it for a pane's.
const PopupMark = "popup-"

// KeeperName is what the keeper is to call the process.
func (s Spec) KeeperName() string {
	if s.From != "" {
		return PopupMark + s.Pane
	}
	return s.Pane
}

// Dead lists the processes of a session that have ended, though the journal may not know yet.
func Dead(m Machine, s journal.Session) []journal.Process {
	var dead []journal.Process
	for _, seat := range s.Seats() {
		if !m.Alive(seat.Owner) {
			dead = append(dead, seat.Owner)
		}
	}
	return dead
}

// WaitFor reports whether the processes all ended within limit.
func WaitFor(m Machine, limit time.Duration, processes ...journal.Process) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for _, p := range processes {
		if m.Wait(ctx, p) != nil {
			return false
		}
	}
	return true
}

// ForegroundJob describes the leader of the job that has a pane's keyboard. It finds
// none if that is the pane's own process, or if a pipeline has lost its leader.
func ForegroundJob(m Machine, screen Screen, own journal.Process) (leader proc.Info, found bool) {
	if group, err := screen.Foreground(); err == nil && group != own.PID {
		if leader, err := m.Lookup(group); err == nil {
			return leader, true
		}
	}
	return proc.Info{}, false
}

// Killed reports whether an exit came from outside the pane, whatever the user was doing in it.
func Killed(exit pane.Exit) bool {
	return exit.Signal == syscall.SIGKILL || exit.Signal == syscall.SIGTERM || exit.Signal == syscall.SIGHUP
}
