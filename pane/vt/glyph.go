package vt

import (
	"slices"
	"unicode/utf8"
)

// glyph is a cell in the form that vt10x can hold: one rune, and a style id that rides in
// its foreground colour. The zero value is an empty cell in the default style.
type glyph struct {
	r     rune
	style uint32
}

// Runes from Unicode's unassigned planes stand for what vt10x has no notion of.
const (
	erased       rune = 0 // stored in vt10x as storedErased
	storedErased rune = 0x40000
	spacer       rune = 0x40001 // the right half of a wide glyph
	firstCluster rune = 0x40002 // plus the id of a cluster of several runes
	lastCluster  rune = 0xDFFFF
)

const maxClusterBytes = 64

func isCluster(r rune) bool { return r >= firstCluster && r <= lastCluster }

// textLen returns how many glyphs there are up to the last that was written.
func textLen(row []glyph) int {
	n := len(row)
	for n > 0 && row[n-1].r == erased {
		n--
	}
	return n
}

func trimEmpty(row []glyph) []glyph {
	for len(row) > 0 && row[len(row)-1] == (glyph{}) {
		row = row[:len(row)-1]
	}
	return row
}

// extend pads row with empty glyphs to at least n.
func extend(row []glyph, n int) []glyph {
	old := len(row)
	if n > old {
		row = slices.Grow(row, n-old)[:n]
		clear(row[old:])
	}
	return row
}

// sever erases the wide glyph, if any, that straddles columns x-1 and x.
func sever(row []glyph, x int) {
	if x < len(row) && row[x].r == spacer {
		row[x-1], row[x] = glyph{}, glyph{}
	}
}

// table gives values small ids. The zero value always has id 0.
type table[T comparable] struct {
	ids    map[T]uint32
	values []T // by id-1
	free   []uint32
	live   int // entries that survived the last sweep
}

func (t *table[T]) id(v T) uint32 {
	var zero T
	if v == zero {
		return 0
	}
	id, ok := t.ids[v]
	if ok {
		return id
	}
	if n := len(t.free); n > 0 {
		id, t.free = t.free[n-1], t.free[:n-1]
		t.values[id-1] = v
	} else {
		t.values = append(t.values, v)
		id = uint32(len(t.values))
	}
	if t.ids == nil {
		t.ids = map[T]uint32{}
	}
	t.ids[v] = id
	return id
}

func (t *table[T]) value(id uint32) (v T) {
	if id == 0 {
		return v
	}
	return t.values[id-1]
}

func (t *table[T]) crowded() bool { return len(t.ids) > 2*t.live+512 }

// sweep frees every id that is not marked in used.
func (t *table[T]) sweep(used []bool) {
	n := len(t.values)
	for n > 0 && !used[n] {
		n--
	}
	if len(t.ids) > 4*t.live+4096 { // a map never shrinks by itself
		t.ids, t.values, t.free = map[T]uint32{}, slices.Clone(t.values[:n]), nil
	}
	clear(t.ids)
	clear(t.values[n:])
	t.values, t.free = t.values[:n], t.free[:0]
	var zero T
	for id := uint32(n); id > 0; id-- {
		if used[id] {
			t.ids[t.values[id-1]] = id
		} else {
			t.values[id-1], t.free = zero, append(t.free, id)
		}
	}
	t.live = len(t.ids)
}

// symbols holds the styles and clusters that glyphs refer to.
type symbols struct {
	styles   table[Style]
	clusters table[string]
	texts    map[rune]string // so that reading cells does not allocate
}

// cluster returns the rune that stands for a cluster of several.
func (s *symbols) cluster(text []byte) rune {
	id, ok := s.clusters.ids[string(text)]
	if !ok {
		if len(s.clusters.ids) >= int(lastCluster-firstCluster) {
			return utf8.RuneError
		}
		id = s.clusters.id(string(text))
	}
	return firstCluster + rune(id)
}

func (s *symbols) text(r rune) string {
	const ascii = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"
	switch {
	case r == erased:
		return " "
	case r < utf8.RuneSelf:
		return ascii[r-' ' : r-' '+1]
	case r == spacer:
		return ""
	case isCluster(r):
		return s.clusters.value(uint32(r - firstCluster))
	}
	text, ok := s.texts[r]
	if !ok {
		if s.texts == nil || len(s.texts) > 4096 {
			s.texts = map[rune]string{}
		}
		text = string(r)
		s.texts[r] = text
	}
	return text
}

// reclaim frees the styles and clusters that are no longer on a screen, once there are
// enough to matter. History spells its own out, so it holds none alive.
func (t *Terminal) reclaim() {
	if !t.styles.crowded() && !t.clusters.crowded() {
		return
	}
	styles, clusters := make([]bool, len(t.styles.values)+1), make([]bool, len(t.clusters.values)+1)
	for _, g := range []*grid{t.main, t.alt} {
		for y := 0; g != nil && y < t.rows; y++ {
			for _, c := range g.peek(y) {
				styles[c.style] = true
				if isCluster(c.r) {
					clusters[c.r-firstCluster] = true
				}
			}
		}
	}
	t.styles.sweep(styles)
	t.clusters.sweep(clusters)
	t.penKnown = false
}
