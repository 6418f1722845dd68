package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/statedir"
)

func expectHealthy(t *testing.T, m *rig.Machine) {
	t.Helper()
	if health := m.Doctor(); health.Code != 0 {
		t.Errorf("doctor: %+v", health)
	}
}

func TestARemovedStoreIsWrittenBackWithItsHistory(t *testing.T) {
	t.Parallel()
	for name, pattern := range map[string]string{"the folder": ".", "the database": "paneward*.db*"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			ids := agentWorkspaces(m, 3)
			m.Run("close", "p3")
			m.Run("snapshots", "save", "before")
			term := m.Open()
			term.Expect("seen=p1")
			before := m.Doctor()

			m.RemoveState(pattern)
			term.ExpectMatch("written back|put back")
			rig.Eventually(t, "the hook script", func() bool { return m.ReadFile(m.State().HookScript()) != "" })
			m.NewWorkspace().Converse("claude", "late")
			if after := m.Doctor(); after.Code != 0 || after.ServerPID != before.ServerPID || after.KeeperPID != before.KeeperPID {
				t.Errorf("doctor said %+v, and now says %+v", before, after)
			}
			rig.Eventually(t, "three kept transcripts", func() bool { return len(m.KeptTranscripts()) == 3 })

			m.Crash()
			m.Open().Expect(pickerTitle, "3 agent sessions", "MARK-p1", "MARK-p2", "MARK-late")
			m.ExpectSession(ids[2], "closed")
			if !slices.ContainsFunc(m.Snapshots(), func(s rig.Snapshot) bool { return s.Name == "before" }) {
				t.Error("the snapshot is lost")
			}
		})
	}
}

func TestACommandRightAfterTheFolderWentFindsTheSameServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	server, state := m.ServerPID(), m.State().Path
	// No watch on the folder sees its parent move.
	if err := os.Rename(filepath.Dir(state), filepath.Dir(state)+".old"); err != nil {
		t.Fatal(err)
	}
	if id := m.NewWorkspace().ID; id != "p2" || m.ServerPID() != server {
		t.Errorf("pane %s was opened by server %d, not by %d", id, m.ServerPID(), server)
	}
	expectHealthy(t, m)
	m.AwaitSaved(2)
}

func TestRemovedSocketsComeBackAndARestartKeepsThePanes(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	pids, keeper := panePIDs(m), m.Doctor().KeeperPID

	m.RemoveState(string(statedir.ServerSocket))
	term.Expect("put back: the server's socket")
	m.RemoveState("*.sock")
	m.Run("restart")
	if after := panePIDs(m); !slices.Equal(after, pids) || m.Doctor().KeeperPID != keeper {
		t.Errorf("the panes %v of keeper %d became %v of %d", pids, keeper, after, m.Doctor().KeeperPID)
	}
	m.Run("quit")
	expectNoProcessLeft(t, m)
}

func TestWhenFolderAndServerGoTogetherTheKeeperHasTheSessions(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	agentWorkspaces(m, 2)
	m.Run("restart") // which waits until the keeper has every note
	server := m.ServerPID()
	m.Signal(server, syscall.SIGSTOP)
	m.RemoveState(".")
	m.Kill(server)
	m.AwaitNewServer(server)
	m.Open().Expect("2 running sessions written back")
	expectHealthy(t, m)

	m.Crash()
	m.Open().Expect(pickerTitle, "2 agent sessions", "MARK-p1", "MARK-p2")
}

func TestAKeeperThatCannotBeReplacedIsToldOfAndTriedAgain(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	pids, keeper := panePIDs(m), m.Doctor().KeeperPID
	program := filepath.Join(m.Bin, "paneward")
	if err := os.Rename(program, program+".real"); err != nil {
		t.Fatal(err)
	}
	m.InstallScript("paneward", fmt.Sprintf(`[ "$1" = keeper ] && [ ! -e ~/allowed ] && exit 1; exec %s.real "$@"`, program))

	m.Kill(keeper)
	term.Expect("No keeper")
	if got := checkup(t, m); got["keeper"] != "failed" {
		t.Errorf("doctor: %v", got)
	}
	m.WriteFile("allowed", "")
	term.Expect("The keeper died and was replaced")
	expectHealthy(t, m)
	m.AwaitNewServer(m.KillServer())
	wantPanePIDs(t, m, pids)
}

func TestAStoppedServerIsNamedByCommandsTerminalsAndDoctor(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	server := m.ServerPID()
	remedy := fmt.Sprint("kill -CONT ", server)
	m.Signal(server, syscall.SIGSTOP)

	term := m.OpenWindow(rig.Window{Cols: 160, Rows: 24})
	stays := m.OpenWindow(rig.Window{Argv: []string{"sh", "-c", "paneward; echo gave-up-$?; exec cat"}})
	if r := m.Try("ls"); r.Code != 1 || !strings.Contains(r.Stderr, remedy) {
		t.Errorf("ls: %+v", r)
	}
	if r := m.Try("doctor"); r.Code != 1 || !strings.Contains(r.Stdout, remedy) {
		t.Errorf("doctor: %+v", r)
	}
	term.Expect(remedy)
	term.ExpectRestored()
	stays.Expect("gave-up-1")
	drawn := stays.Raw()

	m.Signal(server, syscall.SIGCONT)
	expectHealthy(t, m)
	m.Run("quit")
	stays.Type("typed")
	stays.Expect("typed")
	if since := strings.TrimPrefix(stays.Raw(), drawn); strings.Contains(since, "\x1b") {
		t.Errorf("a terminal that had given up was sent %q", since)
	}
}

func TestAKeyContinuesAServerThatWasStoppedUnderItsTerminal(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	term.Enter("sleep 1.2; echo idle-$?") // outlasts the probe that follows an attach, so that only a key can cause one
	term.Expect("idle-0")
	m.Signal(m.ServerPID(), syscall.SIGSTOP)
	term.Enter("echo typed-$?")
	term.Expect("typed-0")
	expectOutput(t, m.Log(), "continuing the server")
}

func TestAHoleInTheLogIsToldAndWhatStillRunsIsFoundAgain(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	m.Pane("p1").Converse("claude", "a")
	server, log := m.ServerPID(), m.State().Database()+"-wal"
	var mark, frames string
	// A backup empties the log now and then.
	for n := 0; len(frames) < 64<<10; n++ {
		m.Signal(server, syscall.SIGCONT)
		mark = fmt.Sprint("round", n)
		m.Pane("p1").Clear(mark)
		m.NewWorkspace() // the keeper starts this after it has taken the notes
		m.Signal(server, syscall.SIGSTOP)
		frames = m.ReadFile(log)
	}
	m.WriteFile(log, frames[:100]+"noise"+frames[105:])
	m.Kill(server)
	rig.Eventually(t, "the notice", func() bool { return strings.Contains(m.Log(), "log was damaged") })
	term.Expect("The server crashed")
	expectHealthy(t, m)

	m.Crash()
	m.Open().Expect(pickerTitle, "1 agent session", "MARK-"+mark)
}
