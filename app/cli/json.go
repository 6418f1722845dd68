package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

func printJSON[T any](e *env, value T) error {
	encoder := newJSONEncoder(e.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// newJSONEncoder is for all JSON that a command prints, which may hold any text and end up on a terminal.
func newJSONEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(controlEscaper{out})
	encoder.SetEscapeHTML(false)
	return encoder
}

// controlEscaper escapes the controls that JSON allows in a string and a terminal
// obeys: DEL, C1 and those that reorder text. An encoder writes it whole values.
type controlEscaper struct{ out io.Writer }

func (c controlEscaper) Write(text []byte) (int, error) {
	escaped := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r >= unicode.MaxASCII && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	_, err := c.out.Write(escaped)
	return len(text), err
}
