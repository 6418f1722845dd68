package copymode

// unit is what a selection grows by.
type unit int

const (
	nothing unit = iota
	characters
	words
	lines
)

func (m *Mode) toggleSelection(u unit) {
	switch m.unit {
	case u:
		u = nothing
	case nothing:
		m.anchor = m.cursor
	default:
	}
	m.unit = u
}

func (m *Mode) selection() (s stretch, ok bool) {
	s = stretch{m.anchor, m.cursor}
	if s.to.before(s.from) {
		s.from, s.to = s.to, s.from
	}
	switch m.unit {
	case words:
		s = stretch{m.wordEdge(s.from, -1), m.wordEdge(s.to, 1)}
	case lines:
		s = m.text.wholeLines(s)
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
