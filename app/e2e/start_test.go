package e2e

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/proc"
)

func serversRunning(m *rig.Machine) int {
	return len(slices.DeleteFunc(m.Processes(), func(p proc.Info) bool {
		argv, _ := proc.Argv(p.ID.PID)
		return len(argv) != 2 || argv[1] != "server"
	}))
}

func TestLaunchesAtOnceShareOneServerAndOneShell(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	for range 2 { // the second time over the socket and locks that the crash left
		terms := []*rig.Terminal{m.OpenWindow(rig.Window{}), m.OpenWindow(rig.Window{}), m.OpenWindow(rig.Window{})}
		terms[0].Expect(rig.Prompt)
		terms[0].Enter("echo shared$?")
		for _, term := range terms {
			term.Expect("shared0")
		}
		m.ExpectShape("w1 [p1]")
		rig.EventuallyEqual(t, "the number of servers", func() int { return serversRunning(m) }, 1)
		m.AwaitSaved(1)
		m.Crash()
	}
}

func TestCommandsAtOnceShareOneServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	ids := make([]string, 5)
	var commands sync.WaitGroup
	for i := range ids {
		commands.Go(func() { r := m.Try("new"); ids[i] = strings.TrimSpace(r.Stdout + r.Stderr) })
	}
	commands.Wait()
	slices.Sort(ids)
	wantWords(t, "what they printed", ids, "p1", "p2", "p3", "p4", "p5")
}

func TestLeftoverFilesInPlaceOfSocketsAndLocksNeverBlockAStart(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	m.Crash()
	m.Sh(`cd ` + m.State().Path + `; for f in *.sock *.lock; do rm "$f"; echo 1 >"$f"; done`)
	m.Open().Expect(rig.Prompt)
}

func TestClosingTheTerminalOnlyDetaches(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term, p := m.Open(), m.Pane("p1")
	id := p.Converse("claude", "a")
	term.HangUp()
	rig.Eventually(t, "the client to end", term.Exited)
	term = m.Open()
	term.Expect(id)
	term.Say("again MARK-b", "a", "b")
	if n := len(m.Starts()); n != 1 {
		t.Errorf("the agent started %d times", n)
	}
}

func TestItRefusesToOpenInsideItsOwnPaneOrWithNoTerminal(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	if r := m.Try(); r.Code != 1 || !strings.Contains(r.Stderr, "not a terminal") || r.Stdout != "" || m.ServerPID() != 0 {
		t.Errorf("with no terminal it gave %+v", r)
	}
	p := m.NewWorkspace()
	for _, command := range []string{"paneward", "env -u PANEWARD_PANE -u PANEWARD_TTY paneward"} {
		p.Enter("clear; " + command + "; echo status $? of " + strings.Fields(command)[0])
		p.Expect("already pane "+p.ID, "status 1 of "+strings.Fields(command)[0])
	}
}

func TestItOpensInATerminalThatAnswersNothing(t *testing.T) {
	t.Parallel()
	term := rig.New(t).OpenWindow(rig.Window{Mute: true})
	term.Enter("echo early$?")
	term.Expect("early0")
}

func TestCommandsAskATerminalNothing(t *testing.T) {
	t.Parallel()
	term := rig.New(t).OpenWindow(rig.Window{Mute: true, Argv: []string{"paneward", "sessions"}})
	term.Expect("AGENT")
	if strings.Contains(term.Raw(), "\x1b") {
		t.Errorf("it sent %q", term.Raw())
	}
}

func TestTheTerminalIsRestoredHoweverPanewardEnds(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*rig.Machine, *rig.Terminal){
		"detach":            func(_ *rig.Machine, term *rig.Terminal) { term.Chord("d") },
		"quit":              func(m *rig.Machine, _ *rig.Terminal) { m.Run("quit") },
		"last pane closed":  func(m *rig.Machine, _ *rig.Terminal) { m.Run("close", "p1") },
		"client terminated": func(m *rig.Machine, term *rig.Terminal) { m.Signal(term.PID(), syscall.SIGTERM) },
		"server terminated": func(m *rig.Machine, _ *rig.Terminal) { m.Signal(m.ServerPID(), syscall.SIGTERM) },
		"server and keeper killed": func(m *rig.Machine, _ *rig.Terminal) {
			pids := m.Doctor()
			m.Signal(pids.ServerPID, syscall.SIGSTOP)
			m.Kill(pids.KeeperPID)
			m.Kill(pids.ServerPID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			term := m.Open()
			m.Pane("p1").Converse("claude", "a")
			term.Expect("seen=a")
			end(m, term)
			term.ExitCode()
			term.ExpectRestored()
		})
	}
}

func TestAVeryLongStatePathWorksAndStaysPrivate(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	state := m.Path(strings.Repeat("a long name? #50% é/", 20) + "state")
	m.Setenv("PANEWARD_STATE_DIR", state)
	p := m.Pane(m.Sh("umask 0; paneward new"))
	p.Converse("claude", "a")
	killAndResume(t, m, p)
	m.Run("quit")

	err := filepath.WalkDir(state, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		want := fs.FileMode(0o600)
		if entry.IsDir() || strings.HasPrefix(path, state+"/bin/") {
			want = 0o700
		}
		info, err := entry.Info()
		if err == nil && info.Mode().Perm() != want {
			t.Errorf("%s has mode %v", strings.TrimPrefix(path, state), info.Mode())
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestNoOutputOfAPaneAndNoSizeOfTheTerminalStopsIt(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.OpenWindow(rig.Window{Cols: 1, Rows: 1})
	p := m.Pane("p1")
	rig.Eventually(t, "the first pane", func() bool { return strings.Contains(m.Try("ls").Stdout, "running") })
	server := m.ServerPID()
	if r := m.Try("split"); r.Code != 1 || !strings.Contains(r.Stderr, "no room") {
		t.Errorf("a split with no room gave %+v", r)
	}
	term.Resize(100, 30)
	term.Expect("help")
	p.Enter(`head -c 2000000 "$(which paneward)"; printf '\030\033c'; echo survived$?`)
	term.Expect("survived0")
	if m.ServerPID() != server {
		t.Error("the server was replaced")
	}
}
