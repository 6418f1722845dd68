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

// bottomRow is the last row's two ends, and what a click on each means.
type bottomRow struct {
	left, right     string
	onLeft, onRight Target
}

func (s *Scene) bottomLine() bottomRow {
	b, t, width := s.Bottom, s.Theme, s.Geometry.Bottom.W
	name := " " + theme.Truncate(theme.Plain(b.Workspace), max(width/3, 1)) + " "
	badge := t.Selected.Render(name) + " "
	row := bottomRow{right: b.Help.render(t) + " ", onRight: HitHelp}
	switch {
	case len(b.Hints) > 0:
		badge = t.Banner.Bold(true).Render(name) + " "
		return bottomRow{left: badge + fitHints(t, b.Hints, width-theme.Width(badge))}
	case b.Message != "":
		return s.messageRow(badge, row)
	case s.Panes[s.Focus].Copy != nil:
		hints := []Hint{{"q", "leave"}, {"v", "select"}, {"y", "copy"}, {"/ ?", "search"}, {"g G", "top, bottom"}}
		row.left = badge + t.Title.Render("Copy mode") + "  "
		row.left += fitHints(t, hints, width-theme.Width(row.left+row.right)-1)
	case len(b.Calls) > 0 && (b.Notice == "" || b.Calls[0].Status == theme.Blocked):
		return s.callsRow(badge, row)
	case b.Notice != "":
		return s.noticeRow()
	default:
		row.left = badge + s.unframedLabel()
	}
	return row
}

// messageRow shows a message, and drops the ends of the usual row if it needs their room.
func (s *Scene) messageRow(badge string, row bottomRow) bottomRow {
	text, width := theme.Plain(s.Bottom.Message), s.Geometry.Bottom.W
	if s.Bottom.Tone != Info {
		text = "! " + text
	}
	if theme.Width(badge+text+row.right) >= width {
		row = bottomRow{}
	}
	if theme.Width(badge+text) > width {
		badge = " "
	}
	row.left = badge + s.Bottom.Tone.style(s.Theme).Render(text)
	return row
}

// callsRow lists the calls after the lone pane's labels. If room is short, the
// key that answers them takes the place of the one for help.
func (s *Scene) callsRow(badge string, row bottomRow) bottomRow {
	t := s.Theme
	parts := []string{s.unframedLabel()}
	for _, call := range s.Bottom.Calls {
		parts = append(parts, t.StatusStyle(call.Status).Render(call.Status.Symbol()+" "+theme.Plain(call.Name)+" "+string(call.Status)))
	}
	calls, answer := badge+joinParts(parts...), s.Bottom.Answer.render(t)
	row.left, row.onLeft = joinParts(calls, answer), HitCall
	if theme.Width(row.left+row.right) < s.Geometry.Bottom.W {
		return row
	}
	return bottomRow{calls, answer + " ", HitCall, HitCall}
}

// noticeRow shortens a notice's keys before its text, but always keeps one of them.
func (s *Scene) noticeRow() bottomRow {
	b, t := s.Bottom, s.Theme
	text := " " + theme.Plain(b.Notice)
	var accept, dismiss Hint
	for _, form := range [][2]Hint{{b.Accept, b.Dismiss}, {b.Accept.short(), b.Dismiss.short()}, {b.Accept.short()}} {
		accept, dismiss = form[0], form[1]
		if theme.Width(joinParts(text, accept.String(), dismiss.String())) < s.Geometry.Bottom.W {
			break
		}
	}
	switch {
	case accept == Hint{} && dismiss == Hint{}:
		dismiss = b.Dismiss.short()
	case dismiss == Hint{}:
		return bottomRow{t.Accent.Render(text), accept.render(t), HitNotice, HitNotice}
	}
	return bottomRow{joinParts(t.Accent.Render(text), accept.render(t)), dismiss.render(t) + " ", HitNotice, HitNoticeDismiss}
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
		width -= theme.Width(h.String())
		if width < 0 {
			break
		}
		line.WriteString(h.render(t) + "  ")
		width -= 2
	}
	return strings.TrimSuffix(line.String(), "  ")
}

func (s *Scene) hitBottom(x int) Hit {
	row := s.bottomLine()
	switch {
	case x >= s.Geometry.Bottom.W-theme.Width(row.right):
		return Hit{Target: row.onRight}
	case x < theme.Width(row.left):
		return Hit{Target: row.onLeft}
	default:
		return Hit{}
	}
}
