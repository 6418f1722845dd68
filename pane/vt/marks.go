package vt

import "strings"

// Mark is a point in the text that a shell has named with OSC 133.
type Mark int

// The marks.
const (
	PromptStart Mark = iota
	OutputStart
	OutputEnd
)

// markLetters spells each Mark as OSC 133 does.
const markLetters = "ACD"

// marks holds, for each Mark, one more than its column in a row, or 0.
type marks [len(markLetters)]uint16

// FindMark returns the place of the first m on line from, or on a later (dir 1) or earlier (-1) one.
// Its column may be just past the last.
func (t *Terminal) FindMark(m Mark, from, dir int) (line, col int, ok bool) {
	defer t.unlock()
	t.lockWithHistory()
	s := t.span()
	for line = from; line >= s.First && line < s.End; line += dir {
		var info rowInfo
		if line < s.Top {
			info, _ = t.history.row(line).split()
		} else {
			info = t.screen().rows[line-s.Top].rowInfo
		}
		if x := info.marks[m]; x > 0 {
			return line, int(x) - 1, true
		}
	}
	return 0, 0, false
}

func (t *Terminal) mark(data string) {
	letter, options, _ := strings.Cut(data, ";")
	m := strings.Index(markLetters, letter)
	// The kinds s, c and r are a prompt that continues a command, or stands at the right.
	minor := strings.Contains(options, "k=") && !strings.Contains(options, "k=i")
	if len(letter) == 1 && m >= 0 && !minor && t.alt == nil {
		t.main.edit(t.cur.y).marks[m] = uint16(t.cur.x + 1)
	}
}

// carry gives to, at column toX, those of m that are in the columns [from, end).
func (m marks) carry(from, end int, to *marks, toX int) {
	for i, x := range m {
		if int(x) > from && int(x) <= end {
			to[i] = uint16(toX + 1)
		}
	}
}
