package importer

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// The longest name and remark, in characters, and the longest path, in bytes.
const (
	maxName   = 100
	maxRemark = 300
	maxPath   = 4096
)

// colourCodes would leave "[32m" behind if only their first character went.
var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;:]*m`) })

// plain makes one line of at most limit characters that a terminal only prints.
func plain(text string, limit int) string {
	var kept []rune
	for _, r := range strings.TrimSpace(colourCodes().ReplaceAllString(text, "")) {
		switch {
		case len(kept) == limit:
			return string(kept[:limit-1]) + "…"
		case unicode.IsSpace(r):
			kept = append(kept, ' ')
		case !unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			kept = append(kept, r)
		}
	}
	return string(kept)
}

// hasEscapes reports control characters other than tab and newline, which real paths and arguments can hold.
func hasEscapes(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' })
}

// isWord reports whether text can be a flag's value, and can't be a flag.
func isWord(text string) bool {
	return text != "" && len(text) <= maxName && text[0] != '-' && !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && r != '-' && r != '_'
	})
}

func isTerminal(paneType string) bool {
	return strings.EqualFold(strings.TrimSpace(paneType), "terminal")
}
