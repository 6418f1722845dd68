package dialog

import (
	"fmt"
	"testing"
)

func journaled() []SessionRow {
	return []SessionRow{
		{"claude", "97fe9235", "Claude Code", "Fix checkout rounding", "", "/home/dev/shop", "live", ago(2)},
		{"codex", "0199aa10", "Codex", "Paginate the orders list", "reviewer", "/home/dev/api", "interrupted", ago(9)},
		{"claude", "5c1d0e77", "Claude Code", "Port the settings page", "", "/srv/old-ui", "closed", ago(5000)},
	}
}

func TestSessionsMatchEveryWordInAnyField(t *testing.T) {
	for _, query := range []string{"ORDERS", "~/api", "/home/dev/api", "codex", "reviewer", "0199", "the api"} {
		wantIntent(t, press(NewSessions(testEnv(), journaled()), query, enter), OpenSession{"codex", "0199aa10"})
	}
	s := NewSessions(testEnv(), journaled())
	wantIntent(t, press(s, "codex shop", enter), nil)
	expect(t, s, "No session matches")
}

func TestAnIDMatchesOnlyByItsStart(t *testing.T) {
	row := journaled()[0]
	for query, want := range map[string]bool{"97FE": true, "97fe9235 ~/shop": true, "": true, "97": false, "fe92": false, "97fe92350": false} {
		if got := row.Matches(query, "/home/dev"); got != want {
			t.Errorf("%q matches: %v, want %v", query, got, want)
		}
	}
}

func TestSessionsSayWhatEnterDoes(t *testing.T) {
	s := NewSessions(testEnv(), journaled())
	expect(t, s, `> Fix checkout rounding +~/shop +Claude Code +live +2 min ago`, "enter go to its pane")
	wantIntent(t, clickOn(t, s, "reviewer"), nil)
	expect(t, s, "enter resume")
	wantIntent(t, clickOn(t, s, "reviewer"), OpenSession{"codex", "0199aa10"})
}

func TestLateTitlesJoinTheFilterWithoutMovingTheCursor(t *testing.T) {
	s := NewSessions(testEnv(), journaled())
	press(s, "orders")
	rows := journaled()
	rows[0].Title = "Refund orders"
	s.SetRows(rows)
	expect(t, s, "  Refund orders", "> reviewer")
}

func BenchmarkSessionsKeyWith20000Rows(b *testing.B) {
	rows := make([]SessionRow, 20_000)
	for i := range rows {
		rows[i] = journaled()[i%3]
		rows[i].ID = fmt.Sprint(i)
	}
	s := NewSessions(testEnv(), rows)
	for i := 0; b.Loop(); i++ {
		press(s, []string{"e", "<backspace>"}[i%2])
		s.View()
	}
}
