package theme

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// Highlight draws plain text in a style, and marks the spans that a search has matched. They are in order, and do not overlap.
func (t *Theme) Highlight(text string, spans []Span, style lipgloss.Style) string {
	var out strings.Builder
	plain, marked, done := Inline(style), Inline(t.Match), 0
	for _, span := range spans {
		out.WriteString(plain(text[done:span.Start]))
		out.WriteString(marked(text[span.Start:span.End]))
		done = span.End
	}
	return out.String() + plain(text[done:])
}

// Inline is a Theme's style's Render, for plain text. It is many times quicker, as it does not measure the text.
func Inline(style lipgloss.Style) func(plain string) string {
	on, off, _ := strings.Cut(style.Render("x"), "x")
	return func(plain string) string {
		if plain == "" {
			return ""
		}
		return on + plain + off
	}
}
