package vt

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The size at which the streams in testdata were recorded.
const recordedCols, recordedRows = 120, 40

func recording(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".raw"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

var (
	agents     = []string{"claude", "claude-status", "codex", "copilot", "gemini", "opencode"}
	recordings = append([]string{"vim", "less", "top", "htop"}, agents...)
)

func write(t testing.TB, term *Terminal, output string) Effects {
	t.Helper()
	effects := term.Write([]byte(output))
	if effects.Err != nil {
		t.Fatalf("writing %q: %v", output, effects.Err)
	}
	return effects
}

func after(t testing.TB, cols, rows int, output string) *Terminal {
	t.Helper()
	term := New(cols, rows, 1000)
	write(t, term, output)
	return term
}

// writeInPieces cuts output at random and reads after every piece, so that it all passes through vt10x.
func writeInPieces(t testing.TB, term *Terminal, output string, r *rand.Rand, f *Frame) {
	t.Helper()
	for output != "" {
		n := min(len(output), 1+r.IntN(24))
		write(t, term, output[:n])
		term.Read(f)
		output = output[n:]
	}
}

func frameOf(term *Terminal) *Frame {
	var f Frame
	term.Read(&f)
	return &f
}

func linesOf(term *Terminal) []Row {
	s := term.Span()
	rows := make([]Row, s.End-s.First)
	for i := range rows {
		term.Line(s.First+i, &rows[i])
	}
	return rows
}

func rowText(r Row) string {
	var b strings.Builder
	for _, c := range r.Cells {
		b.WriteString(c.Text)
	}
	return strings.TrimRight(b.String(), " ")
}

// picture joins the screen's rows with "|" and marks the cursor's position after an "@".
func picture(term *Terminal) string {
	f := frameOf(term)
	var rows []string
	for _, r := range f.Rows {
		rows = append(rows, rowText(r))
	}
	return fmt.Sprintf("%s@%d,%d", strings.Join(rows, "|"), f.Cursor.X, f.Cursor.Y)
}

// marksOf lists each mark with its column and line.
func marksOf(term *Terminal) string {
	var found []string
	first := term.Span().First
	for m := range OutputEnd + 1 {
		for y, x, ok := term.FindMark(m, first, 1); ok; y, x, ok = term.FindMark(m, y+1, 1) {
			found = append(found, fmt.Sprintf("%c%d,%d", markLetters[m], x, y-first))
		}
	}
	return strings.Join(found, " ")
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func sameRows(t testing.TB, got, want []Row) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for y, g := range got {
		if w := want[y]; !slices.Equal(g.Cells, w.Cells) || g.Len != w.Len || g.Wrapped != w.Wrapped && y < len(got)-1 {
			t.Fatalf("row %d:\ngot  %v\nwant %v", y, g, w)
		}
	}
}

func sameTerminal(t testing.TB, got, want *Terminal) {
	t.Helper()
	sameRows(t, linesOf(got), linesOf(want))
	equal(t, frameOf(got).Cursor, frameOf(want).Cursor)
	equal(t, marksOf(got), marksOf(want))
	equal(t, frameOf(got).CursorColor, frameOf(want).CursorColor)
	equal(t, frameOf(got).Progress, frameOf(want).Progress)
	equal(t, got.Modes(), want.Modes())
	equal(t, got.Title(), want.Title())
	equal(t, got.Dir(), want.Dir())
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// randomOutput strings n pieces together, with a small number for each # in them.
func randomOutput(r *rand.Rand, n int, pieces []string) string {
	var b strings.Builder
	for range n {
		for _, c := range pieces[r.IntN(len(pieces))] {
			if c == '#' {
				fmt.Fprint(&b, r.IntN(9))
			} else {
				b.WriteRune(c)
			}
		}
	}
	return b.String()
}

var (
	textPieces = []string{
		"a", "word ", "a longer run of text", "\r\n", "\r\n", "\x1b[m", "\x1b[3#m", "\x1b[4#m", "\x1b[1;4:3m", "\x1b[2;7;9m",
		"\x1b[22;24m", "\x1b[38;5;1#m", "\x1b[48;2;#;#;1#m", "\x1b[58:2::#:#:#m",
	}
	widePieces   = []string{"日本", "🚀", "e\u0301", "é"}
	cursorPieces = []string{
		"\r", "\n", "\t", "\x1b[#A", "\x1b[#B", "\x1b[#C", "\x1b[#D", "\x1b[#E", "\x1b[#F", "\x1b[1#G", "\x1b[#;#H", "\x1b[;#H",
		"\x1b[#d", "\x1b[#Z", "\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[J", "\x1b[1J", "\x1b[#X", "\x1b[#P", "\x1b[#S", "\x1b[#T",
		"\x1bM", "\x1bD", "\x1bE", "\x1b7", "\x1b8", "\x1bH", "x\x1b[#b", "\x1b(0lqk\x1b(B",
	}
	everyPiece = slices.Concat(textPieces, widePieces, cursorPieces, []string{
		"\b", "\x1b[#@", "\x1b[#L", "\x1b[#M", "\x1b[#;#r", "\x1b[r", "\x1b[2J", "\x1b[4h", "\x1b[4l", "\x1b[?7l", "\x1b[?7h",
		"\x1b[?1049h", "\x1b[?1049l", "👨‍👩‍👧", "❤\ufe0f", "\x1b]8;;http://a/#\a", "\x1b]8;;\a", "\x1b]2;✳ #\a",
		"\x1b[>#u", "\x1b[<u", "\x1b[?1002;1006;2004h", "\x1b[# q", "\x1b[?25l", "\x1b]7;file:///a b/#\a",
		"\x1b[20h", "\x1b[20l", "\x1b[?45h", "\x1b[?1047h", "\x1b[?1047l", "\x1b]133;A\a", "\x1b]133;C\a", "\x1b]133;D;#\a",
		"\x1b]8;id=#;http://b\a", "\x1b]9;4;#;#\a", "\x1b]12;rgb:#/#/#\a", "ทำ", "कि", "✌🏽", "🇳🇴",
	})
)

// logLines is the kind of output that floods a pane, as it comes out of a PTY.
func logLines(colour bool, n int) string {
	words := strings.Fields("request cache worker timeout session compile retry socket handler commit index buffer")
	fancy := strings.Fields("日本語 한국어 naïve Привет ✓ → ─── 🚀 🔥 cafe\u0301")
	r := seeded(1)
	var b strings.Builder
	for line := range n {
		fmt.Fprintf(&b, "%08d INFO %08x", line, r.Uint32())
		for i := range 9 {
			switch word := words[r.IntN(len(words))]; {
			case !colour || i%3 == 0:
				fmt.Fprintf(&b, " %s", word)
			case i%3 == 1:
				fmt.Fprintf(&b, " \x1b[1;38;5;%dm%s\x1b[0m", r.IntN(256), word)
			default:
				fmt.Fprintf(&b, " \x1b[38;2;%d;%d;200m%s\x1b[0m", r.IntN(256), r.IntN(256), fancy[r.IntN(len(fancy))])
			}
		}
		b.WriteString("\r\n")
	}
	return b.String()
}
