package e2e

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/proc"
)

var soakRounds = flag.Int("soak", 20, "how many rounds the soak test runs; 300 play an hour's frames")

// warmUp is how many rounds it takes for heaps, pools and the list of closes to undo to fill.
const warmUp = 10

// framesPerRound is 12 seconds' worth, or less in a short run.
func framesPerRound() int { return min(12*30, *soakRounds*3) }

func TestSoakLeavesMemoryDescriptorsThreadsAndGoroutinesFlat(t *testing.T) {
	t.Parallel()
	// Goroutines show only in the dump of a dying process, so theirs is a baseline of its own.
	brief := newSoak(t)
	brief.play(1)
	goroutinesBefore := brief.goroutines()
	brief.Crash()

	s := newSoak(t)
	s.play(warmUp)
	var before [2]usage
	for i, pid := range s.pids {
		before[i] = s.usage(pid)
	}
	s.play(*soakRounds)

	// The margins are for what is still on its way out, and for the runtime's own whims.
	const margin = 5
	var after [2]usage
	for i, pid := range s.pids {
		was := before[i]
		rig.EventuallyEqual(t, "the growth beyond "+fmt.Sprintf("%+v", was), func() usage {
			after[i] = s.usage(pid)
			return usage{
				MemoryKB:    max(0, after[i].MemoryKB-was.MemoryKB*3/2-4096),
				Descriptors: max(0, after[i].Descriptors-was.Descriptors-margin),
				Threads:     max(0, after[i].Threads-was.Threads-margin),
			}
		}, usage{})
	}
	goroutines := s.goroutines()
	for i, name := range []string{"server", "keeper"} {
		t.Logf("%s: %+v and %d goroutines, then %+v and %d", name, before[i], goroutinesBefore[i], after[i], goroutines[i])
		if goroutines[i] > goroutinesBefore[i]+2*margin {
			t.Errorf("the %s's goroutines went from %d to %d", name, goroutinesBefore[i], goroutines[i])
		}
	}
	t.Logf("after %d frames", s.frames)
}

// soak is a machine whose first pane plays, in view of a terminal, the frames that it is fed.
type soak struct {
	*rig.Machine
	t      *testing.T
	pids   [2]int // the server's and the keeper's
	viewer *rig.Terminal
	feed   *os.File
	rounds int
	frames int
}

func newSoak(t *testing.T) *soak {
	t.Helper()
	s := &soak{Machine: rig.New(t), t: t}
	s.AllowPanic()              // the dumps look like one; usage notices a process that has died
	s.Setenv("GOMAXPROCS", "2") // or threads and heaps would go by the host's size
	s.Sh("mkfifo frames")
	var err error
	s.feed, err = os.OpenFile(s.Path("project/frames"), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.feed.Close() })
	s.NewWorkspace("--", "cat", "frames")
	s.viewer = s.Open()
	health := s.Doctor()
	s.pids = [2]int{health.ServerPID, health.KeeperPID}
	return s
}

func (s *soak) play(rounds int) {
	s.t.Helper()
	for range rounds {
		s.rounds++
		s.comeAndGo()
		s.animate()
	}
}

// comeAndGo opens an agent, a shell and a terminal, uses them, and ends each in one of two ways.
func (s *soak) comeAndGo() {
	s.t.Helper()
	agent := s.NewWorkspace()
	agent.Converse("claude", "a")
	shell := agent.Split()
	shell.Enter("seq -f '%080g' 5000; echo filled$?")
	shell.Expect("filled0")

	term := s.Open()
	term.Chord("2")
	term.Expect("filled0", "seen=a")
	term.Chord("[", "r")
	term.Expect("─ Sessions ─")
	if s.rounds%2 == 0 {
		term.Chord("d")
		agent.Enter("/exit")
		shell.Enter("exit")
	} else {
		term.HangUp()
		s.Run("close", shell.ID)
	}
	term.ExitCode()
	s.Run("close", agent.ID)
	s.ExpectShape("w1 [p1]")
}

// animate plays frames in which no cell's colour has been seen for a long time.
func (s *soak) animate() {
	s.t.Helper()
	const cols, rows = 40, 10
	var frame []byte
	for range framesPerRound() {
		s.frames++
		frame = append(frame[:0], "\x1b[?2026h\x1b[H"...)
		for cell := range cols * rows {
			colour := s.frames*cols*rows + cell
			frame = fmt.Appendf(frame, "\x1b[38;2;%d;%d;%dm▀", byte(colour>>16), byte(colour>>8), byte(colour))
			if cell%cols == cols-1 {
				frame = append(frame, '\n')
			}
		}
		frame = fmt.Appendf(frame, "\x1b[mframe %d.\x1b[?2026l", s.frames)
		if _, err := s.feed.Write(frame); err != nil {
			s.t.Fatal(err)
		}
	}
	s.viewer.Expect(fmt.Sprintf("frame %d.", s.frames))
}

// usage is what one process holds. Its memory is that which no file backs.
type usage struct{ MemoryKB, Descriptors, Threads int }

func (s *soak) usage(pid int) usage {
	s.t.Helper()
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	if err != nil {
		s.t.Fatal(err)
	}
	status := s.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	field := func(name string) int {
		_, rest, _ := strings.Cut(status, "\n"+name+":")
		n, err := strconv.Atoi(strings.Fields(rest + " none")[0])
		if err != nil {
			s.t.Fatalf("no %s in:\n%s", name, status)
		}
		return n
	}
	return usage{MemoryKB: field("RssAnon"), Descriptors: len(descriptors), Threads: field("Threads")}
}

// goroutines ends the server and the keeper, and counts those in their dumps that the runtime did not start.
func (s *soak) goroutines() (counts [2]int) {
	s.t.Helper()
	creator := regexp.MustCompile(`(?m)^created by (\w+)`)
	for _, pid := range s.pids {
		s.Signal(pid, syscall.SIGSTOP) // so that neither replaces the other
	}
	for i, pid := range s.pids {
		seen := len(s.Log())
		stopped, _ := proc.Lookup(pid)
		s.Signal(pid, syscall.SIGQUIT)
		_ = proc.Signal(stopped.ID, syscall.SIGCONT) // it has gone already if the quit overtook the stop
		rig.Eventually(s.t, "a dump", func() bool { return !s.Running(pid) })
		for _, match := range creator.FindAllStringSubmatch(s.Log()[seen:], -1) {
			if match[1] != "runtime" {
				counts[i]++
			}
		}
		if counts[i] == 0 {
			s.t.Fatalf("process %d left no dump", pid)
		}
	}
	return counts
}
