package ui

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/paneward/paneward/ui/theme"
)

func (tone Tone) style(t *theme.Theme) lipgloss.Style {
	switch tone {
	case Warning:
		return t.Warning
	case Error:
		return t.Error
	default:
		return t.Text
	}
}

func (h Hint) render(t *theme.Theme) string {
	if h == (Hint{}) {
		return ""
	}
	return t.Key.Render(theme.Plain(h.Key)) + " " + t.Muted.Render(theme.Plain(h.Verb))
}

// spread puts left and right at the ends of a line, cutting left to fit.
func spread(left, right string, width int) string {
	room := width - theme.Width(right)
	if right == "" || room < 2 {
		return theme.Pad(left, width)
	}
	return theme.Pad(left, room-1) + " " + right
}

// bottomLine returns the last row, and what a click at the right of it means.
func (s *Scene) bottomLine() (left, right string, target Target) {
	b, t, width := s.Bottom, s.Theme, s.Geometry.Bottom.W
	name := " " + theme.Truncate(theme.Plain(b.Workspace), max(width/3, 1)) + " "
	badge := t.Selected.Render(name) + " "
	right, target = b.Help.render(t)+" ", HitHelp
	var text string
	switch {
	case len(b.Hints) > 0:
		badge = t.Banner.Bold(true).Render(name) + " "
		return badge + fitHints(t, b.Hints, width-theme.Width(badge+right)-1), right, target
	case b.Message != "":
		text = theme.Plain(b.Message)
		if b.Tone != Info {
			text = "! " + text
		}
		text = b.Tone.style(t).Render(text)
	case b.Notice != "":
		return " " + t.Accent.Render(theme.Plain(b.Notice)), b.Dismiss.render(t) + " ", HitNotice
	default:
		return badge + s.unframedLabel(), right, target
	}
	// A message matters more than what is always there.
	if theme.Width(badge+text+right) >= width {
		right, target = "", HitNothing
	}
	if theme.Width(badge+text) > width {
		badge = " "
	}
	return badge + text, right, target
}

// unframedLabel says for a lone pane what its title line would have said.
func (s *Scene) unframedLabel() string {
	if box, ok := s.Geometry.Pane(s.Focus); ok && box.Title.Empty() {
		return s.paneLabels(box, true)
	}
	return ""
}

func fitHints(t *theme.Theme, hints []Hint, width int) string {
	var line strings.Builder
	for _, h := range hints {
		if width -= theme.Width(h.String()); width < 0 {
			break
		}
		line.WriteString(h.render(t) + "  ")
		width -= 2
	}
	return strings.TrimSuffix(line.String(), "  ")
}

func (s *Scene) hitBottom(x int) Hit {
	_, right, target := s.bottomLine()
	if target == HitNotice || x >= s.Geometry.Bottom.W-theme.Width(right) {
		return Hit{Target: target}
	}
	return Hit{}
}
