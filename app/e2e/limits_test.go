package e2e

import (
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/proc"
)

func TestPanesAndCommandsLeaveTheServerEnoughDescriptorsToRestart(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Sh("ulimit -n 96; paneward new")
	m.Pane("p1").Enter("echo still-$?")
	refused := m.Try("new")
	for refused.Code == 0 {
		refused = m.Try("new")
	}
	if !strings.Contains(refused.Stderr, "limit of 96 open files") {
		t.Errorf("new: %+v", refused)
	}
	pids := panePIDs(m)

	term := m.OpenWindow(rig.Window{Argv: []string{"sh", "-c", "for n in 1 2 3 4 5 6 7 8 9 10 11 12 13; do paneward wait p1 --status idle & done; wait"}})
	term.Expect("12 commands are waiting")
	m.Run("restart")
	for _, p := range m.Processes() {
		if p.Session == term.PID() {
			_ = proc.Signal(p.ID, syscall.SIGKILL) // it may have been refused by the new server
		}
	}
	rig.Eventually(t, "room for a command", func() bool { return m.Try("ls").Code == 0 })
	m.Pane("p1").Expect("still-0")
	wantPanePIDs(t, m, pids)
}

func TestASecondTerminalOfAnAbsurdSizeTakesNothingDown(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Start(rig.Window{})
	server := m.ServerPID()
	m.OpenWindow(rig.Window{Argv: []string{"sh", "-c", "stty cols 65535 rows 65535 && exec paneward"}})
	m.Pane("p1").Enter(`until [ "$(stty size | cut -d' ' -f2)" -gt 1000 ]; do sleep 0.1; done; echo grown-$?`)
	m.Pane("p1").Expect("grown-0")
	if m.ServerPID() != server {
		t.Error("the server was replaced")
	}
}
