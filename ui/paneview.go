package ui

import (
	"sync/atomic"
	"time"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/copymode"
	"github.com/paneward/paneward/ui/internal/grid"
	"github.com/paneward/paneward/ui/theme"
)

// maxHold is how long a program may hold its pane in a synchronized update.
const maxHold = 200 * time.Millisecond

// paneView is one client's copy of a pane that is in view. Keeping a copy lets
// the rest of the screen be drawn while this pane waits for its turn.
type paneView struct {
	id       string
	terminal *vt.Terminal
	rect     split.Rect
	copy     *copymode.View

	changed   atomic.Bool // the terminal may be ahead of frame
	frame     vt.Frame
	lines     []grid.Line // the cells of frame's rows
	freshRows int         // rows that the last read brought
	mouse     vt.MouseMode
	pace      pace
	heldSince time.Time

	left, top int       // the first column and row of frame that are drawn
	cursor    vt.Cursor // on the client's screen
	copyRows  []vt.Row
}

func newPaneView(id string, terminal *vt.Terminal) *paneView {
	v := &paneView{id: id, terminal: terminal}
	v.frame.Take = func(y int, cells []vt.Cell) {
		if len(v.lines) != len(v.frame.Rows) { // a resize, after which every row comes anew
			v.lines = make([]grid.Line, len(v.frame.Rows))
		}
		v.lines[y].Set(cells)
	}
	return v
}

// read brings the frame up to date. If the pane has to wait, it returns until when.
func (v *paneView) read(now time.Time) (due time.Time) {
	v.freshRows = 0
	if !v.changed.Load() && v.heldSince.IsZero() {
		return due
	}
	if next := v.pace.nextFrame(); now.Before(next) {
		return next
	}
	v.changed.Store(false)
	if v.terminal.ReadSynced(&v.frame) {
		v.heldSince = time.Time{}
	} else {
		if v.heldSince.IsZero() {
			v.heldSince = now
		}
		if limit := v.heldSince.Add(maxHold); now.Before(limit) && v.frame.Rows != nil {
			return limit
		}
		v.terminal.Read(&v.frame)
		v.heldSince = time.Time{}
	}
	v.mouse = v.terminal.Modes().Mouse
	for i := range v.frame.Rows {
		if v.frame.Rows[i].Changed {
			v.freshRows++
		}
	}
	return due
}

// draw puts the rows that the last read changed on the grid, or all of them.
func (v *paneView) draw(to *grid.Grid, t *theme.Theme, all bool) {
	if v.copy != nil {
		if all || v.freshRows > 0 {
			v.freshRows = min(v.freshRows, 1) * v.rect.H // copy mode redraws every row, so pace it as that many
			v.drawCopy(to, t)
		}
		return
	}
	r, cursor := v.rect, v.frame.Cursor
	left, top := clip(r, cursor)
	all = all || left != v.left || top != v.top
	v.left, v.top = left, top
	v.placeCursor(cursor, left, top)
	if !all && v.freshRows == 0 {
		return
	}
	for y := range r.H {
		if top+y >= len(v.frame.Rows) {
			to.Put(r.X, r.Y+y, nil, r.W)
		} else if row := &v.frame.Rows[top+y]; all || row.Changed {
			to.PutLine(r.X, r.Y+y, &v.lines[top+y], left, r.W)
			v.wrap(to, y, row.Wrapped, v.frame.Cols)
		}
	}
}

// wrap has the user's terminal wrap a row that runs on, if the row is as wide as the screen.
func (v *paneView) wrap(to *grid.Grid, y int, runsOn bool, width int) {
	if r := v.rect; runsOn && width == r.W && r.W == to.Width() && y < r.H-1 {
		to.Wrap(r.Y + y)
	}
}

// clip returns the first column and row in view of a terminal that another
// client may have made larger than r. They keep the cursor in view.
func clip(r split.Rect, cursor vt.Cursor) (left, top int) {
	return max(cursor.X-r.W+1, 0), max(cursor.Y-r.H+1, 0)
}

func (v *paneView) placeCursor(c vt.Cursor, left, top int) {
	c.X, c.Y = v.rect.X+c.X-left, v.rect.Y+c.Y-top
	if !v.rect.Contains(c.X, c.Y) {
		c = vt.Cursor{X: v.rect.X, Y: v.rect.Y}
	}
	v.cursor = c
}

// drawCopy draws copy mode, with its position at the top right and its prompt
// on the last row.
func (v *paneView) drawCopy(to *grid.Grid, t *theme.Theme) {
	r := v.rect
	if len(v.copyRows) != r.H {
		v.copyRows = make([]vt.Row, r.H)
	}
	page := v.copy.Fill(v.copyRows)
	for y, row := range v.copyRows {
		to.Put(r.X, r.Y+y, row.Cells[min(page.Left, len(row.Cells)):], r.W)
		v.wrap(to, y, row.Wrapped, len(row.Cells))
	}
	v.placeCursor(page.Cursor, page.Left, 0)
	if label := grid.Parse(t.Banner.Render(page.Position)); len(label) <= r.W {
		to.Put(r.X+r.W-len(label), r.Y, label, len(label))
	}
	if page.Prompt != "" {
		prompt := theme.TruncateLeft(theme.Plain(page.Prompt), r.W-1)
		to.Put(r.X, r.Y+r.H-1, grid.Parse(t.Banner.Render(theme.Pad(prompt, r.W))), r.W)
		if page.Typing {
			v.placeCursor(vt.Cursor{X: theme.Width(prompt), Y: r.H - 1, Visible: true}, 0, 0)
		}
	}
}
