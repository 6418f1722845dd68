package vt

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/hinshun/vt10x"
)

// grid is one screen's cells. vt10x stores and scrolls them.
//
// Writing a rune to vt10x costs two allocations, so changes are staged: a row is lifted out when it
// is first edited, and settle puts back only the cells that differ, when someone is about to look.
// Text that is overwritten or scrolled away before then, or rushes by in a flood, never reaches vt10x.
// vt10x sees only sequences written here, with numbers in range.
type grid struct {
	cols    int
	rows    []*gridRow
	store   vt10x.Terminal // nil until there is something to store
	pending shift          // scrolling that rows has had and store has not
	pen     uint32         // the style that store is writing in
	at      place          // where its cursor is, or nowhere. An echo goes just there.
	out     []byte
	scratch []glyph
}

type gridRow struct {
	glyphs  []glyph // the row's content while staged; missing glyphs are empty
	staged  bool
	stored  int    // the length of the row in store
	version uint64 // 0 from an edit until the next settle
	rowInfo
}

// rowInfo is what a row has besides its glyphs.
type rowInfo struct {
	wrapped bool
	marks   marks
}

// shift moves rows top to bottom, inclusive, up by n, or down if n is negative.
type shift struct{ top, bottom, n int }

func newGrid(cols, rows int) *grid {
	g := &grid{cols: cols, at: nowhere, rows: make([]*gridRow, rows)}
	for y := range g.rows {
		g.rows[y] = &gridRow{staged: true}
	}
	return g
}

// peek returns row y for reading. The result is valid until the next call on g.
func (g *grid) peek(y int) []glyph {
	if r := g.rows[y]; r.staged {
		return r.glyphs
	}
	g.scratch = g.load(y, g.scratch[:0])
	return g.scratch
}

// edit returns row y for changing.
func (g *grid) edit(y int) *gridRow {
	r := g.stage(y)
	r.version = 0
	return r
}

func (g *grid) stage(y int) *gridRow {
	r := g.rows[y]
	if !r.staged {
		r.glyphs, r.staged = g.load(y, r.glyphs[:0]), true
	}
	return r
}

func (g *grid) load(y int, dst []glyph) []glyph {
	n := g.rows[y].stored
	if p := g.pending; y >= p.top && y <= p.bottom {
		y += p.n
	}
	for x := range n {
		c := g.store.Cell(x, y)
		if c.Char == storedErased {
			c.Char = erased
		}
		dst = append(dst, glyph{c.Char, uint32(c.FG)})
	}
	return dst
}

// wipe fills row y with erased cells of the given style.
func (g *grid) wipe(y int, style uint32) {
	r := g.rows[y]
	r.glyphs, r.staged, r.rowInfo, r.version = r.glyphs[:0], true, rowInfo{}, 0
	if style != 0 {
		g.erase(y, 0, g.cols, style)
	}
}

// erase fills columns [from, to) of row y with erased cells of the given style.
func (g *grid) erase(y, from, to int, style uint32) {
	to = min(to, g.cols)
	if from >= to {
		return
	}
	r := g.edit(y)
	sever(r.glyphs, from)
	sever(r.glyphs, to)
	r.wrapped = r.wrapped && to < g.cols
	if style == 0 && to >= len(r.glyphs) {
		r.glyphs = r.glyphs[:min(from, len(r.glyphs))]
		return
	}
	r.glyphs = extend(r.glyphs, to)
	for x := from; x < to; x++ {
		r.glyphs[x] = glyph{erased, style}
	}
}

// insert opens n erased cells at column x of row y.
func (g *grid) insert(y, x, n int, style uint32) {
	n = min(n, g.cols-x)
	r := g.edit(y)
	r.glyphs = extend(r.glyphs, g.cols)
	sever(r.glyphs, x)
	sever(r.glyphs, g.cols-n)
	copy(r.glyphs[x+n:], r.glyphs[x:])
	for i := range n {
		r.glyphs[x+i] = glyph{erased, style}
	}
}

// remove closes up n cells at column x of row y.
func (g *grid) remove(y, x, n int, style uint32) {
	n = min(n, g.cols-x)
	r := g.edit(y)
	r.glyphs = extend(r.glyphs, g.cols)
	sever(r.glyphs, x)
	sever(r.glyphs, x+n)
	copy(r.glyphs[x:], r.glyphs[x+n:])
	for i := g.cols - n; i < g.cols; i++ {
		r.glyphs[i] = glyph{erased, style}
	}
}

// scroll carries out s, and wipes the rows that come in with the given style.
func (g *grid) scroll(s shift, style uint32) {
	region := g.rows[s.top : s.bottom+1]
	height := len(region)
	s.n = clamp(s.n, -height, height)
	if p := g.pending; p.top != s.top || p.bottom != s.bottom || (p.n < 0) != (s.n < 0) {
		g.applyShift()
	}
	g.pending = shift{s.top, s.bottom, clamp(g.pending.n+s.n, -height, height)}

	from, to := height-s.n, height
	if s.n < 0 {
		from, to = 0, -s.n
	}
	rotate(region, (s.n+height)%height)
	for y := s.top + from; y < s.top+to; y++ {
		g.rows[y].stored = 0
		g.wipe(y, style)
	}
}

func rotate(rows []*gridRow, n int) {
	if n == 1 {
		first := rows[0]
		copy(rows, rows[1:])
		rows[len(rows)-1] = first
		return
	}
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}

func (g *grid) applyShift() {
	s := g.pending
	if s.n == 0 {
		return
	}
	g.pending.n = 0
	if g.store == nil {
		return
	}
	g.out, g.at = appendCSI(g.out, 'r', s.top+1, s.bottom+1), nowhere
	if s.n > 0 {
		g.out = appendCSI(g.out, 'S', s.n)
	} else {
		g.out = appendCSI(g.out, 'T', -s.n)
	}
	g.send()
}

// settle gives edited rows a new version from clock, and moves staged rows into vt10x.
// If the whole screen has scrolled by since the last time, it is likely to again, and they wait.
func (g *grid) settle(clock *uint64) {
	flooded := g.pending.n == len(g.rows)
	g.applyShift()
	for y, r := range g.rows {
		if r.version == 0 {
			*clock++
			r.version = *clock
		}
		if !r.staged || flooded {
			continue
		}
		row := trimEmpty(r.glyphs)
		if g.store == nil && len(row) > 0 {
			g.store = vt10x.New(vt10x.WithSize(g.cols, len(g.rows)))
			g.out = append(g.out, "\x1b[?7l\x1b[30m"...) // no wrapping, and style 0
		}
		g.storeRow(y, row, r.stored)
		r.glyphs, r.staged, r.stored = row[:0], false, len(row)
	}
}

// storedCellBytes is what vt10x takes for each cell, used or not.
const storedCellBytes = 32

// unload stages every row and lets go of vt10x.
func (g *grid) unload() {
	for y := range g.rows {
		g.stage(y).stored = 0
	}
	g.store, g.pending, g.pen, g.at = nil, shift{}, 0, nowhere
}

// storeRow makes row y of vt10x, whose length was old, equal to row.
func (g *grid) storeRow(y int, row []glyph, old int) {
	const moveCost = 8 // writing this many cells again is no dearer than moving over them
	moveTo := func(x int) {
		if g.at.line != y || g.at.x > x || x-g.at.x > moveCost {
			g.out, g.at = appendCSI(g.out, 'H', y+1, x+1), place{y, x}
		}
		for g.at.x < x {
			g.appendGlyph(row[g.at.x])
		}
	}
	for x, c := range row {
		if have := g.store.Cell(x, y); have.Char != storedRune(c) || uint32(have.FG) != c.style {
			moveTo(x)
			g.appendGlyph(c)
		}
	}
	if old > len(row) {
		moveTo(len(row))
		g.out = appendCSI(g.out, 'K')
	}
	g.send()
}

func storedRune(c glyph) rune {
	if c.r == erased {
		return storedErased
	}
	return c.r
}

func (g *grid) appendGlyph(c glyph) {
	switch id := int(c.style); {
	case c.style == g.pen:
	case id < 8:
		g.out = appendCSI(g.out, 'm', 30+id)
	case id < 256:
		g.out = appendCSI(g.out, 'm', 38, 5, id)
	default:
		g.out = appendCSI(g.out, 'm', 38, 2, id>>16, id>>8&0xff, id&0xff)
	}
	g.pen, g.at.x = c.style, g.at.x+1 // past the last column it is of no use, as every x is before it
	g.out = utf8.AppendRune(g.out, storedRune(c))
}

func (g *grid) send() {
	if len(g.out) > 0 {
		_, _ = g.store.Write(g.out) // reading from a byte slice cannot fail
		g.out = g.out[:0]
	}
}

// usedRows returns how many rows there are up to the last with text.
func (g *grid) usedRows() int {
	n := len(g.rows)
	for n > 0 && textLen(g.peek(n-1)) == 0 {
		n--
	}
	return n
}

// visibleRows is usedRows, but a row of nothing but spaces does not count.
func (g *grid) visibleRows() int {
	n := len(g.rows)
	for n > 0 && !slices.ContainsFunc(g.peek(n-1), func(c glyph) bool { return c.r > ' ' }) {
		n--
	}
	return n
}

func appendCSI(b []byte, final byte, params ...int) []byte {
	b = append(b, "\x1b["...)
	for i, p := range params {
		if i > 0 {
			b = append(b, ';')
		}
		b = strconv.AppendInt(b, int64(p), 10)
	}
	return append(b, final)
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }
