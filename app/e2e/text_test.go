package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestNamesAndTitlesReachTheTerminalOnlyAsText(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	const sequences = "\x1b]52;c;eA==\a\x1b[5m"
	shell := m.NewWorkspace("--name", "odd"+sequences, "--cwd", m.Mkdir("dir"+sequences))
	shell.Split()
	m.Run("focus", shell.ID)
	shell.Enter(`printf '\033]2;ti\302\2335mtle\007'`)
	term.ExpectMatch(`p2 ti.*tle`)
	term.Chord("w")
	term.Expect("Workspaces")
	term.Chord("&")
	term.Expect("Close workspace?")
	sent := term.Raw() // the stand-in will print its prompt, which as a pane's output may set the clipboard

	agent := shell.Split("--down", "--cwd", m.Path("dir"+sequences), "--", "claude", "title"+sequences+" MARK-a")
	agent.Expect(script.Reply("a"))
	m.Crash()
	term = m.Open()
	term.Expect(pickerTitle, "odd", "title")
	for _, bad := range []string{"\x1b]52", "\x1b[5m", "\u009b"} {
		if strings.Contains(sent+term.Raw(), bad) {
			t.Errorf("%q reached the terminal", bad)
		}
	}
	if out := m.Run("ls") + m.Run("sessions") + m.Run("restore", "--pane", agent.ID, "--dry-run"); strings.ContainsAny(out, "\x1b\a") {
		t.Errorf("the commands printed %q", out)
	}
}
