package e2e

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func awaitBackup(t *testing.T, m *rig.Machine, holding string) {
	t.Helper()
	rig.Eventually(t, "a backup", func() bool {
		return strings.Contains(m.ReadFile(filepath.Join(m.State().Path, "paneward.backup.db")), holding)
	})
}

func TestDoctorOnAFreshMachineChangesNothingAndLaterTellsOfEachPart(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Uninstall("copilot")
	if got := checkup(t, m); got["store"] != "ok" || got["claude"] != "ok" || got["gemini"] != "warning" || m.ServerPID() != 0 {
		t.Errorf("fresh: %v", got)
	}
	if _, err := os.Stat(m.State().Path); err == nil {
		t.Error("doctor made the state folder")
	}
	pane := m.NewWorkspace()
	pane.Enter("claude --bare")
	rig.Eventually(t, "word of the unprotected agent", func() bool { return checkup(t, m)[pane.ID] == "warning" })
	m.Config("[ui]\nsidbar = true\n")
	expectOutput(t, m.Try("doctor").Stdout, "passes its integrity check", "last save", "1 pane", "pid ", "not installed", "hooks install gemini", "sidbar")
}

func TestADamagedDatabaseIsSetAsideAndTheBackupBringsEverythingBack(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func([]byte) []byte{
		"cut in half": func(b []byte) []byte { return b[:len(b)/2] },
		"emptied":     func([]byte) []byte { return nil },
		"zeroed":      func(b []byte) []byte { return make([]byte, len(b)) },
		"noise":       func(b []byte) []byte { _, _ = rand.NewChaCha8([32]byte{}).Read(b); return b },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			id := agentWorkspaces(m, 2)[0]
			m.Run("quit")
			expectNoProcessLeft(t, m)
			damaged := string(damage([]byte(m.ReadFile(m.State().Database()))))
			m.WriteFile(m.State().Database(), damaged)
			if got := checkup(t, m); got["store"] != "failed" {
				t.Errorf("doctor: %v", got)
			}
			if r := m.Try("sessions"); r.Code != 1 || !strings.Contains(r.Stderr, "backup") {
				t.Errorf("sessions: %+v", r)
			}

			m.Open().Expect("was damaged", id, "seen=p1")
			m.ExpectShape("w1 [p1]", "w2 [p2]")
			if m.ReadFile(filepath.Join(m.State().Path, "paneward.damaged-1.db")) != damaged {
				t.Error("the damaged file was not kept as it was")
			}
			if got := checkup(t, m); got["store"] != "ok" || got["damage"] != "warning" {
				t.Errorf("doctor afterwards: %v", got)
			}
		})
	}
}

func TestLosingTheLogCostsOnlyWhatCameAfterTheLastBackup(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	id := agentWorkspaces(m, 1)[0]
	awaitBackup(t, m, `"resumable":true`)
	m.NewWorkspace()
	m.Crash()
	if err := os.Remove(m.State().Database() + "-wal"); err != nil {
		t.Fatal(err)
	}
	term := m.Open()
	term.Expect(pickerTitle, "write-ahead log was missing")
	term.Press("enter")
	term.Expect(id, "seen=p1")
}

func TestDamageWhileRunningLosesNeitherSessionsNorCloses(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(path string) error{
		"missing": os.Remove,
		"damaged": func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("noise"), 1<<14), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			ids := agentWorkspaces(m, 2)
			awaitBackup(t, m, ids[1])
			term := m.Open()
			m.Run("close", "p2")
			late := m.NewWorkspace().Converse("claude", "late")
			if err := damage(m.State().Database()); err != nil {
				t.Fatal(err)
			}
			m.NewWorkspace() // a write, and so a backup, which looks at the file
			term.Expect("The database was " + name)
			m.ExpectSession(late, "live")
			m.AwaitSaved(3)

			m.Crash()
			m.Open().Expect(pickerTitle, "2 agent sessions", "MARK-p1", "MARK-late")
			m.ExpectSession(ids[1], "closed")
		})
	}
}

func TestADatabaseOfANewerVersionIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	m.Run("quit")
	editStore(t, m, `PRAGMA user_version = 99`)
	before := m.ReadFile(m.State().Database())

	term := m.OpenWindow(rig.Window{})
	term.Expect("newer paneward")
	if term.ExitCode() != 1 {
		t.Errorf("exit code %d", term.ExitCode())
	}
	term.ExpectRestored()
	for _, command := range [][]string{{"new"}, {"sessions"}, {"snapshots"}, {"snapshots", "save", "x"}, {"doctor"}} {
		if r := m.Try(command...); r.Code != 1 || !strings.Contains(r.Stdout+r.Stderr, "newer paneward") {
			t.Errorf("%q: %+v", command, r)
		}
	}
	m.Hook("claude", `{"hook_event_name":"UserPromptSubmit","session_id":"11111111-2222-4333-8444-555555555555","cwd":"/"}`)
	expectNoProcessLeft(t, m)
	if m.ReadFile(m.State().Database()) != before {
		t.Error("the file was changed")
	}
}
