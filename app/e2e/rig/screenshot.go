package rig

import (
	"cmp"
	"fmt"
	"html"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/pane/vt"
)

var (
	dark = palette(0xd8dee9, 0x1b1f27, [16]uint32{
		0x2e3440, 0xe06c75, 0x98c379, 0xe5c07b, 0x61afef, 0xc678dd, 0x56b6c2, 0xc8ccd4,
		0x6b7385, 0xf08088, 0xb0d98e, 0xf2d190, 0x80c2ff, 0xd896ec, 0x72cdd8, 0xffffff,
	})
	light = palette(0x24292f, 0xffffff, [16]uint32{
		0x24292f, 0xcf222e, 0x116329, 0x9a6700, 0x0969da, 0x8250df, 0x1b7c83, 0xd0d7de,
		0x6e7781, 0xa40e26, 0x1a7f37, 0xbf8700, 0x218bff, 0xa475f9, 0x3192aa, 0xf6f8fa,
	})
)

// A monospace glyph is 0.6 of the font's size wide.
const fontSize, cellWidth, cellHeight, margin = 15, 9, 18, 12

func palette(fg, bg uint32, ansi [16]uint32) vt.Palette {
	color := func(c uint32) vt.Color { return vt.RGB(uint8(c>>16), uint8(c>>8), uint8(c)) }
	p := vt.Palette{FG: color(fg), BG: color(bg), Cursor: color(fg), CellWidth: cellWidth, CellHeight: cellHeight}
	for i, c := range ansi {
		p.ANSI[i] = color(c)
	}
	return p
}

// Screenshot saves a picture of the terminal in the window's colours, as
// NAME.svg and, if rsvg-convert is installed, NAME.png. It does
// nothing unless PANEWARD_TEST_SHOTS names a folder for them, so a test can
// mark every screen that is worth a look.
func (t *Terminal) Screenshot(name string) {
	t.t.Helper()
	dir := os.Getenv("PANEWARD_TEST_SHOTS")
	if dir == "" {
		return
	}
	svg, png := filepath.Join(dir, name+".svg"), filepath.Join(dir, name+".png")
	check(t.t, os.MkdirAll(dir, 0o755))
	check(t.t, os.WriteFile(svg, []byte(t.SVG()), 0o644))
	if err := exec.Command("rsvg-convert", "-o", png, svg).Run(); err != nil {
		t.t.Logf("%s was not converted to PNG: %v", svg, err)
	}
}

// SVG draws the terminal. Each word is placed by itself, so that columns line
// up in whichever font the viewer has.
func (t *Terminal) SVG() string {
	f := t.Frame()
	var b strings.Builder
	width, height := f.Cols*cellWidth+2*margin, len(f.Rows)*cellHeight+2*margin
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="%[3]d">`+"\n", width, height, fontSize)
	fmt.Fprintf(&b, `<rect width="%d" height="%d" rx="8" fill="%s"/>`+"\n", width, height, t.hex(t.palette.BG))
	for y, row := range f.Rows {
		if c := f.Cursor; c.Visible && c.Y == y && c.X < f.Cols {
			row.Cells[c.X].Style.Attrs ^= vt.Reverse
		}
		for x, cells := range runs(row.Cells, func(a, b vt.Cell) bool { return a.Style == b.Style }) {
			t.drawBackground(&b, x, y, cells)
		}
		for x, cells := range runs(row.Cells, sameWord) {
			t.drawWord(&b, x, y, cells)
		}
		b.WriteByte('\n')
	}
	return b.String() + "</svg>\n"
}

// runs yields the stretches of neighbours that belong together, with their columns.
func runs(cells []vt.Cell, together func(a, b vt.Cell) bool) iter.Seq2[int, []vt.Cell] {
	return func(yield func(int, []vt.Cell) bool) {
		for start, end := 0, 1; end <= len(cells); end++ {
			if end < len(cells) && together(cells[end-1], cells[end]) {
				continue
			}
			if !yield(start, cells[start:end]) {
				return
			}
			start = end
		}
	}
}

func sameWord(a, b vt.Cell) bool {
	plain := func(c vt.Cell) bool { return len(c.Text) == 1 && c.Text != " " || c.Text == "─" }
	return a.Style == b.Style && plain(a) && plain(b)
}

func (t *Terminal) drawBackground(b *strings.Builder, x, y int, cells []vt.Cell) {
	rect := func(top, height int, color vt.Color) {
		fmt.Fprintf(b, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`,
			margin+x*cellWidth, margin+y*cellHeight+top, len(cells)*cellWidth, height, t.hex(color))
	}
	style := cells[0].Style
	fg, bg := t.colors(style)
	if bg != t.palette.BG {
		rect(0, cellHeight, bg)
	}
	if style.Underline != vt.NoUnderline {
		rect(cellHeight-2, 1, fg)
	}
	if style.Attrs&vt.Strike != 0 {
		rect(cellHeight/2, 1, fg)
	}
}

// lookalikes stand in for symbols that agents use and few fonts have.
var lookalikes = strings.NewReplacer("⏵", "▸", "⏺", "●", "⏸", "‖", "⎿", "└")

func (t *Terminal) drawWord(b *strings.Builder, x, y int, cells []vt.Cell) {
	var word string
	for _, cell := range cells {
		word += cell.Text
	}
	style := cells[0].Style
	if strings.TrimSpace(word) == "" || style.Attrs&vt.Conceal != 0 {
		return
	}
	fg, _ := t.colors(style)
	fmt.Fprintf(b, `<text x="%d" y="%d" fill="%s"`, margin+x*cellWidth, margin+y*cellHeight+fontSize-1, t.hex(fg))
	if style.Attrs&vt.Bold != 0 {
		b.WriteString(` font-weight="bold"`)
	}
	if style.Attrs&vt.Italic != 0 {
		b.WriteString(` font-style="italic"`)
	}
	if style.Attrs&vt.Dim != 0 {
		b.WriteString(` fill-opacity="0.6"`)
	}
	if len(cells) > 8 {
		fmt.Fprintf(b, ` textLength="%d"`, len(cells)*cellWidth)
	}
	fmt.Fprintf(b, `>%s</text>`, html.EscapeString(lookalikes.Replace(word)))
}

func (t *Terminal) colors(s vt.Style) (fg, bg vt.Color) {
	fg, bg = cmp.Or(s.FG, t.palette.FG), cmp.Or(s.BG, t.palette.BG)
	if s.Attrs&vt.Reverse != 0 {
		return bg, fg
	}
	return fg, bg
}

func (t *Terminal) hex(c vt.Color) string {
	r, g, b, _ := c.RGB()
	switch n, indexed := c.Index(); {
	case !indexed:
	case n < 16:
		r, g, b, _ = t.palette.ANSI[n].RGB()
	case n < 232:
		levels := [6]uint8{0, 95, 135, 175, 215, 255}
		r, g, b = levels[(n-16)/36], levels[(n-16)/6%6], levels[(n-16)%6]
	default:
		r = 8 + 10*(n-232)
		g, b = r, r
	}
	return fmt.Sprintf("#%02x%02x%02x", r, g, b)
}
