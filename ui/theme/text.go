package theme

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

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

// Width is the number of cells that s takes. Styling takes none.
// It is ansi.StringWidth without the search for a grapheme at each ASCII letter, which was half of drawing a dialog.
func Width(s string) (width int) {
	for rest := s; rest != ""; {
		n, cells := 1, 1
		switch r, _ := utf8.DecodeRuneInString(rest); {
		case r >= ' ' && r <= '~' && (len(rest) == 1 || rest[1] < utf8.RuneSelf):
		case strings.HasPrefix(rest, "──"): // a border
			n = len("─")
		case r == ansi.ESC && styleLength(rest) > 0:
			n, cells = styleLength(rest), 0
		case unicode.IsControl(r) || r == utf8.RuneError:
			return ansi.StringWidth(s)
		default:
			var cluster string
			cluster, cells = ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			n = len(cluster)
		}
		rest, width = rest[n:], width+cells
	}
	return width
}

// styleLength is that of the SGR sequence that s starts with, or 0.
func styleLength(s string) int {
	body, isCSI := strings.CutPrefix(s, "\x1b[")
	end := strings.IndexFunc(body, func(r rune) bool { return r < '0' || r > ';' })
	if !isCSI || end < 0 || body[end] != 'm' {
		return 0
	}
	return len(s) - len(body) + end + 1
}

// Truncate cuts s, which may be styled, to at most width cells, ending it with
// "…" if anything was lost.
func Truncate(s string, width int) string {
	if width <= 0 {
		return ""
	}
	if Width(s) <= width {
		return s
	}
	return ansi.Truncate(s, width, "…")
}

// TruncateLeft is Truncate for text whose end matters most, such as a line being typed.
func TruncateLeft(s string, width int) string {
	over := Width(s) - width
	if over <= 0 {
		return s
	}
	if width <= 1 {
		return Truncate("…", width)
	}
	// A cut through a wide character keeps all of it, so cut again.
	for cut := over + 1; ; cut++ {
		if tail := ansi.TruncateLeft(s, cut, "…"); Width(tail) <= width {
			return tail
		}
	}
}

// TruncatePath cuts a plain path to at most width cells by leaving out folders
// from its middle. Its last part is cut only if that alone is too long.
func TruncatePath(path string, width int) string {
	if Width(path) <= width {
		return path
	}
	parts := strings.Split(path, "/")
	head := 1 // "~", or the first folder of a relative path
	if parts[0] == "" {
		head = 2
	}
	for tail := head + 1; tail < len(parts); tail++ {
		if short := strings.Join(parts[:head], "/") + "/…/" + strings.Join(parts[tail:], "/"); Width(short) <= width {
			return short
		}
	}
	last := parts[len(parts)-1]
	if Width("…/"+last) <= width {
		return "…/" + last
	}
	return Truncate(last, width)
}

// Pad makes s exactly width cells wide, by Truncate or by adding spaces.
func Pad(s string, width int) string {
	used := Width(s)
	if used > width || width <= 0 {
		s = Truncate(s, width)
		used = Width(s)
	}
	return s + strings.Repeat(" ", max(0, width-used))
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
