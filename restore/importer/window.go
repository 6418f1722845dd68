package importer

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strconv"

	"github.com/paneward/paneward/hooks/jsonshape"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// window is a tmux window, running or saved.
type window struct {
	session, index, name, layout string
	// automatic means that tmux made the name up from the running command.
	automatic, zoomed, current bool
	panes                      []windowPane
}

type windowPane struct {
	foreignPane
	tmuxID string // as in "%4"; a save has none
	index  int
	active bool
}

// tiledShare is how much of the width a window's tiled panes keep beside its floating ones.
const tiledShare = 2.0 / 3

// windows adds each window as a workspace.
func (b *builder) windows(windows []*window) error {
	perSession := make(map[string]int)
	for _, w := range windows {
		perSession[w.session]++
	}
	for _, w := range windows {
		sort.SliceStable(w.panes, func(i, j int) bool { return w.panes[i].index < w.panes[j].index })
		workspace := snapshot.Workspace{Name: w.title(perSession[w.session] == 1), Zoomed: w.zoomed}
		leaves := make([]*split.Node, len(w.panes))
		for i, pane := range w.panes {
			leaves[i] = b.pane(pane.foreignPane)
			if pane.active {
				workspace.Focus = paneOf(leaves[i])
			}
		}
		tiled, floating, err := arrange(w.layout, w.panes, leaves)
		switch {
		case errors.Is(err, jsonshape.ErrTooDeep):
			return err
		case err != nil:
			tiled = evenly(leaves)
			if len(leaves) > 1 {
				b.note("window %s:%s: %v, so its panes are side by side", w.session, w.index, err)
			}
		case len(floating) > 0:
			b.note("window %s:%s: what floated is now in a column at the right", w.session, w.index)
		}
		workspace.Tree = split.Join(split.Row, tiledShare, tiled, lineUp(split.Column, floating, slices.Repeat([]int{1}, len(floating)), 0))
		b.workspace(workspace, w.current)
	}
	return nil
}

// title keeps the parts of "session:window" that tell the user something.
func (w *window) title(alone bool) string {
	_, err := strconv.Atoi(w.session)
	switch numbered := err == nil; {
	case numbered && w.automatic:
		return ""
	case numbered:
		return w.name
	case alone && (w.automatic || w.name == ""):
		return w.session
	}
	return w.session + ":" + cmp.Or(w.name, w.index)
}
