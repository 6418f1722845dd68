package dialog

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// fieldLimit keeps a stray paste from filling a field.
const fieldLimit = 1024

// field is a line of editable text that only ever holds plain text.
type field struct{ textinput.Model }

func newField(th *theme.Theme, prompt, placeholder string) field {
	f := field{textinput.New()}
	f.Prompt, f.Placeholder, f.CharLimit = prompt, placeholder, fieldLimit
	f.PromptStyle, f.TextStyle, f.PlaceholderStyle = th.Key, th.Text, th.Muted
	f.Cursor.Style, f.Cursor.TextStyle = th.Text, th.Text
	f.Cursor.SetMode(cursor.CursorStatic)
	f.Focus()
	return f
}

// resize makes the prompt, the text and the cursor after it fit width.
func (f *field) resize(width int) {
	f.Width = max(1, width-theme.Width(f.Prompt)-1)
	// textinput scrolls only when the cursor leaves the view.
	at := f.Position()
	f.CursorStart()
	f.CursorEnd()
	f.SetCursor(at)
}

// edit applies a key and reports whether the text changed.
func (f *field) edit(msg tea.Msg) bool {
	key, ok := msg.(tea.KeyMsg)
	if !ok {
		return false
	}
	before := f.Value()
	key.Runes = []rune(theme.Plain(string(key.Runes)))
	f.Model, _ = f.Update(key)
	return f.Value() != before
}

// words is the text as a query for hasWords.
func (f *field) words() []string { return strings.Fields(strings.ToLower(f.Value())) }

// searchText is what hasWords looks in.
func searchText(parts ...string) string { return strings.ToLower(strings.Join(parts, " ")) }

func hasWords(text string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
