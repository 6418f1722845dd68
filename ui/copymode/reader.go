package copymode

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paneward/paneward/pane/vt"
)

// position is a cell, by the terminal's own line number.
type position struct{ line, col int }

func (p position) before(q position) bool {
	return p.line < q.line || p.line == q.line && p.col < q.col
}

// stretch is the cells from one position to another, both included.
type stretch struct {
	from, to position
	block    bool // they are the corners of a rectangle
}

// reader walks over a terminal's text. Call refresh before each walk.
type reader struct {
	terminal *vt.Terminal
	span     vt.Span
	cols     int
	loaded   int // the line in buffer
	buffer   vt.Row
}

func (r *reader) refresh() {
	r.span = r.terminal.Span()
	r.loaded = r.span.Top
	r.terminal.Line(r.loaded, &r.buffer)
	r.cols = len(r.buffer.Cells)
}

// row returns a line, which is valid until the next call.
func (r *reader) row(line int) *vt.Row {
	if line != r.loaded {
		r.terminal.Line(line, &r.buffer)
		r.loaded = line
	}
	return &r.buffer
}

// clamp returns the nearest position at which a character starts.
func (r *reader) clamp(p position) position {
	p.line = max(min(p.line, r.span.End-1), r.span.First)
	cells := r.row(p.line).Cells
	p.col = max(min(p.col, len(cells)-1), 0)
	if p.col > 0 && cells[p.col].Width == 0 {
		p.col--
	}
	return p
}

// lastTop is the first line in view when scrolled to the bottom.
func (r *reader) lastTop(height int) int { return max(r.span.End-height, r.span.Top) }

func (r *reader) clampTop(top, height int) int { return max(min(top, r.lastTop(height)), r.span.First) }

// at returns the character at p, or a space past the end of the text.
func (r *reader) at(p position) rune {
	row := r.row(p.line)
	if p.col >= row.Len {
		return ' '
	}
	c, _ := utf8.DecodeRuneInString(row.Cells[p.col].Text)
	return c
}

// width returns the columns of the character at p.
func (r *reader) width(p position) int {
	if cells := r.row(p.line).Cells; p.col < len(cells) {
		return max(cells[p.col].Width, 1)
	}
	return 1
}

// lastCol is the last place on a line that a walk visits: the final character
// of a wrapped line, else the line break after it.
func (r *reader) lastCol(line int) int {
	row := r.row(line)
	if row.Wrapped && row.Len > 0 {
		return r.clamp(position{line, row.Len - 1}).col
	}
	return row.Len
}

// step moves a character forwards (1) or backwards (-1). At either end of the
// text it returns p and false.
func (r *reader) step(p position, dir int) (position, bool) {
	last := r.lastCol(p.line)
	switch {
	case dir > 0 && p.col < last:
		return position{p.line, p.col + r.width(p)}, true
	case dir > 0 && p.line+1 < r.span.End:
		return position{p.line + 1, 0}, true
	case dir < 0 && p.col > last:
		return position{p.line, last}, true
	case dir < 0 && p.col > 0:
		return r.clamp(position{p.line, p.col - 1}), true
	case dir < 0 && p.line > r.span.First:
		return position{p.line - 1, r.lastCol(p.line - 1)}, true
	}
	return p, false
}

// class tells the kinds of character apart; a word is a run of one kind.
type class int

const (
	space class = iota
	letter
	punctuation
)

// viClass divides words as vi's w does.
func viClass(c rune) class {
	switch {
	case unicode.IsSpace(c):
		return space
	case unicode.IsLetter(c), unicode.IsMark(c), unicode.IsDigit(c), c == '_':
		return letter
	}
	return punctuation
}

// spaceClass divides words as vi's W does.
func spaceClass(c rune) class { return min(viClass(c), letter) }

// clickClass keeps a path or an address in one piece, for a double click.
func clickClass(c rune) class {
	if viClass(c) == punctuation && !strings.ContainsRune("()[]{}<>\"'`,;|│", c) {
		return letter
	}
	return viClass(c)
}

// runEnd returns the far end of the run of like characters that p is in.
func (r *reader) runEnd(p position, dir int, classify func(rune) class) position {
	kind := classify(r.at(p))
	for {
		next, ok := r.step(p, dir)
		if !ok || classify(r.at(next)) != kind {
			return p
		}
		p = next
	}
}

// nextWord returns the first character after p that is not a space, if any.
func (r *reader) nextWord(p position, dir int) position {
	for q, ok := r.step(p, dir); ok; q, ok = r.step(q, dir) {
		if viClass(r.at(q)) != space {
			return q
		}
	}
	return p
}

// wholeLines widens s to the ends of the lines that the program printed.
func (r *reader) wholeLines(s stretch) stretch {
	for s.from.line > r.span.First && r.row(s.from.line-1).Wrapped {
		s.from.line--
	}
	for s.to.line+1 < r.span.End && r.row(s.to.line).Wrapped {
		s.to.line++
	}
	s.from.col, s.to.col = 0, r.cols-1
	return s
}

// copy returns the text of s, with wrapped lines joined.
func (r *reader) copy(s stretch) string {
	var text, line strings.Builder
	for n := s.from.line; n <= s.to.line; n++ {
		row := r.row(n)
		from, to := s.columns(n, row.Len)
		for _, cell := range row.Cells[from:to] {
			line.WriteString(cell.Text)
		}
		if (s.block || !row.Wrapped) && n < s.to.line {
			text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
			line.Reset()
		}
	}
	return text.String() + strings.TrimRight(line.String(), " ")
}

// columns returns the part of a line's first width columns that s covers.
func (s stretch) columns(line, width int) (from, to int) {
	if line < s.from.line || line > s.to.line {
		return 0, 0
	}
	from, to = 0, width
	if s.block || line == s.from.line {
		from = min(s.from.col, width)
	}
	if s.block || line == s.to.line {
		to = min(s.to.col+1, width)
	}
	return from, max(from, to)
}
