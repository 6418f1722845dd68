package vt

import "slices"

// cursor is what DECSC saves.
type cursor struct {
	x, y     int // x is one past the last column while a wrap is due
	pen      Style
	origin   bool
	charset  int     // G0 or G1
	graphics [2]bool // whether each of them draws lines
}

func (t *Terminal) control(b byte) {
	switch b {
	case esc:
		t.begin(inEscape, esc)
	case can, sub:
		t.state = inText
	case bel:
		t.effects.Bell = true
	case '\b':
		t.moveLeft(1)
	case '\t':
		t.tab(1)
	case '\n', '\v', '\f':
		t.lineFeed(t.eraseStyle())
		if t.newlineMode {
			t.cur.x = 0
		}
	case '\r':
		t.cur.x = 0
	case 0x0e:
		t.cur.charset = 1
	case 0x0f:
		t.cur.charset = 0
	}
}

func (t *Terminal) escape(intermediates string, final byte) {
	switch intermediates + string(rune(final)) {
	case "7":
		t.saved = t.cur
	case "8":
		t.restoreCursor(t.saved)
	case "D":
		t.lineFeed(t.eraseStyle())
	case "E":
		t.cur.x = 0
		t.lineFeed(t.eraseStyle())
	case "H":
		t.setTab(true)
	case "M":
		t.cancelWrap()
		if t.cur.y == t.top {
			t.screen().scroll(shift{t.top, t.bottom, -1}, t.eraseStyle())
		} else if t.cur.y > 0 {
			t.cur.y--
		}
	case "c":
		t.reset()
		t.eraseDisplay(2)
		t.cur.x, t.cur.y = 0, 0
	case "#8":
		t.fillWithE()
	case "=", ">":
		t.modes.Keypad = final == '='
	case "(0", "(B", "(A":
		t.cur.graphics[0] = final == '0'
	case ")0", ")B", ")A":
		t.cur.graphics[1] = final == '0'
	}
}

func (t *Terminal) csi(c *command) {
	if c.prefix != 0 || c.intermediate != 0 {
		t.privateCSI(c)
		return
	}
	switch c.final {
	case 'm':
		t.cur.pen.apply(c)
		t.penKnown = false
	case 'h', 'l':
		for i := range c.n {
			if flag := t.ansiFlag(c.arg(i)); flag != nil {
				*flag = c.final == 'h'
			}
		}
	case 'r':
		t.setMargins(c.count(0), c.arg(1))
	case 's':
		t.saved = t.cur
	case 'u':
		t.restoreCursor(t.saved)
	case 'g':
		if c.arg(0) == 3 {
			clear(t.tabs)
		} else if c.arg(0) == 0 {
			t.setTab(false)
		}
	case 'c', 'n':
		t.report(c)
	case 't':
		t.windowOp(c.arg(0))
	case '@', 'J', 'K', 'L', 'M', 'P', 'S', 'T', 'X', 'b':
		t.editScreen(c)
	default:
		t.moveCursor(c)
	}
}

func (t *Terminal) privateCSI(c *command) {
	type id = [3]byte
	switch (id{c.prefix, c.intermediate, c.final}) {
	case id{'?', 0, 'h'}, id{'?', 0, 'l'}:
		for i := range c.n {
			t.setMode(c.arg(i), c.final == 'h')
		}
	case id{'?', 0, 'J'}, id{'?', 0, 'K'}: // no cell is ever protected
		t.editScreen(c)
	case id{'>', 0, 'u'}, id{'<', 0, 'u'}, id{'=', 0, 'u'}:
		t.kitty().apply(c)
	case id{'>', 0, 'm'}:
		if c.n == 0 || c.arg(0) == 4 {
			t.modes.ModifyOtherKeys = min(c.arg(1), 2)
		}
	case id{'>', 0, 'n'}:
		if c.arg(0) == 4 {
			t.modes.ModifyOtherKeys = 0
		}
	case id{0, ' ', 'q'}:
		if c.arg(0) <= maxCursorShape {
			t.modes.CursorShape = c.arg(0)
		}
	case id{'=', 0, 'w'}: // ours: see wrapDue
		t.cur.x = t.cols
	case id{0, '!', 'p'}:
		t.softReset()
	default:
		t.report(c)
	}
}

func (t *Terminal) moveCursor(c *command) {
	n := c.count(0)
	switch c.final {
	case 'A':
		t.moveRows(-n)
	case 'B':
		t.moveRows(n)
	case 'e': // unlike B, it crosses the margin
		t.cancelWrap()
		if t.cur.origin {
			n -= t.top
		}
		t.moveToRow(max(t.cur.y+n, 0))
	case 'C':
		t.cur.x = min(t.cur.x+n, t.cols-1)
	case 'a':
		t.moveToColumn(t.cur.x + n)
	case 'D':
		t.moveLeft(n)
	case 'E':
		t.cur.x = 0
		t.moveRows(n)
	case 'F':
		t.cur.x = 0
		t.moveRows(-n)
	case 'G', '`':
		t.moveToColumn(n - 1)
	case 'H', 'f':
		t.cur.x = min(c.count(1), t.cols) - 1
		t.moveToRow(n - 1)
	case 'd':
		t.cancelWrap()
		t.moveToRow(n - 1)
	case 'I':
		t.tab(n)
	case 'Z':
		for t.cur.x = min(t.cur.x, t.cols-1); n > 0 && t.cur.x > 0; {
			t.cur.x--
			if t.tabs[t.cur.x] {
				n--
			}
		}
	}
}

// moveLeft moves the cursor back n columns, and with reverse wrap on over the rows that wrapped.
func (t *Terminal) moveLeft(n int) {
	if !t.reverseWrap || t.noWrap {
		t.cancelWrap()
	} else {
		for ; n > t.cur.x && t.cur.y > 0 && t.screen().rows[t.cur.y-1].wrapped; t.cur.y-- {
			n, t.cur.x = n-t.cur.x, t.cols
		}
	}
	t.cur.x = max(t.cur.x-n, 0)
}

// moveRows moves the cursor down n rows, stopping at a margin that it meets.
func (t *Terminal) moveRows(n int) {
	top, bottom := 0, t.rows-1
	if t.cur.y >= t.top {
		top = t.top
	}
	if t.cur.y <= t.bottom {
		bottom = t.bottom
	}
	t.cur.x, t.cur.y = min(t.cur.x, t.cols-1), clamp(t.cur.y+n, top, bottom)
}

func (t *Terminal) moveToColumn(x int) {
	t.cur.x = min(x, t.cols-1)
	if t.cur.origin { // it may have been restored above the margin
		t.cur.y = max(t.cur.y, t.top)
	}
}

func (t *Terminal) moveToRow(y int) {
	if t.cur.origin {
		t.cur.y = min(t.top+y, t.bottom)
	} else {
		t.cur.y = min(y, t.rows-1)
	}
}

func (t *Terminal) restoreCursor(c cursor) {
	c.y = min(c.y, t.rows-1)
	if c.x > t.cols { // saved on a wider screen
		c.x = t.cols - 1
	}
	if c.origin {
		c.y = min(c.y, t.bottom)
	}
	t.cur, t.penKnown = c, false
}

func (t *Terminal) tab(n int) {
	for n > 0 && t.cur.x < t.cols-1 {
		t.cur.x++
		if t.tabs[t.cur.x] {
			n--
		}
	}
}

func (t *Terminal) setTab(on bool) {
	t.tabs[min(t.cur.x, t.cols-1)] = on
}

func defaultTabs(cols int) []bool {
	tabs := make([]bool, cols)
	for x := 8; x < cols; x += 8 {
		tabs[x] = true
	}
	return tabs
}

// setMargins takes rows counted from 1; a bottom of 0 is the last row.
func (t *Terminal) setMargins(top, bottom int) {
	if bottom == 0 || bottom > t.rows {
		bottom = t.rows
	}
	if top < bottom {
		t.top, t.bottom, t.cur.x = top-1, bottom-1, 0
		t.moveToRow(0)
	}
}

// fillWithE is DECALN, the test pattern.
func (t *Terminal) fillWithE() {
	t.cur.origin, t.top, t.bottom = false, 0, t.rows-1
	for y := range t.rows {
		t.screen().wipe(y, 0)
		t.screen().rows[y].glyphs = slices.Repeat([]glyph{{'E', 0}}, t.cols)
	}
	t.cur.x, t.cur.y = 0, 0
}

func (t *Terminal) editScreen(c *command) {
	if c.final != 'b' && c.final != 'S' && c.final != 'T' && c.final != 'L' && c.final != 'M' {
		t.cancelWrap()
	}
	g, x, y, n, style := t.screen(), t.cur.x, t.cur.y, c.count(0), t.eraseStyle()
	switch c.final {
	case 'J':
		t.eraseDisplay(c.arg(0))
	case 'K':
		t.eraseLine(c.arg(0))
	case 'X':
		g.erase(y, x, x+n, style)
	case '@':
		g.insert(y, x, n, style)
	case 'P':
		g.remove(y, x, n, style)
	case 'L', 'M':
		if c.final == 'L' {
			n = -n
		}
		if y >= t.top && y <= t.bottom {
			g.scroll(shift{y, t.bottom, n}, style)
			t.cur.x = 0
			if y > 0 && g.rows[y-1].wrapped {
				g.edit(y - 1).wrapped = false
			}
		}
	case 'S':
		t.scrollUp(n, style)
	case 'T':
		if c.n == 0 || c.n == 1 && c.arg(0) > 0 { // any other form is about the mouse
			g.scroll(shift{t.top, t.bottom, -n}, style)
		}
	case 'b':
		t.repeat(n)
	}
}

func (t *Terminal) eraseLine(part int) {
	switch g, style := t.screen(), t.eraseStyle(); {
	case part == 2 || part == 0 && t.cur.x == 0:
		kept := g.rows[t.cur.y].marks // a shell marks the row, and then clears it for its prompt
		g.wipe(t.cur.y, style)
		g.rows[t.cur.y].marks = kept
	case part == 0:
		g.erase(t.cur.y, t.cur.x, t.cols, style)
	case part == 1:
		g.erase(t.cur.y, 0, t.cur.x+1, style)
	}
}

func (t *Terminal) eraseDisplay(part int) {
	var from, to int
	switch {
	case part == 2 || part == 0 && t.cur.x == 0 && t.cur.y == 0:
		t.archive(t.screen().usedRows()) // clearing the screen should not lose what was on it
		to = t.rows
		if part == 0 {
			t.eraseLine(0)
			from = 1
		}
	case part == 0:
		t.eraseLine(0)
		from, to = t.cur.y+1, t.rows
	case part == 1:
		t.eraseLine(1)
		to = t.cur.y
	case part == 3 && t.alt == nil:
		t.history = emptyHistory(t.history.limit, t.history.end)
	}
	style := t.eraseStyle()
	for y := from; y < to; y++ {
		t.screen().wipe(y, style)
	}
}
