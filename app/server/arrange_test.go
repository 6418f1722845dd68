package server

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/split"
)

// threePanes opens p1 to p3 in one workspace, with the focus on p3.
func (d *desk) threePanes() *window {
	d.newWorkspace()
	w := d.attach(120, 30)
	w.press(prefix + "%" + prefix + `"`)
	return w
}

func (d *desk) wantFocus(pane string) {
	d.t.Helper()
	var focused []string
	for _, w := range ask(d, wire.KindList, wire.Target{}).Listing.Workspaces {
		for _, p := range w.Panes {
			if w.Current && p.Focused {
				focused = append(focused, p.ID)
			}
		}
	}
	if !slices.Equal(focused, []string{pane}) {
		d.t.Fatalf("the focus is on %q, want %s", focused, pane)
	}
}

func (d *desk) wantOrder(panes string) {
	d.t.Helper()
	var got []string
	for _, p := range d.panes() {
		got = append(got, p.ID)
	}
	if !slices.Equal(got, strings.Fields(panes)) {
		d.t.Fatalf("the panes are %v, want %s", got, panes)
	}
}

func (d *desk) wantPreset(preset split.Preset) {
	d.t.Helper()
	d.pass(time.Second)
	if tree := d.saved().Workspaces[0].Tree; !reflect.DeepEqual(tree, preset.Tree(tree.Panes())) {
		d.t.Fatalf("the layout is not %s: %v", preset, tree.Arrange(split.Rect{W: 100, H: 100}).Panes)
	}
}

func wantRefusal[Body any](d *desk, kind wire.Kind, body Body, want string) {
	d.t.Helper()
	if got := try(d, kind, body).Error; !strings.Contains(got, want) {
		d.t.Errorf("%s %+v: got %q, want %q", kind, body, got, want)
	}
}

func TestLayoutKeysGoThroughThePresets(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.threePanes()
		for i, preset := range split.Presets() {
			w.press(fmt.Sprint(prefix, "\x1b", i+1))
			d.wantPreset(preset)
		}
		for _, preset := range split.Presets() {
			w.press(prefix + " ")
			w.want("Layout: " + string(preset))
			d.wantPreset(preset)
		}
		w.press(prefix + "\x1b1" + prefix + "\x1b[1;3D" + prefix + "E")
		d.wantPreset(split.EvenHorizontal)

		w.press(prefix + "\x0f")
		d.wantOrder("p2 p3 p1")
		d.wantFocus("p1")
		w.press(prefix + "\x1bo")
		d.wantOrder("p1 p2 p3")

		ask(d, wire.KindClose, wire.Target{Pane: "p3"})
		w.press(prefix + "\x1b4" + prefix + " ") // tiled would be even-vertical again, and never lead round
		d.wantPreset(split.EvenHorizontal)
	})
}

func TestALayoutThatWouldHideAPaneIsRefused(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.threePanes().detach()
		w := d.attach(120, 5)
		wantRefusal(d, wire.KindLayout, wire.Arrangement{Layout: "even-vertical"}, "no room for 3 panes")
		wantRefusal(d, wire.KindLayout, wire.Arrangement{Layout: "grid"}, "no layout")
		wantRefusal(d, wire.KindLayout, wire.Arrangement{Layout: "tiled", Target: wire.Target{Workspace: "dock"}}, "Dock is empty")
		w.press(prefix + " " + prefix + " ")
		d.wantPreset(split.MainHorizontal)
	})
}

func TestNamesOrderAndLayoutsComeBack(t *testing.T) {
	for name, end := range map[string]func(*desk){"crash": (*desk).crash, "restart": (*desk).restart, "kill": func(d *desk) { d.killServer(); d.launch() }} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				d.newWorkspace()
				w := d.threePanes()
				w.press(prefix + "Tlogs\r")
				ask(d, wire.KindLayout, wire.Arrangement{Layout: "tiled"})
				ask(d, wire.KindRename, wire.Rename{Ref: "w2", Name: "api"})
				ask(d, wire.KindSplitSized, wire.NewPane{Beside: "p2", Size: 25})
				ask(d, wire.KindRenumber, wire.Renumber{Workspace: "api", Number: 1})
				end(d)

				d.wantOrder("p2 p5 p1 p3 p4")
				d.attach(120, 30).want("p4 logs", "1 api")
				ask(d, wire.KindFocus, wire.Target{Pane: "logs"})
				saved := d.saved().Workspaces
				if saved[0].Tree.Ratio != 0.75 || !reflect.DeepEqual(saved[1].Tree, split.Tiled.Tree(saved[1].Tree.Panes())) {
					d.t.Errorf("the trees are %+v and %+v", saved[0].Tree, saved[1].Tree)
				}
			})
		})
	}
}

func TestAPanesNameIsItsOwnAndOutlastsAnUndoneClose(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.threePanes()
		ask(d, wire.KindRename, wire.Rename{Ref: "p1", Name: "web"})
		ask(d, wire.KindRename, wire.Rename{Ref: "w1", Name: "web"})
		for name, want := range map[string]string{"web": "p1 is already", "p9": "an id", "a\nb": "one line", strings.Repeat("x", 101): "100"} {
			wantRefusal(d, wire.KindRename, wire.Rename{Ref: "p2", Name: name}, want)
		}
		ask(d, wire.KindClose, wire.Target{Pane: "web"})
		d.wantOrder("p2 p3")
		w.press(prefix + "u")
		w.want("p4 web")

		d.newWorkspace()
		ask(d, wire.KindClose, wire.Target{Pane: "w1"})
		d.wantOrder("p5")
		ask(d, wire.KindRename, wire.Rename{Ref: "p5", Name: "alone"})
		w.want("alone")
	})
}

func TestFocusGoesByDirectionAndByNumber(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.threePanes()
		for _, step := range []struct {
			toward wire.Toward
			want   string
		}{{wire.Toward{Side: split.Up}, "p2"}, {wire.Toward{Side: split.Up}, "p2"}, {wire.Toward{Side: split.Left}, "p1"}, {wire.Toward{From: "p2", Side: split.Down}, "p3"}} {
			ask(d, wire.KindFocusToward, step.toward)
			d.wantFocus(step.want)
		}
		w.press(prefix + "q")
		w.want("1-3 go to that pane", "    2\n")
		w.press("2ok" + prefix + "q7")
		w.wantNo("go to that pane")
		d.wantFocus("p2")
		if typed := d.machine.Pane("p2").Typed(); typed != "ok" {
			d.t.Errorf("p2 got %q", typed)
		}
	})
}

func TestSyncedTypingIsMarkedAndReachesOnlyWhatIsInView(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.threePanes()
		other := d.newWorkspace()
		w.press(prefix + ":type into\r")
		w.want("typing into all panes", "synced")
		w.press("ls\r" + prefix + "z" + "zoomed")
		w.wantNo("all panes")
		w.press(prefix + "z" + prefix + ":type into\r" + "!")
		w.wantNo("synced")
		for pane, want := range map[string]string{"p1": "ls\r", "p2": "ls\r", "p3": "ls\rzoomed!", other: ""} {
			if typed := d.machine.Pane(pane).Typed(); typed != want {
				d.t.Errorf("%s got %q, want %q", pane, typed, want)
			}
		}
	})
}

func TestWorkspacesAreReorderedByKeyAndDrag(t *testing.T) {
	atDesk(t, func(d *desk) {
		for range 3 {
			d.newWorkspace()
		}
		w := d.attach(120, 30)
		w.press(prefix + "\x1b[1;2B\x1b[1;2B\x1b[1;2B")
		d.wantOrder("p2 p3 p1")
		w.press(prefix + ".2\r")
		d.wantOrder("p2 p1 p3")
		w.press(prefix + ".9\r")
		w.want("from 1 to 3")
		w.press(prefix + "'3\r")
		d.wantFocus("p3")

		w.press("\x1b[<0;4;1M\x1b[<32;4;3M")
		w.want("Release to make ~ workspace 3")
		w.press("\x1b[<0;4;3m")
		d.wantOrder("p1 p3 p2")
	})
}

func TestAnotherTerminalOpensOnAWorkspaceThatNoneShows(t *testing.T) {
	atDesk(t, func(d *desk) {
		for _, text := range []string{"first", "second"} {
			d.machine.Pane(d.newWorkspace()).Print(text)
		}
		for _, text := range []string{"first", "second", "second"} {
			d.attach(80, 24).want(text)
		}
	})
}

func TestTheKeyThatRenamesAWorkspaceRefusesWhatTheCommandDoes(t *testing.T) {
	atDesk(t, func(d *desk) {
		w, long := d.attach(120, 30), strings.Repeat("x", 101)
		wantRefusal(d, wire.KindRename, wire.Rename{Ref: "w1", Name: long}, "up to 100 characters")
		w.press(prefix + "," + long + "\r")
		w.want("up to 100 characters", "1 ~")
	})
}
