package dialog

import (
	"testing"

	"github.com/paneward/paneward/pane/input"
)

func TestAClickAtTheLeftEdgeOfAReviewWithNoListStaysOnItsRow(t *testing.T) {
	r := NewReview(testEnv(), ReviewOf{Diff: Diff{
		Files: []DiffFile{{Path: "first"}, {Path: "second", First: 2}},
		Lines: []DiffLine{{Kind: FileLine}, {AddedLine, 1, "added"}, {Kind: FileLine}},
	}})
	r.SetSize(listedFrom-1, 24)
	send(r, input.Mouse{X: 1, Y: 2})
	expect(t, r, "first 1/2")
}
