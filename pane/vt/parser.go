package vt

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

type parseState uint8

const (
	inText parseState = iota
	inRune
	inEscape
	inCSI
	inString // OSC, DCS, APC and the like
)

const (
	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f

	maxSequence = 256
	maxString   = 1 << 20
	maxParam    = 65535
)

// parser is the state between two bytes of output. It knows no 8-bit controls, since
// those bytes occur inside UTF-8.
type parser struct {
	state   parseState
	held    []byte // the unfinished rune or sequence, from its first byte
	tooLong bool   // held is incomplete, so the sequence will be dropped
	command command
}

func (p *parser) begin(state parseState, first ...byte) {
	if cap(p.held) > 4096 {
		p.held = nil
	}
	p.state, p.held, p.tooLong = state, append(p.held[:0], first...), false
}

func (p *parser) hold(b []byte, limit int) {
	p.tooLong = p.tooLong || len(p.held)+len(b) > limit
	if !p.tooLong {
		p.held = append(p.held, b...)
	}
}

func (t *Terminal) parse(p []byte) {
	for len(p) > 0 {
		switch t.state {
		case inText:
			p = t.parseText(p)
		case inRune:
			p = t.parseRune(p)
		case inEscape:
			p = t.parseEscape(p)
		case inCSI:
			p = t.parseCSI(p)
		case inString:
			p = t.parseString(p)
		}
	}
}

func (t *Terminal) parseText(p []byte) []byte {
	for len(p) > 0 && t.state == inText {
		n := 1
		switch b := p[0]; {
		case b < ' ' || b == del:
			t.control(b)
		case b < utf8.RuneSelf:
			n = printableLength(p)
			t.printASCII(p[:n])
		case utf8.FullRune(p):
			var r rune
			r, n = utf8.DecodeRune(p)
			t.printRune(r)
		default:
			t.begin(inRune, p...)
			return nil
		}
		p = p[n:]
	}
	return p
}

// printableLength counts the printable ASCII that p starts with, eight bytes at a time.
func printableLength(p []byte) (n int) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(p); n += 8 {
		// A control borrows into its top bit, and DEL carries into it. Only later bytes can be affected by that.
		word := binary.LittleEndian.Uint64(p[n:])
		if others := (word | (word - ' '*ones) | (word + ones)) & tops; others != 0 {
			return n + bits.TrailingZeros64(others)/8
		}
	}
	for n < len(p) && p[n]-' ' < del-' ' {
		n++
	}
	return n
}

func (t *Terminal) parseRune(p []byte) []byte {
	var buf [utf8.UTFMax]byte
	joined := append(append(buf[:0], t.held...), p[0])
	t.state = inText
	t.parseText(joined)
	return p[1:]
}

func (t *Terminal) parseEscape(p []byte) []byte {
	switch b, bare := p[0], len(t.held) == 1; {
	case b < ' ' || b >= del:
		t.control(b)
	case b < '0':
		t.hold(p[:1], maxSequence)
	case bare && b == '[':
		t.state, t.held = inCSI, append(t.held, b)
	case bare && (b == ']' || b == 'P' || b == '_' || b == '^' || b == 'X' || b == 'k'):
		t.state, t.held = inString, append(t.held, b)
	default:
		t.state = inText
		t.escape(string(t.held[1:]), b)
	}
	return p[1:]
}

func (t *Terminal) parseCSI(p []byte) []byte {
	n := 0
	for n < len(p) && p[n]-' ' < '@'-' ' {
		n++
	}
	t.hold(p[:n], maxSequence)
	if n == len(p) {
		return nil
	}
	if b := p[n]; b < ' ' || b >= del {
		t.control(b)
	} else if t.state = inText; !t.tooLong && t.command.parse(t.held[2:], b) {
		t.csi(&t.command)
	}
	return p[n+1:]
}

func (t *Terminal) parseString(p []byte) []byte {
	kind, n := t.held[1], 0
	for n < len(p) && p[n] >= ' ' {
		n++
	}
	if kind == ']' || kind == 'P' {
		t.hold(p[:n], maxString)
	}
	if n == len(p) {
		return nil
	}
	switch b := p[n]; {
	case b == can || b == sub:
		t.begin(inText)
	case b == esc || b == bel && kind == ']':
		if !t.tooLong && kind == ']' {
			t.osc(string(t.held[2:]), b == bel)
		} else if !t.tooLong && kind == 'P' {
			t.dcs(string(t.held[2:]))
		}
		t.begin(inText)
		if b == esc { // the backslash that should follow is an escape sequence that does nothing
			t.begin(inEscape, esc)
		}
	}
	return p[n+1:]
}

// command is a parsed control sequence.
type command struct {
	prefix, intermediate, final byte

	n      int
	params [32]int // -1 where one is left out
	colons uint64  // bit i is set if a colon comes before params[i]
}

// parse reads the bytes between CSI and the final byte, and reports whether they are well formed.
func (c *command) parse(body []byte, final byte) bool {
	c.prefix, c.intermediate, c.final, c.n, c.colons = 0, 0, final, 0, 0
	if len(body) > 0 && body[0] >= '<' {
		c.prefix, body = body[0], body[1:]
	}
	if n := len(body) - 1; n >= 0 && body[n] < '0' {
		c.intermediate, body = body[n], body[:n]
	}
	if len(body) == 0 {
		return true
	}
	value := -1
	for _, b := range body {
		switch {
		case b >= '0' && b <= '9':
			value = min(max(value, 0)*10+int(b-'0'), maxParam)
		case (b == ';' || b == ':') && c.n < len(c.params)-1:
			c.params[c.n], value = value, -1
			c.n++
			if b == ':' {
				c.colons |= 1 << c.n
			}
		default:
			return false
		}
	}
	c.params[c.n] = value
	c.n++
	return true
}

// arg returns parameter i, or 0 if it is left out.
func (c *command) arg(i int) int {
	if i >= c.n {
		return 0
	}
	return max(c.params[i], 0)
}

// count returns parameter i as a count or position, which is at least 1.
func (c *command) count(i int) int { return max(c.arg(i), 1) }
