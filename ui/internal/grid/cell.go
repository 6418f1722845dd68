package grid

import (
	"unicode/utf8"
	"unique"

	"github.com/paneward/paneward/pane/vt"
)

// cell is a vt.Cell in three words instead of eight, none of them a string:
// a terminal keeps two screens of them, and compares a row at every keystroke.
type cell struct {
	char      rune // 0 for a cluster, and for the second half of a wide character
	fg, bg    vt.Color
	attrs     vt.Attrs
	underline vt.Underline
	width     int16
	extras    unique.Handle[extras] // the zero handle if it has none
}

// extras are what few cells have.
type extras struct {
	cluster        string
	link           string
	linkID         vt.LinkID
	underlineColor vt.Color
}

func blank() cell { return cell{char: ' ', width: 1} }

// styled returns a cell that has a style and a cluster, or no text yet.
func styled(s vt.Style, cluster string) cell {
	c := cell{fg: s.FG, bg: s.BG, attrs: s.Attrs, underline: s.Underline}
	if more := (extras{cluster, s.Link, s.LinkID, s.UnderlineColor}); more != (extras{}) {
		c.extras = unique.Make(more)
	}
	return c
}

// pack fills to with as many of cells as fit.
func pack(to []cell, cells []vt.Cell) {
	cells = cells[:min(len(cells), len(to))]
	var look cell // of the current run of one style
	for i := range cells {
		from := &cells[i]
		if i == 0 || !sameStyle(&from.Style, &cells[i-1].Style) {
			look = styled(from.Style, "")
		}
		c := look
		if len(from.Text) == 1 {
			c.char = rune(from.Text[0])
		} else if char, size := utf8.DecodeRuneInString(from.Text); size < len(from.Text) {
			c = styled(from.Style, from.Text)
		} else if size > 0 {
			c.char = char
		}
		c.width = int16(from.Width)
		to[i] = c
	}
}

// restyle changes the styles of cells, with one call for each run of them.
func restyle(cells []cell, change func(vt.Style) vt.Style) {
	var before, after cell
	for i, c := range cells {
		before.char, before.width = c.char, c.width
		if i == 0 || c != before {
			before, after = c, styled(change(c.style()), c.more().cluster)
		}
		after.char, after.width = c.char, c.width
		cells[i] = after
	}
}

// sameStyle is ==, in a form that the compiler inlines.
func sameStyle(a, b *vt.Style) bool {
	return a.FG == b.FG && a.BG == b.BG && a.Attrs == b.Attrs && a.Underline == b.Underline &&
		a.UnderlineColor == b.UnderlineColor && a.Link == b.Link && a.LinkID == b.LinkID
}

func (c cell) more() extras {
	if c.extras == (unique.Handle[extras]{}) {
		return extras{}
	}
	return c.extras.Value()
}

func (c cell) style() vt.Style {
	more := c.more()
	return vt.Style{FG: c.fg, BG: c.bg, Attrs: c.attrs, Underline: c.underline, UnderlineColor: more.underlineColor, Link: more.link, LinkID: more.linkID}
}

func (c cell) isASCII() bool { return c.char != 0 && c.char < utf8.RuneSelf }

func (c cell) appendText(b []byte) []byte {
	if c.char == 0 {
		return append(b, c.more().cluster...)
	}
	return utf8.AppendRune(b, c.char)
}

// chars returns the first of its characters, and how many it has.
func (c cell) chars() (first rune, count int) {
	if c.char != 0 {
		return c.char, 1
	}
	cluster := c.more().cluster
	first, _ = utf8.DecodeRuneInString(cluster)
	return first, utf8.RuneCountInString(cluster)
}

// erase leaves a space in the cell's style.
func (c *cell) erase() {
	*c = styled(c.style(), "")
	c.char, c.width = ' ', 1
}
