package dialog

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// Choice is one thing to choose.
type Choice struct {
	ID      string
	Label   string
	Detail  string // shown at the right
	Status  theme.Status
	Current bool // the cursor starts here
	// Destructive keeps it from loose matches: only the starts of its words find it.
	Destructive bool
}

// Chosen names the Choice that the user took.
type Chosen struct{ ID string }

func (Chosen) intent() {}

// Chooser is a list that narrows as the user types. It ends in Chosen or Cancel.
type Chooser struct {
	menu
	verb    string
	choices []Choice
	marked  bool // some choice has a status
	filter  field
}

// NewChooser lists choices in the order given.
func NewChooser(env Env, title string, choices []Choice) *Chooser {
	c := &Chooser{verb: "choose", choices: choices, filter: newField(env.Theme, "/ ", "type to filter")}
	c.menu = newMenu(env, title, c.drawRow)
	c.marked = slices.ContainsFunc(choices, func(ch Choice) bool { return ch.Status != theme.None })
	c.show(c.matches(), slices.IndexFunc(choices, func(ch Choice) bool { return ch.Current }))
	c.SetSize(defaultCols, defaultRows)
	return c
}

// NewPalette is the Chooser of commands. Each one's Detail is its keys.
func NewPalette(env Env, commands []Choice) *Chooser {
	c := NewChooser(env, "Commands", commands)
	c.verb, c.filter.Prompt, c.filter.Placeholder = "run", ": ", "type a command"
	return c
}

func (c *Chooser) matches() []int { return rank(c.choices, c.filter.words()) }

// SetSize implements Dialog.
func (c *Chooser) SetSize(cols, rows int) {
	const width, mostRows = 60, 16
	c.arrange(cols, rows, width, 1, min(len(c.choices), mostRows), 0)
	c.filter.resize(c.inner())
}

// Update implements Dialog.
func (c *Chooser) Update(msg tea.Msg) Intent {
	msg = c.pressHint(msg, c.hints())
	hit, _ := c.click(msg)
	switch key := pressed(msg); {
	case key == "esc":
		return Cancel{}
	case key == "enter" || hit:
		if i := c.current(); i != noRow {
			return Chosen{c.choices[i].ID}
		}
	case c.move(msg, true):
	case c.filter.edit(msg):
		c.show(c.matches(), noRow)
	}
	return nil
}

// View implements Dialog.
func (c *Chooser) View() string {
	empty := "Nothing matches."
	if len(c.choices) == 0 {
		empty = "There is nothing to choose from."
	}
	return c.draw(c.body([]string{c.filter.View()}, empty, nil), c.hints(), c.position())
}

func (c *Chooser) hints() []key.Binding {
	return []key.Binding{hint("enter", c.verb), hint("esc", "cancel")}
}

func (c *Chooser) drawRow(index int) string {
	choice := c.choices[index]
	label := theme.Plain(choice.Label)
	if c.marked {
		label = c.Theme.Mark(choice.Status) + " " + label
	}
	cut := theme.Truncate
	if strings.HasPrefix(choice.Detail, "/") || strings.HasPrefix(choice.Detail, "~/") {
		cut = theme.TruncatePath
	}
	detail := cut(theme.Plain(choice.Detail), c.rowWidth()/2)
	return theme.Pad(label, c.rowWidth()-theme.Width(detail)-1) + " " + c.Theme.Muted.Render(detail)
}
