package vt

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// packedRow is a row that refers to nothing outside itself: two bytes of length<<1 | wrapped,
// then UTF-8 with these control bytes in it.
type packedRow []byte

const (
	packErased  = 1
	packSpacer  = 2
	packCluster = 3    // then a length byte and the text
	packLink    = 4    // then two length bytes and the target, and one and the id
	packMarks   = 5    // first of all, if the row has any; then two bytes for each Mark
	packStyle   = 0x10 // plus a bit for each of FG, BG, UnderlineColor and the attributes, which then follow
)

func (p packedRow) wrapped() bool { return p[0]&1 != 0 }
func (p packedRow) len() int      { return int(binary.LittleEndian.Uint16(p) >> 1) }

// split returns all that p holds but its glyphs, and then those.
func (p packedRow) split() (info rowInfo, glyphs []byte) {
	info.wrapped, glyphs = p.wrapped(), p[2:]
	if len(glyphs) > 0 && glyphs[0] == packMarks {
		glyphs = glyphs[1:]
		for i := range info.marks {
			info.marks[i], glyphs = binary.LittleEndian.Uint16(glyphs), glyphs[2:]
		}
	}
	return info, glyphs
}

// pack encodes row into buf.
func (s *symbols) pack(buf packedRow, row []glyph, info rowInfo) packedRow {
	row = trimEmpty(row)
	header := uint16(len(row) << 1)
	if info.wrapped {
		header |= 1
	}
	buf = binary.LittleEndian.AppendUint16(buf[:0], header)
	if info.marks != (marks{}) {
		buf = append(buf, packMarks)
		for _, x := range info.marks {
			buf = binary.LittleEndian.AppendUint16(buf, x)
		}
	}
	id, link, linkID := uint32(0), "", LinkID{}
	for {
		if buf, row = packASCII(buf, row, id); len(row) == 0 {
			return buf
		}
		c := row[0]
		row = row[1:]
		if c.style != id {
			id = c.style
			style := s.styles.value(id)
			if style.Link != link || style.LinkID != linkID {
				link, linkID = style.Link, style.LinkID
				buf = append(binary.LittleEndian.AppendUint16(append(buf, packLink), uint16(len(link))), link...)
				buf = append(append(buf, byte(len(linkID.String()))), linkID.String()...)
			}
			buf = packLook(buf, style)
		}
		switch {
		case c.r == erased:
			buf = append(buf, packErased)
		case c.r < utf8.RuneSelf:
			buf = append(buf, byte(c.r))
		case c.r == spacer:
			buf = append(buf, packSpacer)
		case isCluster(c.r):
			text := s.text(c.r)
			buf = append(append(buf, packCluster, byte(len(text))), text...)
		default:
			buf = utf8.AppendRune(buf, c.r)
		}
	}
}

// packASCII appends the ASCII in one style that row starts with, and returns the rest. In a flood that is nearly all.
func packASCII(buf packedRow, row []glyph, style uint32) (_ packedRow, rest []glyph) {
	room := slices.Grow(buf, len(row))
	text := room[len(buf):][:len(row)]
	for i, c := range row {
		if c.style != style || uint32(c.r)-1 >= utf8.RuneSelf-1 { // erased is 0
			return room[:len(buf)+i], row[i:]
		}
		text[i] = byte(c.r)
	}
	return room[:len(buf)+len(row)], nil
}

// packLook appends all of a style but its link.
func packLook(buf []byte, s Style) []byte {
	at := len(buf)
	buf = append(buf, packStyle)
	for i, c := range [...]Color{s.FG, s.BG, s.UnderlineColor} {
		if n, ok := c.Index(); ok {
			buf = append(buf, 1, n)
		} else if r, g, b, ok := c.RGB(); ok {
			buf = append(buf, 3, r, g, b)
		} else {
			continue
		}
		buf[at] |= 1 << i
	}
	if s.Attrs != 0 || s.Underline != 0 {
		buf[at] |= 8
		buf = append(buf, byte(s.Attrs), byte(s.Underline))
	}
	return buf
}

func unpackLook(p []byte) (s Style, rest []byte) {
	has, p := p[0], p[1:]
	var colors [3]Color
	for i := range colors {
		switch {
		case has&(1<<i) == 0:
		case p[0] == 1:
			colors[i], p = Indexed(p[1]), p[2:]
		default:
			colors[i], p = RGB(p[1], p[2], p[3]), p[4:]
		}
	}
	s.FG, s.BG, s.UnderlineColor = colors[0], colors[1], colors[2]
	if has&8 != 0 {
		s.Attrs, s.Underline, p = Attrs(p[0]), Underline(p[1]), p[2:]
	}
	return s, p
}

// unpack appends the glyphs of row to dst. They are valid until the next reclaim.
func (s *symbols) unpack(dst []glyph, row packedRow) ([]glyph, rowInfo) {
	info, p := row.split()
	id, link, linkID := uint32(0), "", LinkID{}
	for len(p) > 0 {
		r, n := rune(p[0]), 1
		switch {
		case r >= utf8.RuneSelf:
			r, n = utf8.DecodeRune(p)
		case r >= ' ':
		case r == packErased:
			r = erased
		case r == packSpacer:
			r = spacer
		case r == packCluster:
			n = 2 + int(p[1])
			r = s.cluster(p[2:n])
		case r == packLink:
			n = 3 + int(binary.LittleEndian.Uint16(p[1:]))
			end := n + 1 + int(p[n])
			link, linkID, p = string(p[3:n]), newLinkID(string(p[n+1:end])), p[end:]
			continue
		default:
			var style Style
			style, p = unpackLook(p)
			style.Link, style.LinkID = link, linkID
			id = s.styles.id(style)
			continue
		}
		dst, p = append(dst, glyph{r, id}), p[n:]
	}
	return dst, info
}
