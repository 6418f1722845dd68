package vt

import (
	"bytes"
	"cmp"
	"slices"
)

// Read brings f up to date, marking the rows that it rewrote as Changed.
func (t *Terminal) Read(f *Frame) {
	defer t.unlock()
	t.lockWithHistory()
	t.read(f)
}

// ReadSynced is Read, unless the program is inside a synchronized update (mode 2026):
// then it leaves f alone and returns false. The caller sets the time limit, and then uses Read.
// It does not wait for the history to be rewrapped after ResizeLater, and its Span holds only once that is done.
func (t *Terminal) ReadSynced(f *Frame) bool {
	defer t.unlock()
	t.lock()
	if t.synchronizing {
		return false
	}
	t.read(f)
	return true
}

func (t *Terminal) read(f *Frame) {
	g := t.screen()
	g.settle(&t.clock)
	stale := f.source != t || f.epoch != t.epoch
	if len(f.Rows) != t.rows {
		f.Rows = make([]Row, t.rows)
	}
	for y, r := range g.rows {
		row := &f.Rows[y]
		row.Changed = stale || row.version != r.version
		if !row.Changed {
			continue
		}
		if f.Take == nil {
			t.export(row, g.peek(y), r.wrapped)
		} else {
			row.Cells = f.lent
			t.export(row, g.peek(y), r.wrapped)
			f.lent, row.Cells = row.Cells, nil
			f.Take(y, f.lent)
		}
		row.version = r.version
	}
	f.source, f.epoch = t, t.epoch
	f.Cols, f.Span, f.AltScreen = t.visibleCols, t.span(), t.alt != nil
	f.CursorColor, f.Progress = t.colors[2], t.progress
	f.Cursor = Cursor{min(t.cur.x, t.visibleCols-1), t.cur.y, !t.cursorHidden, t.modes.CursorShape}
}

// export spells glyphs out into row.
func (t *Terminal) export(row *Row, glyphs []glyph, wrapped bool) {
	cells := slices.Grow(row.Cells[:0], t.visibleCols)[:t.visibleCols]
	blank := Cell{Text: " ", Width: 1, Style: Style{FG: t.colors[0], BG: t.colors[1]}}
	n := min(len(glyphs), len(cells))
	id, style := uint32(0), blank.Style
	for x, c := range glyphs[:n] {
		if c.style != id {
			id, style = c.style, t.styles.value(c.style)
			style.FG, style.BG = cmp.Or(style.FG, blank.Style.FG), cmp.Or(style.BG, blank.Style.BG)
		}
		cells[x] = (Cell{t.text(c.r), 1, style})
		if c.r == spacer {
			cells[x-1].Width, cells[x].Width = 2, 0
		}
	}
	if n < len(glyphs) && glyphs[n].r == spacer { // half of it would show
		n--
	}
	for x := n; x < len(cells); x++ {
		cells[x] = blank
	}
	row.Cells, row.Len, row.Wrapped, row.version = cells, textLen(glyphs[:n]), wrapped, 0
}

// Span returns the numbers of the lines that exist now.
func (t *Terminal) Span() Span {
	defer t.unlock()
	t.lockWithHistory()
	return t.span()
}

func (t *Terminal) span() Span { return Span{t.history.first, t.history.end, t.history.end + t.rows} }

// Line copies line n of the history or screen into row, reusing its cells.
// If there is no such line it blanks row and returns false.
func (t *Terminal) Line(n int, row *Row) bool {
	defer t.unlock()
	t.lockWithHistory()
	if s := t.span(); n < s.First || n >= s.End {
		t.export(row, nil, false)
		return false
	}
	glyphs, info := t.line(t.screen(), n)
	t.export(row, glyphs, info.wrapped)
	return true
}

// line returns line n of the history, or of g below it. The glyphs are valid until the next call.
func (t *Terminal) line(g *grid, n int) (glyphs []glyph, info rowInfo) {
	if y := n - t.history.end; y >= 0 {
		return g.peek(y), g.rows[y].rowInfo
	}
	t.reclaim()
	t.unpacked, info = t.unpack(t.unpacked[:0], t.history.row(n))
	return t.unpacked, info
}

// Text returns the screen, after the history if asked, as lines that each end in a newline.
// Wrapped lines are joined; trailing spaces and trailing empty lines are left out.
func (t *Terminal) Text(withHistory bool) string { return string(t.Bytes(withHistory)) }

// Bytes is Text without the last copy, which matters for a history of hundreds of megabytes.
func (t *Terminal) Bytes(withHistory bool) []byte {
	defer t.unlock()
	if !withHistory {
		t.lock()
		return t.appendText(nil, t.screenSpan(), true)
	}
	t.lockWithHistory()
	text := make([]byte, 0, t.history.size+t.rows*(t.cols+1)) // a packed row is hardly shorter than its text
	return t.appendText(text, t.span(), true)
}

func (t *Terminal) screenSpan() Span {
	return Span{t.history.end, t.history.end, t.history.end + t.rows}
}

// Drawn is Text of the screen with a line for each row. A program that fills its rows may leave them all wrapped.
func (t *Terminal) Drawn() string {
	defer t.unlock()
	t.lock()
	return string(t.appendText(nil, t.screenSpan(), false))
}

// Tail is Text of the screen and of at most so many rows of history.
func (t *Terminal) Tail(historyRows int) string {
	defer t.unlock()
	t.lockWithHistory()
	s := t.span()
	s.First = max(s.First, s.Top-historyRows)
	return string(t.appendText(nil, s, true))
}

// Bookmark is where a reader of a terminal's text has got to. The zero value is the top of the screen.
type Bookmark struct{ line, cols, rows int }

// TextSince is Text of the screen and of what has scrolled off it since the call that gave the bookmark.
func (t *Terminal) TextSince(last Bookmark) (string, Bookmark) {
	defer t.unlock()
	t.lockWithHistory()
	s := t.span()
	next := Bookmark{s.Top, t.visibleCols, t.rows}
	if last.cols != next.cols || last.rows != next.rows { // a resize numbers the lines anew
		last = next
	}
	s.First = min(max(s.First, last.line), s.Top)
	return string(t.appendText(nil, s, true)), next
}

func (t *Terminal) appendText(text []byte, s Span, joined bool) []byte {
	for n := s.First; n < s.End; n++ {
		glyphs, info := t.line(t.screen(), n)
		for _, c := range glyphs[:textLen(glyphs)] {
			text = append(text, t.text(c.r)...)
		}
		if !joined || !info.wrapped || n == s.Top-1 && t.alt != nil {
			text = append(bytes.TrimRight(text, " "), '\n')
		}
	}
	text = bytes.TrimRight(text, " \n")
	if len(text) == 0 {
		return nil
	}
	return append(text, '\n')
}
