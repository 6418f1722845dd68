package vt

import (
	"bytes"
	"compress/flate"
	"io"
	"slices"
)

// Compress shrinks the history that was already there at the last call, so that nothing is spent on text
// that only rushes by. It returns the bytes that it has freed, and whether a later call would free more.
func (t *Terminal) Compress() (freed int, more bool) {
	var c compressor
	for t.compressBlock(&c) {
	}
	defer t.unlock()
	t.lock()
	h := &t.history
	h.aged, h.spare = h.end, block{}
	return c.freed, h.firstPlainBlock() < len(h.blocks)-1
}

// Shelve shrinks the screen of a terminal that nobody is looking at, until it is next read. It returns about how many bytes that frees.
func (t *Terminal) Shelve() (freed int) {
	defer t.unlock()
	t.lock()
	for _, g := range []*grid{t.main, t.alt} {
		if g != nil && g.store != nil {
			g.unload()
			freed += t.cols * t.rows * storedCellBytes
		}
	}
	return freed
}

// compressBlock does one, so that a keystroke never waits for more. It reports whether there was one to do.
func (t *Terminal) compressBlock(c *compressor) bool {
	defer t.unlock()
	t.lock()
	h := &t.history
	i := h.firstPlainBlock()
	if i >= len(h.blocks)-1 || h.base+(i+1)*blockRows > h.aged {
		return false
	}
	c.compress(&h.blocks[i])
	h.opened = nil // after a resize, its numbers may be this block's
	return true
}

func (h *history) firstPlainBlock() int {
	return max(0, slices.IndexFunc(h.blocks, func(b block) bool { return !b.compressed }))
}

// compressor serves many blocks, since a flate.Writer takes a megabyte. Its zero value is ready.
type compressor struct {
	writer *flate.Writer
	out    bytes.Buffer
	freed  int
}

func (c *compressor) compress(b *block) {
	if c.writer == nil {
		c.writer, _ = flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	}
	c.out.Reset()
	c.writer.Reset(&c.out)
	_, _ = c.writer.Write(b.data) // a buffer takes every write
	_ = c.writer.Close()
	c.freed += len(b.data) - c.out.Len()
	b.data, b.compressed = bytes.Clone(c.out.Bytes()), true
}

// plain returns a full block's rows, one after the other.
func (b *block) plain() []byte {
	if !b.compressed {
		return b.data
	}
	_, size, _ := b.extent(blockRows - 1)
	data := make([]byte, size)
	_, _ = io.ReadFull(flate.NewReader(bytes.NewReader(b.data)), data) // it is what compress wrote
	return data
}
