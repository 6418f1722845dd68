package ui

import (
	"strings"

	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/internal/grid"
)

// overlay is a scene's dialog in cells. A key that changes one of its lines costs only that line.
type overlay struct {
	x, y, width int
	rows        []overlayRow
	parsed      []vt.Cell // room for one line
}

type overlayRow struct {
	text  string
	line  grid.Line
	drawn bool
}

// set reports whether the dialog has come, gone or moved, so that what it covered has to be drawn again.
func (o *overlay) set(s *Scene) (moved bool) {
	old := *o
	if *o = (overlay{}); s.Dialog == "" {
		return old.rows != nil
	}
	o.parsed = old.parsed
	for i, text := range strings.Split(s.Dialog, "\n") {
		var row overlayRow
		if i < len(old.rows) {
			row = old.rows[i]
		}
		if row.text != text {
			o.parsed = grid.ParseInto(o.parsed, text)
			row.line.Set(o.parsed)
			row.text, row.drawn = text, false
		}
		o.rows = append(o.rows, row)
		o.width = max(o.width, row.line.Width())
	}
	o.x, o.y = s.Geometry.centre(o.width, len(o.rows))
	return o.x != old.x || o.y != old.y || o.width != old.width || len(o.rows) != len(old.rows)
}

// draw puts the new rows on the grid, and those that something else has been drawn over.
func (o *overlay) draw(to *grid.Grid) {
	for i := range o.rows {
		if row := &o.rows[i]; !row.drawn || to.Touched(o.y+i) {
			to.PutLine(o.x, o.y+i, &row.line, 0, o.width)
			row.drawn = true
		}
	}
}
