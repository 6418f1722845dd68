package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
)

// agents is a layout of n workspaces, each with one pane that carries a session.
func agents(n int) Layout {
	l := Layout{Current: "w1", NextPane: n + 1, NextWorkspace: n + 1}
	for i := 1; i <= n; i++ {
		pane := fmt.Sprint("p", i)
		l.Workspaces = append(l.Workspaces, Workspace{ID: fmt.Sprint("w", i), Tree: split.Leaf(pane), Focus: pane})
		l.Panes = append(l.Panes, Pane{ID: pane, Dir: "/home/dev", Session: journal.Key{Agent: "claude", ID: fmt.Sprint("id", i)}})
	}
	return l
}

// shell is a layout of one plain pane.
func shell(dir string) Layout {
	l := agents(1)
	l.Panes[0] = Pane{ID: "p1", Dir: dir}
	return l
}

// must panics on an error, which fails the test with the caller's line in the trace.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func wantSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func TestRichnessIsPanesThenWorkspacesThenAgents(t *testing.T) {
	rising := []Richness{{2, 2, 2}, {3, 1, 3}, {3, 2, 0}, {3, 2, 1}}
	for i := 1; i < len(rising); i++ {
		wantSame(t, rising[i-1].Compare(rising[i]), -1)
	}
	wantSame(t, everything().Richness(), Richness{Panes: 5, Workspaces: 2, Agents: 2})
}

func TestALayoutComesBackWholeAndEncodesTheSameInAnyOrder(t *testing.T) {
	l := everything()
	body := must(l.encode())
	wantSame(t, must(decode(body)), l)
	slices.Reverse(l.Panes)
	slices.Reverse(l.Imported)
	wantSame(t, string(must(l.encode())), string(body))
}

func TestWithoutMendsFocusAndLeavesTheOriginalAlone(t *testing.T) {
	l := everything()
	got := l.Without(func(pane string) bool { return pane == "p2" || pane == "p4" || pane == "p10" })
	wantSame(t, l, everything())
	check(got.Validate())
	wantSame(t, got.Workspaces, []Workspace{{ID: "w1", Name: "shop é", Focus: "p1", Tree: split.Join(split.Row, 0.6, split.Leaf("p1"), split.Leaf("p3"))}})
	wantSame(t, got.Current, "w1")
	wantSame(t, got.Dock, Dock{Shown: true, Size: 12})
}

func TestValidateNamesWhatIsWrong(t *testing.T) {
	for complaint, spoil := range map[string]func(*Layout){
		"no panes":            func(l *Layout) { *l = Layout{} },
		"the limit is 1000":   func(l *Layout) { *l = agents(1001) },
		"is empty":            func(l *Layout) { l.Workspaces[0].Tree = nil },
		"not its own":         func(l *Layout) { l.Workspaces[1].ID = "w1" },
		"described twice":     func(l *Layout) { l.Panes[1].ID = "p1" },
		"placed twice":        func(l *Layout) { l.Dock.Tree = split.Leaf("p1") },
		"is not described":    func(l *Layout) { l.Panes = l.Panes[:1] },
		"are in no workspace": func(l *Layout) { l.Workspaces = l.Workspaces[:1] },
	} {
		l := agents(2)
		spoil(&l)
		if err := l.Validate(); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want %q", err, complaint)
		}
	}
}
