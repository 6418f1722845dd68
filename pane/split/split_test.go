package split

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still override it
	os.Exit(m.Run())
}

// three is a on the left, with b above c on the right.
func three() *Node { return Leaf("a").Split("a", Row, "b").Split("b", Column, "c") }

func anyTree(t *rapid.T) *Node {
	n := Leaf("p0")
	for i := range rapid.IntRange(0, 12).Draw(t, "splits") {
		pane := rapid.SampledFrom(n.Panes()).Draw(t, "pane")
		n = n.Split(pane, rapid.SampledFrom([]Dir{Row, Column}).Draw(t, "dir"), fmt.Sprint("p", i+1))
		n = n.Resize(Rect{W: 80, H: 24}, pane, Side(rapid.IntRange(0, 3).Draw(t, "side")), rapid.IntRange(0, 90).Draw(t, "cells"))
	}
	return n
}

func anyArea(t *rapid.T) Rect {
	return Rect{3, 2, rapid.IntRange(1, 50).Draw(t, "w"), rapid.IntRange(1, 30).Draw(t, "h")}
}

func TestStoredFormIsStable(t *testing.T) {
	const want = `{"dir":"row","ratio":0.5,"first":{"pane":"a"},"second":{"dir":"column","ratio":0.5,"first":{"pane":"b"},"second":{"pane":"c"}}}`
	if got, err := json.Marshal(three()); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                       "direction",
		`{"pane":"a","dir":"row"}`: "both",
		`{"dir":"row","ratio":0.5,"first":{"pane":"a"}}`:                       "halves",
		`{"dir":"row","ratio":1,"first":{"pane":"a"},"second":{"pane":"b"}}`:   "ratio",
		`{"dir":"row","ratio":0.5,"first":{"pane":"a"},"second":{"pane":"a"}}`: "twice",
	} {
		var n Node
		if err := json.Unmarshal([]byte(text), &n); err != nil {
			t.Fatal(err)
		}
		if err := n.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestValidateAllowsExactlyMaxPanes(t *testing.T) {
	var n *Node
	for i := range MaxPanes {
		n = Join(Row, 0.5, n, Leaf(fmt.Sprint(i)))
	}
	if err := n.Validate(); err != nil {
		t.Error(err)
	}
	if Join(Row, 0.5, n, Leaf("extra")).Validate() == nil {
		t.Error("one pane too many was accepted")
	}
}

func TestPanesAndDividersTileTheArea(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, area := anyTree(t), anyArea(t)
		layout := n.Arrange(area)
		fits := area.W >= n.need(Row) && area.H >= n.need(Column)
		var rects []Rect
		for i, p := range layout.Panes {
			if p.Pane != n.Panes()[i] || fits && p.Rect.Empty() {
				t.Fatalf("pane %d is %+v", i, p)
			}
			rects = append(rects, p.Rect)
		}
		for _, d := range layout.Dividers {
			rects = append(rects, d.Rect)
		}
		cells := 0
		for i, r := range rects {
			cells += r.W * r.H
			if !r.Empty() && (overlap(r, area, Row) != r.W || overlap(r, area, Column) != r.H) {
				t.Fatalf("%v leaves the area", r)
			}
			for _, other := range rects[:i] {
				if overlap(r, other, Row) > 0 && overlap(r, other, Column) > 0 {
					t.Fatalf("%v overlaps %v", r, other)
				}
			}
		}
		if cells != area.W*area.H {
			t.Fatalf("%d cells are covered", cells)
		}
	})
}

func TestEditsCanBeUndoneAndTreesStored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := anyTree(t)
		a, b := rapid.SampledFrom(n.Panes()).Draw(t, "a"), rapid.SampledFrom(n.Panes()).Draw(t, "b")
		text, _ := json.Marshal(n)
		var stored *Node
		if err := json.Unmarshal(text, &stored); err != nil || stored.Validate() != nil {
			t.Fatalf("%s does not load", text)
		}
		for _, got := range []*Node{n.Split(a, Row, "new").Remove("new"), n.Swap(a, b).Swap(a, b), n} {
			if !reflect.DeepEqual(got, stored) {
				t.Fatalf("%s changed", text)
			}
		}
		want := slices.DeleteFunc(n.Panes(), func(p string) bool { return p == a })
		if got := n.Remove(a).Panes(); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestNeighbourIsAcrossTheDivider(t *testing.T) {
	layout := three().Arrange(Rect{W: 81, H: 24})
	for pane, want := range map[string][4]string{"a": {Right: "b"}, "b": {Left: "a", Down: "c"}, "c": {Left: "a", Up: "b"}} {
		for side := range want {
			if got := layout.Neighbour(pane, Side(side)); got != want[side] {
				t.Errorf("%s, side %d: got %q, want %q", pane, side, got, want[side])
			}
		}
	}
}

func TestResizeAndDragMoveTheDivider(t *testing.T) {
	area := Rect{X: 10, W: 81, H: 24}
	divider := three().Arrange(area).Dividers[0]
	for want, n := range map[int]*Node{
		45: three().Resize(area, "a", Right, 5),
		37: three().Resize(area, "c", Left, 3),
		40: three().Resize(area, "a", Up, 3),
		20: three().Drag(divider, 30, 0),
		1:  three().Drag(divider, -5, 0),
		79: three().Drag(divider, 500, 0),
	} {
		if got := n.Arrange(area).Rect("a").W; got != want {
			t.Errorf("got width %d, want %d", got, want)
		}
	}
}

func TestSplitNeedsRoomForTwoPanesAndADivider(t *testing.T) {
	layout := Leaf("a").Arrange(Rect{W: 3, H: 2})
	if !layout.CanSplit("a", Row) || layout.CanSplit("a", Column) || layout.CanSplit("absent", Row) {
		t.Error("only a row split of a fits")
	}
}
