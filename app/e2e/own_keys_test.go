package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

const importedKeys = `prefix = "ctrl+a"

[commands.split-git]
run = ["sh", "-c", "git log --format=\"%s\" | less"]
in = "split"
size = 30

[commands.popup-lazygit]
run = ["lazygit"]
in = "popup"
size = 90

[keys]
split-right = "|"
split-down = "-"
resize-left-5 = ["alt+left", "H"]
sync-panes = "S"
move-workspace-up = ["shift+up", "<"]
close-workspace = ["&", "X"]
sessions = []
review = []
narrow-sidebar = []
reload-config = "r"
split-git = "e"
popup-lazygit = "g"

[keys.root]
focus-left = "ctrl+h"
focus-right = "ctrl+l"
focus-up = "ctrl+k"
focus-down = "ctrl+j"
next-workspace = "shift+right"
workspace-1 = "alt+1"

[navigation]
pass_to = ["vim", "nvim", "fzf"]
`

const configFile = ".config/paneward/config.toml"

func startConfiguredTmux(t *testing.T, m *rig.Machine) {
	conf, err := os.ReadFile("testdata/tmux.conf")
	if err != nil {
		t.Fatal(err)
	}
	m.StartTmux().Run("source-file", m.WriteFile("real.conf", string(conf)))
}

func TestTmuxKeysArePrintedAndWrittenOnlyIfAsked(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	expectOutput(t, m.Try("import", "tmux", "--keys").Stderr, "no tmux server is running")
	startConfiguredTmux(t, m)
	config, comments, _ := strings.Cut(m.Run("import", "tmux", "--keys"), "\n# No equivalent:")
	if config != importedKeys || exists(m.Path(configFile)) {
		t.Errorf("it printed:\n%s", config)
	}
	expectOutput(t, comments, "copy-mode-vi Y: send-keys -X copy-end-of-line", "prefix I: run-shell", "prefix j: choose-tree", "Sessions (sessions), which was on r")
	if count := strings.Count(comments, "#   "); count != 6 {
		t.Errorf("there are %d remarks:%s", count, comments)
	}

	const mine = "# mine\nhistory = 500\n\n[keys] # also mine\nzoom = '|'\n\n[ui]\nmouse = false"
	m.Sh("mkdir -p ~/.config/paneward; ln -s " + m.WriteFile("dotfiles/paneward.toml", mine) + " ~/" + configFile)
	expectOutput(t, m.Try("import", "tmux", "--keys", "--write").Stderr, `left out, as your config says otherwise: keys: split-right = "|"`, "written to")
	written := m.ReadFile("dotfiles/paneward.toml")
	expectOutput(t, written, "# mine\nhistory = 500\nprefix = \"ctrl+a\"\n", "zoom = '|'\nsplit-down = \"-\"\n", "[ui]\nmouse = false\n", "[keys.root]")
	if m.Run("import", "tmux", "--keys", "--write"); m.ReadFile(configFile) != written {
		t.Errorf("a second import gave:\n%s", m.ReadFile(configFile))
	}
}

// The editors get the very lines that the manual has.
func TestFocusKeysGoThroughAnEditorsWindowsAndOnToTheNextPane(t *testing.T) {
	manual, err := os.ReadFile("../../docs/own-keys.md")
	if err != nil {
		t.Fatal(err)
	}
	for editor, c := range map[string]struct{ language, file string }{"vim": {"vim", ".vimrc"}, "nvim": {"lua", ".config/nvim/init.lua"}} {
		t.Run(editor, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Need(editor)
			m.WriteFile(c.file, string(regexp.MustCompile("(?s)```" + c.language + "\n(.*?)```").FindSubmatch(manual)[1]))
			m.WriteFile("project/left", "LEFT")
			m.WriteFile("project/right", "RIGHT")
			m.Config(importedKeys)
			term := m.Start(rig.Window{Cols: 200})
			term.Press("ctrl+a", "|")
			m.ExpectFocus("p2")
			term.Press("ctrl+h")
			m.ExpectFocus("p1")
			term.Enter(editor + " -O left right")
			term.Expect("LEFT", "RIGHT")

			term.Press("ctrl+l")
			term.Type("x")
			term.ExpectGone("RIGHT")
			m.ExpectFocus("p1")
			term.Press("ctrl+l")
			m.ExpectFocus("p2")
			term.Press("ctrl+h")
			m.ExpectFocus("p1")
			term.Press("ctrl+h")
			term.Type("x")
			term.ExpectGone("LEFT")
			if strings.Contains(term.Raw(), "^[[O") { // as with system(), during which vim's terminal echoes
				t.Error("the news of the lost focus was printed")
			}
		})
	}
}

func TestFzfInAPopupHandsItsChoiceToThePaneBelow(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Need("fzf")
	m.WriteFile("project/cart.py", "")
	m.WriteFile("project/notes", "")
	m.Config("[keys]\npick = 'F'\n[commands.pick]\nrun = 'paneward send \"$PANEWARD_FROM_PANE\" \"picked-$(fzf)\"'\n")
	term := m.Start(rig.Window{})
	term.Chord("F")
	term.Expect("─ pick ─", "cart.py", "notes")
	term.Type("cart")
	term.Expect("1/2")
	term.Press("enter")
	term.ExpectGone("─ pick ─")
	term.Expect("picked-cart.py")
}
