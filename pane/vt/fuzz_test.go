package vt

import (
	"strings"
	"testing"
	"unicode"
)

// FuzzTerminal checks that no output, at any size, panics or yields a cell that is unsafe to paint.
func FuzzTerminal(f *testing.F) {
	for seed := range 20 {
		r := seeded(seed)
		f.Add(randomOutput(r, 30, everyPiece), randomOutput(r, 10, everyPiece), uint8(r.Uint32()), uint8(r.Uint32()))
	}
	f.Add("\x1b]4;1;?\a\x1b]11;rgb:1/2/3\a\x1bP$qm\x1b\\\x1b[?6h\x1b[6n", "\x1b]7501;state=idle:msg=aGk\a🇳🇴⌚\ufe0e", uint8(0), uint8(9))
	f.Fuzz(func(t *testing.T, before, later string, size, newSize uint8) {
		term := New(int(size%16), int(size/16), 5)
		write(t, term, before)
		checkCells(t, term)
		term.Resize(int(newSize%16), int(newSize/16))
		write(t, term, later)
		checkCells(t, term)
		term.Text(true)
		dump := term.Dump()
		term.ResetModes()
		write(t, term, string(dump))
	})
}

func checkCells(t *testing.T, term *Terminal) {
	t.Helper()
	f := frameOf(term)
	if c := f.Cursor; c.X < 0 || c.X >= f.Cols || c.Y < 0 || c.Y >= len(f.Rows) {
		t.Fatalf("the cursor is off the screen: %+v", c)
	}
	for _, row := range linesOf(term) {
		width := 0
		for x, c := range row.Cells {
			width += c.Width
			if strings.ContainsFunc(c.Text+c.Style.Link, unicode.IsControl) || (c.Text == "") != (c.Width == 0) || width < x+1 {
				t.Fatalf("column %d of %+v", x, row)
			}
		}
		equal(t, width, f.Cols)
	}
}
