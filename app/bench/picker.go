//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

func picker(row string, panes, past int) func(*session) figures {
	return func(s *session) figures {
		s.check(seed(s.home, s.path(volatile+"/paneward"), panes, past))
		unix.Sync() // or the launch's first commit would wait for the seed's files
		s.launch()
		s.expect("", "Recover sessions")
		took := time.Since(s.started)
		s.pause(time.Second)
		return figures{row: millis(took), row + "-memory": memoryMB(s.processes())}
	}
}

// listSessions times `paneward sessions` until it has printed a screenful, as into a pager.
func listSessions(s *session) figures {
	s.check(seed(s.home, s.path(volatile+"/paneward"), 100, 50_000))
	var times []float64
	for range 3 * s.runs {
		list := s.command(subject, "sessions")
		out, err := list.StdoutPipe()
		began := time.Now()
		if s.check(errors.Join(err, list.Start())); s.err != nil {
			return nil
		}
		for lines, seen := bufio.NewScanner(out), 0; seen < termRows; seen++ {
			if !lines.Scan() {
				s.check(fmt.Errorf("sessions printed only %d lines", seen))
			}
		}
		times = append(times, millis(time.Since(began)))
		_, _ = list.Process.Kill(), list.Wait() // the pager was quit
	}
	return figures{"sessions": median(times)}
}
