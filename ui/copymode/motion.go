package copymode

import "strings"

// goal is the column that a run of moves up and down keeps to, though a wide character is in its way.
type goal struct {
	col  int
	from position // it holds while the cursor is here
}

func (m *Mode) move(command string, count int) {
	text, at := &m.text, &m.cursor
	switch command {
	case "k", "up":
		m.moveLines(-count)
	case "j", "down":
		m.moveLines(count)
	case "0", "home", lineStart:
		at.col = 0
	case "^":
		at.col = 0
		if text.at(*at) == ' ' && text.nextWord(*at, 1).line == at.line {
			*at = text.nextWord(*at, 1)
		}
	case "$", "end":
		at.line = min(at.line+count-1, text.span.End-1)
		at.col = text.row(at.line).Len - 1
	case pastLine:
		if n := text.row(at.line).Len; n > 0 {
			m.movePast(text.clamp(position{at.line, n - 1}))
		}
	case pastWord:
		from := *at
		if text.at(from) == ' ' || from == m.edge {
			from = text.nextWord(from, 1)
		}
		m.movePast(text.repeat("e", text.runEnd(from, 1, viClass), count-1))
	case "g":
		*at = position{text.span.First, 0}
	case "G":
		*at = position{text.span.End - 1, 0}
	default:
		*at = text.repeat(command, *at, count)
		m.page(command, count)
	}
}

func (m *Mode) moveLines(n int) {
	if m.goal.from != m.cursor {
		m.goal.col = m.cursor.col
	}
	m.cursor = m.text.clamp(position{m.cursor.line + n, m.goal.col})
	m.goal.from = m.cursor
}

// movePast puts the cursor after the character at p, as emacs does. In the last column it can only be on it.
func (m *Mode) movePast(p position) {
	if m.text.at(p) == ' ' && p.col >= m.text.row(p.line).Len {
		return // there was no more text
	}
	if m.cursor = m.text.next("l", p); m.cursor == p {
		m.edge = p
	}
}

// repeat follows a motion count times, or as far as it goes.
func (r *reader) repeat(motion string, p position, count int) position {
	for range count {
		next := r.next(motion, p)
		if next == p {
			break
		}
		p = next
	}
	return p
}

func (r *reader) next(motion string, p position) position {
	classify := viClass
	if motion == "W" || motion == "E" || motion == "B" {
		classify = spaceClass
	}
	switch motion {
	case "h", "left":
		return r.clamp(position{p.line, p.col - 1})
	case "l", "right":
		return r.clamp(position{p.line, p.col + r.width(p)})
	case "w", "W":
		if r.at(p) != ' ' {
			p = r.runEnd(p, 1, classify)
		}
		return r.nextWord(p, 1)
	case "e", "E":
		return r.wordEnd(p, 1, classify)
	case "b", "B":
		return r.wordEnd(p, -1, classify)
	case "{":
		return r.paragraphEnd(p.line, -1)
	case "}":
		return r.paragraphEnd(p.line, 1)
	}
	return p
}

// wordEnd returns the far end of the next word after p, or p if there is none.
func (r *reader) wordEnd(p position, dir int, classify func(rune) class) position {
	if next := r.nextWord(p, dir); next != p {
		return r.runEnd(next, dir, classify)
	}
	return p
}

// paragraphEnd returns the next empty line that has text before it, or else the first or last line.
func (r *reader) paragraphEnd(line, dir int) position {
	for inText := false; line+dir >= r.span.First && line+dir < r.span.End; line += dir {
		empty := r.copy(stretch{from: position{line, 0}, to: position{line, r.cols}}) == ""
		if empty && inText {
			break
		}
		inText = !empty
	}
	return position{line, 0}
}

// seek is a jump to a character of the line.
type seek struct {
	char            string
	backward, short bool // a short one stops before it
}

// seek stays on the line that the program printed, over any wraps, and does not move unless it finds all count.
func (m *Mode) seek(s seek, count int, again bool) {
	dir := 1
	if s.backward {
		dir = -1
	}
	for p := m.cursor; s.char != ""; {
		next, ok := m.text.step(p, dir)
		if !ok || next.line != p.line && !m.text.row(min(p.line, next.line)).Wrapped {
			return
		}
		row := m.text.row(next.line)
		stuck := again && s.short && p == m.cursor // a repeat would stop before the same character for ever
		if next.col < row.Len && strings.HasPrefix(row.Cells[next.col].Text, s.char) && !stuck {
			count--
		}
		if count == 0 {
			if m.cursor = next; s.short {
				m.cursor = p
			}
			return
		}
		p = next
	}
}

func (m *Mode) page(command string, count int) {
	half := (m.height + 1) / 2
	switch command {
	case "pgup", "ctrl+b":
		m.scroll(-m.height * count)
	case "pgdown", "ctrl+f":
		m.scroll(m.height * count)
	case "ctrl+u":
		m.scroll(-half * count)
	case "ctrl+d":
		m.scroll(half * count)
	case "ctrl+y":
		m.slide(-count)
	case "ctrl+e":
		m.slide(count)
	case "H":
		m.cursor.line = m.top + min(count, m.height) - 1
	case "M":
		m.cursor.line = m.top + half - 1
	case "L":
		m.cursor.line = m.top + m.height - min(count, m.height)
	}
}
