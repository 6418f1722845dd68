package split

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestPresetsPlacePanesAsTmuxDoes(t *testing.T) {
	for preset, want := range map[Preset][]Rect{
		EvenHorizontal: {{0, 0, 10, 29}, {11, 0, 9, 29}, {21, 0, 9, 29}, {31, 0, 9, 29}, {41, 0, 9, 29}},
		EvenVertical:   {{0, 0, 50, 5}, {0, 6, 50, 5}, {0, 12, 50, 5}, {0, 18, 50, 5}, {0, 24, 50, 5}},
		MainHorizontal: {{0, 0, 50, 17}, {0, 18, 12, 11}, {13, 18, 12, 11}, {26, 18, 12, 11}, {39, 18, 11, 11}},
		MainVertical:   {{0, 0, 29, 29}, {30, 0, 20, 7}, {30, 8, 20, 6}, {30, 15, 20, 7}, {30, 23, 20, 6}},
		Tiled:          {{0, 0, 25, 9}, {26, 0, 24, 9}, {0, 10, 25, 9}, {26, 10, 24, 9}, {0, 20, 50, 9}},
	} {
		var got []Rect
		for _, p := range preset.Tree(strings.Fields("a b c d e")).Arrange(Rect{W: 50, H: 29}).Panes {
			got = append(got, p.Rect)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", preset, got, want)
		}
	}
}

func TestEvenPanesDifferByACellAtMost(t *testing.T) {
	panes := strings.Split("abcdefghijklmnopqrst", "")
	for count := 1; count <= len(panes); count++ {
		for _, preset := range Presets() {
			if tree := preset.Tree(panes[:count]); tree.Validate() != nil || !slices.Equal(tree.Panes(), panes[:count]) {
				t.Fatalf("%s of %d has %v", preset, count, tree.Panes())
			}
		}
		for width := 2 * count; width < 300; width++ {
			least, most := width, 0
			for _, p := range EvenHorizontal.Tree(panes[:count]).Arrange(Rect{W: width, H: 1}).Panes {
				least, most = min(least, p.Rect.W), max(most, p.Rect.W)
			}
			if most-least > 1 {
				t.Fatalf("%d panes in %d columns are %d to %d wide", count, width, least, most)
			}
		}
	}
}

func TestEvenKeepsRowsAndColumns(t *testing.T) {
	tree := Leaf("a").Split("a", Row, "b").SplitOff("b", Row, "c", 0.9).SplitOff("b", Column, "d", 0.1)
	want := Join(Row, 1.0/3, Leaf("a"), Join(Row, 0.5, Join(Column, 0.5, Leaf("b"), Leaf("d")), Leaf("c")))
	if got := tree.Even(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got.Arrange(Rect{W: 80, H: 24}).Panes)
	}
}
