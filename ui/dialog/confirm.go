package dialog

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// Confirmed means that the user said yes.
type Confirmed struct{}

func (Confirmed) intent() {}

// Confirm asks a question. Only a typed y ends in Confirmed, so that neither a
// stray Enter nor a paste destroys anything; n and Esc end in Cancel.
type Confirm struct {
	page
	text string
}

// NewConfirm has the question as its title. The text below it may be empty.
func NewConfirm(env Env, question, text string) *Confirm {
	c := &Confirm{newPage(env, question), text}
	c.SetSize(defaultCols, defaultRows)
	return c
}

// SetSize implements Dialog.
func (c *Confirm) SetSize(cols, rows int) { c.fillText(cols, rows, c.text) }

// Update implements Dialog.
func (c *Confirm) Update(msg tea.Msg) Intent {
	msg = c.pressHint(msg, c.hints())
	switch pressed(msg) {
	case "y", "Y":
		return Confirmed{}
	case "n", "N", "esc", "q":
		return Cancel{}
	}
	c.scroll(msg)
	return nil
}

// View implements Dialog.
func (c *Confirm) View() string { return c.drawPage(c.hints()) }

func (c *Confirm) hints() []key.Binding { return []key.Binding{hint("y", "yes"), hint("n", "no")} }
