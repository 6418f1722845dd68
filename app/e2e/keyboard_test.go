package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestKeysAreSpelledInTheModeThatEachPaneAskedFor(t *testing.T) {
	t.Parallel()
	keys := []string{"a", "esc", "shift+enter", "ctrl+c", "alt+x", "up", "ctrl+left", "f5", "shift+tab", rig.Prefix, rig.Prefix}
	for name, mode := range map[string]struct{ set, want string }{
		"legacy":          {"", "a\x1b\n\x03\x1bx\x1b[A\x1b[1;5D\x1b[15~\x1b[Z\x02"},
		"cursor keys":     {`\033[?1h`, "a\x1b\n\x03\x1bx\x1bOA\x1b[1;5D\x1b[15~\x1b[Z\x02"},
		"modifyOtherKeys": {`\033[>4;2m`, "a\x1b\x1b[27;2;13~\x1b[27;5;99~\x1b[27;3;120~\x1b[A\x1b[1;5D\x1b[15~\x1b[Z\x1b[27;5;98~"},
		"kitty":           {`\033[>1u`, "a\x1b[27u\x1b[13;2u\x1b[99;5u\x1b[120;3u\x1b[A\x1b[1;5D\x1b[15~\x1b[9;2u\x1b[98;5u"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			term := m.Start(smallWindow)
			input := m.Pane("p1").Record(mode.set)
			term.Press(keys...)
			input.Expect(mode.want)
		})
	}
}

func TestALoneEscFromAnOldTerminalIsAKeyOfItsOwn(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{Mute: true})
	input := m.Pane("p1").Record(`\033[>1u`)
	term.Type("\x1b")
	input.Expect("\x1b[27u")
	term.Type("x")
	input.Expect("x")
}

func TestABigPasteArrivesWholeAndItsPrefixKeysAreText(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	input := m.Pane("p1").Record(`\033[?2004h`)
	text := strings.Repeat("a line with 日本語 and \x02x y\n", 40_000)
	term.Paste(text)
	term.Type("!")
	input.Expect("\x1b[200~" + text + "\x1b[201~!")
}

func TestAPaneHearsOfTheFocusFromKeysAndFromTheWindow(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	input := m.Pane("p1").Record(`\033[?1004h`)
	term.Chord("%")
	input.Expect("\x1b[O")
	term.Chord("left")
	input.Expect("\x1b[I")
	term.Focus(false)
	input.Expect("\x1b[O")
	term.Focus(true)
	input.Expect("\x1b[I")
}

func TestAPaneLearnsTheRealColoursAndMayWriteButNotReadTheClipboard(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{Light: true})
	term.ExpectKeyboard("p1") // the terminal's answers came before these keys
	input := m.Pane("p1").Record(`\033]52;c;aGk=\007\033]52;c;?\007\033]10;?\007\033]11;?\007`)
	input.Expect("\x1b]10;rgb:2424/2929/2f2f\a\x1b]11;rgb:ffff/ffff/ffff\a")
	term.ExpectClipboard("hi")
}

func TestAReportedFolderBecomesThePanes(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	dir := m.Mkdir("two words")
	term := m.Start(rig.Window{})
	term.Enter(`printf '\033]7;%s\007' file://` + strings.ReplaceAll(dir, " ", "%20"))
	rig.EventuallyEqual(t, "the folder", func() string { return m.Pane("p1").Info().Cwd }, dir)
	term.Expect("▌1 two words")
}

func TestTheCursorIsTheFocusedPanesWithItsShape(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(smallWindow)
	term.Chord("%")
	m.ExpectShape("w1 [p1 p2]")
	m.Pane("p2").Record(`\033[5 q\033[4;3H日本`)
	rig.EventuallyEqual(t, "the cursor", func() string { return fmt.Sprint(term.Frame().Cursor) }, "{56 4 true 5}")
}

func TestVimTakesKeysEscAndAPaste(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Need("vim")
	term := m.Start(smallWindow)
	term.Enter("vim -u DEFAULTS -i NONE -c 'set autoindent' ~/note")
	term.Expect("[New]")
	term.Type("i")
	term.Expect("-- INSERT --")
	term.Paste("  one\n  日本語")
	term.Expect("日本語")
	term.Press("up", "end", "!", "esc")
	term.ExpectGone("-- INSERT --")
	term.Enter(":wq")
	rig.EventuallyEqual(t, "the file", func() string { return m.ReadFile("note") }, "  one!\n  日本語\n")
	term.ExpectKeyboard("p1")
}

func TestLessTakesKeysAndTheWheel(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Need("less")
	term := m.Start(smallWindow)
	term.Enter("seq -f line%03g 500 | less")
	term.Expect("line022")
	term.Press("down")
	term.Expect("line023")
	term.Wheel(5, 5, 1)
	term.Expect("line026")
	term.Press("G")
	term.Expect("line500")
	term.Press("q")
	term.ExpectGone("line500")
}

func TestTopAndHtopTakeKeys(t *testing.T) {
	t.Parallel()
	for program, use := range map[string]struct{ first, key, then string }{
		"top":  {"PID", "?", "ommand"},
		"htop": {"F10", "f2", "Meters"},
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Need(program)
			term := m.Start(smallWindow)
			term.Enter(program)
			term.Expect(use.first)
			term.Press(use.key)
			term.Expect(use.then)
		})
	}
}

func TestShiftEnterAddsALineToAnAgentsPrompt(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex", "gemini", "copilot"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			term := rig.New(t).Start(rig.Window{})
			term.Enter(agent)
			term.SessionID()
			term.Type("MARK-a")
			term.Press("shift+enter")
			term.Say("MARK-b", "a", "b")
			if term.Shows("REPLY1") {
				t.Error("the first line was sent by itself")
			}
		})
	}
}
