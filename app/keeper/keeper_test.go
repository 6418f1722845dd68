package keeper

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
)

// TestMain lets the test binary stand in for paneward. As a server it writes
// down what it was handed, and crashes.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "keeper":
		if os.Getenv(reportVar) == mute {
			return
		}
		dir, _ := statedir.Resolve(os.Getenv)
		if err := Run(dir); err != nil {
			panic(err)
		}
	case "server":
		dir, _ := statedir.Resolve(os.Getenv)
		if os.Getenv(reportVar) != "" {
			reportKeeper(dir)
			return
		}
		claim, _ := dir.Claim()
		_, handover, err := Connect(dir, dir.Logger())
		lives, _ := os.OpenFile(filepath.Join(dir.Path, "lives"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		fmt.Fprintf(lives, "%s crashes=%d restarted=%v note=%d\n", filepath.Base(os.Args[0]), handover.Crashes, handover.Restarted, len(handover.Held[0].Note))
		claim.Ready(err)
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	default:
		os.Exit(m.Run())
	}
}

// server plays a succession of servers. While it holds the claim, the keeper can start no other.
type server struct {
	*Keeper
	t     *testing.T
	dir   statedir.Dir
	claim *statedir.Claim
}

func newServer(t *testing.T) *server {
	s := &server{t: t, dir: statedir.Dir{Path: t.TempDir()}}
	var err error
	s.claim, err = s.dir.Claim()
	if err != nil {
		t.Fatal(err)
	}
	s.connect()
	t.Cleanup(func() { s.Shutdown(); s.claim.Release() })
	return s
}

func (s *server) connect() Handover {
	s.t.Helper()
	k, handover, err := Connect(s.dir, slog.New(slog.DiscardHandler))
	if err != nil {
		s.t.Fatal(err)
	}
	s.Keeper = k
	if info, err := proc.Lookup(k.PID()); err == nil {
		s.t.Cleanup(func() {
			if s.t.Failed() {
				_ = proc.Signal(info.ID, syscall.SIGKILL)
			}
		})
	}
	return handover
}

// crash drops all that a dying server would, once its queue has been sent.
func (s *server) crash() {
	s.exchanging.Lock()
	defer s.exchanging.Unlock()
	_ = s.flush()
	s.mu.Lock()
	s.closed = true
	for _, p := range s.processes {
		_ = p.master.Close()
	}
	s.mu.Unlock()
	s.link.disconnect()
}

func (s *server) spawn(id, script string) pane.Process {
	s.t.Helper()
	p, err := s.Spawn(id, pane.Spec{Argv: []string{"sh", "-c", script}, Dir: s.dir.Path, Cols: 90, Rows: 30})
	if err != nil {
		s.t.Fatal(err)
	}
	return p
}

func (s *server) keeperID() proc.ID {
	info, _ := proc.Lookup(s.PID())
	return info.ID
}

func expectOutput(t *testing.T, p pane.Process, want string) {
	t.Helper()
	_ = p.Master().SetReadDeadline(time.Now().Add(20 * time.Second))
	var got []byte
	for buf := make([]byte, 4096); !bytes.Contains(got, []byte(want)); {
		n, err := p.Master().Read(buf)
		got = append(got, buf[:n]...)
		if err != nil {
			t.Fatalf("no %q in %q: %v", want, got, err)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}

func TestPanesNotesOutputAndExitsSurviveTheServer(t *testing.T) {
	s := newServer(t)
	running := s.spawn("p1", `read line; echo "got $line"; read line`)
	ending := s.spawn("p2", `trap 'echo last words; exit 4' TERM; echo ready; while :; do read line; done`)
	expectOutput(t, ending, "ready")
	s.SetNote("p1", []byte("modes"))
	s.crash()
	_ = proc.Signal(ending.ID(), syscall.SIGTERM)

	handover := s.connect()
	if len(handover.Held) != 2 || handover.Crashes != 1 || handover.Restarted {
		t.Fatalf("handover = %+v", handover)
	}
	first, second := handover.Held[0], handover.Held[1]
	if first.Pane != "p1" || first.Process.ID() != running.ID() || first.Process.TTY() != running.TTY() || string(first.Note) != "modes" || first.Cols != 90 || first.Rows != 30 {
		t.Errorf("first = %+v", first)
	}
	fmt.Fprintln(first.Process.Master(), "keys")
	expectOutput(t, first.Process, "got keys")
	expectOutput(t, second.Process, "last words")
	<-second.Process.Done()

	s.crash()
	if exit := s.connect().Held[1].Process.Exit(); exit != (pane.Exit{Code: 4}) {
		t.Errorf("an exit that no server collected = %v", exit)
	}
}

func TestOnlyAPanesNewestProcessIsHandedOver(t *testing.T) {
	s := newServer(t)
	closed, old, current := s.spawn("p1", "read line"), s.spawn("p2", "read line"), s.spawn("p2", "read line")
	closed.HangUp()
	<-closed.Done()
	s.crash()
	if held := s.connect().Held; len(held) != 1 || held[0].Process.ID() != current.ID() {
		t.Errorf("held = %+v", held)
	}
	eventually(t, "the old process ends", func() bool { return !proc.Alive(old.ID()) })
}

func TestAFailedSpawnOrRestartChangesNothing(t *testing.T) {
	s := newServer(t)
	if _, err := s.Spawn("p1", pane.Spec{Argv: []string{"no-such-program"}}); err == nil || !strings.Contains(err.Error(), "not on PATH") {
		t.Errorf("spawn: %v", err)
	}
	if err := s.Restart("/no/such/paneward", nil); err == nil || !strings.Contains(err.Error(), "cannot restart") {
		t.Errorf("restart: %v", err)
	}
	p := s.spawn("p1", "exit 9")
	<-p.Done()
	if p.Exit().Code != 9 {
		t.Errorf("exit = %v", p.Exit())
	}
}

func TestPanesSurviveTheKeeperAndThenTheServer(t *testing.T) {
	s := newServer(t)
	lasting, brief := s.spawn("p1", "read line"), s.spawn("p2", "read line")
	s.SetNote("p1", []byte("modes"))
	first := s.keeperID()
	_ = proc.Signal(first, syscall.SIGKILL)
	eventually(t, "a new keeper", func() bool { return s.PID() != first.PID })

	fmt.Fprintln(brief.Master())
	<-brief.Done()
	if !brief.Exit().Unknown {
		t.Errorf("exit = %v", brief.Exit())
	}
	brief.HangUp()
	s.crash()
	if held := s.connect().Held; len(held) != 1 || held[0].Process.ID() != lasting.ID() || string(held[0].Note) != "modes" || !proc.Alive(lasting.ID()) {
		t.Errorf("held = %+v", held)
	}
}

func TestAfterTheDeathOfBothTheNextStartIsFresh(t *testing.T) {
	s := newServer(t)
	p := s.spawn("p1", "read line")
	id := s.keeperID()
	s.crash()
	_ = proc.Signal(id, syscall.SIGKILL)
	_ = proc.Wait(t.Context(), p.ID())
	_ = proc.Wait(t.Context(), id)
	if err := Expecting(s.dir); !errors.Is(err, ErrNoKeeper) {
		t.Errorf("a client is told: %v", err)
	}
	if handover := s.connect(); len(handover.Held) != 0 || handover.Crashes != 0 {
		t.Errorf("handover = %+v", handover)
	}
}

func TestShutdownLeavesNoProcessAndReportsNoExit(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	p := s.spawn("p1", "trap '' HUP; sleep 600 & echo ready; wait")
	expectOutput(t, p, "ready")
	job, id := proc.Children(p.ID().PID)[0], s.keeperID()
	s.Shutdown()
	if proc.Alive(p.ID()) || proc.Alive(job.ID) {
		t.Error("a pane's process is still running")
	}
	_ = proc.Wait(t.Context(), id)
	select {
	case <-p.Done():
		t.Error("the exit was reported")
	default:
	}
}

func TestAKeeperWithNothingToKeepExitsOnceItHasGivenUp(t *testing.T) {
	s := newServer(t)
	id := s.keeperID()
	s.crash()
	s.claim.Release()
	eventually(t, "the keeper exits", func() bool { return !proc.Alive(id) })
}

func TestTheKeeperFinishesAQuitThatTheServerDidNotLiveThrough(t *testing.T) {
	s := newServer(t)
	p, id := s.spawn("p1", "read line"), s.keeperID()
	if err := s.Retire(); err != nil {
		t.Fatal(err)
	}
	s.crash()
	eventually(t, "the pane and the keeper end", func() bool { return !proc.Alive(p.ID()) && !proc.Alive(id) })
}

func TestARestartRunsTheNewBinaryAndACrashLoopIsCutShort(t *testing.T) {
	s := newServer(t)
	p := s.spawn("p1", "echo poison; touch printed; read line")
	eventually(t, "the pane prints", func() bool { _, err := os.Stat(filepath.Join(s.dir.Path, "printed")); return err == nil })
	upgrade := filepath.Join(t.TempDir(), "upgrade")
	_ = os.Symlink(s.dir.Self(), upgrade)
	s.SetNote("p1", make([]byte, 5_000_000))
	if err := s.Restart(upgrade, nil); err != nil {
		t.Fatal(err)
	}
	s.crash()
	s.claim.Release()

	eventually(t, "the keeper gives up", func() bool { return Expecting(s.dir) != nil })
	if err := Expecting(s.dir); !strings.Contains(err.Error(), "keeps crashing") || !strings.Contains(err.Error(), s.dir.LogPath()) {
		t.Errorf("a client is told: %v", err)
	}
	want := strings.ReplaceAll(`upgrade crashes=0 restarted=true note=5000000
SELF crashes=1 restarted=false note=5000000
SELF crashes=2 restarted=false note=5000000
SELF crashes=3 restarted=false note=5000000
SELF crashes=4 restarted=false note=5000000
`, "SELF", filepath.Base(s.dir.Self()))
	if lives, _ := os.ReadFile(filepath.Join(s.dir.Path, "lives")); string(lives) != want {
		t.Errorf("servers:\n%swant:\n%s", lives, want)
	}

	held := s.connect().Held[0].Process
	fmt.Fprint(held.Master(), "x")
	buf := make([]byte, 64)
	if n, _ := held.Master().Read(buf); string(buf[:n]) != "x" || held.ID() != p.ID() {
		t.Errorf("a later launch finds %+v and reads %q", held.ID(), buf[:n])
	}
}

func TestTheSoonerServersCrashTheFewerAreStarted(t *testing.T) {
	const endless = 100
	for life, want := range map[time.Duration]int{0: 5, quickLife: 15, steadyLife: endless} {
		var s supervisor
		lives := 0
		for now := time.Unix(0, 0); s.crashScore < maxCrashScore && lives < endless; lives++ {
			s.serverArrived(hello{}, now)
			now = now.Add(life)
			s.countDeparture(now)
		}
		if lives != want {
			t.Errorf("%d servers that live for %v, want %d", lives, life, want)
		}
	}
}

func TestAStoppedKeeperIsContinuedByWhoeverNeedsIt(t *testing.T) {
	s := newServer(t)
	keeper := s.keeperID()
	stop := func() {
		_ = proc.Signal(keeper, syscall.SIGSTOP)
		eventually(t, "the keeper to stop", func() bool {
			info, _ := proc.Lookup(keeper.PID)
			return info.Stopped
		})
	}
	stop()
	expectOutput(t, s.spawn("p1", "echo ready; read line"), "ready")
	stop()
	s.crash()
	if held := s.connect().Held; len(held) != 1 || s.keeperID() != keeper {
		t.Errorf("keeper %d gave way to %d, which holds %+v", keeper.PID, s.PID(), held)
	}
}
