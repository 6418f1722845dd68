package ui

import (
	"strings"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/internal/grid"
	"github.com/paneward/paneward/ui/theme"
)

// backdrop returns what dims the screen behind a dialog, a popup or the panes' numbers, or nil.
func (s *Scene) backdrop() func(vt.Style) vt.Style {
	if s.Dialog == "" && len(s.Numbered) == 0 && s.Geometry.Popup.ID == "" {
		return nil
	}
	var faint vt.Attrs
	if s.Theme.Muted.GetFaint() {
		faint = vt.Dim
	}
	return func(style vt.Style) vt.Style {
		dimmed := vt.Style{Attrs: style.Attrs&vt.Conceal | faint}
		if n, indexed := style.FG.Index(); indexed && n < 8 { // some terminals draw no other colour faint
			dimmed.FG = style.FG
		}
		return dimmed
	}
}

func (s *Scene) drawBottomLine(to *grid.Grid) {
	if r := s.Geometry.Bottom; !r.Empty() {
		row := s.bottomLine()
		to.Put(r.X, r.Y, grid.Parse(spread(row.left, row.end(), r.W)), r.W)
	}
}

// drawChrome draws all above the bottom line that is neither a pane's text nor the dialog.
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
	for y, row := range s.inbox() {
		put(split.Rect{X: g.Inbox.X, Y: y, W: g.Inbox.W, H: 1}, row)
	}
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
	if !g.Inbox.Empty() {
		lines = append(lines, split.Rect{X: g.Inbox.X, W: g.Inbox.W, H: 1})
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

// titleLine is "─ p2 vim ──── ● working ─".
func (s *Scene) titleLine(box PaneBox) string {
	t, pane, focused := s.Theme, s.Panes[box.ID], box.ID == s.Focus
	idStyle, titleStyle := t.Muted, t.Text
	if focused {
		idStyle, titleStyle = t.Key, t.Title
	}
	h := header{name: idStyle.Render(theme.Plain(box.ID)), focused: focused, labels: []string{s.paneLabels(box, true), s.paneLabels(box, false)}}
	if pane.Title != "" {
		h.name += " " + titleStyle.Render(theme.Plain(pane.Title))
	}
	if pane.Subtitle != "" {
		h.extra = t.Muted.Render(separator + theme.Plain(pane.Subtitle))
	}
	return h.render(t, box.Title.W)
}

// header is a rule with styled text at its ends. The rule is heavy above what has the keyboard.
type header struct {
	name    string
	extra   string   // follows the name, whole or not at all
	labels  []string // forms of the right end, longest first
	focused bool
}

func (h header) render(t *theme.Theme, width int) string {
	rule, style := "─", t.Border
	if h.focused {
		rule, style = "━", t.ActiveBorder
	}
	end := style.Render(rule)
	room := width - 4 // a rule and a space on either side
	if room < 2 {
		return style.Render(strings.Repeat(rule, width))
	}
	var labels string
	for _, text := range h.labels {
		if text != "" && theme.Width(text)+3+min(theme.Width(h.name), minTitle) <= room {
			labels = end + " " + text + " "
			break
		}
	}
	room -= theme.Width(labels)
	name := h.name + h.extra
	if theme.Width(name) > room {
		name = theme.Truncate(h.name, room)
	}
	return end + " " + name + " " + style.Render(strings.Repeat(rule, max(room-theme.Width(name), 0))) + labels + end
}

// paneLabels is a pane's marks and status: in full, or the status's symbol alone.
func (s *Scene) paneLabels(box PaneBox, full bool) string {
	t, pane := s.Theme, s.Panes[box.ID]
	var labels []string
	if pane.Synced {
		labels = append(labels, t.Warning.Reverse(true).Render(" synced "))
	}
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
