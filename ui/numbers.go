package ui

import (
	"strings"

	"github.com/paneward/paneward/ui/internal/grid"
)

// PaneKeys lists the keys that stand for so many numbered panes. Past the ninth they are letters, until those run out.
func PaneKeys(panes int) []string {
	keys := strings.Split("123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "")
	return keys[:min(panes, len(keys))]
}

// drawNumbers puts each numbered pane's key in the middle of it, on the rows that have been drawn anew.
func (s *Scene) drawNumbers(to *grid.Grid) {
	if len(s.Numbered) == 0 {
		return
	}
	for i, key := range PaneKeys(len(s.Numbered)) {
		box, shown := s.Geometry.Pane(s.Numbered[i])
		if !shown {
			continue
		}
		r, lines, style := box.Content, []string{"       ", "   " + key + "   ", "       "}, s.Theme.Selected
		if r.H < len(lines) || r.W < len(lines[0]) {
			lines = []string{key}
		}
		if box.ID == s.Focus {
			style = s.Theme.Banner
		}
		for n, line := range lines {
			if y := r.Y + (r.H-len(lines))/2 + n; to.Touched(y) {
				to.Put(r.X+(r.W-len(line))/2, y, grid.Parse(style.Bold(true).Render(line)), len(line))
			}
		}
	}
}
