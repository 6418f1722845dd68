package inbox

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"

	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/dialog"
)

// lineBreak stands for one in the single line that a draft has.
const lineBreak = "↵"

var markLineBreaks = strings.NewReplacer("\r\n", lineBreak, "\r", lineBreak, "\n", lineBreak)

// draft is a prompt being written. Whom it is for was settled when it was begun.
type draft struct {
	panes []string
	label string
	line  textinput.Model
}

func newDraft(panes []string, label string) *draft {
	d := &draft{panes: panes, label: label, line: textinput.New()}
	d.line.Cursor.SetMode(cursor.CursorStatic)
	d.line.Focus()
	return d
}

func (d *draft) edit(event input.Event) {
	switch e := event.(type) {
	case input.Paste:
		event = input.Paste(markLineBreaks.Replace(strings.Trim(string(e), "\r\n")))
	case input.Key:
		if e.Name == "shift+enter" || e.Name == "alt+enter" || e.Name == "ctrl+j" {
			event = input.Paste(lineBreak)
		}
	}
	for _, msg := range dialog.Messages(event) {
		d.line, _ = d.line.Update(msg)
	}
}

func (d *draft) text() string {
	return strings.TrimSpace(strings.ReplaceAll(d.line.Value(), lineBreak, "\n"))
}

func (d *draft) view() *ui.Draft {
	text, at := []rune(d.line.Value()), d.line.Position()
	return &ui.Draft{Label: d.label, Before: string(text[:at]), After: string(text[at:])}
}
