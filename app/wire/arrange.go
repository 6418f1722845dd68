package wire

import "github.com/paneward/paneward/pane/split"

// The commands that arrange what is on screen.
const (
	KindFocusToward Kind = "focus-toward" // Toward
	KindLayout      Kind = "layout"       // Arrangement
	KindRename      Kind = "rename"       // Rename
	KindRenumber    Kind = "renumber"     // Renumber
	KindPopup       Kind = "popup"        // NewPane; the answer comes when it has closed
	// KindSplitSized is apart from KindSplit, so that an older server refuses a size that it would ignore.
	KindSplitSized Kind = "split-sized" // NewPane
)

// Toward asks for the pane on one side of another, or of the focused one.
type Toward struct {
	From string     `json:"from,omitempty"`
	Side split.Side `json:"side"`
}

// The layouts that are no split.Preset.
const (
	LayoutEven = "even" // the present one, evened out
	LayoutNext = "next"
)

// Layouts lists what an Arrangement may ask for.
func Layouts() []string {
	var names []string
	for _, preset := range split.Presets() {
		names = append(names, string(preset))
	}
	return append(names, LayoutEven, LayoutNext)
}

// Arrangement lays out a workspace: the one named, else that of the pane, else the current one.
type Arrangement struct {
	Target
	Layout string `json:"layout"`
}

// Rename names a pane or a workspace.
type Rename struct {
	Ref  string `json:"ref"`
	Name string `json:"name"`
}

// Renumber moves a workspace to a place in the list, counted from 1.
type Renumber struct {
	Workspace string `json:"workspace"`
	Number    int    `json:"number"`
}
