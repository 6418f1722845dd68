// Package proc inspects, signals and waits for processes that need not be
// our children, on Linux and macOS.
package proc

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sort"
	"syscall"
	"time"
)

// ErrGone means that the process has ended, or that its pid now names another.
var ErrGone = errors.New("the process has ended")

// ID names one process for good, although pids are reused and machines reboot.
// The zero ID names none.
type ID struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"` // in a unit of the system's own; only for comparing
	Boot  string `json:"boot"`
}

// Info is what the system said of a process at one moment.
type Info struct {
	ID      ID
	Parent  int
	Group   int
	Session int
	TTY     uint64 // the controlling terminal as Device gives it, or 0
	Name    string // cut by the kernel to about 15 bytes
	Started time.Time
	Stopped bool // by a signal
	Zombie  bool // ended, but not yet collected by its parent
}

// Boot identifies this boot of the machine.
func Boot() string { return bootID() }

// Lookup describes a running process. A zombie is ErrGone.
func Lookup(pid int) (Info, error) {
	info, err := inspect(pid)
	if err != nil {
		return Info{}, err
	}
	if info.Zombie {
		return Info{}, ErrGone
	}
	return info, nil
}

// Alive reports whether that very process is still running.
func Alive(id ID) bool {
	if id.Boot != Boot() { // as are all the agents' after a power cut
		return false
	}
	info, err := Lookup(id.PID)
	return err == nil && info.ID == id
}

// Signal signals the process, unless it has ended: then it returns ErrGone
// and whoever has the pid now is left alone.
func Signal(id ID, sig syscall.Signal) error {
	if id.PID <= 0 {
		return ErrGone
	}
	// The handle comes before the check. On Linux it pins the process, so the
	// pid cannot change hands in between.
	p, err := os.FindProcess(id.PID)
	if err != nil {
		return ErrGone
	}
	defer func() { _ = p.Release() }()
	if !Alive(id) {
		return ErrGone
	}
	switch err := p.Signal(sig); {
	case errors.Is(err, os.ErrProcessDone):
		return ErrGone
	case err != nil:
		return fmt.Errorf("signal process %d: %w", id.PID, err)
	}
	return nil
}

// All lists the running processes in order of pid.
func All() []Info {
	all := slices.DeleteFunc(inspectAll(), func(p Info) bool { return p.Zombie })
	sort.Slice(all, func(i, j int) bool { return all[i].ID.PID < all[j].ID.PID })
	return all
}

// Children lists the running children of a process.
func Children(pid int) []Info {
	pids, listed := childPIDs(pid)
	if !listed {
		return slices.DeleteFunc(All(), func(p Info) bool { return p.Parent != pid })
	}
	slices.Sort(pids)
	var children []Info
	for _, child := range pids {
		if info, err := Lookup(child); err == nil {
			children = append(children, info)
		}
	}
	return children
}
