package vt

import (
	"cmp"
	"fmt"

	"github.com/charmbracelet/x/ansi"
)

// Palette describes the user's real terminal, for the replies that programs get.
// Colours are RGB values; zero fields stand for a usual terminal's, light on dark.
type Palette struct {
	FG, BG, Cursor        Color
	ANSI                  [16]Color
	CellWidth, CellHeight int // in pixels
}

// SetPalette sets the colours given in replies. It returns what to write to the
// program, if that asked to hear of a change between dark and light.
func (t *Terminal) SetPalette(p Palette) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	old := t.palette
	t.palette = p
	t.cellSize.Store(&[2]int{p.CellWidth, p.CellHeight})
	if !t.modes.ColorScheme || old.schemeReport() == p.schemeReport() {
		return nil
	}
	return []byte(p.schemeReport())
}

// ParseColor reads a colour as X11 writes it, such as rgb:ffff/8080/0000 or #ff8000.
func ParseColor(spec string) (c Color, ok bool) {
	parsed := ansi.XParseColor(spec)
	if parsed == nil {
		return 0, false
	}
	r, g, b, _ := parsed.RGBA()
	return RGB(uint8(r>>8), uint8(g>>8), uint8(b>>8)), true
}

// spec is the inverse of ParseColor.
func (c Color) spec() string {
	r, g, b, _ := c.RGB()
	return fmt.Sprintf("rgb:%04x/%04x/%04x", int(r)*0x101, int(g)*0x101, int(b)*0x101)
}

func (p *Palette) schemeReport() string {
	if r, g, b, _ := p.BG.RGB(); 299*int(r)+587*int(g)+114*int(b) > 128_000 {
		return "\x1b[?997;2n"
	}
	return "\x1b[?997;1n"
}

// defaults returns the colours of OSC 10, 11 and 12.
func (p *Palette) defaults() [3]Color {
	fg := cmp.Or(p.FG, RGB(0xe5, 0xe5, 0xe5))
	return [3]Color{fg, cmp.Or(p.BG, RGB(0, 0, 0)), cmp.Or(p.Cursor, fg)}
}

func (p *Palette) indexed(n uint8) Color {
	if int(n) < len(p.ANSI) && p.ANSI[n] != 0 {
		return p.ANSI[n]
	}
	r, g, b, _ := ansi.IndexedColor(n).RGBA()
	return RGB(uint8(r>>8), uint8(g>>8), uint8(b>>8))
}
