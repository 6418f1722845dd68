//go:build agents

package agents

import (
	"fmt"
	"os"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// The README's pictures are screen-dark, inbox-dark and recover-dark.
func TestPicturesOfADozenAgents(t *testing.T) {
	if os.Getenv("PANEWARD_TEST_SHOTS") == "" {
		t.Skip("it only takes pictures: set PANEWARD_TEST_SHOTS")
	}
	for shade, light := range map[string]bool{"dark": false, "light": true} { // agents choose their colours when they start
		t.Run(shade, func(t *testing.T) {
			m, term, _ := openOffice(t, light)
			look := func(term *rig.Terminal, what string, texts ...string) {
				term.Expect(texts...)
				settle(term)
				term.Screenshot(what + "-" + shade)
			}
			m.openEditor()
			term.Chord("alt+right", "alt+right", "alt+right")
			look(term, "screen", "Take refunds", "func (c Cart)", "1m")
			term.Chord("r")
			look(term, "sessions", "Sessions")
			term.Chord("i")
			term.Press("down")
			look(term, "inbox", "Yes, proceed")

			for _, size := range [][2]int{{45, 30}, {80, 24}, {200, 50}} {
				other := m.OpenWindow(rig.Window{Cols: size[0], Rows: size[1], Light: light})
				look(other, fmt.Sprint("screen-", size[0]), "inbox")
				other.Chord("i")
				look(other, fmt.Sprint("inbox-", size[0]), "Do you want to proceed?")
				other.Press("down", "down", "tab")
				look(other, fmt.Sprint("typing-", size[0]), "Allow once")
				other.Chord("i")
				other.Press("down", "space", "space", "p")
				other.Type("Now open a pull request")
				look(other, fmt.Sprint("prompt-", size[0]), "pull request")
				other.HangUp()
			}

			m.Run("close", "p13")
			m.Run("close", "p14")
			m.AwaitSaved(1 + len(jobs))
			m.Crash()
			look(m.OpenWindow(rig.Window{Cols: 140, Rows: 30, Light: light}), "recover", "with 12 agent sessions", rounding.Title, "last prompt")
		})
	}
}

// openEditor puts vim and a shell beside the first agent.
func (m *Machine) openEditor() {
	m.Need("vim")
	m.WriteFile(".vimrc", "syntax on\nset number laststatus=0 noruler shortmess+=F\n")
	m.WriteFile(".gitconfig", "[core]\npager = cat\n[log]\ndecorate = false\n")
	editor := m.Pane("p1").Split("--cwd", m.Path("shop"), "--", "vim", "cart.go")
	editor.Split("--down", "--cwd", m.Path("shop")).Enter("git log --oneline")
	m.Run("focus", "p1")
}
