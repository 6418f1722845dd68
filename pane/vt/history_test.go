package vt

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestLinesKeepTheirNumbersAsHistoryFills(t *testing.T) {
	term := New(10, 2, 300)
	for n := range 1000 {
		write(t, term, fmt.Sprint(n, "\r\n"))
	}
	equal(t, term.Span(), Span{699, 999, 1001})
	var row Row
	for n := 699; n < 1000; n++ {
		equal(t, term.Line(n, &row), true)
		equal(t, rowText(row), fmt.Sprint(n))
	}
	equal(t, term.Line(698, &row), false)
	equal(t, rowText(row), "")

	term.SetHistoryLimit(1)
	equal(t, term.Text(true), "998\n999\n")
	write(t, term, "\x1b[3J")
	equal(t, term.Span(), Span{999, 999, 1001})
}

func TestWhatEntersHistory(t *testing.T) {
	for output, want := range map[string]string{
		"a\r\nb\x1b[H\x1b[2Jc":               "a\nb\nc\n",
		"a\x1b[1;2r\n\n\n":                   "a\n",
		"\na\x1b[2;3r\n\n\n\n":               "",
		"\x1b[?1049ha\n\n\n\n\x1b[?1049l":    "",
		"one long line  \r\n\r\nb\r\n\r\n\n": "one long line\n\nb\n",
	} {
		equal(t, after(t, 4, 3, output).Text(true), want)
	}
}

func TestAnEndlessLineDoesNotOutgrowHistory(t *testing.T) {
	term := New(100, 2, 10)
	write(t, term, strings.Repeat("x", 1<<20))
	if n := len(term.Text(true)); n > 11*bytesPerLine {
		t.Errorf("%d bytes are kept", n)
	}
}

func TestResizeRewraps(t *testing.T) {
	for _, c := range []struct {
		name, output string
		cols, rows   int
		want         string
	}{
		{"wider", "abcdefgh\r\n$ ", 9, 3, "abcdefgh|$|@2,1"},
		{"narrower", "abcde\r\n$ ", 3, 3, "abc|de|$@2,2"},
		{"wide glyphs stay whole", "a日本", 4, 3, "a日|本|@2,1"},
		{"no gap where one wrapped early", "abcde日", 9, 3, "abcde日||@7,0"},
		{"cursor inside a line", "abcdefgh\x1b[1;5H", 3, 3, "abc|def|gh@1,1"},
		{"taller draws on history", "1\r\n2\r\n3\r\n4", 6, 5, "1|2|3|4|@1,3"},
		{"a cleared screen stays clear", "1\r\n2\x1b[H\x1b[2J$", 7, 4, "$|||@1,0"},
		{"shorter drops blank rows first", "1\r\n2", 6, 2, "1|2@1,1"},
		{"one cell", "日", 1, 1, "@0,0"},
		{"alternate screen is cropped", "\x1b[?1049habcd日", 5, 2, "abcd|@4,0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			term := after(t, 6, 3, c.output)
			term.Resize(c.cols, c.rows)
			equal(t, picture(term), c.want)
		})
	}
}

func TestShrinkingDropsRowsOfSpacesBeforeText(t *testing.T) {
	term := after(t, 10, 8, "one\r\ntwo\r\n$ \x1b7\x1b[8;1H \x1b8")
	term.Resize(10, 6)
	equal(t, picture(term), "one|two|$|||@2,2")
}

func TestTheSavedCursorMovesWithTheText(t *testing.T) {
	term := after(t, 6, 3, "abcdefgh\r\n$ \x1b7")
	term.Resize(10, 3)
	write(t, term, "\x1b[H\x1b8x")
	equal(t, picture(term), "abcdefgh|$ x|@3,1")
}

func TestMarksStayWithTheirCharacters(t *testing.T) {
	const output = "\x1b]133;A\a\r\x1b[J$ a command\r\n\x1b]133;A;k=s\a> more\r\n\x1b]133;C\aoutput 日本\x1b]133;D;0\a\x1b]133;A\a$ \r\n\n\n\n"
	term := after(t, 7, 3, output)
	for _, cols := range []int{3, 11, 40} {
		term.Resize(cols, 3)
	}
	equal(t, marksOf(term), "A0,0 A11,2 C0,2 D11,2")
}

func TestTheMainScreenRewrapsUnderTheAlternateOne(t *testing.T) {
	term := after(t, 6, 3, "abcdefgh\x1b[?1049h\x1b[Hvim")
	term.Resize(10, 3)
	write(t, term, "\x1b[?1049li")
	equal(t, picture(term), "abcdefghi||@9,0")
}

func TestResizingLosesNoTextOrStyle(t *testing.T) {
	// No backgrounds: those that run past the text are cut to fit.
	pieces := slices.DeleteFunc(slices.Concat(textPieces, widePieces), func(p string) bool { return strings.HasPrefix(p, "\x1b[4") })
	for seed := range 200 {
		r := seeded(seed)
		output := randomOutput(r, 300, pieces)
		term := after(t, 20, 5, output)
		for range 5 {
			term.Resize(1+r.IntN(30), 1+r.IntN(8))
		}
		term.Resize(33, 6)
		write(t, term, "end\r\n\n\n\n\n\n")
		sameTerminal(t, term, after(t, 33, 6, output+"end\r\n\n\n\n\n\n"))
	}
}

func TestADumpRebuildsTheTerminalWhereverOutputStopped(t *testing.T) {
	check := func(cols, rows int, output string, cut int) {
		t.Helper()
		original := after(t, cols, rows, output[:cut])
		rebuilt := New(cols, rows, 1000)
		equal(t, string(write(t, rebuilt, string(original.Dump())).Reply), "")
		sameTerminal(t, rebuilt, original)
		write(t, original, output[cut:]+"\x1b[?1049l")
		write(t, rebuilt, output[cut:]+"\x1b[?1049l")
		sameTerminal(t, rebuilt, original)
	}
	for seed, name := range recordings {
		output := recording(t, name)
		check(recordedCols, recordedRows, output, seeded(seed).IntN(len(output)))
	}
	for seed := range 300 {
		r := seeded(seed)
		output := randomOutput(r, 150, everyPiece)
		check(15, 6, output, r.IntN(len(output)))
	}
}

// A server that is restarted into this build hands over such a dump.
func TestADumpOfCommitC09cfceRebuildsItsTerminal(t *testing.T) {
	for _, c := range []struct{ output, dump string }{
		{
			"one\r\n\x1b[1;31ma line that wraps\x1b[m\r\n\x1b]8;;http://a\a日本\x1b]8;;\a\x1b7\r\n\x1b]2;title\a0123456789",
			"one\r\n\x1b[0;1;38;5;1ma line tha\x1b[0m\x1b[10G\u3000\r\x1b[K\x1b[0;1;38;5;1mt wraps" +
				"\x1b[0m\r\n\x1b]8;;http://a\x1b\\日本\x1b]8;;\x1b\\\r\n0123456789\x1b[=0u\x1b[3g\x1b[9G\x1bH\x1b[?6l\x1b[3;5H\x1b(B\x1b)B\x0f\x1b7" +
				"\x1b[1;3r\x1b[?6l\x1b[3;10H\x1b(B\x1b)B\x0f9\x1b(B\x1b)B\x0f\x1b[?1l\x1b[?7h\x1b[?25h\x1b[?66l\x1b[?1004l\x1b[?1007h\x1b[?2004l" +
				"\x1b[?2026l\x1b[?2031l\x1b[?0l\x1b[?0l\x1b[>4;0m\x1b[0 q\x1b]2;title\x1b\\",
		},
		{
			"$ vim\r\n\x1b[?1049h\x1b[>1u\x1b[2;3r\x1b[?6h\x1b[44m👩\u200d💻\x1b[K\x1b7\x1b[?2004h\x1b[2;4H",
			"$ vim\r\n\r\n\x1b[=0u\x1b[?6l\x1b[2;1H\x1b(B\x1b)B\x0f\x1b[?1049h\x1b[?6l\x1b[1;1H\x1b(B\x1b)B\x0f\r\n\x1b[0;48;5;4m👩\u200d💻\x1b[8X" +
				"\x1b[8C\x1b[0m\r\n\x1b[=0u\x1b[>u\x1b[=1u\x1b[3g\x1b[9G\x1bH\x1b[?6h\x1b[2;3H\x1b[0;48;5;4m\x1b(B\x1b)B\x0f\x1b7\x1b[2;3r\x1b[?6h" +
				"\x1b[2;4H\x1b[0m\x1b(B\x1b)B\x0f\x1b[0;48;5;4m\x1b(B\x1b)B\x0f\x1b[?1l\x1b[?7h\x1b[?25h\x1b[?66l\x1b[?1004l\x1b[?1007h\x1b[?2004h" +
				"\x1b[?2026l\x1b[?2031l\x1b[?0l\x1b[?0l\x1b[>4;0m\x1b[0 q\x1b]2;\x1b\\",
		},
	} {
		rebuilt, want := after(t, 10, 3, c.dump), after(t, 10, 3, c.output)
		for _, next := range []string{"", "x", "\x1b8y", "\x1b[?1049lz"} {
			write(t, rebuilt, next)
			write(t, want, next)
			sameTerminal(t, rebuilt, want)
		}
	}
}

// compressAll also takes the rows that came since the last Compress.
func compressAll(term *Terminal) (freed int) {
	for more := true; more; {
		var n int
		n, more = term.Compress()
		freed += n
	}
	return freed
}

func TestOnlyHistoryThatHasStayedIsCompressed(t *testing.T) {
	output := logLines(true, 2000)
	term := after(t, 200, 5, output)
	size := term.history.size
	freed, more := term.Compress()
	equal(t, freed, 0)
	equal(t, more, true)
	if freed, more = term.Compress(); freed < size/3 || more {
		t.Errorf("freed %d of %d bytes, with more to do: %v", freed, size, more)
	}
	sameTerminal(t, term, after(t, 200, 5, output))
}

// The plain terminal is never compressed, and has all its history rewrapped under the lock at each resize.
func TestCompressingAndPuttingOffARewrapChangeNothing(t *testing.T) {
	pieces := slices.DeleteFunc(slices.Concat(textPieces, widePieces), func(p string) bool { return strings.HasPrefix(p, "\x1b[4") })
	pieces = append(pieces, "\r\n\x1b]133;A\a$ ")
	putOff := 0
	for seed := range 30 {
		r := seeded(seed)
		limit := []int{150, 600, 5000}[seed%3]
		plain, thrifty := New(20, 5, limit), New(20, 5, limit)
		for range 12 {
			output := randomOutput(r, []int{0, 20, 3000}[r.IntN(3)], pieces)
			if r.IntN(30) == 0 {
				output += "\x1b[3J"
			}
			write(t, plain, output)
			write(t, thrifty, output)
			if r.IntN(2) == 0 {
				compressAll(thrifty)
			}
			cols, rows := 20+10*r.IntN(3), []int{2, 5, 8, 300}[r.IntN(4)]
			resizeAtOnce(plain, cols, rows)
			thrifty.ResizeLater(cols, rows)
			equal(t, thrifty.Drawn(), plain.Drawn())
			if thrifty.history.older != nil {
				putOff++
			}
			if r.IntN(4) == 0 {
				sameTerminal(t, thrifty, plain)
			}
		}
		sameTerminal(t, thrifty, plain)
	}
	if putOff < 50 {
		t.Errorf("only %d rewraps were put off", putOff)
	}
}

// resizeAtOnce keeps setAside from finding anything to do.
func resizeAtOnce(term *Terminal, cols, rows int) {
	nothing := emptyHistory(term.history.limit, term.history.first)
	term.history.older = &nothing
	term.Resize(cols, rows)
}

func TestTypingAndResizingGoOnWhileHistoryIsRewrapped(t *testing.T) {
	output := logLines(false, 900)
	term := after(t, 200, 5, output)
	compressAll(term)
	var readers sync.WaitGroup
	for n := range 20 {
		term.ResizeLater(30+n, 5)
		readers.Go(func() { term.Span() })
		readers.Go(func() { term.Compress() })
		write(t, term, "x")
	}
	readers.Wait()
	sameTerminal(t, term, after(t, 49, 5, output+strings.Repeat("x", 20)))
}

func TestShelvingAScreenChangesNothing(t *testing.T) {
	freed := 0
	for seed := range 100 {
		r := seeded(seed)
		plain, shelved := New(15, 6, 100), New(15, 6, 100)
		for range 10 {
			output := randomOutput(r, 15, everyPiece)
			write(t, plain, output)
			write(t, shelved, output)
			if r.IntN(2) == 0 {
				freed += shelved.Shelve()
			}
			if r.IntN(2) == 0 {
				sameTerminal(t, shelved, plain)
			}
		}
	}
	if freed == 0 {
		t.Error("nothing was shelved")
	}
}
