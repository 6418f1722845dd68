package vt

import (
	"cmp"
	"fmt"
	"strings"
)

const st = "\x1b\\"

func (t *Terminal) reply(format string, args ...any) {
	t.effects.Reply = fmt.Appendf(t.effects.Reply, format, args...)
}

// report answers a control sequence that is a question, and ignores any other.
func (t *Terminal) report(c *command) {
	type id = [3]byte
	switch n := c.arg(0); (id{c.prefix, c.intermediate, c.final}) {
	case id{0, 0, 'c'}:
		if n == 0 {
			t.reply("\x1b[?62;22;52c") // a VT220 with colour and a clipboard
		}
	case id{'>', 0, 'c'}:
		if c.n <= 1 && n == 0 { // with more it is this very reply, echoed
			t.reply("\x1b[>1;10;0c")
		}
	case id{'>', 0, 'q'}:
		t.reply("\x1bP>|paneward" + st)
	case id{0, 0, 'n'}, id{'?', 0, 'n'}:
		t.reportStatus(n, c.prefix == '?')
	case id{'?', 0, 'u'}:
		if c.n == 0 {
			t.reply("\x1b[?%du", t.kitty().flags&^kittyReleases)
		}
	case id{'?', 0, 'm'}:
		if n == 4 {
			t.reply("\x1b[>4;%dm", t.modes.ModifyOtherKeys)
		}
	case id{'?', '$', 'p'}:
		t.reply("\x1b[?%d;%d$y", n, t.modeState(n))
	case id{0, '$', 'p'}:
		state := 0
		if flag := t.ansiFlag(n); flag != nil {
			state = setOrReset(*flag)
		}
		t.reply("\x1b[%d;%d$y", n, state)
	}
}

func (t *Terminal) reportStatus(what int, private bool) {
	row, col := t.cur.y+1, min(t.cur.x+1, t.cols)
	if t.cur.origin {
		row = max(row-t.top, 1)
	}
	switch {
	case what == 5 && !private:
		t.reply("\x1b[0n")
	case what == 6 && !private:
		t.reply("\x1b[%d;%dR", row, col)
	case what == 6:
		t.reply("\x1b[?%d;%dR", row, col)
	case what == 996 && private:
		t.effects.Reply = append(t.effects.Reply, t.palette.schemeReport()...)
	}
}

// windowOp handles XTWINOPS. Titles are never reported, since that would type them.
func (t *Terminal) windowOp(op int) {
	width, height := cmp.Or(t.palette.CellWidth, 8), cmp.Or(t.palette.CellHeight, 16)
	switch op {
	case 14:
		t.reply("\x1b[4;%d;%dt", t.rows*height, t.visibleCols*width)
	case 16:
		t.reply("\x1b[6;%d;%dt", height, width)
	case 18:
		t.reply("\x1b[8;%d;%dt", t.rows, t.visibleCols)
	case 22:
		t.titles = push(t.titles, t.title)
	case 23:
		if n := len(t.titles) - 1; n >= 0 {
			t.title, t.titles = t.titles[n], t.titles[:n]
		}
	}
}

// dcs answers DECRQSS and declines XTGETTCAP.
func (t *Terminal) dcs(data string) {
	switch {
	case data == "$qm":
		t.reply("\x1bP1$r%s"+st, t.cur.pen.appendSGR(nil))
	case data == "$qr":
		t.reply("\x1bP1$r%d;%dr"+st, t.top+1, t.bottom+1)
	case data == "$q q":
		t.reply("\x1bP1$r%d q"+st, t.modes.CursorShape)
	case strings.HasPrefix(data, "$q"):
		t.reply("\x1bP0$r" + st)
	case strings.HasPrefix(data, "+q"):
		t.reply("\x1bP0+r" + st)
	}
}
