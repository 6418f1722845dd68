package dialog

import (
	"fmt"
	"strings"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui/theme"
)

// Workspace is one workspace of a saved layout, or its Dock.
type Workspace struct {
	ID, Name string
	Tree     *split.Node
	Labels   map[string]string // by pane: its agent, command or folder
	Open     bool              // the present layout has it too
}

const (
	previewLines = 10 // the count, the names and the drawings
	sketchWidth  = 24
)

// drawPreview draws as many workspaces as fit side by side, the chosen among them.
func drawPreview(th *theme.Theme, workspaces []Workspace, chosen, width, height int) []string {
	if len(workspaces) == 0 || height < 2 {
		return nil
	}
	chosen %= len(workspaces)
	across := max(1, min(len(workspaces), (width+1)/(sketchWidth+1)))
	each := min(2*sketchWidth, (width+1)/across-1)
	first := chosen / across * across

	lines := make([]string, height)
	if len(workspaces) > 1 {
		count := fmt.Sprintf(" workspace %d of %d", chosen+1, len(workspaces))
		lines[0] = strings.Repeat(" ", max(0, width-len(count)-3)) + th.Key.Render("← →") + th.Muted.Render(count)
	}
	for i := first; i < min(first+across, len(workspaces)); i++ {
		w, style := workspaces[i], th.Muted
		if w.Open {
			const mark = " (open)"
			w.Name = theme.Truncate(theme.Plain(w.Name), each-len("> "+mark)) + mark
		}
		name := th.Muted.Render(cell("  "+w.Name, each))
		if i == chosen {
			name, style = th.Key.Render(cell("> "+w.Name, each)), th.Accent
		}
		lines[1] += name + " "
		for y, line := range sketch(w, each, height-2) {
			lines[2+y] += style.Render(line) + " "
		}
	}
	for y, line := range lines {
		lines[y] = strings.TrimSuffix(line, " ")
	}
	return lines
}

// The directions in which a line leaves a cell. Their sum indexes junctions.
const (
	north = 1 << iota
	south
	west
	east
)

const junctions = " │││─┘┐┤─└┌├─┴┬┼"

// sketch outlines each pane of w, with its label inside, in width by height cells.
func sketch(w Workspace, width, height int) []string {
	if width < 3 || height < 3 {
		return nil
	}
	panes := w.Tree.Arrange(split.Rect{X: 1, Y: 1, W: width - 2, H: height - 2}).Panes
	links, labels := make([]int, width*height), map[int]string{}
	for _, pane := range panes {
		r := pane.Rect
		if r.Empty() {
			continue
		}
		left, top, right, bottom := r.X-1, r.Y-1, r.X+r.W, r.Y+r.H
		for x := left; x < right; x++ {
			for _, y := range []int{top, bottom} {
				links[y*width+x] |= east
				links[y*width+x+1] |= west
			}
		}
		for y := top; y < bottom; y++ {
			for _, x := range []int{left, right} {
				links[y*width+x] |= south
				links[(y+1)*width+x] |= north
			}
		}
		if label := theme.Truncate(theme.Plain(w.Labels[pane.Pane]), r.W); theme.Width(label) > 0 {
			labels[(r.Y+(r.H-1)/2)*width+r.X+(r.W-theme.Width(label))/2] = label
		}
	}

	glyphs, lines := []rune(junctions), make([]string, height)
	for at := 0; at < len(links); {
		text, ok := labels[at]
		if !ok {
			text = string(glyphs[links[at]])
		}
		lines[at/width] += text
		at += theme.Width(text)
	}
	return lines
}
