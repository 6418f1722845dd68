package record

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Condition holds if all of its tests do.
type Condition []Test

// Test says what the value at a path must be: any of Values, and none of those that start with "!".
// A value that ends in * is a prefix, so * alone is anything. "" is nothing, which includes false and null.
type Test struct {
	Path   string
	Values []string
}

// Is reports whether the condition holds for r.
func (r Record) Is(c Condition) bool {
	for _, test := range c {
		if !test.Accepts(r.word(test.Path)) {
			return false
		}
	}
	return true
}

// IsAny reports whether one of the conditions holds.
func (r Record) IsAny(conditions []Condition) bool { return slices.ContainsFunc(conditions, r.Is) }

// word is the first value at path that is something.
func (r Record) word(path string) (word string) {
	r.visit(path, func(value gjson.Result) {
		if word == "" && value.Type != gjson.False {
			word = value.String()
		}
	})
	return word
}

// Accepts reports whether a value passes the test.
func (t Test) Accepts(value string) bool {
	wanted, found := false, false
	for _, pattern := range t.Values {
		pattern, refused := strings.CutPrefix(pattern, "!")
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		matches := value == pattern || isPrefix && value != "" && strings.HasPrefix(value, prefix)
		if refused && matches {
			return false
		}
		wanted, found = wanted || !refused, found || matches
	}
	return found || !wanted
}
