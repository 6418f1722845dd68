package split

import "math"

// Rect is a rectangle of cells, counted from 0 at the top left.
type Rect struct{ X, Y, W, H int }

// Empty reports whether the rectangle has no cells.
func (r Rect) Empty() bool { return r.W <= 0 || r.H <= 0 }

// Contains reports whether a cell is inside the rectangle.
func (r Rect) Contains(x, y int) bool {
	return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H
}

// span returns the start and length along the axis that dir divides.
func (r Rect) span(dir Dir) (start, length int) {
	if dir == Row {
		return r.X, r.W
	}
	return r.Y, r.H
}

// slice returns the part of r that has the given span.
func (r Rect) slice(dir Dir, start, length int) Rect {
	if dir == Row {
		return Rect{start, r.Y, length, r.H}
	}
	return Rect{r.X, start, r.W, length}
}

// Layout is a tree laid out in an area. Panes and dividers never overlap, and
// together they cover the area.
type Layout struct {
	Panes    []Placed // every pane, in reading order
	Dividers []Divider
}

// Placed is where a pane is. A pane that got no room has the zero Rect.
type Placed struct {
	Pane string
	Rect Rect
}

// Divider is the line, one cell thick, between the halves of a split.
type Divider struct {
	Rect Rect
	Dir  Dir // the split's direction: a Row has an upright divider

	path string // the turns from the root to the split
	area Rect   // all of the split
}

const (
	toFirst  = "1"
	toSecond = "2"
)

// Rect returns a pane's place, or the zero Rect if it has none.
func (l Layout) Rect(pane string) Rect {
	for _, p := range l.Panes {
		if p.Pane == pane {
			return p.Rect
		}
	}
	return Rect{}
}

// Arrange lays the tree out in an area of any size. Ratios give way so that
// every pane gets a cell if that can be done; if not, later panes go without.
func (n *Node) Arrange(area Rect) Layout {
	var l Layout
	if n != nil {
		l.place(n, area, "")
	}
	return l
}

func (l *Layout) place(n *Node, area Rect, path string) {
	if area.Empty() {
		for _, pane := range n.Panes() {
			l.Panes = append(l.Panes, Placed{Pane: pane})
		}
		return
	}
	if n.IsLeaf() {
		l.Panes = append(l.Panes, Placed{n.Pane, area})
		return
	}
	start, length := area.span(n.Dir)
	if length < minSplit {
		l.place(n.First, area, path+toFirst)
		l.place(n.Second, Rect{}, "")
		return
	}
	size := n.clamp(int(math.Round(n.Ratio*float64(length-1))), length)
	l.Dividers = append(l.Dividers, Divider{area.slice(n.Dir, start+size, 1), n.Dir, path, area})
	l.place(n.First, area.slice(n.Dir, start, size), path+toFirst)
	l.place(n.Second, area.slice(n.Dir, start+size+1, length-size-1), path+toSecond)
}

// minSplit is the length of two panes and their divider.
const minSplit = 3

// clamp limits the first half's size so that the panes of both halves fit.
func (n *Node) clamp(size, length int) int {
	size = min(size, length-1-n.Second.need(n.Dir))
	size = max(size, n.First.need(n.Dir))
	return min(size, length-2)
}

// need returns the least length along dir that gives every pane a cell.
func (n *Node) need(dir Dir) int {
	switch {
	case n.IsLeaf():
		return 1
	case n.Dir == dir:
		return n.First.need(dir) + 1 + n.Second.need(dir)
	}
	return max(n.First.need(dir), n.Second.need(dir))
}

// CanSplit reports whether the pane is large enough to be halved.
func (l Layout) CanSplit(pane string, dir Dir) bool {
	_, length := l.Rect(pane).span(dir)
	return length >= minSplit
}
