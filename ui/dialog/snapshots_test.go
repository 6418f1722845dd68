package dialog

import (
	"errors"
	"strings"
	"testing"

	"github.com/paneward/paneward/pane/split"
)

func history() []SnapshotRow {
	return []SnapshotRow{
		{ID: "s12", Note: "previous", Created: ago(4), Workspaces: 2, Panes: 4, Agents: 1},
		{ID: "s7", Name: "before refactor", Created: ago(3000), Workspaces: 1, Panes: 1},
	}
}

func savedLayout() []Workspace {
	tree := split.Leaf("p1").Split("p1", split.Row, "p2").Split("p2", split.Column, "p3")
	return []Workspace{
		{ID: "w1", Name: "shop", Tree: tree, Labels: map[string]string{"p1": "claude", "p2": "vim", "p3": "日本語のフォルダ"}},
		{ID: "w2", Name: "api", Tree: split.Leaf("p4"), Labels: map[string]string{"p4": "codex"}},
	}
}

func TestSketchJoinsItsLinesAndCentresLabels(t *testing.T) {
	const want = `┌────────┬────────┐
│        │  vim   │
│ claude ├────────┤
│        │日本語… │
└────────┴────────┘`
	if got := strings.Join(sketch(savedLayout()[0], 19, 5), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEachLayoutIsAskedForOnceWhenSelected(t *testing.T) {
	s := NewSnapshots(testEnv(), history())
	for i, step := range [][2]string{{up, "s12"}, {up, ""}, {down, "s7"}, {up, ""}} {
		press(s, step[0])
		if id, ok := s.Needs(); id != step[1] || ok != (id != "") {
			t.Errorf("step %d needs %q, want %q", i, id, step[1])
		}
	}
	s.SetLayout("s12", savedLayout(), nil)
	s.SetLayout("s7", nil, errors.New("cut short"))
	expect(t, s, `4 min ago +previous +2 workspaces +4 panes +1 agent `, "> shop", "claude")
	press(s, down)
	expect(t, s, "can't be read: cut short")
}

func TestRestoreAllOrOneWorkspace(t *testing.T) {
	s := NewSnapshots(testEnv(), history())
	wantIntent(t, press(s, "w"), nil)
	s.SetLayout("s12", savedLayout(), nil)
	wantIntent(t, press(s, right, enter), RestoreSnapshot{ID: "s12"})
	wantIntent(t, press(s, "w"), RestoreSnapshot{"s12", "w2"})
}

func TestSavingNeedsANameAndDeletingAYes(t *testing.T) {
	s := NewSnapshots(testEnv(), history())
	wantIntent(t, press(s, "s", " ", enter), nil)
	wantIntent(t, press(s, "s", "good day", enter), SaveSnapshot{"good day"})
	wantIntent(t, press(s, down, "d", esc, "d"), nil)
	expect(t, s, `Delete snapshot\?`, "before refactor")
	s.SetRows(history()[:1]) // the answer is still about the entry that was named
	wantIntent(t, press(s, "y"), DeleteSnapshot{"s7"})
}
