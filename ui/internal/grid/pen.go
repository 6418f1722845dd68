package grid

import (
	"image/color"
	"strconv"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/pane/vt"
)

// The SGR numbers from which those of a colour's uses are counted.
const (
	foreground = 30
	background = 40
	underline  = 50
)

// maxReduced bounds the cache of colours reduced to the terminal's profile.
const maxReduced = 4096

func (d *Display) setPen(s vt.Style) {
	d.body = d.pen.AppendLink(d.body, s)
	if s == d.pen {
		return
	}
	was, start := d.pen, len(d.body)
	d.pen = s
	d.body = append(d.body, "\x1b["...)
	if s.Attrs != was.Attrs || s.Underline != was.Underline {
		was = vt.Style{}
		d.param(0)
		d.attributes(s)
	}
	d.color(foreground, was.FG, s.FG)
	d.color(background, was.BG, s.BG)
	if d.Profile == colorprofile.TrueColor {
		d.color(underline, was.UnderlineColor, s.UnderlineColor)
	}
	if last := len(d.body) - 1; d.body[last] == ';' {
		d.body[last] = 'm'
	} else {
		d.body = d.body[:start] // the profile shows no difference
	}
}

func (d *Display) param(numbers ...int) {
	for _, n := range numbers {
		d.body = append(strconv.AppendInt(d.body, int64(n), 10), ';')
	}
}

func (d *Display) attributes(s vt.Style) {
	for bit, n := range [...]int{1, 2, 3, 5, 7, 8, 9, 53} { // in the order of vt.Attrs
		if s.Attrs&(1<<bit) != 0 {
			d.param(n)
		}
	}
	switch {
	case s.Underline > vt.SingleUnderline && d.Profile == colorprofile.TrueColor: // older terminals misread the colon
		d.body = append(d.body, "4:"...)
		d.param(int(s.Underline))
	case s.Underline != vt.NoUnderline:
		d.param(4)
	}
}

func (d *Display) color(use int, was, c vt.Color) {
	if c == was {
		return
	}
	c = d.reduce(c)
	index, indexed := c.Index()
	r, g, b, direct := c.RGB()
	switch n := int(index); {
	case direct:
		d.param(use+8, 2, int(r), int(g), int(b))
	case !indexed:
		d.param(use + 9)
	case n >= 16 || use == underline:
		d.param(use+8, 5, n)
	case n >= 8:
		d.param(use + 60 + n - 8)
	default:
		d.param(use + n)
	}
}

// reduce returns the nearest colour that the terminal has.
func (d *Display) reduce(c vt.Color) vt.Color {
	if d.Profile == colorprofile.TrueColor || c == 0 {
		return c
	}
	if near, ok := d.reduced[c]; ok {
		return near
	}
	index, _ := c.Index()
	if r, g, b, ok := c.RGB(); ok {
		index = uint8(ansi.Convert256(color.RGBA{R: r, G: g, B: b, A: 0xff}))
	}
	if d.Profile == colorprofile.ANSI {
		index = uint8(ansi.Convert16(ansi.IndexedColor(index)))
	}
	if d.reduced == nil || len(d.reduced) >= maxReduced {
		d.reduced = map[vt.Color]vt.Color{}
	}
	d.reduced[c] = vt.Indexed(index)
	return d.reduced[c]
}
