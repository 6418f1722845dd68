// Package jsonshape keeps the limits that JSON parsers have no setting for.
// A parser needs hundreds of bytes for each level and value that the text spends one or two on.
package jsonshape

import (
	"bytes"
	"fmt"
)

// MaxDepth is how deeply any text may nest.
const MaxDepth = 64

// ErrTooDeep means that a text nests more deeply.
var ErrTooDeep = fmt.Errorf("it is nested more than %d levels deep, which is the limit", MaxDepth)

// Check looks at JSON, which may have comments, before it is parsed. Whether it is valid is for the parser to say.
func Check(text []byte, maxValues int) error {
	depth, values := 0, 0
	for len(text) > 0 {
		c := text[0]
		text = text[1:]
		switch {
		case c == '"':
			text = afterString(text)
		case c == '/' && bytes.HasPrefix(text, []byte("/")):
			_, text, _ = bytes.Cut(text, []byte("\n"))
		case c == '/' && bytes.HasPrefix(text, []byte("*")):
			_, text, _ = bytes.Cut(text[1:], []byte("*/"))
		case c == '{' || c == '[':
			depth++
			values++
		case c == '}' || c == ']':
			depth--
		case c == ',':
			values++
		}
		if depth > MaxDepth {
			return ErrTooDeep
		}
		if values > maxValues {
			return fmt.Errorf("it holds more than %d values, which is the limit", maxValues)
		}
	}
	return nil
}

// afterString is what follows the closing quote.
func afterString(text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[i+1:]
		}
	}
	return nil
}
