//go:build linux

package main

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// screen is the outer terminal: just enough of a VT to know what text a user
// would see (multiplexers send diffs, so grepping the byte stream is not
// enough) and to answer queries. It ignores colours and attributes. It is not
// pane/vt, so that the yardstick stays the same while paneward is tuned.
type screen struct {
	w, h           int
	rows           [][]rune
	x, y, sx, sy   int
	top, bot       int
	last           rune
	pending, reply []byte // unparsed tail; answers owed to the application
}

func newScreen(w, h int) *screen {
	s := &screen{w: w, h: h, bot: h - 1, rows: make([][]rune, h)}
	for i := range s.rows {
		s.rows[i] = make([]rune, w)
		blank(s.rows[i])
	}
	return s
}

func blank(r []rune) {
	for i := range r {
		r[i] = ' '
	}
}

func (s *screen) String() string {
	var b strings.Builder
	for _, r := range s.rows {
		b.WriteString(strings.TrimRight(string(r), " "))
		b.WriteByte('\n')
	}
	return b.String()
}

// contains reports whether one row shows text. It does not allocate.
func (s *screen) contains(text []rune) bool {
	for _, row := range s.rows {
		for i := 0; i+len(text) <= len(row); i++ {
			j := 0
			for j < len(text) && row[i+j] == text[j] {
				j++
			}
			if j == len(text) {
				return true
			}
		}
	}
	return false
}

// feed consumes output and returns the replies to any queries in it.
func (s *screen) feed(p []byte) []byte {
	if len(s.pending) > 0 {
		p = append(s.pending, p...)
	}
	s.reply = nil
	for len(p) > 0 {
		n := s.step(p)
		if n == 0 {
			break
		}
		p = p[n:]
	}
	s.pending = bytes.Clone(p)
	return s.reply
}

// step handles one character or sequence; it returns 0 if p is incomplete.
func (s *screen) step(p []byte) int {
	switch c := p[0]; {
	case c == 0x1b:
		return s.escape(p)
	case c == '\r':
		s.x = 0
	case c == '\n':
		s.lineFeed()
	case c == '\b':
		s.x = max(0, min(s.x, s.w-1)-1)
	case c == '\t':
		s.x = min(s.w-1, (s.x/8+1)*8)
	case c >= ' ' && c != 0x7f:
		if !utf8.FullRune(p) {
			return 0
		}
		r, n := utf8.DecodeRune(p)
		s.put(r)
		return n
	}
	return 1
}

func (s *screen) escape(p []byte) int {
	if len(p) < 2 {
		return 0
	}
	switch p[1] {
	case '[':
		for i := 2; i < len(p); i++ {
			if p[i] >= 0x40 {
				if p[i] != 'm' {
					s.csi(string(p[2:i]), p[i])
				}
				return i + 1
			}
		}
		return 0
	case ']', 'P', '_', '^', 'X': // strings, ended by BEL or ST
		for i := 2; i < len(p); i++ {
			st := p[i] == 0x1b && i+1 < len(p) && p[i+1] == '\\'
			if p[i] != 7 && !st {
				continue
			}
			if p[1] == ']' {
				s.osc(string(p[2:i]))
			}
			if st {
				return i + 2
			}
			return i + 1
		}
		return 0
	case '(', ')', '*', '+', '#', '%':
		if len(p) < 3 {
			return 0
		}
		return 3
	case '7':
		s.sx, s.sy = s.x, s.y
	case '8':
		s.x, s.y = s.sx, s.sy
	case 'D':
		s.lineFeed()
	case 'E':
		s.x = 0
		s.lineFeed()
	case 'M':
		if s.y == s.top {
			s.scroll(s.top, -1)
		} else if s.y > 0 {
			s.y--
		}
	}
	return 2
}

func (s *screen) answer(format string, a ...any) { s.reply = fmt.Appendf(s.reply, format, a...) }

func (s *screen) osc(body string) {
	switch what, query := strings.CutSuffix(body, ";?"); {
	case !query:
	case what == "11":
		s.answer("\x1b]11;rgb:0000/0000/0000\x1b\\")
	case what == "10", what == "12", strings.HasPrefix(what, "4;"):
		s.answer("\x1b]%s;rgb:cccc/cccc/cccc\x1b\\", what)
	}
}

func (s *screen) csi(params string, final byte) {
	switch seq := params + string(final); seq {
	case "c", "0c":
		s.answer("\x1b[?62;22c")
	case ">c", ">0c":
		s.answer("\x1b[>1;10;0c")
	case ">q", ">0q":
		s.answer("\x1bP>|bench\x1b\\")
	case "5n":
		s.answer("\x1b[0n")
	case "6n":
		s.answer("\x1b[%d;%dR", s.y+1, min(s.x+1, s.w))
	case "14t":
		s.answer("\x1b[4;%d;%dt", s.h*cellH, s.w*cellW)
	case "16t":
		s.answer("\x1b[6;%d;%dt", cellH, cellW)
	case "18t":
		s.answer("\x1b[8;%d;%dt", s.h, s.w)
	case "?1049h", "?1049l":
		s.eraseRows(0, s.h)
	default:
		if mode, ok := strings.CutSuffix(seq, "$p"); ok { // DECRQM: not recognised
			s.answer("\x1b[%s;0$y", mode)
		} else if strings.Trim(params, "0123456789;") == "" {
			s.edit(params, final)
		}
	}
}

// edit handles the cursor-movement and erase sequences.
func (s *screen) edit(params string, final byte) {
	first, second, _ := strings.Cut(params, ";")
	a, _ := strconv.Atoi(first)
	b, _ := strconv.Atoi(second)
	n := max(a, 1)
	s.x = min(s.x, s.w-1)
	row, tail := s.rows[s.y], s.rows[s.y][s.x:]
	k := min(n, len(tail))
	switch final {
	case 'H', 'f':
		s.y, s.x = n-1, max(b, 1)-1
	case 'A':
		s.y -= n
	case 'B', 'e':
		s.y += n
	case 'C', 'a':
		s.x += n
	case 'D':
		s.x -= n
	case 'E':
		s.x, s.y = 0, s.y+n
	case 'F':
		s.x, s.y = 0, s.y-n
	case 'G', '`':
		s.x = n - 1
	case 'd':
		s.y = n - 1
	case 'I':
		s.x = (s.x/8 + n) * 8
	case 'Z':
		s.x = ((s.x+7)/8 - n) * 8
	case 'J', 'K':
		if a == 0 || a == 2 {
			blank(tail)
			if final == 'J' {
				s.eraseRows(s.y+1, s.h)
			}
		}
		if a == 1 || a == 2 {
			blank(row[:s.x+1])
			if final == 'J' {
				s.eraseRows(0, s.y)
			}
		}
	case 'X':
		blank(tail[:k])
	case 'P':
		blank(tail[copy(tail, tail[k:]):])
	case '@':
		copy(tail[k:], tail)
		blank(tail[:k])
	case 'L':
		s.scroll(s.y, -n)
	case 'M':
		s.scroll(s.y, n)
	case 'S':
		s.scroll(s.top, n)
	case 'T':
		s.scroll(s.top, -n)
	case 'b':
		for range min(n, s.w*s.h) {
			s.put(s.last)
		}
		return
	case 'r':
		if b == 0 || b > s.h {
			b = s.h
		}
		if n < b {
			s.top, s.bot, s.x, s.y = n-1, b-1, 0, 0
		}
	}
	s.x, s.y = max(0, min(s.x, s.w-1)), max(0, min(s.y, s.h-1))
}

func (s *screen) eraseRows(from, to int) {
	for _, r := range s.rows[from:to] {
		blank(r)
	}
}

// scroll moves rows from..bot up by n (down if n is negative).
func (s *screen) scroll(from, n int) {
	if from > s.bot {
		return
	}
	region := s.rows[from : s.bot+1]
	end := len(region) - 1
	for range min(max(n, -n), len(region)) {
		if n > 0 {
			r := region[0]
			copy(region, region[1:])
			region[end] = r
			blank(r)
		} else {
			r := region[end]
			copy(region[1:], region)
			region[0] = r
			blank(r)
		}
	}
}

func (s *screen) lineFeed() {
	if s.y == s.bot {
		s.scroll(s.top, 1)
	} else if s.y < s.h-1 {
		s.y++
	}
}

func (s *screen) put(r rune) {
	w := 1
	switch { // widths cover the benchmark's own corpus, not all of Unicode
	case r >= 0x300 && r <= 0x36f, r == 0x200d, r == 0xfe0f:
		return
	case r >= 0x2e80 && r <= 0xd7a3, r >= 0x1f300 && r <= 0x1faff:
		w = 2
	}
	if s.x+w > s.w {
		s.x = 0
		s.lineFeed()
	}
	s.rows[s.y][s.x] = r
	if w == 2 {
		s.rows[s.y][s.x+1] = ' '
	}
	s.x += w
	s.last = r
}
