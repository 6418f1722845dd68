package search

import (
	"fmt"
	"iter"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/hooks"
)

// passageBytes is the size at which a passage takes no more messages. Larger ones make a smaller index, and a slower search.
const passageBytes = 3 << 10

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
	zstd   []byte
}

// The codec is zstd because a search unpacks dozens of passages at each key, and flate takes three times as long.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(64<<10), zstd.WithEncoderLevel(zstd.SpeedBetterCompression)) // the options are valid
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		const mostMemory = 64 << 20 // more than any passage, whatever a damaged one claims
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(mostMemory))
		return d
	})
)

// packer makes passages of messages. Its zero value is ready.
type packer struct {
	open []byte
	done []packed
}

func (pk *packer) add(k kind, text string) {
	if pk.open = appendPiece(pk.open, k, text); len(pk.open) >= passageBytes {
		pk.close()
	}
}

func (pk *packer) close() {
	if len(pk.open) > 0 {
		pk.done, pk.open = append(pk.done, packed{words.Tokens(string(pk.open)), encoder().EncodeAll(pk.open, nil)}), pk.open[:0]
	}
}

// take returns all passages since the last take.
func (pk *packer) take() (all []packed) {
	pk.close()
	all, pk.done = pk.done, nil
	return all
}

const selectTexts = `SELECT zstd FROM passages p JOIN texts ON texts.number = p.text `

// scanPassage reads a row of selectTexts.
func scanPassage(row scanner) (passage, error) {
	var compressed []byte
	if err := scan(row, &compressed); err != nil {
		return "", err
	}
	text, err := decoder().DecodeAll(compressed, nil)
	if err != nil {
		return "", fmt.Errorf("%w: %w", errDamaged, err)
	}
	return passage(text), nil
}
