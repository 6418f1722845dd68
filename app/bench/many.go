//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/creack/pty"
)

// inPanes calls fill in each of n panes, the last of which stays on screen.
func (s *session) inPanes(n int, fill func(i int)) {
	s.open()
	for i := range n {
		if i > 0 {
			s.do(s.peer.newPane)
			s.awaitPrompt()
		}
		s.run("echo $$ >>" + volatile + "/shells")
		fill(i)
	}
	pids, err := os.ReadFile(s.path(volatile + "/shells"))
	s.check(err)
	shells := map[string]bool{}
	for pid := range strings.Lines(string(pids)) {
		shells[pid] = true
	}
	if len(shells) != n {
		s.check(fmt.Errorf("filled %d distinct shells, want %d", len(shells), n))
	}
}

func manyPanes(s *session) figures {
	s.inPanes(30, func(int) { s.run("cat fill.log") })
	s.pause(s.settle)
	got := figures{"idle-30": millis(s.watch().cpu), "memory": memoryMB(s.processes())}
	got["resize"] = s.typeWhileResizing()
	return got
}

func longLines(s *session) figures {
	s.inPanes(30, func(int) { s.run("cat long.log") })
	s.pause(s.settle)
	got := figures{"long-memory": memoryMB(s.processes())}
	got["long-resize"] = s.typeWhileResizing()
	if s.peer.name == subject {
		s.pause(s.settle)
		got["restart-memory"] = s.peakMemoryDuring(func() {
			s.check(s.command(subject, "restart").Run())
			s.expect("", "was restarted")
			s.pause(time.Second)
		})
	}
	return got
}

// typeWhileResizing returns the worst echo, in ms, of the keys that follow each of ten changes of width.
func (s *session) typeWhileResizing() (worst float64) {
	for n := range 10 {
		line := fmt.Sprintf("#r%d:", n)
		s.expect(line, line)
		cols := []uint16{70, termCols}[n%2]
		if s.err == nil {
			s.check(pty.Setsize(s.pty, windowSize(cols)))
		}
		for key := 'a'; key <= 'z'; key++ {
			s.pause(5 * time.Millisecond)
			line += string(key)
			worst = max(worst, millis(s.expect(string(key), line)))
		}
		s.send("\r")
		s.pause(500 * time.Millisecond)
	}
	return worst
}

// peakMemoryDuring samples the sum of the peer's processes, which may come and go.
func (s *session) peakMemoryDuring(work func()) float64 {
	over, result := make(chan struct{}), make(chan float64)
	go func() {
		var peak float64
		for {
			select {
			case <-over:
				result <- peak
				return
			case <-time.After(20 * time.Millisecond):
				peak = max(peak, memoryMB(s.peer.processes()))
			}
		}
	}()
	work()
	close(over)
	return <-result
}

// openPanes gives each pane a workspace of its own, as `paneward new` does, with the sidebar on.
func openPanes(row string, count int) func(*session) figures {
	return func(s *session) figures {
		s.env = []string{"XDG_CONFIG_HOME=" + s.path(volatile)}
		s.open()
		used := s.meter(func() {
			for opened := 1; opened < count && s.err == nil; opened++ {
				s.check(s.command(subject, "new").Run())
			}
			s.pause(2 * time.Second) // for the scans and the save that follow
		})
		return figures{row: used.cpu.Seconds()}
	}
}
