package theme

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Width is the number of cells that s takes. Styling takes none.
func Width(s string) int {
	if _, width, ok := measure(s, math.MaxInt); ok {
		return width
	}
	return ansi.StringWidth(s)
}

// measure finds how much of s fits in most cells. It is not ok if it meets a control other than styling.
// Package ansi looks for a grapheme at each ASCII letter, which was half of drawing a dialog.
func measure(s string, most int) (end, width int, ok bool) {
	for end < len(s) {
		rest, n, cells := s[end:], 1, 1
		switch r, _ := utf8.DecodeRuneInString(rest); {
		case r >= ' ' && r <= '~' && (len(rest) == 1 || rest[1] < utf8.RuneSelf):
		case strings.HasPrefix(rest, "──"): // a border
			n = len("─")
		case r == ansi.ESC && styleLength(rest) > 0:
			n, cells = styleLength(rest), 0
		case unicode.IsControl(r) || r == utf8.RuneError:
			return 0, 0, false
		default:
			var cluster string
			cluster, cells = ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			n = len(cluster)
		}
		if width+cells > most {
			break
		}
		end, width = end+n, width+cells
	}
	return end, width, true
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
	end, used, ok := measure(s, width-1)
	_, left, okToo := measure(s[end:], math.MaxInt)
	switch {
	case !ok || !okToo:
		return ansi.Truncate(s, width, "…")
	case used+left <= width:
		return s
	}
	return s[:end] + "…" + stylesIn(s[end:])
}

// stylesIn is the SGR sequences of a text.
func stylesIn(s string) (styles string) {
	for at := strings.IndexByte(s, ansi.ESC); at >= 0; at = strings.IndexByte(s, ansi.ESC) {
		n := styleLength(s[at:]) // 0 if a broken character has swallowed the ESC
		styles, s = styles+s[at:at+n], s[at+max(n, 1):]
	}
	return styles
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
