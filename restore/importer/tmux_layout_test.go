package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/pane/split"
)

// jsonPane is a pane as tmux 3.8 writes it.
func jsonPane(width, height, index int, more string) string {
	return fmt.Sprintf(`{"t":"p","w":%d,"h":%d,"x":0,"y":0,"i":%d%s,"I":"%%%d"}`, width, height, index, more, 9-index)
}

func jsonCells(kind string, width int, cells ...string) string {
	return fmt.Sprintf(`{"t":%q,"w":%d,"h":41,"x":0,"y":0,"c":[%s]}`, kind, width, strings.Join(cells, ","))
}

func jsonLayout(root string) string { return `{"V":2,"L":` + root + `}` }

// newerLayouts are windows with the panes /a, /b and /c, which have the indexes 1 to 3.
var newerLayouts = []struct{ layout, want, note string }{
	{jsonLayout(jsonCells("h", 161, jsonPane(120, 41, 1, `,"a":true,"Z":true`), jsonCells("v", 40, jsonPane(40, 10, 2, `,"l":0`), jsonPane(40, 30, 3, "")))),
		"row 0.75(*/a, column 0.25(/b, /c))", ""},
	{jsonLayout(jsonCells("v", 161, jsonPane(161, 30, 3, ""), jsonPane(28, 8, 2, `,"z":0`), jsonPane(161, 10, 1, ""))),
		"row 0.67(column 0.75(/c, */a), /b)", "what floated"},
	{jsonLayout(jsonCells("v", 161, jsonPane(9, 9, 1, `,"z":2`), jsonPane(9, 9, 2, `,"z":1`), jsonPane(9, 9, 3, `,"z":0`))),
		"column 0.33(*/a, column 0.50(/b, /c))", "what floated"},
	{"e741,120x40,0,0{90x40,0,0,0,30x40,91,0,1,28x8,-3,11,2}<28x8,-3,11,2>", "row 0.67(row 0.75(*/a, /b), /c)", "what floated"},
	{"e741,120x40,0,0[120x40,0,0,0,28x8,4,2,1,28x8,21,11,2]<28x8,21,11,2,28x8,4,2,1>", "row 0.67(*/a, column 0.50(/b, /c))", "what floated"},
	{`{"V":3,"L":[]}`, "row 0.33(*/a, row 0.50(/b, /c))", "has version 3"},
	{jsonLayout(jsonCells("h", 161)), "row 0.33(*/a, row 0.50(/b, /c))", "unreadable"},
	{jsonLayout(jsonPane(161, 41, 1, "")), "row 0.33(*/a, row 0.50(/b, /c))", "does not match"},
}

func TestTheLayoutsOfNewerTmuxesKeepTheirSplits(t *testing.T) {
	host := newHost(t)
	for _, c := range newerLayouts {
		result := importText(host, "resurrect", tabbed("pane|shop|1|1|:*|1|t|:/a|1|sh|:", "pane|shop|1|1|:*|2|t|:/b|0|sh|:",
			"pane|shop|1|1|:*|3|t|:/c|0|sh|:", "window|shop|1|:sh|1|:*|"+c.layout+"|on"))
		wantSame(t, sketch(host, result.Layout), []string{"*shop = " + c.want})
		notes := slices.DeleteFunc(result.Notes, func(note string) bool { return !strings.HasPrefix(note, "window") })
		wantSame(t, len(notes) > 0, c.note != "")
		wantText(t, strings.Join(notes, ""), c.note)
	}
}

func TestARunningTmuxsPanesArePlacedByTheirIDs(t *testing.T) {
	panes := []windowPane{{tmuxID: "%2"}, {tmuxID: "%0"}, {tmuxID: "%1"}}
	leaves := []*split.Node{split.Leaf("float"), split.Leaf("left"), split.Leaf("right")}
	tiled, floating, err := arrange("e741,120x40,0,0{60x40,0,0,0,59x40,61,0,1,28x8,21,11,2}<28x8,21,11,2>", panes, leaves)
	check(err)
	wantSame(t, tiled.Panes(), []string{"left", "right"})
	wantSame(t, floating, leaves[:1])
}

// FuzzParseLayout checks that a layout which is accepted places every pane once.
func FuzzParseLayout(f *testing.F) {
	f.Add("23a9,160x40,0,0{40x40,0,0,3,39x40,41,0,1,79x40,81,0[79x20,81,0,2,79x19,81,21,0]}", uint8(4))
	f.Add("0,0x0,0,0{0x0,0,0,1,2147483647x0,0,0,2}", uint8(2))
	for _, c := range newerLayouts {
		f.Add(c.layout, uint8(3))
	}
	f.Fuzz(func(t *testing.T, layout string, count uint8) {
		var names []string
		var leaves []*split.Node
		for i := range rune(count) {
			names = append(names, string('a'+i))
			leaves = append(leaves, split.Leaf(names[i]))
		}
		if tiled, floating, err := arrange(layout, make([]windowPane, count), leaves); err == nil {
			tree := evenly(append(floating, tiled))
			check(tree.Validate())
			wantSame(t, slices.Sorted(slices.Values(tree.Panes())), names)
		}
	})
}
