package grid

import (
	"slices"

	"github.com/paneward/paneward/pane/vt"
)

// Line is a row that is kept to be drawn again. It is packed, and leaves out the blanks at its
// end: as vt.Cells, a screen of 200 by 50 would take 640 kB for each terminal, even when empty.
type Line struct {
	cells []cell
	width int
}

// Set copies cells into the line.
func (l *Line) Set(cells []vt.Cell) {
	n := len(cells)
	for n > 0 && cells[n-1].Text == " " && sameStyle(&cells[n-1].Style, &vt.Style{}) {
		n--
	}
	l.cells, l.width = slices.Grow(l.cells[:0], n)[:n], len(cells)
	pack(l.cells, cells)
}

// Width returns the number of columns, blank or not.
func (l *Line) Width() int { return l.width }
