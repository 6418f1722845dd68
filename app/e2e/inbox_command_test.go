package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestInboxAndLsTellAScriptWhatNeedsTheUser(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	if got := m.Run("inbox", "--json"); got != "[]" {
		t.Errorf("an empty inbox is %q", got)
	}
	m.NewWorkspace("--", "sh", "-c", `printf '\a'; read x`).ExpectInbox("bell", "")
	rig.Eventually(t, "the bell to ring", func() bool { return term.Effects().Bell })
	failed := m.NewWorkspace("--", "sh", "-c", "exit 3")
	failed.ExpectInbox("failed", "exit status 3")
	if got := failed.Info(); got.Command != "sh -c 'exit 3'" || got.ExitCode == nil || *got.ExitCode != 3 || got.Attention != "failed" {
		t.Errorf("ls has %+v", got)
	}
	agent := m.Pane(m.Run("spawn", "reviewer"))
	agent.SessionID()
	agent.Enter("ASK")
	item := agent.ExpectInbox("blocked", "Bash")
	if got := agent.Info(); got.Name != "reviewer" || got.Command != "claude" || got.ExitCode != nil || got.Title != "reviewer" || item.Title != got.Title {
		t.Errorf("ls has %+v, and inbox %+v", got, item)
	}
	if rows := strings.Split(m.Run("inbox"), "\n"); len(rows) != 4 || !strings.HasSuffix(rows[1], "Bash") {
		t.Errorf("inbox printed %q", rows)
	}
}

func TestTheNotifyCommandGetsOneArgumentAndItsFailureIsShown(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InstallScript("push", `printf '%s|' "$@" >>pushed; exit 7`)
	m.Config("[notify]\ncommand = [\"push\", \"topic\"]\ndelay = 0\n")
	term := m.Start(rig.Window{})
	term.Focus(false)
	m.NewWorkspace("--name", "a;b $(c)", "--", "sh", "-c", "exit 1")
	term.Expect("notify.command failed: exit status 7")
	if got := m.ReadFile("pushed"); got != "topic|paneward: Pane p2 has failed in a;b $(c)|" {
		t.Errorf("it got %q", got)
	}
}
