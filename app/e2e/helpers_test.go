package e2e

import (
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/journal"
)

const (
	pickerTitle  = "Recover sessions"
	claudeBanner = "Claude Code was interrupted"
)

var (
	smallWindow = rig.Window{Cols: 80, Rows: 24}
	wideWindow  = rig.Window{Cols: 200, Rows: 30}
)

// latestRun is the stand-in that was started last.
func latestRun(t *testing.T, m *rig.Machine) script.Start {
	t.Helper()
	starts := m.Starts()
	if len(starts) == 0 {
		t.Fatal("no agent has started")
	}
	return starts[len(starts)-1]
}

func wantWords(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s is %q, want %q", what, got, want)
	}
}

func wantBound(p rig.Pane, id, state string) {
	p.TB().Helper()
	rig.EventuallyEqual(p.TB(), "the session of "+p.ID, func() string {
		agent := p.Info().Agent
		return agent.SessionID + " " + agent.State
	}, id+" "+state)
}

// wantWorkingShell types at a pane, and waits for a shell to echo and run it.
func wantWorkingShell(p rig.Pane) {
	p.TB().Helper()
	rig.Eventually(p.TB(), "a working shell in "+p.ID, func() bool {
		p.Enter("echo works | tr a-z A-Z")
		return p.Shows("tr a-z A-Z\nWORKS\n")
	})
}

// killAndResume kills the agent that started last, resumes its pane, and returns the new run.
func killAndResume(t *testing.T, m *rig.Machine, p rig.Pane) script.Start {
	t.Helper()
	old, id := latestRun(t, m), p.Info().Agent.SessionID
	m.Kill(old.PID)
	// Its shell or launcher takes a moment to let go of the pane.
	rig.Eventually(t, "the pane to take the resume", func() bool { return m.Try("restore", "--pane", p.ID).Code == 0 })
	rig.Eventually(t, "the agent to start again", func() bool { run := latestRun(t, m); return run.PID != old.PID && run.SessionID == id })
	p.Expect("--resume "+id, script.Ready)
	return latestRun(t, m)
}

func panePIDs(m *rig.Machine) (pids []int) {
	for _, p := range m.Ls().Panes() {
		pids = append(pids, p.PID)
	}
	return pids
}

// wantPanePIDs checks that the panes still have the processes that they had.
func wantPanePIDs(t *testing.T, m *rig.Machine, before []int) {
	t.Helper()
	if after := panePIDs(m); !slices.Equal(after, before) {
		t.Errorf("pids %v became %v", before, after)
	}
}

func expectNoProcessLeft(t *testing.T, m *rig.Machine) {
	t.Helper()
	rig.EventuallyEqual(t, "the number of processes", func() int { return len(m.Processes()) }, 0)
}

func expectOutput(t *testing.T, output string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("%q is missing from:\n%s", part, output)
		}
	}
}

// editStore changes the database behind paneward's back. Nothing may be running.
func editStore(t *testing.T, m *rig.Machine, statement string) {
	t.Helper()
	store, _, err := journal.Open(m.State().Path)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if err := store.Write(func(tx *sql.Tx) error { _, err := tx.Exec(statement); return err }); err != nil {
		t.Fatal(err)
	}
}

// agentWorkspaces opens workspaces named ws1 and up, each with a conversation marked like its pane.
func agentWorkspaces(m *rig.Machine, count int) (ids []string) {
	for n := 1; n <= count; n++ {
		pane := m.NewWorkspace("--name", fmt.Sprint("ws", n))
		ids = append(ids, pane.Converse("claude", pane.ID))
	}
	return ids
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// crashAndResume brings a pane's conversation back after a crash, and returns the new run.
func crashAndResume(t *testing.T, m *rig.Machine, p rig.Pane, id string) script.Start {
	t.Helper()
	m.Crash()
	m.Run("restore", "--pane", p.ID)
	p.Expect("id="+id, script.Ready)
	return latestRun(t, m)
}

// checkup runs doctor, and returns the status of each check. Whatever is not ok must have a remedy.
func checkup(t *testing.T, m *rig.Machine) map[string]string {
	t.Helper()
	h := m.Doctor()
	statuses, failed := map[string]string{}, false
	for _, c := range h.Checks {
		statuses[c.Name], failed = c.Status, failed || c.Status == "failed"
		if c.Status != "ok" && c.Remedy == "" {
			t.Errorf("no remedy: %+v", c)
		}
	}
	if failed != (h.Code == 1) {
		t.Errorf("doctor exits with %d after %v", h.Code, statuses)
	}
	return statuses
}
