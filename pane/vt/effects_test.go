package vt

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestQuestionsAreAnswered(t *testing.T) {
	for question, want := range map[string]string{
		"\x1b[c":                            "\x1b[?62;22;52c",
		"\x1b[>c":                           "\x1b[>1;10;0c",
		"\x1b[>0q":                          "\x1bP>|paneward\x1b\\",
		"\x1b[5n":                           "\x1b[0n",
		"\n日\x1b[6n":                        "\x1b[2;3R",
		"\x1b[2;4r\x1b[?6h\x1b[?6n":         "\x1b[?1;1R",
		"\x1b[>5u\x1b[>1u\x1b[<u\x1b[?u":    "\x1b[?5u",
		"\x1b[=5u\x1b[=1;3u\x1b[?u":         "\x1b[?4u",
		"\x1b[>7u\x1b[?u":                   "\x1b[?5u",
		"\x1b[20h\x1b[20$p":                 "\x1b[20;1$y",
		"\x1b]99;i=a b:p=?;\a":              "\x1b]99;i=ab:p=?;p=title,body\a",
		"\x1b]99;i=a:p=?;p=title,body\a":    "",
		"\x1b[>1u\x1b[?1049h\x1b[?u":        "\x1b[?0u",
		"\x1b[>4;2m\x1b[?4m":                "\x1b[>4;2m",
		"\x1b[?2026$p\x1b[?1007$p":          "\x1b[?2026;2$y\x1b[?1007;1$y",
		"\x1b[?1016$p\x1b[?2027$p\x1b[4$p":  "\x1b[?1016;0$y\x1b[?2027;3$y\x1b[4;2$y",
		"\x1b[14t\x1b[16t\x1b[18t":          "\x1b[4;100;90t\x1b[6;20;9t\x1b[8;5;10t",
		"\x1b[?996n":                        "\x1b[?997;2n",
		"\x1b]10;?;?\a":                     "\x1b]10;rgb:0101/0202/0303\a\x1b]11;rgb:ffff/ffff/ffff\a",
		"\x1b]11;#000080\a\x1b]11;?\x1b\\":  "\x1b]11;rgb:0000/0000/8080\x1b\\",
		"\x1b]4;1;?;196;?\a":                "\x1b]4;1;rgb:0909/0000/0000\a\x1b]4;196;rgb:ffff/0000/0000\a",
		"\x1b]7501;?\x1b\\":                 "\x1b]7501;?\x1b\\",
		"\x1b[4:3m\x1bP$qm\x1b\\":           "\x1bP1$r0;4:3m\x1b\\",
		"\x1bP+q4d73\x1b\\":                 "\x1bP0+r\x1b\\",
		"\x1b]52;c;?\a\x1b]2;rm\a\x1b[21t":  "",
		"\x1b[>1;10;0c\x1b[?0u\x1b[?62;22c": "",
	} {
		term := New(10, 5, 0)
		term.SetPalette(Palette{FG: RGB(1, 2, 3), BG: RGB(255, 255, 255), ANSI: [16]Color{1: RGB(9, 0, 0)}, CellWidth: 9, CellHeight: 20})
		equal(t, string(write(t, term, question).Reply), want)
	}
}

func TestEffectsAreReported(t *testing.T) {
	for output, want := range map[string]Effects{
		"\a":                                 {Bell: true},
		"\x1b]0;x\a":                         {TitleChanged: true},
		"\x1b]7;file://host/a\a":             {DirChanged: true},
		"\x1b]7;file://host/a%1b\a":          {},
		"\x1b[?2004h":                        {ModesChanged: true},
		"\x1b[?25l\x1b[?2026h":               {},
		"\x1b]52;c;aGk=\a":                   {Clipboard: []byte("hi")},
		"\x1b]52;c;?\a\x1b]9;4;1;50\a":       {},
		"\x1b]9;hi\a\x1b]777;notify;T;a;b\a": {Notifications: []Notification{{Body: "hi"}, {"T", "a;b"}}},
		"\x1b]99;;hi\a":                      {Notifications: []Notification{{Body: "hi"}}},
		"\x1b]99;i=1:d=0;lost\a\x1b]99;i=2:d=0;T\a\x1b]99;i=2:d=0:p=icon;x\a\x1b]99;i=2:p=body:e=1;G2hp\a": {
			Notifications: []Notification{{"T", "hi"}},
		},
		"\x1b]7501;state=blocked:app=x:kind=permission:msg=G2hp\a\x1b]7501;state=odd\a": {
			Statuses: []Status{{"blocked", "x", "permission", "hi"}},
		},
	} {
		if diff := cmp.Diff(want, write(t, New(10, 5, 0), output)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", output, diff)
		}
	}
}

func TestProgressAndCursorColourLastUntilTheProgramEnds(t *testing.T) {
	term := after(t, 10, 2, "\x1b]12;#ff0000\a\x1b]9;4;1;250\a\x1b]9;4;2\a")
	equal(t, frameOf(term).CursorColor, RGB(255, 0, 0))
	equal(t, frameOf(term).Progress, Progress{2, 100})
	term.ResetModes()
	equal(t, frameOf(term).CursorColor, 0)
	equal(t, frameOf(term).Progress, Progress{})
}

func TestAnOversizedStringIsDropped(t *testing.T) {
	term := New(10, 1, 0)
	equal(t, len(write(t, term, "\x1b]52;c;"+strings.Repeat("A", maxString)+"\aok").Clipboard), 0)
	equal(t, term.Text(false), "ok\n")
}

func TestTitleAndDirectory(t *testing.T) {
	term := after(t, 10, 1, "\x1b]0;✳ a;b\u009b\xff\x7f\a\x1b[22t\x1b]2;vim\a\x1b[23t\x1b]7;file://host/a%20b/c#\a")
	equal(t, term.Title(), "✳ a;b")
	equal(t, term.Dir(), "/a b/c#")
}

func TestAChangeOfSchemeIsToldOnlyToThoseWhoAsk(t *testing.T) {
	term, light := New(10, 1, 0), Palette{BG: RGB(250, 250, 250)}
	equal(t, string(term.SetPalette(light)), "")
	write(t, term, "\x1b[?2031h")
	equal(t, string(term.SetPalette(light)), "")
	equal(t, string(term.SetPalette(Palette{})), "\x1b[?997;1n")
}

const everyMode = "\x1b[?1049;1;1003;1006;1004;2004;2031h\x1b[?1007l\x1b=\x1b[>4;2m\x1b[>5u\x1b[6 q"

func TestModesCarryOverAsJSON(t *testing.T) {
	want := Modes{true, MouseMotion, MouseSGR, true, true, true, true, true, 2, 5, true, 6}
	data, err := json.Marshal(after(t, 10, 2, everyMode).Modes())
	equal(t, err, nil)
	var m Modes
	equal(t, json.Unmarshal(data, &m), nil)
	term := New(10, 2, 0)
	term.SetModes(m)
	equal(t, term.Modes(), want)
	write(t, term, "\x1b[<u")
	equal(t, term.Modes().KittyFlags, 0)
}

func TestResetModesReadiesThePaneForAShell(t *testing.T) {
	term := after(t, 10, 3, "box\r\nfooter\x1b[H\x1b[>1u"+everyMode+"agent\x1b[1;2r\x1b[31m\x1b(0\x1b[?25l\x1b[?2026h\x1b]0;cut")
	term.ResetModes()
	write(t, term, "q")
	equal(t, term.Modes(), Modes{})
	equal(t, picture(term), "box|footer|q@1,2")
	var f Frame
	equal(t, term.ReadSynced(&f), true)
	equal(t, f.Cursor.Visible, true)
	equal(t, f.Rows[2].Cells[0].Style, Style{})
}

func TestAReportedFolderBelongsToTheHostThatItNames(t *testing.T) {
	for host, want := range map[string]string{
		"": "/srv", "localhost": "/srv", "Laptop": "/srv", "laptop.home": "/srv", "laptop.home.example": "/srv",
		"farhost": "", "laptop2": "", "laptop.work": "",
	} {
		term, next := New(10, 2, 0), New(10, 2, 0)
		term.Write([]byte("\x1b]7;file://" + host + "/srv\a"))
		next.Write(term.Dump())
		equal(t, host+term.DirOn("laptop.home"), host+want)
		equal(t, host+next.DirOn("laptop.home"), host+want)
	}
}
