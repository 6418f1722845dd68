package theme

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/paneward/paneward/pane/posix"
)

// Plain makes s safe to draw on one line. Line breaks and tabs become spaces;
// other control characters and invalid UTF-8 become U+FFFD; the marks that
// reorder text are dropped.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case r == '\t', r == '\n', r == '\r', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)
}

// Age says how long before now then was, as in "4 min ago". It is empty for
// the zero time, and "just now" for the future, which a corrected clock gives.
func Age(now, then time.Time) string {
	const day = 24 * time.Hour
	switch d := now.Sub(then); {
	case then.IsZero():
		return ""
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%d h ago", d/time.Hour)
	default:
		return fmt.Sprintf("%d d ago", d/day)
	}
}

// Count is n and a noun with a regular plural: "1 pane", "3 panes".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// LineCounts is the size of a diff: "+12 −3".
func LineCounts(added, removed int) string { return fmt.Sprintf("+%d −%d", added, removed) }

// ShortPath writes the home folder at the start of path as "~". The result is Plain.
func ShortPath(path, home string) string {
	home = strings.TrimRight(home, "/")
	if rest, ok := strings.CutPrefix(path, home); ok && home != "" && (rest == "" || rest[0] == '/') {
		path = "~" + rest
	}
	return Plain(path)
}

// Command writes argv as one would type it in a shell. The result is Plain, and
// so is for showing, not for running.
func Command(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		if arg == "" || arg[0] == '=' || strings.ContainsFunc(arg, needsQuotes) {
			arg = posix.QuoteSh(arg)
		}
		words[i] = Plain(arg)
	}
	return strings.Join(words, " ")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@%+=:,./_-", r)
}
