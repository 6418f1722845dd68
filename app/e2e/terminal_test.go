package e2e

import (
	"os"
	"regexp"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestTheManualsLinesMarkAShellsPromptsAndOutput(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Need(shell)
			m.WriteFile("marks", "PS1='marked> '\n"+string(regexp.MustCompile(`# ~/\.`+shell+"rc\n[^`]*").Find(manual)))
			m.Config("[ui]\ncopy_keys = 'emacs'\n[keys]\ncopy-output = 'y'\nprevious-prompt = 'k'\n")
			term := m.Start(smallWindow)
			term.Chord("y")
			term.Expect("no command is marked")
			term.Enter(map[string]string{"bash": "bash --norc", "zsh": "zsh -f"}[shell])
			term.Enter(". ~/marks")
			term.Expect("marked>")
			term.Enter("echo ทำงาน; echo काम ｶﾞｽ")
			term.ExpectMatch(`\nकाम ｶﾞｽ\nmarked>`)
			term.Chord("y")
			term.ExpectClipboard("ทำงาน\nकाम ｶﾞｽ")
			term.Chord("k")
			term.Press("ctrl+space", "alt+f", "alt+f", "alt+f", "alt+w")
			term.ExpectClipboard("marked> echo")
		})
	}
}

func TestAPaneKnowsItsSizeInPixels(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{Cols: 80, Rows: 24})
	term.Enter("tty >~/tty")
	var tty *os.File
	rig.Eventually(t, "the pane's device", func() bool {
		name, _ := os.ReadFile(m.Home + "/tty")
		tty, _ = os.OpenFile(string(name[:max(len(name)-1, 0)]), os.O_RDONLY|unix.O_NOCTTY, 0)
		return tty != nil
	})
	defer tty.Close()
	size := func() unix.Winsize {
		size, _ := unix.IoctlGetWinsize(int(tty.Fd()), unix.TIOCGWINSZ)
		return *size
	}
	rig.EventuallyEqual(t, "by the terminal's reply", size, unix.Winsize{Col: 80, Row: 23, Xpixel: 80 * 9, Ypixel: 23 * 18})
	term.Zoom(60, 20, 12, 25)
	zoomed := unix.Winsize{Col: 60, Row: 19, Xpixel: 60 * 12, Ypixel: 19 * 25}
	rig.EventuallyEqual(t, "after a zoom", size, zoomed)
	term.Chord("d")
	term.ExitCode()
	m.Run("restart")
	m.Pane("p1").Enter("echo still$((1+1))")
	m.Pane("p1").Expect("still2")
	rig.EventuallyEqual(t, "under a server with no terminal", size, zoomed)
}
