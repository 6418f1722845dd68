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
}

type overlayRow struct {
	text  string
	cells []vt.Cell
	drawn bool
}

// set reports whether the dialog has come, gone or moved, so that what it covered has to be drawn again.
func (o *overlay) set(s *Scene) (moved bool) {
	old := *o
	if *o = (overlay{}); s.Dialog == "" {
		return old.rows != nil
	}
	for i, line := range strings.Split(s.Dialog, "\n") {
		var row overlayRow
		if i < len(old.rows) {
			row = old.rows[i]
		}
		if row.text != line {
			row = overlayRow{text: line, cells: grid.ParseInto(row.cells, line)}
		}
		o.rows = append(o.rows, row)
		o.width = max(o.width, len(o.rows[i].cells))
	}
	o.x, o.y = s.Geometry.centre(o.width, len(o.rows))
	return o.x != old.x || o.y != old.y || o.width != old.width || len(o.rows) != len(old.rows)
}

// draw puts the new rows on the grid, and those that something else has been drawn over.
func (o *overlay) draw(to *grid.Grid) {
	for i := range o.rows {
		if row := &o.rows[i]; !row.drawn || to.Touched(o.y+i) {
			to.Put(o.x, o.y+i, row.cells, o.width)
			row.drawn = true
		}
	}
}
