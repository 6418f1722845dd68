package dialog

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/ui/theme"
)

// literal is a Matcher that finds the first place of its very text.
type literal string

func (l literal) Spans(text string) []theme.Span {
	if at := strings.Index(text, string(l)); at >= 0 && l != "" {
		return []theme.Span{{Start: at, End: at + len(l)}}
	}
	return nil
}

func parseLiteral(query string) Matcher { return literal(query) }

func resultsFor(query string, titles ...string) Results {
	results := Results{Query: query, Match: literal(query)}
	for _, title := range titles {
		results.Rows = append(results.Rows, Found{SessionRow: SessionRow{ID: title, Title: title, State: "ended"}, Snippet: "said in " + title})
	}
	return results
}

func TestEnterWaitsForTheResultsOfWhatWasTyped(t *testing.T) {
	s := NewSearch(testEnv())
	s.SetResults(resultsFor("", "newest"))
	wantIntent(t, press(s, "ab", enter), nil)
	wantIntent(t, s.SetResults(resultsFor("a", "another")), nil)
	wantIntent(t, s.SetResults(resultsFor("ab", "wanted")), GoToConversation)

	press(s, "c", enter)
	wantIntent(t, s.SetResults(resultsFor("abc")), nil)
	wantIntent(t, s.SetResults(resultsFor("abc", "indexed later")), nil)
}

func TestTheChosenRowStaysWhileTheIndexGrows(t *testing.T) {
	s := NewSearch(testEnv())
	s.SetStatus("indexing: 40%", "")
	s.SetResults(resultsFor("", "one", "two"))
	clickOn(t, s, "said in two")
	s.SetResults(resultsFor("", "zero", "one", "two"))
	expect(t, s, "> two", "indexing: 40%")
}

func TestAMatchFarAlongItsLineIsMarkedAndInView(t *testing.T) {
	s := NewSearch(testEnv())
	s.SetSize(50, 20)
	press(s, "needle")
	results := resultsFor("needle", "one")
	results.Rows[0].Snippet = strings.Repeat("hay ", 14) + "needle and more"
	if s.SetResults(results); !strings.Contains(s.View(), s.Theme.Match.Render("needle")) {
		t.Errorf("the match is not marked in\n%s", s.View())
	}
}
