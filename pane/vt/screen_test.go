package vt

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestOutputDrawsTheScreen(t *testing.T) {
	for _, c := range []struct{ name, output, want string }{
		{"wrap is put off", "abcdef\r\ng", "abcdef|g|@1,1"},
		{"erasing takes the last column", "abcdef\x1b[K", "abcde||@5,0"},
		{"no wrap", "\x1b[?7labcdefgh", "abcdeh||@5,0"},
		{"wide glyph wraps whole", "abcde日", "abcde|日|@2,1"},
		{"half a wide glyph", "日本\x1b[2Gx", " x本||@2,0"},
		{"deleting half a wide glyph", "日本x\x1b[1G\x1b[P", " 本x||@0,0"},
		{"wide glyph pushed off", "abcd日\r\x1b[@", " abcd||@0,0"},
		{"combining mark", "e\u0301x", "e\u0301x||@2,0"},
		{"mark in the last column", "abcdee\u0301", "abcdee\u0301||@5,0"},
		{"mark on nothing", "\u0301", "||@0,0"},
		{"joined emoji", "👨‍👩‍👧x", "👨‍👩‍👧x||@3,0"},
		{"flags pair up", "🇳🇴🇸🇪", "🇳🇴🇸🇪||@4,0"},
		{"selector widens", "abcde❤\ufe0f", "abcde|❤\ufe0f|@2,1"},
		{"bad UTF-8", "a\xe6\x97b\xff", "a\ufffd\ufffdb\ufffd||@5,0"},
		{"runes that we use inside", "\U00040001\u0085", "\ufffd||@1,0"},
		{"insert mode", "abc\r\x1b[4hX", "Xabc||@1,0"},
		{"repeat", "a\x1b[3b", "aaaa||@4,0"},
		{"line drawing", "\x1b)0\x0elq\x0fq", "┌─q||@3,0"},
		{"missing parameter", "\x1b[;5Hx", "    x||@5,0"},
		{"erase above", "a\r\nb\x1b[1J", "||@1,1"},
		{"origin mode", "\x1b[2;3r\x1b[?6h\x1b[9;2Hx", "|| x@2,2"},
		{"insert line outside margins", "a\x1b[2;3r\x1b[L", "a||@0,0"},
		{"backspace stops at the edge", "abcdefg\b\bX", "abcdef|X|@1,1"},
		{"backspace over a wrap", "\x1b[?45habcdefg\b\bX", "abcdeX|g|@5,0"},
		{"backspace after a full row", "abcdef\bX", "abcdXf||@5,0"},
		{"column mode clears", "old\x1b[?3lnew", "new||@3,0"},
		{"repeat wraps", "a\x1b[8b", "aaaaaa|aaa|@3,1"},
		{"a saved cursor for each screen", "a\x1b7\x1b[?47h\x1b[3;3H\x1b7\x1b[?47l\x1b8b", "ab||@2,0"},
		{"mark in the last column without wrap", "\x1b[?7labcdef\u0301", "abcdef\u0301||@5,0"},
		{"selector widens in insert mode", "ab\r\x1b[4h❤\ufe0f", "❤\ufe0fab||@2,0"},
		{"keyboard modes keep the cursor", "\x1b7ab\x1b[>1u\x1b[?u\x1b[<u\x1b[?1000sc", "abc||@3,0"},
		{"leaving a screen never entered", "a\x1b[?1049lb", "ab||@2,0"},
		{"alternate screen", "a\x1b[?1049h\r\nvim\x1b[?1049lb", "ab||@2,0"},
		{"unknown strings", "\x1b_Gx\x1b\\\x1bPzz\x1b\\\x1b]1337;✳x\a\x1bkx\x1b\\a", "a||@1,0"},
		{"cancelled sequence", "\x1b[3\x18a", "a||@1,0"},
		{"negative counts", "ab\r\x1b[-5@\x1b[-5P", "ab||@0,0"},
		{"huge counts", "a\x1b[2000000000I\x1b[99999999999999999999@\x1b[2000000000b", "aaaaaa|aaaaaa|aa@2,2"},
		{"endless sequence", "\x1b[" + strings.Repeat("1;", 9999) + "Ha", "a||@1,0"},
		{"full reset", "abc\x1b[?1049h\x1b[2;3r\x1bcx", "x||@1,0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, picture(after(t, 6, 3, c.output)), c.want)
			bytewise := New(6, 3, 0)
			for i := range len(c.output) {
				write(t, bytewise, c.output[i:i+1])
			}
			equal(t, picture(bytewise), c.want)
		})
	}
}

func TestStylesAreKeptExactly(t *testing.T) {
	for output, want := range map[string]Style{
		"\x1b[1;31m":                       {FG: Indexed(1), Attrs: Bold},
		"\x1b[38;2;0;0;1;7;104m":           {FG: RGB(0, 0, 1), BG: Indexed(12), Attrs: Reverse},
		"\x1b[2;3;5;8;9;53m":               {Attrs: Dim | Italic | Blink | Conceal | Strike | Overline},
		"\x1b[1;2;3;5;7;8;9;53;21;22;23m":  {Attrs: Blink | Reverse | Conceal | Strike | Overline, Underline: DoubleUnderline},
		"\x1b[5;7;8;9;53;25;27;28;29;55m":  {},
		"\x1b[4:3;58:2::1:2:3;38:2:4:5:6m": {FG: RGB(4, 5, 6), UnderlineColor: RGB(1, 2, 3), Underline: CurlyUnderline},
		"\x1b[1m\x1b[>4;2m\x1b[>4;?m":      {Attrs: Bold},
		"\x1b[38;5;999;1m\x1b[48;2;1m":     {Attrs: Bold},
		"\x1b]8;id=1;http://a/é;b\a\x1b[m": {Link: "http://a/%C3%A9;b", LinkID: newLinkID("1")},
		"\x1b]11;#010203\a":                {BG: RGB(1, 2, 3)},
		"\x1b]11;#010203\a\x1b]111;\a":     {},
	} {
		term := after(t, 4, 1, output+"x")
		equal(t, frameOf(term).Rows[0].Cells[0], Cell{"x", 1, want})
		write(t, term, "\n")
		equal(t, linesOf(term)[0].Cells[0], Cell{"x", 1, want})
	}
}

func TestErasedCellsTakeOnlyTheBackground(t *testing.T) {
	rows := frameOf(after(t, 4, 2, "\na\x1b[4;31;42m\x1b[K\n")).Rows
	green := Cell{" ", 1, Style{BG: Indexed(2)}}
	equal(t, rows[0].Cells[3], green)
	equal(t, rows[0].Len, 1)
	equal(t, rows[1].Cells[0], green)
}

func TestEachReaderGetsOnlyWhatChangedSinceItLooked(t *testing.T) {
	term := after(t, 10, 3, "a\r\nb\r\n日")
	changed := func(f *Frame) string {
		term.Read(f)
		return fmt.Sprint(f.Rows[0].Changed, f.Rows[1].Changed, f.Rows[2].Changed)
	}
	var quick, slow Frame
	equal(t, changed(&quick), "true true true")
	equal(t, changed(&slow), "true true true")
	write(t, term, "x")
	equal(t, changed(&quick), "false false true")
	write(t, term, "\x1b[Hy")
	equal(t, changed(&quick), "true false false")
	equal(t, changed(&slow), "true false true")
	equal(t, testing.AllocsPerRun(10, func() { slow.source = nil; term.Read(&slow) }), 0)
}

func TestAReaderThatTakesTheCellsGetsTheChangedRowsAndTheFrameHoldsNone(t *testing.T) {
	term := after(t, 4, 3, "abcde")
	var taken []string
	f := Frame{Take: func(y int, cells []Cell) { taken = append(taken, fmt.Sprint(y, cells[0].Text, len(cells))) }}
	term.Read(&f)
	write(t, term, "\rx")
	term.Read(&f)
	equal(t, strings.Join(taken, ","), "0a4,1e4,2 4,1x4")
	equal(t, fmt.Sprint(f.Rows[0].Wrapped, f.Rows[0].Changed, f.Rows[1].Changed, f.Rows[1].Len, f.Rows[1].Cells), "true false true 1 []")
}

func TestASynchronizedUpdateIsNotReadHalfDone(t *testing.T) {
	term, f := after(t, 10, 1, "old"), new(Frame)
	equal(t, term.ReadSynced(f), true)
	write(t, term, "\x1b[?2026h\rnew")
	equal(t, term.ReadSynced(f), false)
	equal(t, rowText(f.Rows[0]), "old")
	write(t, term, "\x1b[?2026l")
	equal(t, term.ReadSynced(f), true)
	equal(t, rowText(f.Rows[0]), "new")
}

func TestReadingOftenOrNeverGivesTheSameTerminal(t *testing.T) {
	outputs := []string{logLines(true, 1500)}
	for seed := range 100 {
		outputs = append(outputs, randomOutput(seeded(seed), 200, everyPiece))
	}
	for i, output := range outputs {
		watched, f := New(33, 7, 1000), new(Frame)
		writeInPieces(t, watched, output, seeded(i), f)
		hidden := after(t, 33, 7, output)
		sameRows(t, f.Rows, frameOf(hidden).Rows)
		sameTerminal(t, hidden, watched)
	}
}

func TestTheScreenComesToRestInVt10x(t *testing.T) {
	term := after(t, 4, 2, "1\r\n2\r\n3\r\nab\r\ncd")
	equal(t, picture(term), "ab|cd@2,1")
	write(t, term, "\r\nef")
	equal(t, picture(term), "cd|ef@2,1")
	equal(t, term.main.store.String(), "cd  \nef  \n")
}

func TestAnimationLeavesNothingBehind(t *testing.T) {
	term, f := after(t, 20, 3, "\x1b[35me\u0302\r\n"), new(Frame)
	for i := range 30_000 {
		write(t, term, fmt.Sprintf("\r\x1b[38;2;%d;%d;0m\x1b]8;;http://a/%d\a%c\u0301", i/256, i%256, i, 0x4e00+i%20_000))
		if i%10 == 0 {
			term.Read(f)
		}
	}
	if n := max(len(term.styles.values), len(term.clusters.values)); n > 1000 {
		t.Errorf("%d styles or clusters are held for two cells", n)
	}
	equal(t, frameOf(term).Rows[0].Cells[0], Cell{"e\u0302", 1, Style{FG: Indexed(5)}})
}

func TestAPanicInsideCostsOnlyTheScreen(t *testing.T) {
	term := after(t, 10, 1, "kept\r\nlost\x1b[?2004h")
	term.main.rows = nil
	if term.Write([]byte("x")).Err == nil {
		t.Error("no error was reported")
	}
	write(t, term, "again")
	equal(t, term.Text(true), "kept\nagain\n")
	equal(t, term.Modes(), Modes{Paste: true})
}

func TestReadersAndResizesRunBesideTheWriter(t *testing.T) {
	term := New(40, 10, 100)
	var wg sync.WaitGroup
	for i := range 3 {
		wg.Go(func() {
			var f Frame
			for n := range 50 {
				term.Read(&f)
				term.Resize(20+n, 5+i)
				term.Text(true)
			}
		})
	}
	for line := range strings.Lines(logLines(true, 500)) {
		write(t, term, line)
	}
	wg.Wait()
	write(t, term, "end")
	equal(t, strings.HasSuffix(term.Text(false), "\nend\n"), true)
}

func TestARunOfTextEndsAtEveryByteThatIsNotPrintableASCII(t *testing.T) {
	for b := range 256 {
		for at := range 20 {
			text, want := []byte(strings.Repeat(" ~", 10)), at
			if text[at] = byte(b); b >= ' ' && b < del {
				want = len(text)
			}
			equal(t, printableLength(text), want)
		}
	}
}
