// Package split is the binary tree that divides a workspace into panes, and
// the arithmetic that turns it into rectangles.
package split

import (
	"errors"
	"fmt"
)

// MaxPanes is the most panes that a valid tree holds.
const MaxPanes = 1000

// Dir says how a split places its two halves.
type Dir string

// The two kinds of split.
const (
	Row    Dir = "row"    // side by side
	Column Dir = "column" // one above the other
)

// Node is a pane or a split of two nodes; nil is the tree with no panes.
// Nodes never change once made, so trees may be shared freely. The JSON form
// is stored in snapshots and must stay readable. The caller validates a tree
// that came from outside, and keeps pane ids unique.
type Node struct {
	Pane   string  `json:"pane,omitempty"`
	Dir    Dir     `json:"dir,omitempty"`
	Ratio  float64 `json:"ratio,omitempty"` // the first half's share
	First  *Node   `json:"first,omitempty"`
	Second *Node   `json:"second,omitempty"`
}

// Leaf returns the tree of one pane.
func Leaf(pane string) *Node { return &Node{Pane: pane} }

// Join puts two trees together. If one is empty it returns the other, and a
// ratio that is not strictly between 0 and 1 becomes a half.
func Join(dir Dir, ratio float64, first, second *Node) *Node {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	case !validRatio(ratio):
		ratio = 0.5
	}
	return &Node{Dir: dir, Ratio: ratio, First: first, Second: second}
}

func validRatio(r float64) bool { return r > 0 && r < 1 }

// IsLeaf reports whether the tree is exactly one pane.
func (n *Node) IsLeaf() bool { return n != nil && n.Pane != "" }

// Panes lists the panes in reading order: first halves before second ones.
func (n *Node) Panes() []string { return n.appendPanes(nil) }

func (n *Node) appendPanes(panes []string) []string {
	switch {
	case n == nil:
		return panes
	case n.IsLeaf():
		return append(panes, n.Pane)
	}
	return n.Second.appendPanes(n.First.appendPanes(panes))
}

// Has reports whether the pane is in the tree.
func (n *Node) Has(pane string) bool {
	switch {
	case n == nil:
		return false
	case n.IsLeaf():
		return n.Pane == pane
	}
	return n.First.Has(pane) || n.Second.Has(pane)
}

// Split halves a pane and puts the added one to its right or below it. An
// empty tree becomes the added pane; any other tree without pane is unchanged.
func (n *Node) Split(pane string, dir Dir, added string) *Node {
	return n.SplitOff(pane, dir, added, 0.5)
}

// SplitOff is Split that gives the added pane a share of the room, or half if that is not between 0 and 1.
func (n *Node) SplitOff(pane string, dir Dir, added string, share float64) *Node {
	if n == nil {
		return Leaf(added)
	}
	return n.replace(func(leaf *Node) *Node {
		if leaf.Pane == pane {
			return Join(dir, 1-share, leaf, Leaf(added))
		}
		return leaf
	})
}

// Remove takes a pane out and gives its room to its sibling.
func (n *Node) Remove(pane string) *Node {
	return n.Filter(func(p string) bool { return p != pane })
}

// Filter returns the tree of the panes to keep.
func (n *Node) Filter(keep func(pane string) bool) *Node {
	return n.replace(func(leaf *Node) *Node {
		if keep(leaf.Pane) {
			return leaf
		}
		return nil
	})
}

// Rename gives every pane a new id, in reading order. An empty id removes it.
func (n *Node) Rename(rename func(pane string) string) *Node {
	return n.replace(func(leaf *Node) *Node {
		if id := rename(leaf.Pane); id != "" {
			return Leaf(id)
		}
		return nil
	})
}

// Swap exchanges the places of two panes, if both are in the tree.
func (n *Node) Swap(a, b string) *Node {
	if !n.Has(a) || !n.Has(b) {
		return n
	}
	return n.Rename(func(pane string) string {
		switch pane {
		case a:
			return b
		case b:
			return a
		}
		return pane
	})
}

// replace maps every leaf to a tree, sharing the branches that stay the same.
func (n *Node) replace(with func(leaf *Node) *Node) *Node {
	switch {
	case n == nil:
		return nil
	case n.IsLeaf():
		return with(n)
	}
	first, second := n.First.replace(with), n.Second.replace(with)
	if first == n.First && second == n.Second {
		return n
	}
	return Join(n.Dir, n.Ratio, first, second)
}

// Validate says what is wrong with a tree that was read from a file. The
// empty tree is valid.
func (n *Node) Validate() error {
	if n == nil {
		return nil
	}
	return n.validate(map[string]bool{}, 0)
}

func (n *Node) validate(seen map[string]bool, depth int) error {
	switch {
	case n == nil:
		return errors.New("a split lacks one of its halves")
	case len(seen) >= MaxPanes || depth >= MaxPanes:
		return fmt.Errorf("the layout has more than %d panes", MaxPanes)
	case n.IsLeaf() && *n != (Node{Pane: n.Pane}):
		return fmt.Errorf("%q is both a pane and a split", n.Pane)
	case n.IsLeaf() && seen[n.Pane]:
		return fmt.Errorf("pane %q appears twice", n.Pane)
	case n.IsLeaf():
		seen[n.Pane] = true
		return nil
	case n.Dir != Row && n.Dir != Column:
		return fmt.Errorf("a split has direction %q, not %q or %q", n.Dir, Row, Column)
	case !validRatio(n.Ratio):
		return fmt.Errorf("a split has ratio %v, which is not between 0 and 1", n.Ratio)
	}
	if err := n.First.validate(seen, depth+1); err != nil {
		return err
	}
	return n.Second.validate(seen, depth+1)
}
