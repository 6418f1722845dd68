package search

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/klauspost/compress/zlib" // it unpacks twice as fast as the standard library's

	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/hooks"
)

// passageBytes is the size at which a passage takes no more messages. Larger ones make a smaller index, and a slower search.
const passageBytes = 4 << 10

// kind says what a piece of a passage is. Each is a control character, which parts words as a space does.
type kind byte

const (
	prompt kind = iota + 1
	reply
	call
	title
	place // the folder and the branch
)

func kindOf(role hooks.Role) kind {
	switch role {
	case hooks.RoleUser:
		return prompt
	case hooks.RoleTool:
		return call
	}
	return reply
}

// passage is pieces of text, each after its kind and before a NUL. No phrase reaches across a NUL.
type passage string

func appendPiece(p []byte, k kind, text string) []byte {
	return append(append(append(p, byte(k)), strings.ReplaceAll(text, "\x00", " ")...), 0)
}

func (p passage) pieces() iter.Seq2[kind, string] {
	return func(yield func(kind, string) bool) {
		for piece := range strings.SplitSeq(string(p), "\x00") {
			if piece != "" && !yield(kind(piece[0]), piece[1:]) {
				return
			}
		}
	}
}

// packed is a passage as it is stored.
type packed struct {
	tokens string
	zlib   []byte
}

// packer makes passages of messages. Its zero value is ready.
type packer struct {
	open       []byte
	done       []packed
	compressor *zlib.Writer // it is large, so one serves all
}

func (pk *packer) add(k kind, text string) {
	if pk.open = appendPiece(pk.open, k, text); len(pk.open) >= passageBytes {
		pk.close()
	}
}

func (pk *packer) close() {
	if len(pk.open) == 0 {
		return
	}
	if pk.compressor == nil {
		pk.compressor, _ = zlib.NewWriterLevel(nil, zlib.BestCompression) // only a wrong level fails
	}
	var compressed bytes.Buffer
	pk.compressor.Reset(&compressed)
	_, _ = pk.compressor.Write(pk.open) // a buffer takes every write
	_ = pk.compressor.Close()
	pk.done, pk.open = append(pk.done, packed{words.Tokens(string(pk.open)), compressed.Bytes()}), pk.open[:0]
}

// take returns all passages since the last take.
func (pk *packer) take() (all []packed) {
	pk.close()
	all, pk.done = pk.done, nil
	return all
}

const selectTexts = `SELECT zlib FROM passages p JOIN texts ON texts.number = p.text `

// unpacker reads stored passages. Its zero value is ready.
type unpacker struct {
	decompressor io.Reader
	text         bytes.Buffer
}

// scan reads a row of selectTexts.
func (u *unpacker) scan(row scanner) (p passage, err error) {
	var compressed sql.RawBytes
	if err := scan(row, &compressed); err != nil {
		return "", err
	}
	if used, ok := u.decompressor.(zlib.Resetter); ok {
		err = used.Reset(bytes.NewReader(compressed), nil)
	} else {
		u.decompressor, err = zlib.NewReader(bytes.NewReader(compressed))
	}
	if u.text.Reset(); err == nil {
		_, err = u.text.ReadFrom(u.decompressor)
	}
	if err != nil {
		return "", fmt.Errorf("%w: %w", errDamaged, err)
	}
	return passage(u.text.String()), nil
}
