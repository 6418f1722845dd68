//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/pane/proc"
)

// becomeSubreaper keeps daemons in our tree, so that we measure and end exactly
// the processes that we started.
func becomeSubreaper() error {
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
}

func descendants() []proc.ID {
	children := map[int][]proc.ID{}
	for _, p := range proc.All() {
		children[p.Parent] = append(children[p.Parent], p.ID)
	}
	all := children[os.Getpid()]
	for i := 0; i < len(all); i++ {
		all = append(all, children[all[i].PID]...)
	}
	return all
}

// processes are the peer's own, without what runs in its panes. For paneward
// they are client, server and keeper.
func (p peer) processes() []proc.ID {
	return slices.DeleteFunc(descendants(), func(id proc.ID) bool {
		exe, _ := proc.Exe(id.PID) // one that has gone is not counted
		return !strings.HasPrefix(filepath.Base(exe), p.name)
	})
}

// processes fails the session if the peer has none.
func (s *session) processes() []proc.ID {
	own := s.peer.processes()
	if len(own) == 0 {
		s.check(fmt.Errorf("no process runs a file named %s", s.peer.name))
	}
	return own
}

// cpuTime sums user and system time, to the nanosecond.
func cpuTime(ids []proc.ID) (total time.Duration) {
	for _, id := range ids {
		var used unix.Timespec
		clock := int32(^id.PID<<3 | 2) // what clock_getcpuclockid(3) returns
		if unix.ClockGettime(clock, &used) == nil {
			total += time.Duration(used.Nano())
		}
	}
	return total
}

// memoryMB sums proportional set sizes, which count shared pages once.
func memoryMB(ids []proc.ID) (total float64) {
	for _, id := range ids {
		total += readMB(id, "smaps_rollup", "Pss")
	}
	return total
}

// peakMemoryMB is the most that any one of the processes has ever had resident.
func peakMemoryMB(ids []proc.ID) (peak float64) {
	for _, id := range ids {
		peak = max(peak, readMB(id, "status", "VmHWM"))
	}
	return peak
}

// readMB is 0 for a process that has gone.
func readMB(id proc.ID, file, field string) float64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id.PID, file))
	for line := range strings.Lines(string(text)) {
		var kB float64
		if _, err := fmt.Sscanf(line, field+": %f", &kB); err == nil {
			return kB / 1024
		}
	}
	return 0
}

// killDescendants ends and collects everything that we started.
func killDescendants() {
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); {
		for _, id := range descendants() {
			_ = proc.Signal(id, syscall.SIGKILL) // it may just have ended
		}
		for {
			pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
			if err != nil { // no children are left
				return
			}
			if pid == 0 {
				break
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
}
