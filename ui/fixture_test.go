package ui

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/theme"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still override it
	os.Exit(m.Run())
}

var interrupted = Banner{
	Headline: "Claude Code was interrupted", Detail: "Fix checkout rounding",
	Resume: Hint{"ctrl+b enter", "resume"}, Dismiss: Hint{"ctrl+b backspace", "dismiss"},
}

func lone(width, height int) Layout {
	return Layout{Width: width, Height: height, Tree: split.Leaf("p1")}
}

func pair(width, height int) Layout {
	return Layout{Width: width, Height: height, Tree: split.Leaf("p1").Split("p1", split.Row, "p2")}
}

// busy has one of everything: p1 beside p2 over p3, p4 in the Dock, and a sidebar.
func busy(width, height int) Layout {
	l := pair(width, height)
	l.Tree, l.Dock = l.Tree.Split("p2", split.Column, "p3"), split.Leaf("p4")
	l.Sidebar, l.Banners = SidebarOn, map[string]bool{"p1": true}
	return l
}

// sceneOf gives every pane of the layout a blank terminal of the right size.
func sceneOf(l Layout) *Scene {
	s := &Scene{
		Geometry: l.Arrange(), Theme: theme.New(theme.Options{}), Panes: map[string]Pane{}, Focus: "p1",
		Bottom: BottomLine{Workspace: "shop", Help: Hint{"ctrl+b ?", "help"}},
		Workspaces: []Workspace{
			{ID: "w1", Number: 1, Name: "shop", Folder: "~/shop", Branch: "main", Current: true, Status: theme.Working,
				Agents: []Agent{{Pane: "p2", Name: "Refunds", Status: theme.Working}}},
			{ID: "w2", Number: 2, Name: "api", Folder: "~/api", Status: theme.Finished},
		},
	}
	for _, box := range s.Geometry.Panes {
		s.Panes[box.ID] = Pane{Terminal: vt.New(box.Content.W, box.Content.H, 100), Title: "zsh", Banner: interrupted}
	}
	return s
}

// stage runs a compositor on a made-up clock, into an emulated outer terminal.
type stage struct {
	*compositor
	outer *vt.Terminal
	now   time.Time
}

func newStage(s *Scene, profile colorprofile.Profile) *stage {
	st := &stage{newCompositor(profile), vt.New(s.Geometry.Width, s.Geometry.Height, 0), time.Unix(1000, 0)}
	st.outer.Write([]byte(setUp))
	st.setScene(s)
	st.paint()
	return st
}

func show(s *Scene) *stage { return newStage(s, colorprofile.TrueColor) }

func (st *stage) print(pane, text string) {
	st.scene.Panes[pane].Terminal.Write([]byte(text))
	st.markChanged(pane)
}

// paint draws a frame after a quiet second.
func (st *stage) paint() string {
	out, _ := st.paintAfter(time.Second)
	return out
}

func (st *stage) paintAfter(d time.Duration) (string, time.Time) {
	st.now = st.now.Add(d)
	out, next := st.frame(nil, st.now)
	st.outer.Write(out)
	return string(out), next
}

func (st *stage) text() string { return strings.TrimRight(st.outer.Text(false), "\n") }

func (st *stage) lastLine() string { return st.text()[strings.LastIndex(st.text(), "\n")+1:] }

func frameOf(t *vt.Terminal) vt.Frame {
	var f vt.Frame
	t.Read(&f)
	return f
}

func wantScreen(t *testing.T, st *stage, want string) {
	t.Helper()
	if got := st.text(); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("got:\n%s\nwant:%s", got, want)
	}
}
