package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/vt"
)

func TestSavingTheConfigRebindsKeysAndHintsAtOnce(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	input := m.Pane("p1").Record("")
	m.Config("\ufeffprefix = \"ctrl+a\"\r\n[ui]\r\nsidebar = false\r\n[keys]\r\nsplit-right = \"|\"\r\n")
	term.Expect("ctrl+a ? help")
	term.ExpectGone("~/project")
	term.Press("ctrl+b", "ctrl+a", "ctrl+a", "ctrl+a", "%", "ctrl+a")
	input.Expect("\x02\x01")
	term.Expect("| split")
	term.Press("|")
	m.ExpectShape("w1 [p1 p2]")
}

func TestATypoInTheConfigIsExplainedAndLocksNobodyOut(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Config("prefix = \"ctrl+a\"\n[ui]\nsidbar = false\n")
	term := m.Start(rig.Window{Cols: 100, Rows: 24})
	term.Expect(`config.toml:3: unknown key "ui.sidbar"; did you mean "ui.sidebar"?`)
	term.Chord("%")
	term.ExpectKeyboard("p2")

	m.Config("prefix = \"ctrl+a\"\n")
	term.Expect("ctrl+a ? help")
	m.Config("prefx = \"ctrl+a\"\n")
	term.Expect(`did you mean "prefix"?`)
	term.Press("ctrl+a", "enter") // a slip while editing keeps the keys
	term.Expect("The config has a mistake")
}

func TestAReloadKeepsTheSidebarAsTheUserToggledIt(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	term.Chord("b")
	term.Choose("reload config")
	term.Expect("Config reloaded")
	m.Pane("p1").ExpectSize(120, 39)
}

func TestShellHistoryAndMouseComeFromTheConfig(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Config("shell = \"bash\"\nhistory = 10\n[ui]\nmouse = false\n")
	term := m.Start(smallWindow)
	term.Enter("seq 100; echo ${BASH_VERSION:+in}bash")
	term.ExpectMatch(`inbash\ndev`)
	if lines := strings.Count(m.Run("capture", "p1", "--history"), "\n") + 1; lines != 33 {
		t.Errorf("screen and history hold %d lines", lines)
	}
	if mode := term.Modes().Mouse; mode != vt.MouseOff {
		t.Errorf("the mouse is in mode %d", mode)
	}
}

func TestNoColorTakesTheColourFromChromeButNotFromPanes(t *testing.T) {
	t.Parallel()
	term := rig.New(t).Start(rig.Window{Env: []string{"NO_COLOR=1"}})
	term.Chord("%")
	term.Enter(`printf '\033[31m%s%s\033[m\n' R ED`) // or the echo of the command would pass for its output
	term.Expect("RED")
	term.Chord("x")
	term.Expect("Close pane?")
	var coloured string
	for _, row := range term.Frame().Rows {
		for _, cell := range row.Cells {
			if cell.Style.FG != 0 || cell.Style.BG != 0 {
				coloured += cell.Text
			}
		}
	}
	if coloured != "RED" {
		t.Errorf("in colour: %q", coloured)
	}
}
