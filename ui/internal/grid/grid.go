// Package grid keeps a terminal's screen as cells, and turns changes to them
// into the few bytes that make the real terminal match.
package grid

import "github.com/paneward/paneward/pane/vt"

// Grid is the screen as it should be. It never holds half of a wide character,
// and it remembers which cells were touched since a Display last showed it.
type Grid struct {
	// Restyle, unless nil, changes the style of every cell that is put.
	Restyle func(vt.Style) vt.Style

	width, height int
	rows          []row
	touched       []span // one for each row
	wrapped       []bool // the row's text runs on into the next
}

// span is the columns from lo up to, but not including, hi.
type span struct{ lo, hi int }

// Reset blanks the grid and gives it a size.
func (g *Grid) Reset(width, height int) {
	if width != g.width || height != g.height {
		*g = Grid{g.Restyle, width, height, make([]row, height), make([]span, height), make([]bool, height)}
	}
	clear(g.wrapped)
	for y := range g.touched {
		fill(g.rows[y], blank())
		g.touched[y] = span{0, width}
	}
}

func fill(cells []cell, with cell) {
	if len(cells) == 0 {
		return
	}
	cells[0] = with
	for n := 1; n < len(cells); n *= 2 {
		copy(cells[n:], cells[:n])
	}
}

// Width returns the number of columns.
func (g *Grid) Width() int { return g.width }

// Touched reports whether row y was written since it was last shown.
func (g *Grid) Touched(y int) bool { return y < g.height && g.touched[y].hi > 0 }

// Put writes exactly width cells at a position, cutting cells or padding them
// with blanks. What falls outside the grid is dropped.
func (g *Grid) Put(x, y int, cells []vt.Cell, width int) {
	g.put(x, y, width, len(cells), func(to []cell) { pack(to, cells) })
}

// PutLine is Put for a line, from its column left on.
func (g *Grid) PutLine(x, y int, line *Line, left, width int) {
	cells := line.cells[min(left, len(line.cells)):]
	g.put(x, y, width, len(cells), func(to []cell) { copy(to, cells) })
}

// put has write fill as many of count cells as fit, and pads the rest.
func (g *Grid) put(x, y, width, count int, write func(to []cell)) {
	end := min(x+width, g.width)
	if x < 0 || y < 0 || y >= g.height || end <= x {
		return
	}
	filled := min(x+count, end)
	row := g.rows[y].reaching(filled, g.width)
	g.rows[y] = row
	write(row[x:filled])
	if g.Restyle != nil {
		restyle(row[x:filled], g.Restyle)
	}
	fill(row.part(filled, end), blank())

	// Both the cut and what it lands on may have split a wide character.
	if row.at(x).width == 0 {
		row[x].erase()
	}
	if row.at(end-1).width == 2 {
		row[end-1].erase()
	}
	if x > 0 && row.at(x-1).width == 2 {
		x--
		row[x].erase()
	}
	if row.at(end).width == 0 {
		row[end].erase()
		end++
	}
	if was := g.touched[y]; was.hi > 0 {
		x, end = min(x, was.lo), max(end, was.hi)
	}
	g.touched[y], g.wrapped[y] = span{x, end}, false
}

// Wrap says that the text of row y runs on into the next, until something else is put on it.
func (g *Grid) Wrap(y int) {
	if y+1 < g.height {
		g.wrapped[y] = true
	}
}
