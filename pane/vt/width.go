package vt

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Shells and editors place their cursor by the C library's wcwidth, one character at a time, and so
// does a pane: a character with a width gets cells of its own, and one with none joins the cell before.
// The exception is Unicode's emoji sequences, each of which is one picture, two cells wide.

const (
	zeroWidthJoiner = '\u200d'
	emojiSelector   = '\ufe0f'
)

// shape is how a character takes part in that.
type shape uint8

const (
	widthBits  shape = 3
	pictograph shape = 4  // it can begin an emoji, or follow a joiner in one
	skinTone   shape = 8  // it modifies a pictograph
	flagHalf   shape = 16 // a regional indicator
	unwanted   shape = 32 // it would disturb the user's terminal beyond its own cell
)

func (s shape) width() int { return int(s & widthBits) }

// shapes caches shapeOf for all terminals: each entry is rune<<8 | shape.
var shapes [4096]atomic.Uint32

func shapeOf(r rune) shape {
	slot := &shapes[uint32(r)%uint32(len(shapes))]
	entry := slot.Load()
	if rune(entry>>8) != r {
		entry = uint32(r)<<8 | uint32(roleOf(r)|shape(wcwidth(r)))
		slot.Store(entry)
	}
	return shape(entry)
}

func roleOf(r rune) shape {
	switch {
	case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
		return unwanted
	case unicode.Is(unicode.Regional_Indicator, r):
		return flagHalf
	case r >= 0x1f3fb && r <= 0x1f3ff:
		return skinTone
	}
	// Go has no table of pictographs, but the segmenter lets nothing else follow a joiner.
	probe := "😀\u200d" + string(r)
	if cluster, _ := ansi.FirstGraphemeCluster(probe, ansi.GraphemeWidth); cluster == probe && unicode.In(r, unicode.S, unicode.P, unicode.Ll, unicode.Cn) {
		return pictograph
	}
	return 0
}

// wcwidth returns the columns that glibc gives a printable character.
func wcwidth(r rune) int {
	switch {
	case r == '\u00ad', unicode.In(r, unicode.Prepended_Concatenation_Mark, unicode.Regional_Indicator):
		return 1
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf),
		r >= 0x1160 && r <= 0x11ff, r >= 0xd7b0 && r <= 0xd7ff: // the vowels and finals of a Hangul syllable
		return 0
	case r >= 0x2630 && r <= 0x2637, r >= 0x268a && r <= 0x268f, r >= 0x1d300 && r <= 0x1d376: // ☰ and its like, wide only since Unicode 16
		return 1
	case r >= 0x3248 && r <= 0x324f:
		return 2
	}
	_, width := ansi.FirstGraphemeCluster(string(r), ansi.GraphemeWidth)
	if unicode.Is(unicode.Cn, r) { // newer than Go's tables
		return min(width, 2)
	}
	return clamp(width, 1, 2)
}

// continuesEmoji reports whether r makes an emoji sequence of the text in a cell, or a longer one.
func continuesEmoji(text string, r rune) bool {
	first, n := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	switch base, next := shapeOf(first), shapeOf(r); {
	case r == emojiSelector:
		return base&pictograph != 0 || strings.ContainsRune("#*0123456789", first) // these make keycaps
	case next&flagHalf != 0:
		return base&flagHalf != 0 && n == len(text)
	case next&skinTone != 0:
		return base&pictograph != 0 && (shapeOf(last)&pictograph != 0 || last == emojiSelector)
	default:
		return base&next&pictograph != 0 && last == zeroWidthJoiner
	}
}
