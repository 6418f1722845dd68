//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// corpus returns deterministic log text of about 90 columns a line, ending
// at maxBytes or maxLines, whichever comes first.
func corpus(color bool, maxBytes, maxLines int) []byte {
	words := strings.Fields("request cache worker timeout session compile retry socket handler commit index buffer")
	fancy := strings.Fields("日本語 한국어 naïve Привет ✓ → ─── 🚀 🔥 cafe\u0301")
	r := rand.New(rand.NewPCG(1, 2))
	var b bytes.Buffer
	for n := 0; b.Len() < maxBytes && n < maxLines; n++ {
		fmt.Fprintf(&b, "%08d INFO %08x", n, r.Uint32())
		for i := range 9 {
			w := words[r.IntN(len(words))]
			switch {
			case !color || i%3 == 0:
				fmt.Fprintf(&b, " %s", w)
			case i%3 == 1:
				fmt.Fprintf(&b, " \x1b[1;38;5;%dm%s\x1b[0m", r.IntN(256), w)
			default:
				fmt.Fprintf(&b, " \x1b[38;2;%d;%d;200m%s\x1b[0m", r.IntN(256), r.IntN(256), fancy[r.IntN(len(fancy))])
			}
		}
		b.WriteByte('\n')
	}
	return b.Bytes()
}

// longLog is 10,000 lines of 1,000 characters.
func longLog() string {
	const lines, length = 10_000, 1000
	unbroken := bytes.ReplaceAll(corpus(false, lines*length, math.MaxInt), []byte("\n"), []byte(" "))
	var b strings.Builder
	for line := range slices.Chunk(unbroken[:lines*length], length) {
		b.Write(line)
		b.WriteByte('\n')
	}
	return b.String()
}
