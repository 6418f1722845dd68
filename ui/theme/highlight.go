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
	done := 0
	for _, span := range spans {
		if span.Start > done {
			out.WriteString(style.Render(text[done:span.Start]))
		}
		out.WriteString(t.Match.Render(text[span.Start:span.End]))
		done = span.End
	}
	if done < len(text) {
		out.WriteString(style.Render(text[done:]))
	}
	return out.String()
}
