package vt

import "math"

// A resize rewraps only the end of a long history, which is all that the screen needs. The rest is set aside
// until somebody reads it, and is then rewrapped without the lock, so that typing goes on meanwhile.

// setAside makes older of all but so many whole lines before row end, and the rows after them.
// It leaves the totals wrong, for rewrap to count anew.
func (h *history) setAside(end, lines int) {
	cut := end
	for ; cut > h.first && (lines > 0 || h.wrapped(cut-1)); cut-- {
		if !h.wrapped(cut - 1) {
			lines--
		}
	}
	if h.older == nil && cut > h.first {
		older := *h
		older.end = cut
		h.first, h.older, h.olderLines = cut, &older, math.MaxInt
	}
}

// lockWithHistory is lock for a caller that reads the history, or the numbers of lines.
func (t *Terminal) lockWithHistory() {
	t.lock()
	for t.history.older != nil {
		older, cols := t.history.older, t.cols
		var wrapped history
		func() {
			t.mu.Unlock()
			defer t.mu.Lock()
			wrapped = older.rewrapped(cols)
		}()
		if t.catchUp(); t.history.older == older && t.cols == cols {
			t.history.prepend(wrapped)
		}
	}
}

func (h *history) rewrapped(cols int) history {
	top, at := nowhere, nowhere
	return rewrap(*h, cols, &top, &at)
}

// prepend takes older back, once that has been rewrapped. The rows after it get new numbers.
func (h *history) prepend(older history) {
	for older.lines > h.olderLines {
		older.dropFirst()
	}
	for n := h.first; n < h.end; n++ {
		older.add(h.row(n))
	}
	older.limit = h.limit
	older.trim()
	*h = older
}

type place struct{ line, x int }

var nowhere = place{line: -1}

// rewrap wraps a history at a new width, and moves top and at along with their characters. It leaves old as it is.
func rewrap(old history, cols int, top, at *place) history {
	h, oldTop, oldAt := emptyHistory(old.limit, old.first), *top, *at
	h.older, h.olderLines = old.older, old.olderLines
	var (
		s         symbols
		packed    packedRow
		unpacked  []glyph
		line      []glyph // the new row so far
		lineMarks marks
	)
	endRow := func(wrapped bool) {
		packed = s.pack(packed, line, rowInfo{wrapped, lineMarks})
		h.add(packed)
		line, lineMarks = line[:0], marks{}
	}
	for n := old.first; n < old.end; n++ {
		row := old.row(n)
		if n == oldTop.line {
			top.line = h.end
		}
		info, _ := row.split()
		watched := n == oldAt.line || info.marks != marks{} // something has to follow its characters
		if len(line) == 0 && !info.wrapped && row.len() <= cols && !watched && lineMarks == (marks{}) {
			h.add(row)
			continue
		}
		unpacked, _ = s.unpack(unpacked[:0], row)
		glyphs, text := unpacked, textLen(unpacked)
		if n == oldAt.line {
			glyphs, text = extend(glyphs, oldAt.x), max(text, oldAt.x)
		}
		for x, c := range glyphs[:text] {
			wide := x+1 < len(glyphs) && glyphs[x+1].r == spacer
			if len(line) == cols || wide && len(line) == cols-1 {
				endRow(true)
			}
			if watched {
				info.marks.carry(x, x+1, &lineMarks, len(line))
				if (place{n, x}) == oldAt {
					*at = place{h.end, len(line)}
				}
			}
			line = append(line, c)
		}
		info.marks.carry(text, maxCols+1, &lineMarks, len(line))
		if (place{n, text}) == oldAt {
			*at = place{h.end, len(line)}
		}
		if !info.wrapped {
			// A background that runs past the text is kept as far as it fits.
			line = append(line, glyphs[text:min(len(glyphs), text+cols-len(line))]...)
			endRow(false)
			if s.styles.crowded() {
				s = symbols{}
			}
		}
	}
	return h
}
