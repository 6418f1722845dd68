package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

const looseID = "0a1b2c3d-1111-4222-8333-444455556666"

// loosePayload is a Claude Code event for a session that runs in no pane.
func loosePayload(m *rig.Machine, event string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%q}`, event, looseID, m.Project)
}

func TestAHookRecordsItsEventWithNoServerAndStartsNone(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	// A hook gives up within a second, which a loaded machine may use up.
	rig.Eventually(t, "the event to be recorded", func() bool {
		if r := m.Hook("claude", loosePayload(m, "UserPromptSubmit")); r != (rig.Result{}) {
			t.Fatalf("the hook gave %+v", r)
		}
		return len(m.Sessions()) > 0
	})
	if s := m.Session(looseID); s.State != "interrupted" || !s.Resumable || s.Pane != "" || s.Cwd != m.Project {
		t.Errorf("recorded %+v", s)
	}
	if pid := m.ServerPID(); pid != 0 {
		t.Errorf("the hook started a server, pid %d", pid)
	}
}

func TestAnEventOutlivesACrashRightAfterItsHook(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	id := p.Converse("claude", "a")
	m.Crash()
	if s := m.Session(id); s.State != "interrupted" || !s.Resumable || s.Pane != p.ID {
		t.Errorf("after the crash the journal has %+v", s)
	}
}

func TestAFrozenServerNeitherHoldsAnAgentUpNorLosesItsEvents(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	m.Signal(m.ServerPID(), syscall.SIGSTOP)
	rig.Eventually(t, "the event to be recorded", func() bool {
		if r := m.Hook("claude", loosePayload(m, "UserPromptSubmit")); r != (rig.Result{}) {
			t.Fatalf("the hook gave %+v", r)
		}
		return m.Session(looseID).Resumable
	})
	m.Crash()
	m.ExpectSession(looseID, "interrupted")
}

func TestAHookGivesUpOnAPayloadThatNeverEnds(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	if out := m.Sh(`mkfifo open; paneward hook claude 0<>open 2>&1; echo $?`); out != "0" {
		t.Errorf("the hook ended with %q", out)
	}
}

func TestBadHookCallsChangeNothingAndSayNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	id := p.Converse("claude", "a")
	before := m.Sessions()
	good := loosePayload(m, "UserPromptSubmit")
	for name, payload := range map[string]string{
		"empty": "", "noise": "\x00\xff\x1b[2J{{", "cut off": good[:40], "a list": "[1]", "null": "null", "no id": `{"hook_event_name":"Stop"}`,
		"an id that is a flag": strings.Replace(good, looseID, "--continue", 1),
		"an id that is a path": strings.Replace(good, looseID, "../../x", 1),
		"deep":                 strings.Repeat("[", 1<<20),
		"oversized":            `{"prompt":"` + strings.Repeat("x", 16<<20) + `",` + good[1:],
	} {
		if r := m.Hook("claude", payload, "PANEWARD_PANE="+p.ID); r != (rig.Result{}) {
			t.Errorf("%s: the hook gave %+v", name, r)
		}
	}
	for _, args := range [][]string{{"hook"}, {"hook", "clippy"}, {"hook", "--nonsense"}, {"hook", "claude", "x", "y"}} {
		if r := m.Try(args...); r != (rig.Result{}) {
			t.Errorf("%q gave %+v", args, r)
		}
	}
	if after := m.Sessions(); !slices.Equal(after, before) {
		t.Errorf("the sessions went from %+v to %+v", before, after)
	}
	wantBound(p, id, "live")
}

func TestAnEventThatChangesNothingWritesNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	rig.Eventually(t, "the first event to be in the database", func() bool {
		m.Hook("claude", loosePayload(m, "Stop"))
		spool, _ := filepath.Glob(filepath.Join(m.State().Path, "spool", "*"))
		return len(m.Sessions()) == 1 && len(spool) == 0
	})
	stored := func() string { return m.ReadFile(m.State().Database()) + m.ReadFile(m.State().Database()+"-wal") }
	before := stored()
	for range 3 {
		m.Hook("claude", loosePayload(m, "Stop"))
	}
	if stored() != before {
		t.Error("the database changed")
	}
}

func TestHooksKeepWorkingAfterTheBinaryIsRebuiltOrMoved(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	p.Converse("claude", "a")
	rig.Eventually(t, "paneward to keep itself", func() bool {
		return m.Try("version").Code == 0 && m.Sh("ls ~/.cache/paneward/kept 2>&1; true") == "paneward"
	})
	installed, moved := filepath.Join(m.Bin, "paneward"), filepath.Join(m.Mkdir("opt"), "paneward")
	for _, change := range []string{
		fmt.Sprintf("cp %[1]s %[1]s.new; mv %[1]s.new %[1]s", installed),
		fmt.Sprintf("mv %s %s", installed, moved),
	} {
		m.Sh(change)
		if strings.HasSuffix(change, moved) {
			m.Setenv("PATH", m.Bin+":"+m.Path("opt"))
		}
		if s := m.Session(p.Clear("b")); s.State != "live" || !s.Resumable || p.Shows("hook failed") {
			t.Fatalf("after %s the journal has %+v", change, s)
		}
	}

	id := p.SessionID()
	m.Kill(latestRun(t, m).PID)
	p.ExpectGone(id)
	m.Run("restore", "--pane", p.ID)
	p.Expect(id, "seen=b")
}
