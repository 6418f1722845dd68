package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/ui/theme"
)

var noon = time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)

func ago(minutes int) time.Time { return noon.Add(-time.Duration(minutes) * time.Minute) }

func withSidebar(height int, workspaces ...Workspace) *Scene {
	l := lone(140, height+1)
	l.Sidebar = SidebarOn
	s := sceneOf(l)
	s.Now, s.Workspaces = noon, workspaces
	for i := range workspaces {
		workspaces[i].ID, workspaces[i].Number = fmt.Sprint("w", i+1), i+1
	}
	return s
}

func sidebarText(s *Scene) string {
	var text string
	for _, row := range s.sidebar() {
		text += "\n" + strings.TrimRight(ansi.Strip(row), " ")
	}
	return text
}

func wantSidebar(t *testing.T, s *Scene, want string) {
	t.Helper()
	if got := sidebarText(s); got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

func TestSidebarGroupsWorktreesWithTheirRepository(t *testing.T) {
	wantSidebar(t, withSidebar(20,
		Workspace{Name: "notes", Folder: "~/old/private/archive/notes"},
		Workspace{Name: "shop", Repository: "/src/shop", Branch: "main", Current: true, Agents: []Agent{
			{"p1", "Fix checkout rounding", theme.Blocked, ago(4)}, {Pane: "p2", Name: "Write migration", Status: theme.Working}}},
		Workspace{Name: "review", Repository: "/src/api", Branch: "paging", Agents: []Agent{{Pane: "p3", Name: "Paginate"}}},
		Workspace{Name: "drop-legacy", Repository: "/src/shop", Branch: "dev/drop-legacy", Agents: []Agent{{"p4", "Remove v1", theme.Finished, ago(200)}}},
		Workspace{Name: "api", Repository: "/fork/api", Branch: "main"},
	), `
 shop
▌2 main
▌  ! Fix checkout round… 4m
▌  ● Write migration
 4 drop-legacy
   ✓ Remove v1           3h

 src/api
 3 review  paging
   · Paginate

 fork/api
 5 main

 elsewhere
 1 notes  ~/…/archive/notes`)
}

func thirtyWorkspaces() []Workspace {
	all := make([]Workspace, 30)
	for i := range all {
		all[i] = Workspace{Name: "shop", Repository: "/shop", Branch: "main", Agents: []Agent{{Pane: fmt.Sprint("p", i+1), Name: fmt.Sprint("Task ", i+1), Status: theme.Working}}}
	}
	all[0].Current, all[1].Name, all[1].Branch = true, "docs", "docs"
	return all
}

func TestACrowdedSidebarGivesEachWorkspaceALineAndSaysWhatIsOutOfView(t *testing.T) {
	s := withSidebar(6, thirtyWorkspaces()...)
	s.Workspaces[2].Agents[0].Status, s.Workspaces[2].Agents[0].Since = theme.Finished, ago(7)
	s.Workspaces[20].Agents[0].Status = theme.Blocked
	wantSidebar(t, s, `
 shop
▌ 1 ● Task 1
  2 ● docs  Task 2
  3 ✓ Task 3             7m
  4 ● Task 4
    ↓ 26 more            !1`)
	if hit := s.HitTest(3, 3); hit != (Hit{Target: HitWorkspace, Workspace: "w3", Pane: "p3"}) {
		t.Errorf("a click finds %+v", hit)
	}

	s.SidebarScroll = Scroll{Top: 999, Free: true}
	wantSidebar(t, s, `
    ↑ 25 more         !1 ✓1
 26 ● Task 26
 27 ● Task 27
 28 ● Task 28
 29 ● Task 29
 30 ● Task 30`)
}

func TestNoStatusMovesALineOfTheSidebar(t *testing.T) {
	for _, height := range []int{20, 40, 70} {
		s := withSidebar(height, thirtyWorkspaces()...)
		places := func() (ids []string) {
			for y := range height {
				ids = append(ids, s.HitTest(1, y).Workspace)
			}
			return ids
		}
		before := places()
		for i := 0; i < 30; i += 3 {
			s.Workspaces[i].Agents[0].Status = theme.Blocked
		}
		if after := places(); !slices.Equal(before, after) {
			t.Errorf("at height %d, %q became %q", height, before, after)
		}
	}
}

func TestOnlyAWaitInViewAsksForATickAndOnlyWhenItChanges(t *testing.T) {
	s := withSidebar(6, thirtyWorkspaces()...)
	s.Workspaces[20].Agents[0].Since = ago(1)
	if next := s.NextTick(); !next.IsZero() {
		t.Errorf("a wait out of view asks for %v", next)
	}
	for waited, want := range map[time.Duration]time.Duration{
		0: time.Minute, 43 * time.Second: 20 * time.Second, 70 * time.Minute: 50 * time.Minute, 25 * time.Hour: 23 * time.Hour,
	} {
		s.Now, s.Workspaces[0].Agents[0].Since = noon, noon.Add(-waited)
		before, next := sidebarText(s), s.NextTick()
		s.Now = Clock(next)
		if got := next.Sub(noon); got != want || sidebarText(s) == before {
			t.Errorf("after %v the tick is due in %v, want %v, and shows:%s", waited, got, want, sidebarText(s))
		}
	}
}

func TestTheSidebarsEdgeFollowsADragWithinBounds(t *testing.T) {
	s := withSidebar(6)
	if hit := s.HitTest(s.Geometry.Sidebar.W, 2); hit.Target != HitSidebarEdge {
		t.Errorf("the edge is %+v", hit)
	}
	for x, want := range map[int]int{0: 12, 40: 40, 139: 70} {
		l := Layout{Width: 140, Height: 9, Sidebar: SidebarOn, SidebarWidth: s.Geometry.SidebarWidthAt(x)}
		if got := l.Arrange().Sidebar.W; got != want {
			t.Errorf("a drag to %d gives %d, want %d", x, got, want)
		}
	}
}
