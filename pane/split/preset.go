package split

import (
	"math"
	"slices"
)

// Preset is a standard way to place any number of panes. The names are tmux's.
type Preset string

// The presets.
const (
	EvenHorizontal Preset = "even-horizontal" // side by side
	EvenVertical   Preset = "even-vertical"   // one above the other
	MainHorizontal Preset = "main-horizontal" // the first above the rest
	MainVertical   Preset = "main-vertical"   // the first to the left of the rest
	Tiled          Preset = "tiled"           // a grid
)

// mainShare is the first pane's part of a main layout.
const mainShare = 0.6

// Presets lists them in tmux's order.
func Presets() []Preset {
	return []Preset{EvenHorizontal, EvenVertical, MainHorizontal, MainVertical, Tiled}
}

// Tree places one or more panes, and keeps their reading order.
func (p Preset) Tree(panes []string) *Node {
	var leaves []*Node
	for _, pane := range panes {
		leaves = append(leaves, Leaf(pane))
	}
	switch p {
	case EvenHorizontal:
		return line(Row, leaves)
	case EvenVertical:
		return line(Column, leaves)
	case MainHorizontal:
		return Join(Column, mainShare, leaves[0], line(Row, leaves[1:]))
	case MainVertical:
		return Join(Row, mainShare, leaves[0], line(Column, leaves[1:]))
	}
	height := math.Ceil(math.Sqrt(float64(len(leaves))))
	var rows []*Node
	for row := range slices.Chunk(leaves, int(math.Ceil(float64(len(leaves))/height))) {
		rows = append(rows, line(Row, row))
	}
	return line(Column, rows)
}

// line gives trees equal shares along dir. Halving keeps the rounding of many dividers from adding up.
func line(dir Dir, parts []*Node) *Node {
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	half := len(parts) / 2
	return Join(dir, float64(half)/float64(len(parts)), line(dir, parts[:half]), line(dir, parts[half:]))
}

// Even gives the parts of every row and of every column equal shares. No pane changes its place.
func (n *Node) Even() *Node {
	if n == nil || n.IsLeaf() {
		return n
	}
	return line(n.Dir, n.evenParts(n.Dir))
}

func (n *Node) evenParts(dir Dir) []*Node {
	if n.Dir != dir {
		return []*Node{n.Even()}
	}
	return append(n.First.evenParts(dir), n.Second.evenParts(dir)...)
}

// Rotate moves every pane to the place of the one before it if by is 1, or after it if by is -1.
func (n *Node) Rotate(by int) *Node {
	panes, place := n.Panes(), -1
	return n.Rename(func(string) string {
		place++
		return panes[(place+by+len(panes))%len(panes)]
	})
}
