package vt

// Resize changes the size and rewraps the main screen and its history.
// The alternate screen is only cropped, since its program will draw it again.
func (t *Terminal) Resize(cols, rows int) {
	t.ResizeLater(cols, rows)
	defer t.unlock()
	t.lockWithHistory()
}

// ResizeLater is Resize for a caller that cannot wait. Whoever next reads or writes the screen rewraps
// that first, and whoever next reads the history rewraps the rest, so nobody sees the old size.
func (t *Terminal) ResizeLater(cols, rows int) {
	t.wanted.Store(&size{clamp(cols, 1, maxCols), clamp(rows, 1, maxRows)})
}

type size struct{ cols, rows int }

// catchUp carries out the last ResizeLater, if nobody has yet.
func (t *Terminal) catchUp() {
	wanted := *t.wanted.Load()
	if wanted == (size{t.visibleCols, t.rows}) {
		return
	}
	t.setSize(wanted)
	t.epoch++
	if t.alt == nil {
		t.reflow(&t.cur, &t.saved)
	} else {
		t.reflow(&t.mainCursor, &t.otherSaved)
		t.cropAlt()
	}
	t.reclaim()
}

func (t *Terminal) cropAlt() {
	old, skip := t.alt, max(0, t.cur.y-t.rows+1)
	t.alt = newGrid(t.cols, t.rows)
	for y := range min(t.rows, len(old.rows)-skip) {
		glyphs := old.edit(y + skip).glyphs
		sever(glyphs, t.cols)
		t.alt.rows[y].glyphs = glyphs[:min(len(glyphs), t.cols)]
	}
	t.cur.x, t.cur.y = min(t.cur.x, t.cols-1), t.cur.y-skip
}

// reflow rebuilds the main screen and history at the new size, keeping cur on its character.
// The screen joins the history, all of that is wrapped anew, and its end becomes the screen.
// The saved cursor keeps its distance from cur.
func (t *Terminal) reflow(cur, saved *cursor) {
	old := t.main
	if t.history.older != nil && t.history.lines < t.rows { // a much taller screen may need those rows
		t.history.prepend(t.history.older.rewrapped(old.cols))
	}
	oldTop := t.history.end
	used := max(old.visibleRows(), cur.y+1)
	for y := range used {
		t.packed = t.pack(t.packed, old.peek(y), rowInfo{old.rows[y].wrapped && y < used-1, old.rows[y].marks})
		t.history.add(t.packed)
	}
	top, at := place{oldTop, 0}, place{oldTop + cur.y, cur.x}
	if old.cols != t.cols {
		t.history.setAside(oldTop, 2*t.rows)
		t.history = rewrap(t.history, t.cols, &top, &at)
	}

	h := &t.history
	first := max(h.end-t.rows, h.first)
	if used < len(old.rows) { // a screen that was not full does not draw on the history
		first = max(first, top.line)
	}
	first = min(first, at.line)
	t.main = newGrid(t.cols, t.rows)
	for y, r := range t.main.rows[:min(t.rows, h.end-first)] {
		r.glyphs, r.rowInfo = t.unpack(nil, h.row(first+y))
	}
	was := *cur
	cur.x, cur.y = min(at.x, t.cols), at.line-first
	if saved.x == was.x && saved.y == was.y {
		saved.x = cur.x
	}
	if saved.y > 0 || saved.x > 0 { // home stays home
		saved.y = max(saved.y+cur.y-was.y, 0)
	}
	h.truncate(first)
	h.trim()
}
