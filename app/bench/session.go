//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/creack/pty"
)

const (
	termCols, termRows = 200, 50
	cellW, cellH       = 8, 16
	prompt             = "mb>"
)

func windowSize(cols uint16) *pty.Winsize {
	return &pty.Winsize{Cols: cols, Rows: termRows, X: cols * cellW, Y: termRows * cellH}
}

// session is one run of a peer in the outer terminal. The first error sticks
// and makes the later steps do nothing, so a scenario reads straight through.
type session struct {
	*bench
	peer    peer
	env     []string // laid over the usual environment
	err     error
	pty     *os.File
	started time.Time
	sent    atomic.Int64 // bytes written to the outer terminal
	wrote   atomic.Int64 // when that last happened, in Unix nanoseconds
	marks   int

	mu     sync.Mutex
	screen *screen
	want   []rune
	seen   chan time.Time
}

func (s *session) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *session) command(argv ...string) *exec.Cmd {
	cmd := s.bench.command(argv...)
	cmd.Env = append(cmd.Env, s.env...)
	return cmd
}

func (s *session) launch() {
	if s.err != nil {
		return
	}
	cmd := s.command(append([]string{s.peer.name}, s.peer.args...)...)
	s.screen, s.started = newScreen(termCols, termRows), time.Now()
	s.pty, s.err = pty.StartWithSize(cmd, windowSize(termCols))
	if s.err == nil {
		go s.read()
	}
}

func (s *session) close() {
	killDescendants()
	s.pty.Close()
}

func (s *session) read() {
	buf := make([]byte, 1<<16)
	for {
		n, err := s.pty.Read(buf)
		if err != nil {
			return
		}
		now := time.Now()
		s.sent.Add(int64(n))
		s.wrote.Store(now.UnixNano())
		s.mu.Lock()
		reply := s.screen.feed(buf[:n])
		s.notify(now)
		s.mu.Unlock()
		if len(reply) > 0 {
			_, _ = s.pty.Write(reply) // the next read fails too
		}
	}
}

func (s *session) notify(at time.Time) {
	if s.want != nil && s.screen.contains(s.want) {
		s.want = nil
		s.seen <- at
	}
}

// try types keys and returns how long text took to show.
func (s *session) try(keys, text string, limit time.Duration) (took time.Duration, ok bool) {
	if s.err != nil {
		return 0, true
	}
	seen := make(chan time.Time, 1)
	s.mu.Lock()
	s.want, s.seen = []rune(text), seen
	start := time.Now()
	s.notify(start)
	s.mu.Unlock()
	s.send(keys)
	select {
	case at := <-seen:
		return at.Sub(start), true
	case <-time.After(limit):
		return 0, false
	}
}

// expect is try, failing if text never shows.
func (s *session) expect(keys, text string) time.Duration {
	took, ok := s.try(keys, text, s.timeout)
	if !ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.check(fmt.Errorf("%q did not show in %v:\n%s", text, s.timeout, strings.TrimSpace(s.screen.String())))
	}
	return took
}

func (s *session) send(keys string) {
	if s.err == nil {
		_, s.err = s.pty.WriteString(keys)
	}
}

func (s *session) pause(d time.Duration) {
	if s.err == nil {
		time.Sleep(d)
	}
}

// run types a shell command and waits for a mark printed after it, and for the next prompt, which would
// else land among the next keys. printf assembles the mark, so that the echo of the typing cannot match.
func (s *session) run(command string) {
	s.marks++
	s.expect(fmt.Sprintf("%s; printf '\\nEND%%s.' %d\r", command, s.marks), fmt.Sprintf("END%d.%s", s.marks, prompt))
}

func (s *session) do(steps []step) {
	for _, st := range steps {
		if st.args != nil {
			s.check(s.command(append([]string{s.peer.name}, st.args...)...).Run())
		}
		if st.text != "" {
			s.expect(st.keys, st.text)
		} else {
			s.send(st.keys)
		}
		s.pause(st.pause)
	}
}

// open launches the peer, and returns how long it took to become usable.
func (s *session) open() time.Duration {
	s.launch()
	return s.awaitPrompt().Sub(s.started)
}

// awaitPrompt returns when a prompt first echoed a key. Some peers drop early
// keys, so it types comment signs until one shows.
func (s *session) awaitPrompt() time.Time {
	s.expect("", prompt)
	for range 200 {
		if _, ok := s.try("#", prompt+" #", 10*time.Millisecond); ok {
			break
		}
	}
	s.expect("", prompt+" #")
	usable := time.Now()
	s.send("\r")
	s.run(":")
	return usable
}

// usage is what the peer spent during some work.
type usage struct {
	wall, cpu time.Duration
	sent      int64
}

func (s *session) meter(work func()) usage {
	own := s.processes()
	cpu, sent, start := cpuTime(own), s.sent.Load(), time.Now()
	work()
	return usage{wall: time.Since(start), cpu: cpuTime(own) - cpu, sent: s.sent.Load() - sent}
}

// watch meters five seconds in which the user does nothing.
func (s *session) watch() usage { return s.meter(func() { s.pause(5 * time.Second) }) }
