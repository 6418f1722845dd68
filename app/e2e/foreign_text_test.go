package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestJSONEscapesTheControlsThatATerminalWouldObey(t *testing.T) {
	t.Parallel()
	const title = "é\u009b31m\u202eevil\u2066\x7f"
	m := rig.New(t)
	dir := m.Mkdir(title)
	p := m.NewWorkspace("--cwd", dir)
	m.WriteFile(".tmux/resurrect/last", "pane\tshop\t0\t1\t:*\t0\thost\t:/\u202eevil\t1\tsh\t:\n")
	id := p.Converse("claude", "a")
	for _, command := range []string{"ls", "sessions", "restore claude " + id + " --dry-run", "import resurrect --dry-run"} {
		output := m.Try(append(strings.Fields(command), "--json")...).Stdout
		if strings.ContainsAny(output, "\u009b\u202e\u2066\x7f") || !strings.Contains(output, `\u202eevil`) {
			t.Errorf("%s --json prints %+q", command, output)
		}
	}
	if got := p.Info().Cwd; got != dir {
		t.Errorf("the folder decodes as %+q, want %+q", got, dir)
	}
}

func TestAFolderOnAnotherHostIsNotThePanes(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	here, far := m.Mkdir("here"), m.Mkdir("far")
	m.WriteFile("here/.git/HEAD", "ref: refs/heads/first\n")
	p := m.NewWorkspace()
	term := m.Open()
	p.Enter(`printf '\033]7;file://%s%s\007' "$(uname -n)" ` + here)
	term.Expect("1 first")
	// The new branch shows that a scan has seen the report.
	p.Enter(`printf '\033]7;file://farhost%s\007' ` + far + "; echo ref: refs/heads/second >" + here + "/.git/HEAD")
	term.Expect("1 second")
	if got := p.Split().Info().Cwd; got != here {
		t.Errorf("the split opened in %s, want %s", got, here)
	}
}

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
