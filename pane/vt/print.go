package vt

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// lineDrawing is the DEC special graphics set, from '_' to '~'.
var lineDrawing = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

func (t *Terminal) penStyle() uint32 {
	if !t.penKnown {
		t.penID, t.penKnown = t.styles.id(t.cur.pen), true
	}
	return t.penID
}

// eraseStyle returns the style of cells erased now: only the pen's background.
func (t *Terminal) eraseStyle() uint32 {
	if t.cur.pen.BG == 0 {
		return 0
	}
	return t.styles.id(Style{BG: t.cur.pen.BG})
}

func (t *Terminal) printASCII(text []byte) {
	style := t.penStyle()
	if graphics := t.cur.graphics[t.cur.charset]; graphics || t.insertMode || t.noWrap {
		for _, b := range text {
			t.last = rune(b)
			if graphics && b >= '_' {
				t.last = lineDrawing[b-'_']
			}
			t.put(glyph{t.last, style}, 1)
		}
		return
	}
	t.last = rune(text[len(text)-1])
	for len(text) > 0 {
		if t.cur.x == t.cols {
			t.wrap()
		}
		cells := t.claim(min(len(text), t.cols-t.cur.x))
		for i, b := range text[:len(cells)] {
			cells[i] = glyph{rune(b), style}
		}
		text = text[len(cells):]
	}
}

func (t *Terminal) printRune(r rune) {
	if r >= 0x80 && r < 0xa0 { // C1 controls
		return
	}
	if r >= storedErased && r <= lastCluster {
		r = utf8.RuneError
	}
	width, solitary := shapeOf(r)
	if !t.join(r, solitary) && width > 0 {
		t.last = r
		t.put(glyph{r, t.penStyle()}, width)
	}
}

// join adds r to the cluster before the cursor, if it belongs there.
// Going by the grid makes the result the same wherever the output is cut.
func (t *Terminal) join(r rune, solitary bool) bool {
	row := t.screen().edit(t.cur.y).glyphs
	x := t.cur.x - 1
	if x < 0 || x >= len(row) || row[x].r == erased || r < utf8.RuneSelf {
		return false
	}
	if row[x].r == spacer {
		x--
	}
	base := row[x]
	if solitary && !isCluster(base.r) {
		if _, solitary := shapeOf(base.r); solitary {
			return false
		}
	}
	t.joined = utf8.AppendRune(append(t.joined[:0], t.text(base.r)...), r)
	cluster, width := ansi.FirstGraphemeCluster(t.joined, ansi.GraphemeWidth)
	if len(cluster) < len(t.joined) {
		return false
	}
	if len(cluster) > maxClusterBytes {
		return true
	}
	base.r, width = t.cluster(cluster), clamp(width, 1, 2)
	if x+width == t.cur.x || x+1 < len(row) && row[x+1].r == spacer && width == 2 {
		row[x] = base
		return true
	}
	// A variation selector has changed the width.
	sever(row, x+1)
	row[x], t.cur.x = glyph{}, x
	t.put(base, width)
	return true
}

// put writes one glyph at the cursor.
func (t *Terminal) put(c glyph, width int) {
	if t.cur.x+width > t.cols {
		if t.noWrap {
			return
		}
		t.wrap()
	}
	if t.insertMode {
		t.screen().insert(t.cur.y, t.cur.x, width, 0)
	}
	cells := t.claim(width)
	cells[0] = c
	if width == 2 {
		cells[1] = glyph{spacer, c.style}
	}
	if t.noWrap {
		t.cur.x = min(t.cur.x, t.cols-1)
	}
}

// claim moves the cursor over n cells, which the caller must fill.
func (t *Terminal) claim(n int) []glyph {
	r, x := t.screen().edit(t.cur.y), t.cur.x
	sever(r.glyphs, x)
	sever(r.glyphs, x+n)
	r.glyphs = extend(r.glyphs, x+n)
	t.cur.x += n
	return r.glyphs[x : x+n]
}

func (t *Terminal) wrap() {
	t.screen().edit(t.cur.y).wrapped = true
	t.lineFeed(0)
	t.cur.x = 0
}

// lineFeed moves down a row, scrolling in one of the given style at the bottom margin.
func (t *Terminal) lineFeed(style uint32) {
	if t.cur.y == t.bottom {
		t.scrollUp(1, style)
	} else if t.cur.y < t.rows-1 {
		t.cur.y++
	}
}

func (t *Terminal) scrollUp(n int, style uint32) {
	n = min(n, t.bottom-t.top+1)
	if t.top == 0 {
		t.archive(n)
	}
	t.screen().scroll(shift{t.top, t.bottom, n}, style)
}

// archive copies the top n rows of the main screen, if that is showing, to the history.
func (t *Terminal) archive(n int) {
	if t.alt != nil {
		return
	}
	for y := range n {
		t.packed = t.pack(t.packed, t.main.peek(y), t.main.rows[y].wrapped)
		t.history.add(t.packed)
	}
	t.history.trim()
}
