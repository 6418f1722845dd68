package rig

import (
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/paneward/paneward/pane/proc"
)

// lingers reports whether a process may still hold its files and locks. It
// counts as a zombie as soon as its first thread ends, but lets go with the last.
func lingers(id proc.ID) bool {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", id.PID))
	if _, err := proc.Lookup(id.PID); err != nil {
		return len(threads) > 1
	}
	return proc.Alive(id)
}

// frozen reports whether every thread of a process has stopped or ended.
func frozen(id proc.ID) bool {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", id.PID))
	return !proc.Alive(id) || !slices.ContainsFunc(threads, func(thread os.DirEntry) bool {
		tid, _ := strconv.Atoi(thread.Name())
		info, err := proc.Lookup(tid)
		return err == nil && !info.Stopped
	})
}
