//go:build compat

package compat

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func (b baseline) restartUpgradesTheServer(t *testing.T) {
	m := b.machine(t)
	term := m.Start(rig.Window{})
	shell := m.Pane("p1")
	term.Enter(`seq 3000; printf '\033[31m漢字 done\033[0m\n'`)
	shell.ExpectMatch(`漢字 done\ndev\$`)
	failed := m.NewWorkspace("--", "sh", "-c", "echo why it failed; exit 3")
	failed.ExpectState("exited")
	failed.Expect("why it failed")
	agent := m.NewWorkspace()
	id := agent.Converse("claude", "a")
	agent.Enter("HOLD-slow MARK-b")
	agent.ExpectStatus("working")
	before, old := list(m, "ls"), m.Doctor()
	screens := func() []string { return []string{m.Run("capture", "p1", "--history"), failed.Text()} }
	shown := screens()

	m.InstallPaneward()
	before.expectAgain(t, m) // the old server answers the new command line
	const stale = "older than this binary"
	if out := m.Run("doctor"); !strings.Contains(out, stale) {
		t.Fatalf("before the restart doctor says:\n%s", out)
	}
	expectUpgraded := func() {
		t.Helper()
		now, out := m.Doctor(), m.Run("doctor")
		if now.KeeperPID != old.KeeperPID || now.ServerPID == old.ServerPID || strings.Contains(out, stale) {
			t.Errorf("%+v became %+v", old, now)
		}
	}
	m.Run("restart")
	expectUpgraded()
	before.expectAgain(t, m) // with the panes' pids, and the agent's status
	rig.EventuallyEqual(t, "the screens", screens, shown)
	agent.Expect(id, "seen=a")

	// The old client, the turn in flight and the old keeper all go on.
	term.Expect("The server was restarted", "漢字 done")
	term.ExpectKeyboard("p1")
	m.Release("slow")
	agent.Expect("seen=a,b")
	agent.ExpectStatus("idle")
	m.NewWorkspace().Expect(rig.Prompt)

	before = list(m, "ls")
	m.AwaitNewServer(m.KillServer())
	expectUpgraded()
	before.expectAgain(t, m)
	agent.SayBlind("MARK-c", "a", "b", "c")
	if starts := len(m.Starts()); starts != 1 {
		t.Errorf("the agent started %d times", starts)
	}
	m.Run("quit")
	rig.Eventually(t, "every process to end", func() bool { return len(m.Processes()) == 0 })
}
