package dialog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui/theme"
)

func TestPalettePrefersWordsToScatteredLetters(t *testing.T) {
	commands := []Choice{
		{ID: "resume", Label: "Resume session in pane"},
		{ID: "restart", Label: "Restart server"},
		{ID: "split", Label: "Split right", Detail: "ctrl+b %"},
	}
	for query, want := range map[string]string{"": "resume", "rest": "restart", "sprt": "split", "right split": "split", "%": "split"} {
		wantIntent(t, press(NewPalette(testEnv(), commands), query, enter), Chosen{want})
	}
	wantIntent(t, press(NewPalette(testEnv(), commands), "zzz", enter), nil)
}

func TestChooserStartsOnTheCurrentChoiceAndTakesAClick(t *testing.T) {
	c := NewChooser(testEnv(), "Workspaces", []Choice{
		{ID: "w1", Label: "shop", Status: theme.Blocked},
		{ID: "w2", Label: "api", Detail: "2 panes", Current: true},
	})
	expect(t, c, "  ! shop", `>   api +2 panes`)
	wantIntent(t, clickOn(t, c, "shop"), Chosen{"w1"})
}

func TestPromptEditsItsInitialValue(t *testing.T) {
	wantIntent(t, press(NewPrompt(testEnv(), "Rename", "shop"), "<backspace>", "e é語 ", enter), Entered{"shoe é語"})
	wantIntent(t, press(NewPrompt(testEnv(), "Rename", "shop"), "<ctrl+u>", "enter", " x", "<alt+backspace>", enter), Entered{"enter"})
	wantIntent(t, send(NewPrompt(testEnv(), "Rename", ""), input.Paste("one\ntwo\n"), input.Key{Name: "enter"}), Entered{"one two"})
}

func TestPromptShowsTheEndOfALongValue(t *testing.T) {
	p := NewPrompt(testEnv(), "Rename", strings.Repeat("x", 40)+"tail")
	p.SetSize(20, 10)
	expect(t, p, "xtail")
}

func TestOnlyYConfirms(t *testing.T) {
	c := NewConfirm(testEnv(), "Close pane?", "vim is running in it.")
	expect(t, c, `╭─ Close pane\? ─`, "vim is running", "y yes · n no")
	for _, key := range []string{enter, " ", "x", "<alt+y>"} {
		wantIntent(t, press(c, key), nil)
	}
	wantIntent(t, send(c, input.Paste("y")), nil)
	wantIntent(t, press(c, "y"), Confirmed{})
	wantIntent(t, clickOn(t, c, "n no"), Cancel{})
	c.SetSize(80, 3) // the text takes the place of the hints
	wantIntent(t, clickOn(t, c, "vim"), nil)
}

func TestLongMessageScrolls(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	m := NewMessage(testEnv(), "Import", text.String())
	expect(t, m, "1-21/100")
	send(m, input.Mouse{Button: input.WheelDown})
	expect(t, m, "4-24/100")
	press(m, end)
	expect(t, m, "line 100")
}

func TestWrappingKeepsFlagsWhole(t *testing.T) {
	m := NewMessage(testEnv(), "Command", "claude --effort low --permission-mode plan")
	m.SetSize(36, 10)
	expect(t, m, "│ --permission-mode plan")
}

func TestHelpUsesTwoColumnsOnlyWhereTheyFit(t *testing.T) {
	h := NewHelp(testEnv(), "ctrl+a", []HelpRow{{"Panes", "%", "Split to the right"}, {"General", "d", "Detach from the server"}})
	expect(t, h, `press ctrl\+a`, "Panes +General")
	h.SetSize(40, 24)
	expect(t, h, "│ Panes +│", "│ General +│")
}
