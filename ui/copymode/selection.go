package copymode

// unit is what a selection grows by.
type unit int

const (
	nothing unit = iota
	characters
	words
	lines
	block
	region // as in emacs: characters, but for the one at its far end
)

func (m *Mode) toggleSelection(u unit) {
	switch m.unit {
	case u:
		u = nothing
		if m.unit == block && m.keys == Emacs { // there its key only changes the shape
			u = region
		}
	case nothing:
		m.anchor = m.cursor
	default:
	}
	m.unit = u
}

func (m *Mode) selection() (s stretch, ok bool) {
	s = stretch{from: m.anchor, to: m.cursor}
	if s.to.before(s.from) {
		s.from, s.to = s.to, s.from
	}
	switch m.unit {
	case words:
		s = stretch{from: m.wordEdge(s.from, -1), to: m.wordEdge(s.to, 1)}
	case lines:
		s = m.text.wholeLines(s)
	case block:
		right := max(s.from.col+m.text.width(s.from), s.to.col+m.text.width(s.to)) - 1
		s.from.col, s.to.col, s.block = min(s.from.col, s.to.col), right, true
	case region:
		if s.to != m.edge {
			s.to.col--
		}
	default:
	}
	return s, m.unit != nothing
}

func (m *Mode) wordEdge(p position, dir int) position {
	if clickClass(m.text.at(p)) != letter {
		return p
	}
	return m.text.runEnd(p, dir, clickClass)
}

func (m *Mode) selectedText() string {
	if s, ok := m.selection(); ok {
		return m.text.copy(s)
	}
	return ""
}
