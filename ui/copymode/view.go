package copymode

import (
	"fmt"

	"github.com/paneward/paneward/pane/vt"
)

// View is a Mode at one moment. It never changes, so another goroutine may draw it.
type View struct {
	terminal  *vt.Terminal
	selection stretch
	keys      Keys
	state
}

// Page is what to draw around the rows of a View.
type Page struct {
	Left     int       // the first column to show
	Cursor   vt.Cursor // Y counts from the first row
	Position string    // how far back the view is; empty during a drag
	Prompt   string    // for the last row; the caller makes it safe to show
	Typing   bool      // the cursor belongs after Prompt
}

// View returns what to draw, or nil if the mode is nil or inactive.
func (m *Mode) View() *View {
	if m == nil || !m.Active() {
		return nil
	}
	m.refresh()
	selection, _ := m.selection()
	return &View{m.text.terminal, selection, m.keys, m.state}
}

// Keys returns the set of keys in use, for hints.
func (v *View) Keys() Keys { return v.keys }

// Fill copies the lines in view into rows, with matches and selection marked.
func (v *View) Fill(rows []vt.Row) Page {
	text := reader{terminal: v.terminal}
	text.refresh()
	top := text.clampTop(v.top, len(rows))
	for y := range rows {
		v.terminal.Line(top+y, &rows[y])
	}
	page := Page{
		Left:   v.left,
		Cursor: vt.Cursor{X: v.cursor.col, Y: v.cursor.line - top, Visible: v.entry != byDrag},
		Typing: v.search.typing,
	}
	if last := text.lastTop(len(rows)); v.entry != byDrag {
		page.Position = fmt.Sprintf(" copy %d/%d ", last-top, last-text.span.First)
	}
	if v.pending.seek != "" {
		page.Position = " " + v.pending.seek + " ·" + page.Position
	} else if v.pending.count > 0 {
		page.Position = fmt.Sprintf(" %d ·%s", v.pending.count, page.Position)
	}
	query := v.search.query
	switch {
	case v.search.typing && v.search.backward:
		query, page.Prompt = v.search.draft, " search up: "+v.search.draft
	case v.search.typing:
		query, page.Prompt = v.search.draft, " search down: "+v.search.draft
	case v.problem != "":
		page.Prompt = " " + v.problem
	}
	if query != "" {
		for _, match := range text.matches(query, top-1, top+len(rows)) {
			restyle(rows, top, match, vt.Style{FG: vt.Indexed(yellow), Attrs: vt.Reverse, Underline: vt.SingleUnderline})
		}
	}
	if v.unit != nothing {
		restyle(rows, top, v.selection, vt.Style{Attrs: vt.Reverse})
	}
	return page
}

const yellow = 3

func restyle(rows []vt.Row, top int, s stretch, style vt.Style) {
	for y := max(s.from.line-top, 0); y < len(rows) && top+y <= s.to.line; y++ {
		cells := rows[y].Cells
		from, to := s.columns(top+y, len(cells))
		for x := from; x < len(cells) && (x < to || cells[x].Width == 0); x++ {
			if x > from || cells[x].Width > 0 {
				cells[x].Style = style
			}
		}
	}
}
