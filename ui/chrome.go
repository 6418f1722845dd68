package ui

import (
	"strings"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/internal/grid"
	"github.com/paneward/paneward/ui/theme"
)

// drawChrome draws all that is neither a pane's text nor the dialog.
func (s *Scene) drawChrome(to *grid.Grid) {
	put := func(r split.Rect, styled string) {
		if !r.Empty() {
			to.Put(r.X, r.Y, grid.Parse(styled), r.W)
		}
	}
	g := s.Geometry
	s.drawLines(to)
	for y, row := range s.sidebar() {
		put(split.Rect{Y: y, W: g.Sidebar.W, H: 1}, row)
	}
	bottom := s.bottomLine()
	put(g.Bottom, spread(bottom.left, bottom.right, g.Bottom.W))
	for _, box := range g.Panes {
		pane := s.Panes[box.ID]
		if !box.Title.Empty() {
			put(box.Title, s.titleLine(box))
		}
		if !box.Banner.Empty() {
			put(box.Banner, pane.Banner.render(s.Theme, box.Banner.W))
		}
		if pane.Terminal != nil {
			continue
		}
		r, lines := box.Content, strings.Split(pane.Placeholder, "\n")
		top := r.Y + max(r.H-len(lines), 0)/2
		for i, line := range lines[:min(len(lines), r.H)] {
			line = theme.Truncate(theme.Plain(line), r.W)
			w := theme.Width(line)
			put(split.Rect{X: r.X + (r.W-w)/2, Y: top + i, W: w, H: 1}, s.Theme.Muted.Render(line))
		}
	}
}

// The ways that a line can leave a cell.
const (
	lineUp = 1 << iota
	lineDown
	lineLeft
	lineRight
)

// lineGlyphs has a glyph for every set of ways.
const lineGlyphs = "││││─┘┐┤─└┌├─┴┬┼"

// drawLines draws the dividers, joined where they meet.
func (s *Scene) drawLines(to *grid.Grid) {
	g := s.Geometry
	var lines []split.Rect
	if !g.Sidebar.Empty() {
		lines = append(lines, split.Rect{X: g.Sidebar.W, W: 1, H: g.Sidebar.H})
	}
	for _, region := range []Region{g.Workspace, g.Dock} {
		if region.Area.Y > 0 {
			lines = append(lines, split.Rect{X: region.Area.X, Y: region.Area.Y - 1, W: region.Area.W, H: 1})
		}
		for _, d := range region.Dividers {
			lines = append(lines, d.Rect)
		}
	}
	isLine := make([]bool, g.Width*g.Height)
	eachCell(lines, func(x, y int) { isLine[y*g.Width+x] = true })
	way := func(x, y, way int) int {
		if x >= 0 && x < g.Width && y >= 0 && y < g.Height && isLine[y*g.Width+x] {
			return way
		}
		return 0
	}
	glyphs := grid.Parse(s.Theme.Border.Render(lineGlyphs))
	eachCell(lines, func(x, y int) {
		ways := way(x, y-1, lineUp) | way(x, y+1, lineDown) | way(x-1, y, lineLeft) | way(x+1, y, lineRight)
		to.Put(x, y, []vt.Cell{glyphs[ways]}, 1)
	})
}

func eachCell(rects []split.Rect, visit func(x, y int)) {
	for _, r := range rects {
		for i := range r.W * r.H {
			visit(r.X+i%r.W, r.Y+i/r.W)
		}
	}
}

// minTitle is how much of a pane's name is kept before its labels give way.
const minTitle = 12

// titleLine is "─ p2 vim ──── ● working ─", with a heavy rule for the focused pane.
func (s *Scene) titleLine(box PaneBox) string {
	t, width := s.Theme, box.Title.W
	rule, ruleStyle, idStyle, titleStyle := "─", t.Border, t.Muted, t.Text
	if box.ID == s.Focus {
		rule, ruleStyle, idStyle, titleStyle = "━", t.ActiveBorder, t.Key, t.Title
	}
	end := ruleStyle.Render(rule)
	room := width - 4 // a rule and a space on either side
	if room < 2 {
		return ruleStyle.Render(strings.Repeat(rule, width))
	}
	name := idStyle.Render(theme.Plain(box.ID))
	if title := s.Panes[box.ID].Title; title != "" {
		name += " " + titleStyle.Render(theme.Plain(title))
	}
	var labels string
	for _, full := range []bool{true, false} {
		text := s.paneLabels(box, full)
		if text != "" && theme.Width(text)+3+min(theme.Width(name), minTitle) <= room {
			labels = end + " " + text + " "
			break
		}
	}
	room -= theme.Width(labels)
	name = theme.Truncate(name, room)
	return end + " " + name + " " + ruleStyle.Render(strings.Repeat(rule, max(room-theme.Width(name), 0))) + labels + end
}

// paneLabels is a pane's marks and status: in full, or the status's symbol alone.
func (s *Scene) paneLabels(box PaneBox, full bool) string {
	t, pane := s.Theme, s.Panes[box.ID]
	var labels []string
	if box.Zoomed {
		labels = append(labels, t.Key.Render("zoomed"))
	}
	if full {
		for _, mark := range pane.Marks {
			labels = append(labels, t.Warning.Render(theme.Plain(mark)))
		}
	}
	if pane.Status != theme.None {
		status := pane.Status.Symbol()
		if full {
			status += " " + theme.Plain(string(pane.Status))
		}
		labels = append(labels, t.StatusStyle(pane.Status).Render(status))
	}
	if full && box.InDock {
		labels = append(labels, t.Muted.Render("Dock"))
	}
	return strings.Join(labels, t.Muted.Render(separator))
}
