package mux

import (
	"bytes"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
)

// reftableHead reads HEAD from a repository that keeps its refs in git's reftable
// format, and spells it as a HEAD file would. Running git instead would cost a
// process for each scan, and obey the repository's config.
func reftableHead(git string) string {
	folder := filepath.Join(git, "reftable")
	for _, table := range slices.Backward(strings.Fields(string(readStart(filepath.Join(folder, "tables.list"))))) { // the newest is last
		if head := headInTable(readStart(filepath.Join(folder, table))); head != "" {
			return head
		}
	}
	return ""
}

// What a record of a reftable holds.
const (
	deletedRef = iota
	objectRef
	peeledRef
	symbolicRef
)

// headInTable looks at the first records of a table, which are sorted by name: HEAD comes before all of refs/.
func headInTable(table []byte) string {
	r := tableReader{table}
	header, hashSize := r.take(24), 20
	if !bytes.HasPrefix(header, []byte("REFT")) {
		return ""
	}
	if header[4] == 2 && string(r.take(4)) == "s256" {
		hashSize = 32
	}
	block := r.take(4) // its kind and its length, which counts the header
	if len(block) == 0 || block[0] != 'r' {
		return ""
	}
	end := int(block[1])<<16 | int(block[2])<<8 | int(block[3])
	if end >= 2 && end <= len(table) { // the block ends in offsets of three bytes each, and then their count
		end -= 2 + 3*(int(table[end-2])<<8|int(table[end-1]))
	}
	for name := ""; len(r.rest) > 0 && len(table)-len(r.rest) < end && name < "HEAD"; {
		shared, suffixAndKind := r.number(), r.number()
		name = name[:min(shared, len(name))] + string(r.take(suffixAndKind>>3))
		r.number() // when it was updated
		var value string
		switch suffixAndKind & 7 {
		case deletedRef:
		case objectRef:
			value = hex.EncodeToString(r.take(hashSize))
		case peeledRef:
			value = hex.EncodeToString(r.take(2 * hashSize))
		case symbolicRef:
			value = "ref: " + string(r.take(r.number()))
		}
		if name == "HEAD" {
			return value
		}
	}
	return ""
}

// tableReader gives nothing once it has been asked for more than there is.
type tableReader struct{ rest []byte }

func (r *tableReader) take(n int) (taken []byte) {
	if n > len(r.rest) {
		r.rest = nil
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

// number reads git's own kind of varint, and caps it at what a file could need.
func (r *tableReader) number() int {
	const most = 1 << 20
	for n := 0; len(r.rest) > 0; {
		b := r.take(1)[0]
		n = min(n<<7|int(b&0x7f), most)
		if b < 0x80 {
			return n
		}
		n++
	}
	return 0
}
