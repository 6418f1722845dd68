package ui

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/paneward/paneward/ui/copymode"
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

// bottomRow is the last row's parts, and what a click on each end means.
type bottomRow struct {
	left, counts, right string
	onLeft, onRight     Target
}

// end is all that stands at the right.
func (r bottomRow) end() string {
	switch {
	case r.counts == "" && r.right == "":
		return ""
	case r.counts == "" || r.right == "":
		return r.counts + r.right + " "
	}
	return r.counts + gap + r.right + " "
}

func (r bottomRow) fits(width int) bool { return theme.Width(r.left+r.end()) < width }

func (s *Scene) bottomLine() bottomRow {
	b, t, width := s.Bottom, s.Theme, s.Geometry.Bottom.W
	switch {
	case len(b.Hints) > 0:
		badge := s.badge(t.Banner.Bold(true))
		return bottomRow{left: badge + fitHints(t, b.Hints, width-theme.Width(badge))}
	case b.Message != "":
		return s.messageRow()
	case s.Panes[s.Focus].Copy != nil:
		hints := []Hint{{"q", "leave"}, {"v", "select"}, {"y", "copy"}, {"/ ?", "search"}, {"g G", "top, bottom"}}
		if s.Panes[s.Focus].Copy.Keys() == copymode.Emacs {
			hints = []Hint{{"q", "leave"}, {"ctrl+space", "select"}, {"alt+w", "copy"}, {"ctrl+r", "search"}}
		}
		lead := s.badge(t.Selected) + t.Title.Render("Copy mode") + gap
		row := s.usualRow(lead + hints[0].String())
		row.left = lead + fitHints(t, hints, width-theme.Width(lead+row.end())-1)
		return row
	case !s.Geometry.Inbox.Empty():
		return bottomRow{left: s.inboxBottomLine()} // its title line has the counts
	case len(b.Calls) > 0 && (b.Notice == "" || b.Calls[0].Status == theme.Blocked):
		return s.callsRow()
	case b.Notice != "":
		return s.noticeRow()
	}
	row := s.usualRow(s.badge(t.Selected) + s.unframedLabel())
	if title := s.unframedTitle(); title != "" {
		if room := width - theme.Width(row.left+separator+row.end()) - len(gap); room >= minTitle {
			row.left = s.badge(t.Selected) + joinParts(theme.Truncate(title, room), s.unframedLabel())
		}
	}
	return row
}

// badge is the name of the workspace, with which the line begins.
func (s *Scene) badge(style lipgloss.Style) string {
	name := style.Render(" "+theme.Truncate(theme.Plain(s.Bottom.Workspace), max(s.Geometry.Bottom.W/3, 1))+" ") + " "
	if s.Bottom.Synced {
		name += s.Theme.Warning.Reverse(true).Bold(true).Render(" typing into all panes ") + " "
	}
	return name
}

// fullRow follows left with the counts and a key, whether or not they fit. It also returns that key.
func (s *Scene) fullRow(left string) (bottomRow, Hint) {
	b, t := s.Bottom, s.Theme
	hint, target := b.Help, HitHelp
	if b.Counts.needUser() && b.Inbox != (Hint{}) {
		hint, target = b.Inbox, HitCounts
	}
	return bottomRow{left: left, counts: b.Counts.long(t), right: hint.render(t), onRight: target}, hint
}

// usualRow is fullRow made to fit: the counts lose their words, then the key is abridged, and then it goes.
func (s *Scene) usualRow(left string) bottomRow {
	row, hint := s.fullRow(left)
	width := s.Geometry.Bottom.W
	if !row.fits(width) {
		row.counts = s.Bottom.Counts.short(s.Theme)
	}
	if !row.fits(width) {
		row.right = hint.short().render(s.Theme)
	}
	if !row.fits(width) {
		row.right = ""
	}
	return row
}

// messageRow shows a message, and drops the rest of the usual row if it needs the room.
func (s *Scene) messageRow() bottomRow {
	text, width := theme.Plain(s.Bottom.Message), s.Geometry.Bottom.W
	if s.Bottom.Tone != Info {
		text = "! " + text
	}
	badge := s.badge(s.Theme.Selected)
	if theme.Width(badge+text) >= width {
		badge = " "
	}
	row := s.usualRow(badge + s.Bottom.Tone.style(s.Theme).Render(text))
	if !row.fits(width) || !s.Geometry.Inbox.Empty() {
		return bottomRow{left: row.left}
	}
	return row
}

// callsRow lists as many of the calls as fit after the lone pane's labels, with the key that answers them.
func (s *Scene) callsRow() bottomRow {
	t, width := s.Theme, s.Geometry.Bottom.W
	parts := []string{s.unframedLabel()}
	for _, call := range s.Bottom.Calls {
		parts = append(parts, t.StatusStyle(call.Status).Bold(false).Render(call.Status.Symbol()+" "+theme.Plain(call.Name)+" "+string(call.Status)))
	}
	// The counts come first: they say that something is needed, and the inbox says where.
	badge, answer := s.badge(t.Selected), s.Bottom.Answer.render(t)
	row, _ := s.fullRow("")
	for n := len(parts); n > 1 && row.right != ""; n-- {
		if row.left = badge + joinParts(joinParts(parts[:n]...), answer); row.fits(width) {
			row.onLeft = HitCall
			return row
		}
	}
	return s.usualRow(badge + parts[0])
}

// noticeRow shortens a notice's keys before its text, but always keeps one of them.
func (s *Scene) noticeRow() bottomRow {
	b, t := s.Bottom, s.Theme
	text := " " + theme.Plain(b.Notice)
	row := bottomRow{counts: b.Counts.short(t), onLeft: HitNotice, onRight: HitNoticeDismiss}
	room := s.Geometry.Bottom.W - theme.Width(row.end())
	var accept, dismiss Hint
	for _, form := range [][2]Hint{{b.Accept, b.Dismiss}, {b.Accept.short(), b.Dismiss.short()}, {b.Accept.short()}} {
		accept, dismiss = form[0], form[1]
		if theme.Width(joinParts(text, accept.String(), dismiss.String())) <= room {
			break
		}
	}
	switch {
	case accept == Hint{} && dismiss == Hint{}:
		dismiss = b.Dismiss.short()
	case dismiss == Hint{}:
		row.left, row.right, row.onRight = t.Accent.Render(text), accept.render(t), HitNotice
		return row
	}
	row.left, row.right = joinParts(t.Accent.Render(text), accept.render(t)), dismiss.render(t)
	return row
}

// unframedTitle is the user's name for a lone pane, or else its agent's unless the sidebar has that.
func (s *Scene) unframedTitle() string {
	if box, ok := s.Geometry.Pane(s.Focus); ok && box.Title.Empty() && s.Panes[s.Focus].Named {
		return theme.Plain(s.Panes[s.Focus].Title)
	}
	if s.unframedLabel() == "" || !s.Geometry.Sidebar.Empty() {
		return ""
	}
	return theme.Plain(s.Panes[s.Focus].Title)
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
	case row.right != "" && x >= s.Geometry.Bottom.W-theme.Width(row.right)-1:
		return Hit{Target: row.onRight}
	case row.counts != "" && x >= s.Geometry.Bottom.W-theme.Width(row.end()):
		return Hit{Target: HitCounts}
	case !s.Geometry.Inbox.Empty() && row.left == s.inboxBottomLine():
		return s.hitInboxHint(x)
	case x < theme.Width(row.left):
		return Hit{Target: row.onLeft}
	default:
		return Hit{}
	}
}
