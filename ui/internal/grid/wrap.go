package grid

import "github.com/charmbracelet/x/ansi"

// A terminal takes two rows for one line, when the user selects it or clicks a URL in it, only if it has
// wrapped the text there itself. Some keep that fact with the first row and some with the second.
// It goes when the row is erased, and in some when a cell beside the break is written.

// rowEnd is how the terminal takes the end of a row.
type rowEnd uint8

const (
	parted rowEnd = iota
	joined
	doubtful // it was joined, and has been drawn over
)

// unwrap erases the rows that the terminal has joined and should not.
func (d *Display) unwrap(g *Grid) {
	wrong := false
	for y, end := range d.ends {
		wrongAbove := wrong
		wrong = end != parted && !g.joins(y)
		if wrong || wrongAbove {
			d.eraseRow(y)
			g.touched[y] = span{0, g.width}
		}
	}
}

func (d *Display) eraseRow(y int) {
	d.moveTo(0, y)
	d.setPen(blank().style())
	d.csi(2, "K")
	fill(d.shown[y], blank())
	d.overwritten(0, d.width, y)
	d.ends[y] = parted
}

// overwritten notes that the columns from lo up to hi of row y have been drawn.
func (d *Display) overwritten(lo, hi, y int) {
	if lo == 0 && y > 0 && d.ends[y-1] == joined {
		d.ends[y-1] = doubtful
	}
	if hi >= d.width && d.ends[y] == joined {
		d.ends[y] = doubtful
	}
}

// wrap writes the cells on both sides of each new break again, and lets the terminal wrap between them.
func (d *Display) wrap(g *Grid) {
	for y, end := range d.ends {
		if end == joined || !g.joins(y) {
			continue
		}
		x := g.lastColumn(y)
		last, first := g.rows[y].at(x), g.rows[y+1].at(0)
		d.moveTo(x, y)
		d.body = append(d.body, ansi.SetModeAutoWrap...)
		if leftOver := first.width == 2 && last == blank(); !leftOver { // that column is no part of the text
			d.setPen(last.style())
			d.body = last.appendText(d.body)
		}
		d.setPen(first.style())
		d.body = append(first.appendText(d.body), ansi.ResetModeAutoWrap...)
		d.cursor.X, d.cursor.Y = unknown, unknown
		d.ends[y] = joined
	}
}

// joins reports whether row y wraps, between characters that every terminal would break it at.
func (g *Grid) joins(y int) bool {
	return g.wrapped[y] && g.width > 2 && agreedWidth(g.rows[y].at(g.lastColumn(y))) && agreedWidth(g.rows[y+1].at(0))
}

// lastColumn returns where the last character of row y starts.
func (g *Grid) lastColumn(y int) int {
	if g.rows[y].at(g.width-1).width == 0 {
		return g.width - 2
	}
	return g.width - 1
}
