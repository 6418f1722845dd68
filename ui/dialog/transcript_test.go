package dialog

import (
	"fmt"
	"strings"
	"testing"
)

func longTranscript(query string, at int) *Transcript {
	entries := []Entry{{Kind: PromptEntry, Text: "begin"}, {Kind: CallEntry, Tool: "Bash", Text: "make"}, {Kind: OutputEntry, Text: "needle printed"},
		{Kind: CallEntry, Tool: "Edit", Text: "cart.py"}}
	for n := range 100 {
		entries = append(entries, Entry{Kind: ReplyEntry, Text: fmt.Sprintf("reply %d.\nsecond line", n)})
	}
	entries[54].Text += "\nneedle said"
	return NewTranscript(testEnv(), TranscriptOf{Entries: entries, Query: query, Parse: parseLiteral, At: at, Back: query != ""}, 80, 24)
}

func TestATranscriptOpensAtItsEndWithTheCallsFolded(t *testing.T) {
	r := longTranscript("", -1)
	expect(t, r, `reply 99\..*\n.*> second line`)
	press(r, "g", "]")
	expect(t, r, `> ▸ 2 tool calls: Bash make · Edit cart.py`)
	expectNo(t, r, "printed")
	press(r, "o")
	expect(t, r, `Bash: make.*\n.*needle printed.*\n.*Edit: cart.py`)
	if wantIntent(t, press(r, "y"), CopyMessage); r.Message() != "make\ncart.py" {
		t.Errorf("it copies %q", r.Message())
	}
}

func TestFindingInATranscriptUnfoldsCallsAndGoesRoundTheEnds(t *testing.T) {
	r := longTranscript("needle", 54)
	expect(t, r, `> needle said`)
	press(r, "n")
	expect(t, r, `> +needle printed`)
	press(r, "N")
	expect(t, r, `> needle said`)

	press(r, "/", "reply 7.")
	expect(t, r, `> reply 7\.`)
	press(r, "x")
	expect(t, r, `no match`)
	press(r, esc)
	expect(t, r, `> needle said`)
	wantIntent(t, press(r, esc), LeaveConversation)
}

func TestAMatchIsFoundWhereverTheEdgeCutsItsWord(t *testing.T) {
	for query, filler := range map[string]string{"数据库": "字", "cart-2.py": "/"} {
		for n := range 80 {
			entries := []Entry{{Text: "see " + strings.Repeat(filler, n) + query}, {Text: "later"}}
			r := NewTranscript(testEnv(), TranscriptOf{Entries: entries, Query: query, Parse: parseLiteral, At: -1}, 40, 24)
			press(r, "n")
			expectNo(t, r, "no match")
		}
	}
}

func TestWordsOnTwoRowsAreNotFoundAsOne(t *testing.T) {
	for n := range 40 {
		entries := []Entry{{Text: strings.Repeat("x", n) + " one two\n" + strings.Repeat("x", n) + "one\ntwo"}, {Text: "onetwo"}}
		r := NewTranscript(testEnv(), TranscriptOf{Entries: entries, Query: "onetwo", Parse: parseLiteral}, 40, 24)
		if marked := strings.Count(r.View(), r.Theme.Match.Render("one")); marked > 0 {
			t.Errorf("two words are marked as one in\n%s", screen(r))
		}
	}
}

func TestAQueryThatIsGivenUpLeavesTheTranscriptAsItWas(t *testing.T) {
	r := longTranscript("", 0)
	press(r, "jjjjjj")
	want := screen(r)
	for _, query := range []string{"printed", "reply 70"} {
		if press(r, "/", query, esc); screen(r) != want {
			t.Errorf("after %q it shows\n%s\nwant\n%s", query, screen(r), want)
		}
	}
}

func TestTheFirstLettersOfAQueryLeaveNoCallsUnfolded(t *testing.T) {
	r := longTranscript("", 0)
	press(r, "/", "needle said", enter, "g")
	expect(t, r, "▸ 2 tool calls")
}

func TestThereIsNoNextMessageAfterTheLast(t *testing.T) {
	r := longTranscript("", -1)
	press(r, "]")
	expect(t, r, `reply 99\..*\n.*> second line`)
}
