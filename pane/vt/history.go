package vt

import "slices"

const (
	blockRows = 128
	// bytesPerLine bounds the history's size, which one endless line would otherwise escape.
	bytesPerLine = 2048
)

// history holds the rows that scrolled off the main screen, packed and numbered [first, end).
// Its limit counts lines as the program wrote them, so narrowing a pane loses none.
type history struct {
	limit      int
	first, end int
	base       int     // the number of the first row of blocks[0]
	blocks     []block // all but the last are full, and may be compressed
	lines      int     // rows that do not wrap
	size       int

	// older is what comes before first, and has yet to be wrapped at the present width. Nothing changes it.
	// Only its last olderLines are still within the limit.
	older      *history
	olderLines int
	// spare is the block that was dropped last. With its buffers a flood makes no garbage, whose collection would hold up keys.
	spare block
	// aged is what end was at the last Compress.
	aged int
	// opened is the compressed block that was read last, and openedAt the number of its first row.
	opened   []byte
	openedAt int
}

type block struct {
	data       []byte
	compressed bool
	// ends has each row's end<<1 | wrapped, so that rows can be counted without reading them.
	ends []uint32
}

// extent returns where row i lies in the block's plain data.
func (b *block) extent(i int) (from, to int, wrapped bool) {
	if i > 0 {
		from = int(b.ends[i-1] >> 1)
	}
	return from, int(b.ends[i] >> 1), b.ends[i]&1 != 0
}

// emptyHistory returns a history whose first row will have the number n.
func emptyHistory(limit, n int) history {
	return history{limit: limit, first: n, end: n, base: n}
}

func (h *history) locate(n int) (b *block, i int) {
	return &h.blocks[(n-h.base)/blockRows], (n - h.base) % blockRows
}

func (h *history) row(n int) packedRow {
	b, i := h.locate(n)
	from, to, _ := b.extent(i)
	if !b.compressed {
		return b.data[from:to]
	}
	if h.opened == nil || h.openedAt != n-i {
		h.opened, h.openedAt = b.plain(), n-i
	}
	return h.opened[from:to]
}

func (h *history) wrapped(n int) bool {
	b, i := h.locate(n)
	_, _, wrapped := b.extent(i)
	return wrapped
}

// add appends a copy of row. The caller trims.
func (h *history) add(row packedRow) {
	if n := len(h.blocks); n == 0 {
		h.blocks = append(h.blocks, block{})
	} else if full := &h.blocks[n-1]; len(full.ends) == blockRows {
		// The full block keeps a close-fitting copy, and the next one takes over its roomy buffer.
		next := block{data: full.data[:0], ends: slices.Grow(h.spare.ends[:0], blockRows)}
		if room := cap(h.spare.data); room < len(full.data) || room > len(full.data)*5/4 {
			h.spare.data = nil
		}
		full.data, h.spare = append(h.spare.data[:0], full.data...), block{}
		h.blocks = append(h.blocks, next)
	}
	b := &h.blocks[len(h.blocks)-1]
	b.data = append(b.data, row...)
	b.ends = append(b.ends, uint32(len(b.data))<<1|uint32(row[0]&1))
	h.count(h.end, 1)
	h.end++
}

// count adds row n to the totals, or with a sign of -1 takes it out.
func (h *history) count(n, sign int) {
	b, i := h.locate(n)
	from, to, wrapped := b.extent(i)
	h.size += sign * (to - from)
	if !wrapped {
		h.lines += sign
	}
}

// trim drops the oldest rows until the rest fit the limit.
func (h *history) trim() {
	for h.lines > h.limit || h.size/bytesPerLine >= h.limit && h.first < h.end {
		h.dropFirst()
	}
	h.olderLines = max(0, min(h.olderLines, h.limit-h.lines))
}

func (h *history) dropFirst() {
	h.count(h.first, -1)
	h.first, h.older = h.first+1, nil
	if h.first-h.base == blockRows {
		h.spare, h.blocks[0] = h.blocks[0], block{}
		h.blocks, h.base = h.blocks[1:], h.first
	}
}

// truncate drops the rows from number end on.
func (h *history) truncate(end int) {
	for h.end > end {
		h.end--
		h.count(h.end, -1)
		b, i := h.locate(h.end)
		from, _, _ := b.extent(i)
		b.data, b.ends = b.data[:from], b.ends[:i]
		if i > 0 {
			continue
		}
		if h.blocks = h.blocks[:len(h.blocks)-1]; len(h.blocks) > 0 {
			last := &h.blocks[len(h.blocks)-1]
			last.data, last.compressed = last.plain(), false
		}
	}
}
