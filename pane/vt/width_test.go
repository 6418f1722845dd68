package vt

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
)

var recordWidths = flag.Bool("record-widths", false, "write testdata/wcwidth.txt from this machine's C library; needs cc")

// widthsProgram prints each run of printable characters of one width, as width:first-last.
const widthsProgram = `#include <locale.h>
#include <stdio.h>
#include <wchar.h>
int main(void) {
	if (!setlocale(LC_ALL, "C.UTF-8")) return 1;
	for (int c = 32, first = 32, runs = 0; c < 0x110000; c++) {
		if (wcwidth(c + 1) == wcwidth(c)) continue;
		if (wcwidth(c) >= 0) printf("%d:%X-%X%c", wcwidth(c), first, c, ++runs % 12 ? ' ' : '\n');
		first = c + 1;
	}
}`

func glibcWidths(t *testing.T) string {
	t.Helper()
	const path = "testdata/wcwidth.txt"
	if *recordWidths {
		cc := exec.Command("sh", "-c", `cc -D_XOPEN_SOURCE -x c -o "$0" - && "$0" >"$1"`, filepath.Join(t.TempDir(), "widths"), path)
		cc.Stdin = strings.NewReader(widthsProgram)
		if out, err := cc.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryCharacterIsKeptAtTheWidthThatGlibcGives(t *testing.T) {
	term, row := New(4, 1, 0), new(Row)
	for field := range strings.FieldsSeq(glibcWidths(t)) {
		var width int
		var first, last rune
		if _, err := fmt.Sscanf(field, "%d:%X-%X", &width, &first, &last); err != nil {
			t.Fatal(err)
		}
		if first >= 0xf0000 { // two planes for private use
			last = first
		}
		for r := first; r <= last; r++ {
			term.Write([]byte("\r\x1b[Ka" + string(r) + "b"))
			term.Line(0, row)
			want := "a" + string(r) + "b"
			if unicode.In(r, unicode.Bidi_Control) {
				want = "ab"
			}
			if rowText(*row) != want || row.Len != 2+width {
				t.Errorf("%U: got %+q in %d columns, want %d", r, rowText(*row), row.Len, 2+width)
			}
		}
	}
}

func TestWordsTakeTheSumOfTheirLettersWidths(t *testing.T) {
	for word, width := range map[string]int{
		"ทำงาน": 5, "ນ້ຳ": 2, "काम": 3, "क्षत्रिय": 6, "বাংলা": 5, "தமிழ்": 4, "తెలుగు": 5, "ಕನ್ನಡ": 4, "മലയാളം": 6, "ශ්\u200dරී": 2,
		"ខ្មែរ": 4, "မြန်မာ": 5, "བོད": 2, "ｶﾞｽ": 3, "か\u3099": 2, "\u1112\u1161\u11ab": 2, "שָׁלוֹם": 4, "می\u200cروم": 5, "\u0600١٢": 3,
		"a🏽": 3, "🇳": 1, "🇳🇴🇸": 3, "a\u200d😀": 3, "a\ufe0f": 1, "⌚\ufe0e": 2,
	} {
		equal(t, picture(after(t, 20, 1, word)), fmt.Sprintf("%s@%d,0", word, width))
	}
}

func TestEveryEmojiIsOneWideCell(t *testing.T) {
	list := []string{"✌🏽", "☝🏻", "1\ufe0f\u20e3", "🏳\u200d🌈", "⛹🏿\u200d♀\ufe0f", "🧑🏻\u200d🤝\u200d🧑🏿", "🇳🇴", "ℹ\ufe0f", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"}
	all, _ := os.ReadFile("/usr/share/unicode/emoji/emoji-test.txt") // where Debian's unicode-data is installed
	for line := range strings.Lines(string(all)) {
		if _, comment, ok := strings.Cut(line, "y-qualified"); ok && line[0] != '#' {
			list = append(list, strings.Fields(comment)[1])
		}
	}
	for _, emoji := range list {
		cells := frameOf(after(t, 8, 1, "a"+emoji+emoji+"b")).Rows[0].Cells
		if want := (Cell{Text: emoji, Width: 2}); cells[1] != want || cells[3] != want || cells[5].Text != "b" {
			t.Errorf("%+q: got %v", emoji, cells)
		}
	}
}
