package split

// Side is a direction on the screen.
type Side int

// The four sides.
const (
	Left Side = iota
	Right
	Up
	Down
)

// axis returns the kind of split that has halves on this side, and whether
// coordinates grow (1) or shrink (-1) towards it.
func (s Side) axis() (dir Dir, sign int) {
	switch s {
	case Left:
		return Row, -1
	case Right:
		return Row, 1
	case Up:
		return Column, -1
	default:
		return Column, 1
	}
}

func (d Dir) across() Dir {
	if d == Row {
		return Column
	}
	return Row
}

// Neighbour returns the nearest pane on one side of a pane, or "" if there is
// none. Of several as near, it takes the one with the longest shared edge.
func (l Layout) Neighbour(pane string, side Side) string {
	dir, sign := side.axis()
	from := l.Rect(pane)
	start, length := from.span(dir)
	best, bestGap, bestShared := "", 0, 0
	for _, p := range l.Panes {
		otherStart, otherLength := p.Rect.span(dir)
		gap := otherStart - (start + length)
		if sign < 0 {
			gap = start - (otherStart + otherLength)
		}
		shared := overlap(from, p.Rect, dir.across())
		if gap < 0 || shared <= 0 {
			continue
		}
		if best == "" || gap < bestGap || gap == bestGap && shared > bestShared {
			best, bestGap, bestShared = p.Pane, gap, shared
		}
	}
	return best
}

func overlap(a, b Rect, dir Dir) int {
	aStart, aLength := a.span(dir)
	bStart, bLength := b.span(dir)
	return min(aStart+aLength, bStart+bLength) - max(aStart, bStart)
}

// Resize moves an edge of the pane some cells towards a side. As in tmux, that
// is its right or bottom edge, or the opposite one for the last pane in line.
func (n *Node) Resize(area Rect, pane string, side Side, cells int) *Node {
	dir, sign := side.axis()
	layout := n.Arrange(area)
	rect := layout.Rect(pane)
	start, length := rect.span(dir)
	for _, edge := range []int{start + length, start - 1} {
		for _, d := range layout.Dividers {
			if at, _ := d.Rect.span(dir); d.Dir == dir && at == edge && overlap(rect, d.Rect, dir.across()) > 0 {
				return n.moveDivider(d, d.path, edge+sign*cells)
			}
		}
	}
	return n
}

// Drag moves a divider as near to a cell as the panes allow. The divider may
// come from the layout in which the drag began.
func (n *Node) Drag(d Divider, x, y int) *Node {
	to, _ := Rect{X: x, Y: y}.span(d.Dir)
	return n.moveDivider(d, d.path, to)
}

func (n *Node) moveDivider(d Divider, path string, to int) *Node {
	if n == nil || n.IsLeaf() {
		return n
	}
	moved := *n
	start, length := d.area.span(d.Dir)
	switch {
	case path == "" && n.Dir == d.Dir:
		moved.Ratio = float64(n.clamp(to-start, length)) / float64(length-1)
	case path == "":
		return n // the tree changed under the drag
	case path[:1] == toFirst:
		moved.First = n.First.moveDivider(d, path[1:], to)
	default:
		moved.Second = n.Second.moveDivider(d, path[1:], to)
	}
	return &moved
}
