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
	cells         []cell
	touched       []span // one for each row
	wrapped       []bool // the row's text runs on into the next
}

// span is the columns from lo up to, but not including, hi.
type span struct{ lo, hi int }

// Reset blanks the grid and gives it a size.
func (g *Grid) Reset(width, height int) {
	if width != g.width || height != g.height {
		*g = Grid{g.Restyle, width, height, make([]cell, width*height), make([]span, height), make([]bool, height)}
	}
	fill(g.cells, blank())
	clear(g.wrapped)
	for y := range g.touched {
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

func (g *Grid) row(y int) []cell { return g.cells[y*g.width : (y+1)*g.width] }

// Width returns the number of columns.
func (g *Grid) Width() int { return g.width }

// Touched reports whether row y was written since it was last shown.
func (g *Grid) Touched(y int) bool { return y < g.height && g.touched[y].hi > 0 }

// Put writes exactly width cells at a position, cutting cells or padding them
// with blanks. What falls outside the grid is dropped.
func (g *Grid) Put(x, y int, cells []vt.Cell, width int) {
	g.put(x, y, width, func(to []cell) int { return pack(to, cells) })
}

// PutLine is Put for a line, from its column left on.
func (g *Grid) PutLine(x, y int, line *Line, left, width int) {
	g.put(x, y, width, func(to []cell) int { return copy(to, line.cells[min(left, len(line.cells)):]) })
}

// put pads the cells that write did not fill.
func (g *Grid) put(x, y, width int, write func(to []cell) (filled int)) {
	end := min(x+width, g.width)
	if x < 0 || y < 0 || y >= g.height || end <= x {
		return
	}
	row := g.row(y)
	n := write(row[x:end])
	if g.Restyle != nil {
		restyle(row[x:x+n], g.Restyle)
	}
	fill(row[x+n:end], blank())

	// Both the cut and what it lands on may have split a wide character.
	if row[x].width == 0 {
		row[x].erase()
	}
	if row[end-1].width == 2 {
		row[end-1].erase()
	}
	if x > 0 && row[x-1].width == 2 {
		x--
		row[x].erase()
	}
	if end < g.width && row[end].width == 0 {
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
