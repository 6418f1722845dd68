package input

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paneward/paneward/pane/vt"
)

func feed(reads ...string) []Event {
	var d Decoder
	var events []Event
	for _, r := range reads {
		events = append(events, d.Feed([]byte(r))...)
	}
	return events
}

func expect(t *testing.T, got []Event, want ...Event) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("events (-want +got):\n%s", diff)
	}
}

func TestAKeyHasOneNameInEveryProtocol(t *testing.T) {
	for name, spellings := range map[string][]string{
		"a":            {"a", "\x1b[97u"},
		"D":            {"D", "\x1b[27;2;68~", "\x1b[100;2u", "\x1b[100:68;2u"},
		"%":            {"%", "\x1b[27;2;37~", "\x1b[53;2u"},
		"alt+/":        {"\x1b/", "\x1b[27;4;47~", "\x1b[55:47;4u"},
		"é":            {"é"},
		"space":        {" "},
		"esc":          {"\x1b", "\x1b[27u", "\x1b[27;129u"},
		"enter":        {"\r", "\x1b[57414u", "\x1bOM"},
		"backspace":    {"\x7f"},
		"shift+tab":    {"\x1b[Z", "\x1b[9;2u", "\x1b[27;2;9~"},
		"shift+enter":  {"\x1b[13;2u", "\x1b[27;2;13~"},
		"alt+enter":    {"\x1b\r", "\x1b[13;3u"},
		"ctrl+b":       {"\x02", "\x1b[98;5u", "\x1b[98;133u", "\x1b[98;69u", "\x1b[27;5;98~", "\x1b[1080::98;5u"},
		"ctrl+space":   {"\x00", "\x1b[32;5u", "\x1b[27;5;32~"},
		"ctrl+_":       {"\x1f", "\x1b[45;6u", "\x1b[27;6;95~"},
		"ctrl+shift+a": {"\x1b[97;6u", "\x1b[27;6;65~"},
		"alt+shift+a":  {"\x1bA", "\x1b[97;4u", "\x1b[27;4;65~"},
		"alt+shift+x":  {"\x1bX"},
		"alt+>":        {"\x1b>", "\x1b[46;4u", "\x1b[60:62;4u", "\x1b[27;4;62~"},
		"ctrl+alt+x":   {"\x1b\x18", "\x1b[120;7u"},
		"left":         {"\x1b[D", "\x1bOD", "\x1b[57417u", "\x1b[1;129D"},
		"ctrl+left":    {"\x1b[1;5D", "\x1bOd"},
		"home":         {"\x1b[H", "\x1b[1~", "\x1bOH"},
		"shift+delete": {"\x1b[3;2~", "\x1b[3$"},
		"ctrl+f3":      {"\x1b[1;5R", "\x1b[13;5~"},
		"+":            {"+", "\x1b[57413u"},
	} {
		for _, raw := range spellings {
			events := feed(raw)
			if len(events) != 1 {
				t.Errorf("%q gave %#v, want the key %s", raw, events, name)
			} else if k, _ := events[0].(Key); k.Name != name || k.Raw != raw {
				t.Errorf("%q gave %#v, want the key %s", raw, events[0], name)
			}
		}
		if got, err := NormalizeKey(name); got != name {
			t.Errorf("NormalizeKey(%q) = %q, %v", name, got, err)
		}
	}
}

func TestSequencesSurviveBeingSplitAcrossReads(t *testing.T) {
	for raw, want := range map[string]Event{
		"\x1b[13;2u":                       Key{Name: "shift+enter"},
		"\x1b[<0;10;5M":                    Mouse{X: 9, Y: 4, Button: Left},
		"\x1b[<18;1;1m":                    Mouse{Button: Right, Action: Release, Mod: Ctrl},
		"\x1b[<35;2;2M":                    Mouse{X: 1, Y: 1, Button: NoButton, Action: Motion},
		"\x1b[<65;1;1M":                    Mouse{Button: WheelDown},
		"\x1b[M \xff!":                     Mouse{X: 222},
		"\x1b[O":                           Focus(false),
		"\x1b[200~a\x1b[A\r日\x1b[201~":     Paste("a\x1b[A\r日"),
		"\x1b]10;rgb:ffff/8080/0000\a":     Reply{Kind: ForegroundColor, Color: vt.RGB(255, 128, 0)},
		"\x1b]11;rgb:0000/0000/0000\x1b\\": Reply{Kind: BackgroundColor, Color: vt.RGB(0, 0, 0)},
		"\x1b]4;3;rgb:01/02/03\x1b\\":      Reply{Kind: PaletteColor, Index: 3, Color: vt.RGB(1, 2, 3)},
		"\x1b]11;nonsense\a":               Reply{},
		"\x1b[6;20;10t":                    Reply{Kind: CellSize, Width: 10, Height: 20},
		"\x1b[?997;1n":                     Reply{Kind: ColorScheme, Dark: true},
		"\x1b[?62;22c":                     Reply{Kind: DeviceAttributes},
		"\x1b[?2026;2$y":                   Reply{},
		"\x1bP>|kitty ✳\x1b\\":             Reply{},
		"\x1b_Gi=1;OK\x1b\\":               Reply{},
	} {
		switch ev := want.(type) {
		case Key:
			ev.Raw = raw
			want = ev
		case Reply:
			ev.Raw = raw
			want = ev
		}
		for cut := 2; cut <= len(raw); cut++ {
			expect(t, feed(raw[:cut], raw[cut:]), want)
		}
		expect(t, feed("\x1b[I\x1b", raw[1:]), Focus(true), want)
	}
}

func TestEscNeedsNoWait(t *testing.T) {
	escape := Key{Name: "esc", Raw: "\x1b"}
	expect(t, feed("\x1b"), escape)
	expect(t, feed("hi\x1b"), Text("hi"), escape)
	expect(t, feed("\x1b\x1b"), escape, escape)
	expect(t, feed("\x1b", "[c"), escape, Text("[c"))
}

func TestTheRestOfASequenceIsNotTypedAfterItsEscCameAlone(t *testing.T) {
	expect(t, feed("\x1b", "[<0;1;1M")[1:], Mouse{})
	expect(t, feed("\x1b", "[200~rm\r", "\x1b[201~")[1:], Paste("rm\r"))
}

func TestFlushReleasesWhatIsStuck(t *testing.T) {
	for raw, want := range map[string]Event{
		"\x1b[":        Key{Name: "alt+[", Raw: "\x1b["},
		"\x1bO":        Key{Name: "alt+shift+o", Raw: "\x1bO"},
		"\x1b]11;rg":   Reply{Raw: "\x1b]11;rg"},
		"\xe6\x97":     Key{Raw: "\xe6\x97"},
		"\x1b[200~abc": Paste("abc"),
	} {
		var d Decoder
		expect(t, d.Feed([]byte(raw)))
		if _, ok := d.Pending(); !ok {
			t.Errorf("%q is not pending", raw)
		}
		expect(t, d.Flush(), want)
		expect(t, d.Feed([]byte("ok")), Text("ok"))
		if _, ok := d.Pending(); ok {
			t.Errorf("%q is still pending", raw)
		}
	}
}

func TestAHugePasteArrivesWhole(t *testing.T) {
	text := strings.Repeat("a line of 日本語\r", 500_000)
	var d Decoder
	var events []Event
	for read := range slices.Chunk([]byte(pasteStart+text+pasteEnd+pasteStart+pasteEnd), 4096) {
		events = append(events, d.Feed(read)...)
	}
	if !slices.Equal(events, []Event{Paste(text), Paste("")}) {
		t.Errorf("got %d events, want the paste and an empty one", len(events))
	}
}

func TestTypingReachesALegacyPaneByteForByte(t *testing.T) {
	const typed = "echo 日本語 👨‍👩‍👧 \uFFFD\r\n\t\x00\x08\xff\x9b\xc2\x85\x1b:wq\x1bOpen\x1b]x\x1b\xc3\xa9\x1b\xff\x7f"
	for size := 1; size <= len(typed); size++ {
		var d Decoder
		var got []byte
		for read := range slices.Chunk([]byte(typed), size) {
			for _, ev := range d.Feed(read) {
				got = append(got, Encode(ev, vt.Modes{})...)
			}
		}
		if string(got) != typed {
			t.Fatalf("in reads of %d: got %q", size, got)
		}
	}
}

func TestRepliesFillInThePalette(t *testing.T) {
	var p vt.Palette
	for _, ev := range feed("\x1b]10;#010101\a\x1b]11;#020202\a\x1b]12;#030303\a\x1b]4;1;#040404\a\x1b]4;99;#050505\a\x1b[6;20;10t") {
		ev.(Reply).Apply(&p)
	}
	grey := func(n uint8) vt.Color { return vt.RGB(n, n, n) }
	if want := (vt.Palette{FG: grey(1), BG: grey(2), Cursor: grey(3), ANSI: [16]vt.Color{1: grey(4)}, CellWidth: 10, CellHeight: 20}); p != want {
		t.Errorf("got %+v, want %+v", p, want)
	}
}

func TestKeyNamesFromPeople(t *testing.T) {
	for written, want := range map[string]string{
		"Ctrl+B": "ctrl+b", "shift+d": "D", "alt+A": "alt+shift+a", "shift+ctrl+Left": "ctrl+shift+left",
		"ctrl++": "ctrl++", "Escape": "esc", " ": "space", "ctrl+@": "ctrl+space", "PageDown": "pgdown",
		"": "", "ctrl+": "", "crtl+b": "", "C-b": "", "f99": "", "\x1b": "", "\xff": "",
	} {
		if got, err := NormalizeKey(written); got != want || (err != nil) != (want == "") {
			t.Errorf("NormalizeKey(%q) = %q, %v; want %q", written, got, err, want)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add("a\x1b[97:65;6u\x1b[<0;1;1M\x1b]4;1;rgb:1/2/3\a", "\x1b[200~x\x1b[201~\x1bP1+r41\x1b\\\x1b[27;5;9~\x1b_Ga=1\x1b\\")
	f.Fuzz(func(t *testing.T, first, second string) {
		var d Decoder
		for _, ev := range slices.Concat(d.Feed([]byte(first)), d.Feed([]byte(second)), d.Flush()) {
			for _, m := range []vt.Modes{{}, {KittyFlags: 31, Mouse: vt.MouseMotion}, {ModifyOtherKeys: 2}} {
				_, isReply := ev.(Reply)
				if b := Encode(ev, m); isReply && b != nil {
					t.Errorf("the reply %q reached a pane", b)
				}
			}
		}
	})
}
