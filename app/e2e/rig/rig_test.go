package rig_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestALoginShellFindsOnlyTheMachinesPrograms(t *testing.T) {
	t.Setenv("HOST_SECRET", "x")
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			m := rig.Bare(t)
			term := m.OpenWindow(rig.Window{Argv: []string{m.Need(shell), "-l", "-i"}})
			term.Expect(rig.Prompt)
			term.Enter(`echo "[$PATH:$HOST_SECRET]"`)
			term.Expect("[" + m.Bin + ":]")
		})
	}
}

func TestAnOrphanHasNoAncestorInTheTest(t *testing.T) {
	m := rig.Bare(t)
	m.Need("ps")
	got := m.Exec(rig.Command{Orphan: true, Stdin: "in\n", Argv: []string{"sh", "-c",
		`cat >&2; p=$$; while [ $p -gt 1 ]; do echo $p; p=$(ps -o ppid= -p $p); done; exit 3`}})
	if got.Code != 3 || got.Stderr != "in\n" || got.Stdout == "" {
		t.Fatalf("got %+v", got)
	}
	if slices.Contains(strings.Fields(got.Stdout), strconv.Itoa(os.Getpid())) {
		t.Errorf("the test is among the ancestors %q", got.Stdout)
	}
}

func TestACrashEndsDaemonsUnwarnedAndSparesOtherMachines(t *testing.T) {
	m, other := rig.Bare(t), rig.Bare(t)
	bystander := other.OpenShell()
	m.Need("tmux")
	m.InstallScript("witness", `trap 'touch ~/warned' HUP TERM CONT; echo watching; while :; do env -i /bin/sleep 1 || touch ~/warned; done`)
	m.OpenWindow(rig.Window{Argv: []string{"tmux", "new-session", "witness"}}).Expect("watching")

	before := m.Processes()
	m.Crash()
	if left := m.Processes(); len(before) < 3 || len(left) > 0 {
		t.Errorf("of %d processes, these are left: %+v", len(before), left)
	}
	if _, err := os.Stat(m.Path("warned")); err == nil {
		t.Error("a process saw the crash coming")
	}
	bystander.Enter("echo $((6*7))")
	bystander.Expect("42")
}

func TestKeysMouseAndSizeReachAProgram(t *testing.T) {
	m := rig.Bare(t)
	m.Need("tmux")
	// By default tmux takes keys that come within a millisecond for a paste, prefix and all.
	m.WriteFile(".tmux.conf", "set -g assume-paste-time 0\nset -g mouse on\nset -g status-right '#{pane_index} of #{window_panes} at #{client_width}'\n")
	term := m.OpenWindow(rig.Window{Argv: []string{"tmux"}})
	term.Expect(rig.Prompt)
	term.Paste("echo 日本 left")
	term.Expect("日本 left")
	term.Press(rig.Prefix, "%")
	term.Expect("1 of 2")
	term.Click(term.Find("left"))
	term.Expect("0 of 2")
	term.Resize(90, 20)
	term.Expect("at 90")
	term.Press(rig.Prefix, "d")
	if code := term.ExitCode(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	term.ExpectRestored()
}

func TestAStalledTerminalCatchesUpAndAClosedOneHangsUp(t *testing.T) {
	m := rig.Bare(t)
	term := m.OpenShell()
	term.Stall()
	term.Enter("echo $((6*7)); echo ran >~/ran")
	rig.EventuallyEqual(t, "the file", func() string { return m.ReadFile("ran") }, "ran\n")
	if term.Shows("42") {
		t.Error("a stalled terminal drew")
	}
	term.Unstall()
	term.Expect("42")
	term.HangUp()
	rig.Eventually(t, "the shell to end", term.Exited)
}

func TestAPictureKeepsColoursAndEscapesText(t *testing.T) {
	term := rig.Bare(t).OpenWindow(rig.Window{Light: true, Argv: []string{"printf", `\033[1;31m<b>\033[m end`}})
	term.Expect("end")
	if want := `fill="#cf222e" font-weight="bold">&lt;b&gt;</text>`; !strings.Contains(term.SVG(), want) {
		t.Errorf("no %s in\n%s", want, term.SVG())
	}
}
