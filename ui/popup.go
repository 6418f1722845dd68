package ui

import (
	"cmp"
	"strings"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui/internal/grid"
	"github.com/paneward/paneward/ui/theme"
)

const (
	defaultPopupPercent = 80
	// A popup is no smaller than this, frame included, if the screen allows.
	minPopupWidth, minPopupHeight = 22, 7
)

// Popup is a pane that floats in the middle of the screen, in front of the others.
type Popup struct {
	ID, Title string
	Percent   int // of the screen's width and height; 0 for the default
}

// frame leaves the bottom line in view.
func (p Popup) frame(width, height int) split.Rect {
	percent, height := cmp.Or(p.Percent, defaultPopupPercent), max(height-1, 1)
	w, h := min(max(width*percent/100, minPopupWidth), max(width, 1)), min(max(height*percent/100, minPopupHeight), height)
	return split.Rect{X: max(width-w, 0) / 2, Y: (height - h) / 2, W: w, H: h}
}

// Content is where its text goes on a screen of that size. With no room for a frame, it has none.
func (p Popup) Content(width, height int) split.Rect {
	r := p.frame(width, height)
	if r.W < 3 || r.H < 3 {
		return r
	}
	return split.Rect{X: r.X + 1, Y: r.Y + 1, W: r.W - 2, H: r.H - 2}
}

// raisePopup draws the popup's frame if anything has been drawn on its rows, and reports whether its text has to follow.
func (s *Scene) raisePopup(to *grid.Grid) (covered bool) {
	g := s.Geometry
	r := g.Popup.frame(g.Width, g.Height)
	for y := r.Y; y < r.Y+r.H; y++ {
		covered = covered || to.Touched(y)
	}
	if s.Dialog == "" {
		to.Restyle = nil
	}
	if !covered || r == g.Popup.Content(g.Width, g.Height) {
		return covered
	}
	line, inner := s.Theme.ActiveBorder, r.W-2
	var title string
	if inner > 4 {
		title = line.Render("─") + " " + s.Theme.Title.Render(theme.Truncate(theme.Plain(g.Popup.Title), inner-4)) + " "
	}
	to.Put(r.X, r.Y, grid.Parse(line.Render("╭")+title+line.Render(strings.Repeat("─", inner-theme.Width(title))+"╮")), r.W)
	side := grid.Parse(line.Render("│"))
	for y := r.Y + 1; y < r.Y+r.H-1; y++ {
		to.Put(r.X, y, side, 1)
		to.Put(r.X+r.W-1, y, side, 1)
	}
	to.Put(r.X, r.Y+r.H-1, grid.Parse(line.Render("╰"+strings.Repeat("─", inner)+"╯")), r.W)
	return true
}
