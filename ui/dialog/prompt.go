package dialog

import (
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// Entered is the text that the user typed: plain, trimmed and possibly empty.
type Entered struct{ Text string }

func (Entered) intent() {}

// Prompt asks for one line of text. It ends in Entered or Cancel.
type Prompt struct {
	frame
	text field
}

// NewPrompt starts with initial in the field and the cursor after it.
func NewPrompt(env Env, title, initial string) *Prompt {
	p := &Prompt{frame: newFrame(env, title), text: newField(env.Theme, "> ", "")}
	p.text.SetValue(theme.Plain(initial))
	p.SetSize(defaultCols, defaultRows)
	return p
}

// SetSize implements Dialog.
func (p *Prompt) SetSize(cols, rows int) {
	p.resize(cols, rows, max(56, p.titleWidth()), 1)
	p.text.resize(p.inner())
}

// Update implements Dialog.
func (p *Prompt) Update(msg tea.Msg) Intent {
	msg = p.pressHint(msg, p.hints())
	switch pressed(msg) {
	case "esc":
		return Cancel{}
	case "enter":
		return Entered{strings.TrimSpace(p.text.Value())}
	}
	p.text.edit(msg)
	return nil
}

// View implements Dialog.
func (p *Prompt) View() string { return p.draw([]string{p.text.View()}, p.hints(), "") }

func (p *Prompt) hints() []key.Binding {
	return []key.Binding{hint("enter", "accept"), hint("ctrl+u", "clear"), hint("esc", "cancel")}
}
