//go:build linux

package main

import (
	"strings"
	"testing"
)

func TestTheScreenReadsTheSameHoweverOutputIsCut(t *testing.T) {
	for _, c := range []struct{ name, in, want, reply string }{
		{"diffed text", "ExD1.\x1b[1;2H\x1b[31mN", "END1.", ""},
		{"wrap and scroll", "1\r\n2\r\n0123456789ab", "2\n0123456789\nab", ""},
		{"scroll region", "a\r\nb\r\nc\x1b[1;2r\x1b[S", "b\n\nc", ""},
		{"wide and repeat", "日x\x1b[2b", "日 xxx", ""},
		{"erase", "abcdef\x1b[2G\x1b[P\x1b[4G\x1b[K", "acd", ""},
		{"queries", "a\x1b[6n\x1b[c\x1b]11;?\x1b\\", "a", "\x1b[1;2R\x1b[?62;22c\x1b]11;rgb:0000/0000/0000\x1b\\"},
	} {
		for _, chunk := range []int{len(c.in), 1} {
			s, reply := newScreen(10, 3), ""
			for i := 0; i < len(c.in); i += chunk {
				reply += string(s.feed([]byte(c.in[i : i+chunk])))
			}
			if got := strings.TrimRight(s.String(), "\n"); got != c.want || reply != c.reply {
				t.Errorf("%s/%d: screen %q reply %q, want %q %q", c.name, chunk, got, reply, c.want, c.reply)
			}
		}
	}
}
