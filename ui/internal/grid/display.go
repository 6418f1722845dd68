package grid

import (
	"strconv"
	"unicode"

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

	width   int
	shown   []row
	padded  row      // the grid's row that is being shown, at its full width
	ends    []rowEnd // one for each row
	cursor  vt.Cursor
	pen     vt.Style
	reduced map[vt.Color]vt.Color
	body    []byte
}

// Forget makes the next Show clear the terminal. The grid must be Reset too.
func (d *Display) Forget() { d.width, d.shown = 0, nil }

// Show appends to out the bytes that bring the terminal in line with g.
func (d *Display) Show(out []byte, g *Grid, cursor vt.Cursor) []byte {
	d.body = d.body[:0]
	if d.width != g.width || len(d.shown) != g.height {
		d.width, d.padded = g.width, make(row, g.width)
		d.shown, d.ends = make([]row, g.height), make([]rowEnd, g.height)
		d.cursor, d.pen = vt.Cursor{X: unknown, Y: unknown, Shape: unknown}, vt.Style{}
		d.body = append(d.body, ansi.HideCursor+ansi.ResetStyle+ansi.EraseEntireScreen...)
	}
	d.unwrap(g)
	for y, touched := range g.touched {
		if touched.hi > 0 {
			d.showRow(y, g.rows[y].padInto(d.padded), touched)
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

func (d *Display) showRow(y int, want []cell, touched span) {
	have := d.shown[y]
	for x := touched.lo; x < touched.hi; x++ {
		if want[x] == have.at(x) || want[x].width == 0 {
			continue
		}
		d.approach(x, y, want)
		if n := countBlanks(want[x:touched.hi]); n >= minErase {
			d.setPen(vt.Style{})
			d.csi(n, "X")
			d.overwritten(x, x+n, y)
			copy(have[x:], want[x:x+n])
			x += n - 1
			continue
		}
		next := x + int(want[x].width)
		d.overwritten(x, next, y)
		// Redraw whatever a terminal that does not join this cluster spills over.
		spill := min(next+d.write(want[x]), d.width)
		have = have.reaching(spill, d.width)
		copy(have[x:next], want[x:])
		clear(have[next:spill])
		touched.hi = max(touched.hi, spill)
	}
	d.shown[y] = have
}

func countBlanks(cells []cell) int {
	for i := range cells {
		if cells[i] != blank() {
			return i
		}
	}
	return len(cells)
}

// approach moves to a cell, by writing the cells before it if that is shorter.
func (d *Display) approach(x, y int, row []cell) {
	if d.cursor.Y == y && d.cursor.X != unknown && x-d.cursor.X <= maxRewrite {
		for ; d.cursor.X < x && row[d.cursor.X].isASCII() && row[d.cursor.X].style() == d.pen; d.cursor.X++ {
			d.overwritten(d.cursor.X, x, y)
			d.body = row[d.cursor.X].appendText(d.body)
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
func (d *Display) write(c cell) (spill int) {
	d.setPen(c.style())
	first, count := c.chars()
	width, disputed := int(c.width), !agreedWidth(c)
	if disputed && (width == 2 || clings(first)) {
		d.csi(width, "X") // in case it is drawn narrow
	}
	d.cursor.X += width
	atEdge := d.cursor.X >= d.width
	if atEdge && count > 1 {
		// Without autowrap the cursor stops short, and marks would join the cell before.
		d.body = append(c.appendText(append(d.body, ansi.SetModeAutoWrap...)), ansi.ResetModeAutoWrap...)
		d.cursor.Y = unknown
	} else {
		d.body = c.appendText(d.body)
	}
	if disputed || atEdge {
		d.cursor.X = unknown
	}
	if disputed {
		return 2*count - width
	}
	return 0
}

// agreedWidth reports whether all terminals give a cell the same width: it is
// one character, and from none of the blocks that hold emoji or that Unicode has widened.
func agreedWidth(c cell) bool {
	r := c.char
	return r != 0 && (r < 0x2300 && !clings(r) || r >= 0x2500 && r < 0x25fd || r >= 0x2800 && r < 0x2900 ||
		r >= 0x3041 && r < 0x3248 || r >= 0x3250 && r < 0x4dc0 || r >= 0x4e00 && r < 0xd7a4)
}

// clings reports whether a character has a cell of its own by the C library's widths, and none on a terminal
// that goes by graphemes, such as a Hindi vowel sign.
func clings(r rune) bool {
	const softHyphen, firstArabic = '\u00ad', '\u0600'
	switch r {
	case softHyphen, 'ำ', 'ຳ', 'ൎ', 'ﾞ', 'ﾟ':
		return true
	default:
		return r >= firstArabic && unicode.In(r, unicode.Mc, unicode.Prepended_Concatenation_Mark)
	}
}

func (d *Display) csi(n int, final string) {
	d.body = append(strconv.AppendInt(append(d.body, "\x1b["...), int64(n), 10), final...)
}
