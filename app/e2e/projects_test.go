package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestAProjectIsApprovedOpenedRecoveredAndSaved(t *testing.T) {
	m := rig.New(t)
	m.Setenv("SHELL", m.Need("bash"))
	m.AppendFile(".bashrc", "export PORT=4010")
	m.InstallScript("serve", `echo "serving on $1"; exec sleep 1000`)
	dir := m.Mkdir("my shöp")
	m.WriteFile("my shöp/.paneward.toml", "[[panes]]\nrun = 'claude'\n[[panes]]\nrun = 'serve $PORT'\nsize = 40\n")
	if got := m.Try("open", dir); got.Code != 1 || !strings.Contains(got.Stderr, "run: serve $PORT") || !strings.Contains(got.Stderr, "project allow") {
		t.Fatalf("with nobody to ask: %+v", got)
	}

	term := m.OpenShell()
	term.Enter("paneward open ~/'my shöp'")
	term.Expect("run: claude", "Allow this? [y/N]")
	term.Enter("y")
	term.Expect("serving on 4010")
	id := m.Pane("p1").SessionID()
	m.Pane("p1").Say("MARK-a", "a")
	m.AwaitSaved(2)

	m.Crash()
	term = m.Open()
	term.Expect(pickerTitle)
	term.Press("enter")
	m.Pane("p1").Expect(id, "seen=a")
	m.Pane("p2").Expect("serving on 4010")

	m.Run("project", "save", "--force")
	if got, want := m.ReadFile("my shöp/.paneward.toml"), "[[panes]]\nrun = 'claude'\n\n[[panes]]\nrun = 'serve $PORT'\nsplit = 'right'\nsize = 40\n"; got != want {
		t.Errorf("it saved %q, want %q", got, want)
	}
	m.Run("project", "allow", dir)
	m.NewWorkspace()
	m.Run("close", "p1")
	m.Run("close", "p2")
	m.Pane(strings.TrimSpace(m.Run("open", dir))).SessionID()
}
