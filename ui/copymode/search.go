package copymode

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paneward/paneward/pane/input"
)

const (
	maxQuery   = 1024 // bytes
	chunkLines = 64   // searched at a time
)

type search struct {
	query    string
	draft    string // what is being typed
	typing   bool
	backward bool
}

// Paste adds text to the search that is being typed, if there is one.
func (m *Mode) Paste(text string) {
	text, _, _ = strings.Cut(strings.ReplaceAll(text, "\r", "\n"), "\n")
	if m.search.typing && len(m.search.draft)+len(text) <= maxQuery {
		m.search.draft += text
	}
}

func (m *Mode) typeSearch(k input.Key) {
	s := &m.search
	switch name := k.Physical().Name; name {
	case "esc", "ctrl+c", "ctrl+g":
		s.typing = false
	case "enter", "ctrl+s", "ctrl+r":
		s.typing, s.backward = false, name == "ctrl+r" || name == "enter" && s.backward
		if s.draft != "" {
			s.query = s.draft
		}
		m.find(s.backward)
	case "backspace":
		_, n := utf8.DecodeLastRuneInString(s.draft)
		s.draft, s.typing = s.draft[:len(s.draft)-n], n > 0
	case "ctrl+u":
		s.draft = ""
	default:
		m.Paste(k.Text)
	}
}

// findNth is find count times over. It goes round the text twice at most, however few the matches.
func (m *Mode) findNth(backward bool, count int) {
	m.find(backward)
	first := m.cursor
	for done := 1; done < count && m.problem == ""; done++ {
		if m.find(backward); m.cursor == first {
			count = done + 1 + (count-1)%done
		}
	}
}

// find moves to the next match, going round the end of the text.
func (m *Mode) find(backward bool) {
	if m.search.query == "" {
		return
	}
	span := m.text.span
	chunks := (span.End-span.First-1)/chunkLines + 1
	start, dir := (m.cursor.line-span.First)/chunkLines, 1
	if backward {
		dir = -1
	}
	// The cursor's chunk comes twice: first what is beyond the cursor, last the rest.
	for i := range chunks + 1 {
		first := span.First + (start+dir*i+chunks)%chunks*chunkLines
		found := m.text.matches(m.search.query, first, first+chunkLines)
		if backward {
			slices.Reverse(found)
		}
		for _, s := range found {
			if i > 0 || s.from != m.cursor && s.from.before(m.cursor) == backward {
				m.jump(s.from)
				return
			}
		}
	}
	m.problem = "not found: " + m.search.query
}

// jump moves the cursor, to the middle of the view if that has to scroll.
func (m *Mode) jump(to position) {
	if to.line < m.top || to.line >= m.top+m.height {
		m.top = m.text.clampTop(to.line-m.height/2, m.height)
	}
	m.cursor = to
	m.reveal()
}

// matches lists where query starts on the lines from first up to end. A match
// may run over a wrap. Case counts only if the query has a capital.
func (r *reader) matches(query string, first, end int) []stretch {
	fold := !strings.ContainsFunc(query, unicode.IsUpper)
	var (
		text   []byte
		places []position // one for each byte of text
		found  []stretch
	)
	overhang := len(query)/max(r.cols-1, 1) + 1
	for line := max(first, r.span.First); line < min(end+overhang, r.span.End); line++ {
		row := r.row(line)
		for col := range row.Len {
			for _, c := range row.Cells[col].Text {
				if fold {
					c = unicode.ToLower(c)
				}
				text = utf8.AppendRune(text, c)
			}
			for len(places) < len(text) {
				places = append(places, position{line, col})
			}
		}
		if row.Wrapped && line+1 < min(end+overhang, r.span.End) {
			continue
		}
		for at := 0; ; {
			i := bytes.Index(text[at:], []byte(query))
			if i < 0 || places[at+i].line >= end {
				break
			}
			at += i + len(query)
			found = append(found, stretch{from: places[at-len(query)], to: places[at-1]})
		}
		text, places = text[:0], places[:0]
	}
	return found
}
