package vt

import (
	"fmt"
	"net/url"
)

// Dump returns output that rebuilds this terminal in a new one of the same size: history,
// screens, cursors, title and modes. It ends with any half-read sequence, so the
// program's next output can follow it directly.
func (t *Terminal) Dump() []byte {
	defer t.unlock()
	t.lockWithHistory()
	d := dumper{Terminal: t, out: make([]byte, 0, t.history.size+t.history.size/8)} // growing it would leave several copies behind
	s := t.span()
	d.savedCursors()
	d.lines(t.main, s.First, s.End)
	d.keyboard(t.keyboards[0])
	if t.alt != nil {
		d.cursor(t.mainCursor)
		d.printf("\x1b[?1047h")
		d.cursor(cursor{})
		d.lines(t.alt, s.Top, s.End)
		d.keyboard(t.keyboards[1])
	}
	d.tabStops()
	d.printf("\x1b[%d;%dr", t.top+1, t.bottom+1)
	d.currentCursor()
	d.settings()
	if t.state != inText {
		d.out = append(d.out, t.held...)
	}
	return d.out
}

// dumper writes a Terminal out, keeping track of the pen at the receiving end.
type dumper struct {
	*Terminal
	out []byte
	pen Style
}

func (d *dumper) printf(format string, args ...any) { d.out = fmt.Appendf(d.out, format, args...) }

func (d *dumper) style(s Style) {
	d.out = d.pen.AppendLink(d.out, s)
	if s != d.pen {
		d.out, d.pen = s.appendSGR(append(d.out, "\x1b["...)), s
	}
}

func (d *dumper) lines(g *grid, from, to int) {
	for n := from; n < to; n++ {
		glyphs, info := d.line(g, n)
		d.glyphs(trimEmpty(glyphs))
		d.style(Style{})
		for m, x := range info.marks {
			if x > 0 {
				d.column(int(x) - 1)
				d.printf("\x1b]133;%c"+st, markLetters[m])
			}
		}
		switch {
		case n == to-1:
		case !info.wrapped:
			d.out = append(d.out, "\r\n"...)
		default: // a wide space does not fit the last column, so it wraps without touching the row
			d.printf("\x1b[%dG\u3000\r\x1b[K", d.cols)
		}
	}
}

func (d *dumper) glyphs(row []glyph) {
	for x := 0; x < len(row); {
		c, n := row[x], 1
		d.style(d.styles.value(c.style))
		if c.r == erased {
			for x+n < len(row) && row[x+n] == c {
				n++
			}
			d.out = appendCSI(appendCSI(d.out, 'X', n), 'C', n)
		} else {
			d.out = append(d.out, d.text(c.r)...)
		}
		x += n
	}
}

// wrapDue puts the cursor past the last column. No standard sequence does that without writing there.
const wrapDue = "\x1b[=w"

func (d *dumper) column(x int) {
	d.out = appendCSI(d.out, 'G', x+1)
	if x == d.cols {
		d.out = append(d.out, wrapDue...)
	}
}

// savedCursors saves one on each screen, and ends on the main one, at home.
func (d *dumper) savedCursors() {
	main, alt := d.saved, d.otherSaved
	if d.alt != nil {
		main, alt = alt, main
	}
	d.cursor(alt)
	d.printf("\x1b[?1047h\x1b7\x1b[?1047l")
	d.cursor(main)
	d.printf("\x1b7")
	d.cursor(cursor{})
}

// cursor moves to c and takes on its state. The margins must be the whole screen, unless c.y allows for them.
func (d *dumper) cursor(c cursor) {
	d.mode(6, c.origin)
	d.out = appendCSI(d.out, 'd', c.y+1)
	d.column(c.x)
	d.style(c.pen)
	for i, graphics := range c.graphics {
		set := 'B'
		if graphics {
			set = '0'
		}
		d.printf("\x1b%c%c", '('+i, set)
	}
	d.out = append(d.out, "\x0f\x0e"[c.charset])
}

func (d *dumper) currentCursor() {
	c := d.cur
	if c.origin {
		c.y = max(c.y-d.top, 0)
	}
	d.cursor(c)
}

func (d *dumper) tabStops() {
	d.printf("\x1b[3g")
	for x, stop := range d.tabs {
		if stop {
			d.printf("\x1b[%dG\x1bH", x+1)
		}
	}
}

func (d *dumper) keyboard(k kittyStack) {
	for _, flags := range k.below {
		d.printf("\x1b[=%du\x1b[>u", flags)
	}
	d.printf("\x1b[=%du", k.flags)
}

func (d *dumper) mode(mode int, on bool) {
	if on {
		d.printf("\x1b[?%dh", mode)
	} else {
		d.printf("\x1b[?%dl", mode)
	}
}

func (d *dumper) settings() {
	for _, mode := range []int{1, 7, 25, 45, 66, 1004, 1007, 2004, 2026, 2031, int(d.modes.Mouse), int(d.modes.MouseEncoding)} {
		d.mode(mode, d.modeState(mode) == 1)
	}
	if d.insertMode {
		d.printf("\x1b[4h")
	}
	if d.newlineMode {
		d.printf("\x1b[20h")
	}
	if d.progress != (Progress{}) {
		d.out = append(d.out, d.progress.Sequence()...)
	}
	d.printf("\x1b[>4;%dm\x1b[%d q", d.modes.ModifyOtherKeys, d.modes.CursorShape)
	for i, c := range d.colors {
		if c != 0 {
			d.printf("\x1b]%d;%s"+st, 10+i, c.spec())
		}
	}
	for _, title := range d.titles {
		d.printf("\x1b]2;%s"+st+"\x1b[22t", title)
	}
	d.printf("\x1b]2;%s"+st, d.title)
	if d.dir.path != "" {
		d.printf("\x1b]7;%s"+st, &url.URL{Scheme: "file", Host: d.dir.host, Path: d.dir.path})
	}
}
