// Package descriptors shares out the files that a process may have open. What
// panes and commands can take is capped, so that a server always has enough left
// to save, to answer a hook, and to hand all its panes to the next.
package descriptors

import (
	"fmt"
	"math"
	"syscall"
)

const (
	// reserve covers the database, the locks, the watches, and what a launch opens at once.
	reserve = 48
	// perPane is its terminal, and a watch each on its process and its agent.
	perPane = 3
	// One in commandShare is for commands that wait.
	commandShare = 8
)

// limit is the hard one, since Go has raised the soft one to that.
func limit() int {
	var limits syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limits) != nil {
		return math.MaxInt32
	}
	return int(min(limits.Cur, math.MaxInt32))
}

// RoomForPane refuses one more pane beside those that run.
func RoomForPane(running int) error {
	if most := (limit() - reserve - limit()/commandShare) / perPane; running >= max(most, 1) {
		return fmt.Errorf("%d panes are running, which is all that a limit of %d open files allows; close one, or quit, raise `ulimit -n` and start again", running, limit())
	}
	return nil
}

// RoomForCommand refuses one more command beside those that wait for an answer.
func RoomForCommand(waiting int) error {
	if waiting >= limit()/commandShare {
		return fmt.Errorf("%d commands are waiting, which is all that a limit of %d open files allows; end one, or quit, raise `ulimit -n` and start again", waiting, limit())
	}
	return nil
}
