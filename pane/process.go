// Package pane joins a process on a PTY to its screen.
package pane

import (
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/paneward/paneward/pane/proc"
)

// Process is a session leader on a PTY. It need not be our child, so a server
// can take over the processes of the one before it.
type Process interface {
	// Master is the PTY's master side, non-blocking.
	Master() *os.File
	ID() proc.ID
	// TTY is the path of the PTY's slave side.
	TTY() string
	// Done is closed when the process has ended; Exit then says how.
	Done() <-chan struct{}
	Exit() Exit
	// HangUp closes the PTY and, if the process still runs, ends its session.
	// It does not wait. Every process needs it in the end, even one that has exited.
	HangUp()
}

// Exit is how a process ended. The zero value is success.
type Exit struct {
	Code    int            `json:"code,omitempty"`
	Signal  syscall.Signal `json:"signal,omitempty"`  // not 0 if one killed it
	Unknown bool           `json:"unknown,omitempty"` // its parent died first, and the status with it
}

func (e Exit) String() string {
	switch {
	case e.Unknown:
		return "exit status unknown"
	case e.Signal != 0:
		return fmt.Sprintf("signal %d (%v)", e.Signal, e.Signal)
	}
	return fmt.Sprintf("exit status %d", e.Code)
}

// ShellCode is what `$?` would say of the exit, or nil if that is not known.
func (e Exit) ShellCode() *int {
	switch {
	case e.Unknown:
		return nil
	case e.Signal != 0:
		return new(128 + int(e.Signal))
	}
	return &e.Code
}

// Grace is how long a hung-up process has to tidy up before it is killed.
const Grace = 2 * time.Second

// EndSessions sends SIGHUP to every process in the leaders' sessions, kills
// those still there after grace, and returns when they are gone.
func EndSessions(grace time.Duration, leaders ...proc.ID) {
	signalAndWait(sessionMembers(leaders), grace, syscall.SIGHUP, syscall.SIGCONT)
	// More than one round, since a process may fork while it is being killed.
	for range 3 {
		members := sessionMembers(leaders)
		if len(members) == 0 {
			return
		}
		signalAndWait(members, time.Second, syscall.SIGKILL)
	}
}

func signalAndWait(members []proc.Info, patience time.Duration, signals ...syscall.Signal) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for _, member := range members {
		for _, sig := range signals {
			_ = proc.Signal(member.ID, sig) // gone already, or not ours to end
		}
	}
	for _, member := range members {
		_ = proc.Wait(ctx, member.ID)
	}
}

func sessionMembers(leaders []proc.ID) []proc.Info {
	sessions := map[int]bool{}
	for _, leader := range leaders {
		// A session outlives its leader, but if the pid names another process now, it is over.
		if now, err := proc.Lookup(leader.PID); leader.PID > 1 && (err != nil || now.ID == leader) {
			sessions[leader.PID] = true
		}
	}
	if len(sessions) == 0 {
		return nil
	}
	return slices.DeleteFunc(proc.All(), func(p proc.Info) bool { return !sessions[p.Session] })
}
