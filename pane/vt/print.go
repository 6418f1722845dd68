package vt

import (
	"slices"
	"unicode/utf8"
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
	if r >= storedErased && r <= lastCluster {
		r = utf8.RuneError
	}
	s := shapeOf(r)
	if ordinary := s == 1 || s == 2; ordinary || s&unwanted == 0 && !t.join(r, s) && s.width() > 0 {
		t.last = r
		t.put(glyph{r, t.penStyle()}, s.width())
	}
}

// join adds r to the cell before the cursor, if it belongs there.
// Going by the grid makes the result the same wherever the output is cut.
func (t *Terminal) join(r rune, s shape) bool {
	row := t.screen().edit(t.cur.y).glyphs
	x := t.cur.x - 1
	if x < 0 || x >= len(row) || row[x].r == erased {
		return false
	}
	if row[x].r == spacer {
		x--
	}
	base := row[x]
	if s&pictograph != 0 && !isCluster(base.r) { // no joiner came before it
		return false
	}
	text := t.text(base.r)
	emoji := continuesEmoji(text, r)
	if !emoji && s.width() > 0 {
		return false
	}
	t.joined = utf8.AppendRune(append(t.joined[:0], text...), r)
	wide := x+1 < len(row) && row[x+1].r == spacer
	if noRoom := emoji && !wide && t.noWrap && x == t.cols-1; noRoom || len(t.joined) > maxClusterBytes {
		return true
	}
	base.r = t.cluster(t.joined)
	if wide || !emoji {
		row[x] = base
		return true
	}
	// The cell has become an emoji, and needs a second.
	if t.insertMode {
		t.screen().remove(t.cur.y, x, 1, 0)
	} else {
		row[x] = glyph{}
	}
	t.cur.x = x
	t.put(base, 2)
	return true
}

// put writes one glyph at the cursor.
func (t *Terminal) put(c glyph, width int) {
	switch {
	case t.cur.x+width <= t.cols:
	case !t.noWrap:
		t.wrap()
	case width == 1:
		t.cancelWrap()
	default:
		return
	}
	if t.insertMode {
		t.screen().insert(t.cur.y, t.cur.x, width, 0)
	}
	cells := t.claim(width)
	cells[0] = c
	if width == 2 {
		cells[1] = glyph{spacer, c.style}
	}
}

// repeat prints the last character n times more. Whole rows beyond a screenful
// are left out, so that a few bytes cannot ask for much work.
func (t *Terminal) repeat(n int) {
	if t.last == 0 {
		return
	}
	perRow := t.cols / shapeOf(t.last).width()
	if most := perRow * (t.rows + 1); n > most {
		n = most + (n-most)%perRow
	}
	for range n {
		t.printRune(t.last)
	}
}

// cancelWrap puts a cursor that is due to wrap back on the last column, as almost every control does in xterm.
func (t *Terminal) cancelWrap() { t.cur.x = min(t.cur.x, t.cols-1) }

// claim moves the cursor over n cells, which the caller must fill.
func (t *Terminal) claim(n int) []glyph {
	r, x := t.screen().edit(t.cur.y), t.cur.x
	sever(r.glyphs, x)
	sever(r.glyphs, x+n)
	if r.glyphs = extend(r.glyphs, x); len(r.glyphs) < x+n {
		r.glyphs = slices.Grow(r.glyphs, n)[:x+n] // not cleared, as they are about to be written
	}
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
	t.cancelWrap()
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
		t.packed = t.pack(t.packed, t.main.peek(y), t.main.rows[y].rowInfo)
		t.history.add(t.packed)
	}
	t.history.trim()
}
