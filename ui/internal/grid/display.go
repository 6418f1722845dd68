package grid

import (
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/pane/vt"
)

const (
	unknown    = -1  // a cursor position or shape that must be set before it is relied on
	smallFrame = 128 // bytes that arrive too quickly to be seen half drawn
	minErase   = 8   // blanks that are shorter erased than written
	maxRewrite = 4   // unchanged cells that are shorter written than skipped
)

// Display is what a real terminal shows. The caller turns the terminal's
// autowrap off, and writes to it everything that Show returns, in order.
type Display struct {
	Profile colorprofile.Profile

	shown   Grid
	ends    []rowEnd // one for each row
	cursor  vt.Cursor
	pen     vt.Style
	reduced map[vt.Color]vt.Color
	body    []byte
}

// Forget makes the next Show clear the terminal. The grid must be Reset too.
func (d *Display) Forget() { d.shown = Grid{} }

// Show appends to out the bytes that bring the terminal in line with g.
func (d *Display) Show(out []byte, g *Grid, cursor vt.Cursor) []byte {
	d.body = d.body[:0]
	if d.shown.width != g.width || d.shown.height != g.height {
		d.shown.Reset(g.width, g.height)
		d.ends = make([]rowEnd, g.height)
		d.cursor, d.pen = vt.Cursor{X: unknown, Y: unknown, Shape: unknown}, vt.Style{}
		d.body = append(d.body, ansi.HideCursor+ansi.ResetStyle+ansi.EraseEntireScreen...)
	}
	d.unwrap(g)
	for y, touched := range g.touched {
		if touched.hi > 0 {
			d.showRow(y, g.row(y), touched)
			g.touched[y] = span{}
		}
	}
	d.wrap(g)
	d.body = d.pen.AppendLink(d.body, vt.Style{})
	large := len(d.body) > smallFrame
	if large {
		out = append(out, ansi.SetModeSynchronizedOutput...)
	}
	if d.cursor.Visible && (large || !cursor.Visible) {
		out, d.cursor.Visible = append(out, ansi.HideCursor...), false
	}
	d.moveTo(cursor.X, cursor.Y) // even a hidden one: an input method draws there
	if cursor.Visible {
		d.showCursor(cursor)
	}
	out = append(out, d.body...)
	if large {
		out = append(out, ansi.ResetModeSynchronizedOutput...)
	}
	return out
}

func (d *Display) showCursor(c vt.Cursor) {
	if c.Shape != d.cursor.Shape {
		d.csi(c.Shape, " q")
	}
	if !d.cursor.Visible {
		d.body = append(d.body, ansi.ShowCursor...)
	}
	d.cursor = c
}

func (d *Display) showRow(y int, want []vt.Cell, touched span) {
	have := d.shown.row(y)
	for x := touched.lo; x < touched.hi; x++ {
		if want[x] == have[x] || want[x].Width == 0 {
			continue
		}
		d.approach(x, y, want)
		if n := countBlanks(want[x:touched.hi]); n >= minErase {
			d.setPen(vt.Style{})
			d.csi(n, "X")
			d.overwritten(x, x+n, y)
			x += copy(have[x:x+n], want[x:]) - 1
			continue
		}
		next := x + want[x].Width
		copy(have[x:next], want[x:])
		d.overwritten(x, next, y)
		// Redraw whatever a terminal that does not join this cluster spills over.
		spill := min(next+d.write(want[x]), len(have))
		clear(have[next:spill])
		touched.hi = max(touched.hi, spill)
	}
}

func countBlanks(cells []vt.Cell) int {
	for i := range cells {
		if cells[i] != blank() {
			return i
		}
	}
	return len(cells)
}

// approach moves to a cell, by writing the cells before it if that is shorter.
func (d *Display) approach(x, y int, row []vt.Cell) {
	if d.cursor.Y == y && d.cursor.X != unknown && x-d.cursor.X <= maxRewrite {
		for ; d.cursor.X < x && len(row[d.cursor.X].Text) == 1 && row[d.cursor.X].Style == d.pen; d.cursor.X++ {
			d.overwritten(d.cursor.X, x, y)
			d.body = append(d.body, row[d.cursor.X].Text...)
		}
	}
	d.moveTo(x, y)
}

func (d *Display) moveTo(x, y int) {
	switch {
	case y != d.cursor.Y:
		d.csi(y+1, ";")
		d.body = append(strconv.AppendInt(d.body, int64(x+1), 10), 'H')
	case x != d.cursor.X:
		d.csi(x+1, "G")
	}
	d.cursor.X, d.cursor.Y = x, y
}

// write draws a cell at the cursor, and returns how many more columns than its
// width it might take on a terminal that measures it differently.
func (d *Display) write(c vt.Cell) (spill int) {
	d.setPen(c.Style)
	disputed := len(c.Text) > 1 && !agreedWidth(c.Text)
	if disputed && (c.Width == 2 || clings(c.Text)) {
		d.csi(c.Width, "X") // in case it is drawn narrow
	}
	d.cursor.X += c.Width
	atEdge := d.cursor.X >= d.shown.width
	if atEdge && utf8.RuneCountInString(c.Text) > 1 {
		// Without autowrap the cursor stops short, and marks would join the cell before.
		d.body = append(append(append(d.body, ansi.SetModeAutoWrap...), c.Text...), ansi.ResetModeAutoWrap...)
		d.cursor.Y = unknown
	} else {
		d.body = append(d.body, c.Text...)
	}
	if disputed || atEdge {
		d.cursor.X = unknown
	}
	if disputed {
		return 2*utf8.RuneCountInString(c.Text) - c.Width
	}
	return 0
}

// agreedWidth reports whether all terminals give text the same width: it is
// one character, and from none of the blocks that hold emoji or that Unicode has widened.
func agreedWidth(text string) bool {
	r, n := utf8.DecodeRuneInString(text)
	return n == len(text) && (r < 0x2300 && !clings(text) || r >= 0x2500 && r < 0x25fd || r >= 0x2800 && r < 0x2900 ||
		r >= 0x3041 && r < 0x3248 || r >= 0x3250 && r < 0x4dc0 || r >= 0x4e00 && r < 0xd7a4)
}

// clings reports whether text has a cell of its own by the C library's widths, and none on a terminal
// that goes by graphemes, such as a Hindi vowel sign.
func clings(text string) bool {
	const softHyphen, firstArabic = '\u00ad', '\u0600'
	switch r, _ := utf8.DecodeRuneInString(text); r {
	case softHyphen, 'ำ', 'ຳ', 'ൎ', 'ﾞ', 'ﾟ':
		return true
	default:
		return r >= firstArabic && unicode.In(r, unicode.Mc, unicode.Prepended_Concatenation_Mark)
	}
}

func (d *Display) csi(n int, final string) {
	d.body = append(strconv.AppendInt(append(d.body, "\x1b["...), int64(n), 10), final...)
}
