package words

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// marked brackets what a query finds in text, or is empty if a term is missing.
func marked(query, text string) string {
	q := Parse(query)
	if q.Count(text) < len(q) {
		return ""
	}
	for _, span := range slices.Backward(q.Spans(text)) {
		text = text[:span.Start] + "[" + text[span.Start:span.End] + "]" + text[span.End:]
	}
	return text
}

// lacking returns a token of a term that is in text, but that an index of text would not have.
func lacking(query, text string) (Token, bool) {
	indexed := strings.Fields(Tokens(text))
	for _, term := range Parse(query) {
		for _, token := range term.Tokens() {
			has := func(t string) bool {
				return t == token.Text || token.OrStart != "" && strings.HasPrefix(t, token.OrStart)
			}
			if term.In(text) && !slices.ContainsFunc(indexed, has) {
				return token, true
			}
		}
	}
	return Token{}, false
}

func TestWhatAQueryMatches(t *testing.T) {
	long := strings.Repeat("abcdefghij", 4)
	for _, c := range []struct{ query, text, want string }{
		{"round", "Rounding, not around", "[Round]ing, not around"},
		{"even half", "half to even", "[half] to [even]"},
		{"half odd", "half to even", ""},
		{"rounding?", "the rounding is off", "the [rounding] is off"},
		{`"half to even"`, "**half** to\neven", "**[half** to\neven]"},
		{`"half to even"`, "to even half", ""},
		{`"half to even"`, "half to evening", ""},
		{`"half to ev`, "half-to-even", "[half-to-ev]en"},
		{`“half to”`, "half\x00to", ""},
		{"parse_row(", "try_parse_row(line) or parse_row", "try_[parse_row(]line) or parse_row"},
		{"parse_row(", "parse row (", ""},
		{"row", "parseRow grows", "parse[Row] grows"},
		{"parserow", "parseRowFast", "[parseRow]Fast"},
		{"row.len", "parseRow.length", "parse[Row.len]gth"},
		{"src/cart.py", "/shop/src/cart.py", "/shop/[src/cart.py]"},
		{"c++", "C or C++", "C or [C++]"},
		{"=>", "a => b", "a [=>] b"},
		{"🚀", "ship🚀", "ship[🚀]"},
		{"数据库", "修复数据库连接", "修复[数据库]连接"},
		{"数据库", "数据的据库", ""},
		{"库", "数据库", "数据[库]"},
		{"サーバー", "このサーバーを再起動", "この[サーバー]を再起動"},
		{"ฐานข้อมูล", "แก้ไขฐานข้อมูลแล้ว", "แก้ไข[ฐานข้อมูล]แล้ว"},
		{"api", "调用API接口", "调用[API]接口"},
		{"서버", "서버를 재시작", "[서버]를 재시작"},
		{"cafe", "Café cafe\u0301", "[Café] [cafe\u0301]"},
		{"ПРИВ", "привет", "[прив]ет"},
		{"don't", "don’t", "[don’t]"},
		{long, long + "z", "[" + long + "]z"},
		{long + "y", long + "z", ""},
		{"a OR b", "a b", ""},
		{"NEAR(a", "near(a b)", "[near(a] b)"},
		{"foo* -bar", "foo* -bar", "[foo*] [-bar]"},
	} {
		if got := marked(c.query, c.text); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.query, c.text, got, c.want)
		}
		if token, lacks := lacking(c.query, c.text); lacks {
			t.Errorf("%q is in %q, whose tokens lack %+v", c.query, c.text, token)
		}
	}
}

func TestTokensNeverHideAMatch(t *testing.T) {
	alphabet := rapid.RuneFrom([]rune("abAB1 \n_.(\"é\u0301数据ーก้\ufe0f\ufffd"))
	rapid.Check(t, func(t *rapid.T) {
		runes := rapid.SliceOfN(alphabet, 1, 40).Draw(t, "text")
		from := rapid.IntRange(0, len(runes)-1).Draw(t, "from")
		query := string(runes[from:rapid.IntRange(from, len(runes)).Draw(t, "to")])
		for _, query := range []string{query, `"` + query, `"` + query + `"`} {
			if token, lacks := lacking(query, string(runes)); lacks {
				t.Fatalf("%q is in the text, whose tokens lack %+v", query, token)
			}
		}
	})
}

func TestAMatchIsFoundWhereverItLiesInALongText(t *testing.T) {
	for _, word := range []string{"x", "Round", "half to", "été", "数据", "=>"} {
		term := Parse(`"` + strings.ToLower(word))[0]
		for at := range 20 {
			for after := range 10 {
				text := strings.Repeat("-", at) + word + strings.Repeat(" ", after)
				if span, found := term.Find(text); !found || span != (Span{Start: at, End: at + len(word)}) {
					t.Errorf("%q in %q: found %v at %v", word, text, found, span)
				}
			}
		}
	}
}

func TestAWordIsToldFromItsToken(t *testing.T) {
	for _, word := range []string{"a", "note", "x86", "привет", "мирs", "数"} {
		if got := Unsealed(Tokens(word)[:len(word)]); got != word {
			t.Errorf("%q comes back as %q", word, got)
		}
	}
}
