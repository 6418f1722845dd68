package vt

import "fmt"

// attrCodes lists the SGR code that sets each attribute, in the order of their bits.
var attrCodes = [...]int{1, 2, 3, 5, 7, 8, 9, 53}

// apply carries out an SGR sequence.
func (s *Style) apply(c *command) {
	for i := 0; i < max(c.n, 1); {
		next := i + 1
		for c.colons&(1<<next) != 0 {
			next++
		}
		switch code := c.arg(i); {
		case code == 38:
			next = s.FG.parse(c, i, next)
		case code == 48:
			next = s.BG.parse(c, i, next)
		case code == 58:
			next = s.UnderlineColor.parse(c, i, next)
		case next == i+1:
			s.applyCode(code)
		case code == 4 && c.arg(i+1) <= int(DashedUnderline):
			s.Underline = Underline(c.arg(i + 1))
		}
		i = next
	}
}

func (s *Style) applyCode(code int) {
	switch code {
	case 0:
		*s = Style{Link: s.Link, LinkID: s.LinkID}
	case 4:
		s.Underline = SingleUnderline
	case 6:
		s.Attrs |= Blink
	case 21:
		s.Underline = DoubleUnderline
	case 22:
		s.Attrs &^= Bold | Dim
	case 23:
		s.Attrs &^= Italic
	case 24:
		s.Underline = NoUnderline
	case 25:
		s.Attrs &^= Blink
	case 27:
		s.Attrs &^= Reverse
	case 28:
		s.Attrs &^= Conceal
	case 29:
		s.Attrs &^= Strike
	case 55:
		s.Attrs &^= Overline
	case 30, 31, 32, 33, 34, 35, 36, 37:
		s.FG = Indexed(uint8(code - 30))
	case 40, 41, 42, 43, 44, 45, 46, 47:
		s.BG = Indexed(uint8(code - 40))
	case 90, 91, 92, 93, 94, 95, 96, 97:
		s.FG = Indexed(uint8(code - 90 + 8))
	case 100, 101, 102, 103, 104, 105, 106, 107:
		s.BG = Indexed(uint8(code - 100 + 8))
	case 39:
		s.FG = 0
	case 49:
		s.BG = 0
	case 59:
		s.UnderlineColor = 0
	default:
		for bit, set := range attrCodes {
			if code == set {
				s.Attrs |= 1 << bit
			}
		}
	}
}

// parse reads the extended colour that starts at parameter i, whose colon-joined
// group ends before end, and returns the index of the parameter after it.
func (c *Color) parse(cmd *command, i, end int) int {
	kind := cmd.arg(i + 1)
	if end == i+1 { // written with semicolons
		end++
		switch kind {
		case 5:
			end++
		case 2:
			end += 3
		}
	}
	switch n := end - i; {
	case end > cmd.n:
	case kind == 5 && n >= 3 && cmd.arg(i+2) < 256:
		*c = Indexed(uint8(cmd.arg(i + 2)))
	case kind == 2 && n >= 5:
		if n > 5 { // a colour space comes first
			i++
		}
		if r, g, b := cmd.arg(i+2), cmd.arg(i+3), cmd.arg(i+4); r|g|b < 256 {
			*c = RGB(uint8(r), uint8(g), uint8(b))
		}
	}
	return end
}

// appendSGR appends the parameters and final byte of the sequence that sets s, but for its link.
func (s Style) appendSGR(b []byte) []byte {
	b = append(b, '0')
	for bit, code := range attrCodes {
		if s.Attrs&(1<<bit) != 0 {
			b = fmt.Appendf(b, ";%d", code)
		}
	}
	if s.Underline != NoUnderline {
		b = fmt.Appendf(b, ";4:%d", s.Underline)
	}
	for i, c := range [...]Color{s.FG, s.BG, s.UnderlineColor} {
		if n, ok := c.Index(); ok {
			b = fmt.Appendf(b, ";%d;5;%d", 38+10*i, n)
		} else if red, green, blue, ok := c.RGB(); ok {
			b = fmt.Appendf(b, ";%d;2;%d;%d;%d", 38+10*i, red, green, blue)
		}
	}
	return append(b, 'm')
}
