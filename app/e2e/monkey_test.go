package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/vt"
)

var monkeys = flag.Int("monkeys", 3, "how many seeds the monkey test runs")

// The rig fails the test if the server's log shows a panic.
func TestRandomKeysClicksResizesAndCommandsLeaveAConsistentLayout(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*monkeys) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			k := newMonkey(t, seed)
			server := k.ServerPID()
			for range 40 {
				k.round()
			}
			for _, term := range k.terms {
				term.Resize(80, 24)
				term.Chord("?")
				term.Expect("Split right")
			}
			if k.ServerPID() != server {
				t.Error("the server was replaced")
			}
		})
	}
}

type monkey struct {
	*rig.Machine
	*rand.Rand
	t      *testing.T
	terms  []*rig.Terminal
	chords []string
}

func newMonkey(t *testing.T, seed uint64) *monkey {
	k := &monkey{Machine: rig.New(t), Rand: rand.New(rand.NewPCG(seed, 0)), t: t}
	// No shell gets the random keys, and no pane ends of them.
	k.InstallScript("sink", "trap '' INT QUIT TSTP; seq 99; printf '\\033[?1004h"+rig.Prompt+"'\n"+
		"case $PANEWARD_PANE in *[147]) printf '\\033[?1003h';; esac; stty -icanon; exec cat")
	k.Config("shell = \"sink\"\n[keys]\nnew-dock-pane = \"N\"\n")
	k.terms = []*rig.Terminal{k.Start(rig.Window{}), k.Start(smallWindow)}
	for _, a := range action.All() {
		// The palette would lead to the other two.
		if !slices.Contains([]action.Name{action.Palette, action.Quit, action.Detach}, a.Name) {
			k.chords = append(k.chords, a.Keys...)
		}
	}
	k.chords = append(k.chords, strings.Fields(`% " N N D m m ! x x x & u u z w`)...)
	return k
}

func (k *monkey) pick(from ...string) string { return from[k.IntN(len(from))] }

// round sends both terminals a burst of input while a command runs.
func (k *monkey) round() {
	// Closing the last pane would rightly end the server, and a burst closes little.
	layout := k.Ls()
	for ; len(layout.Workspaces) < 5; layout = k.Ls() {
		k.Try("new")
	}
	k.check(layout)
	for _, term := range k.terms {
		if k.IntN(3) == 0 {
			limit := []int{3, 12, 60, 160}[k.IntN(4)]
			term.Resize(1+k.IntN(limit), 1+k.IntN(1+limit/3))
		}
		term.Type(k.burst(term.Frame()))
	}
	pane := layout.Panes()[k.IntN(len(layout.Panes()))].ID
	place := k.pick("dock", layout.Workspaces[k.IntN(len(layout.Workspaces))].ID)
	command := k.pick("close "+pane, "close "+pane, "move "+pane+" "+place, "focus "+pane, "focus "+place,
		"split --pane "+pane, "split --dock", "split --down -- true", "new -- no-such-program")
	if result := k.Try(strings.Fields(command)...); result.Code != 0 && result.Code != 1 {
		k.t.Fatalf("%s: %+v", command, result)
	}
}

func (k *monkey) burst(frame vt.Frame) string {
	var events []input.Event
	press := func(name string) { events = append(events, input.Key{Name: name}) }
	for closes := 0; len(events) < 30 && closes == 0; {
		switch k.IntN(8) {
		case 0, 1, 2, 3:
			key := k.pick(k.chords...)
			press(rig.Prefix)
			press(key)
			if key == "x" || key == "&" {
				closes++
			}
			if k.IntN(2) == 0 {
				press(k.pick("y", "y", "down"))
				press("enter")
			}
		case 4:
			press(k.pick(strings.Fields("y enter esc up down pgup v / n g G q tab space 日")...))
		case 5:
			events = append(events, input.Focus(k.IntN(2) == 0), input.Paste("some\ntext"))
		default:
			button := []input.Button{input.Left, input.Left, input.Right, input.WheelUp, input.WheelDown}[k.IntN(5)]
			for _, what := range []input.Action{input.Press, input.Motion, input.Release}[k.IntN(2) : 2+k.IntN(2)] {
				events = append(events, input.Mouse{X: k.IntN(frame.Cols + 1), Y: k.IntN(len(frame.Rows) + 1), Button: button, Action: what})
			}
		}
	}
	var burst []byte
	for _, event := range events {
		modes := vt.Modes{KittyFlags: 1, Mouse: vt.MouseMotion, MouseEncoding: vt.MouseSGR, Paste: true, Focus: true}
		burst = append(burst, input.Encode(event, modes)...)
	}
	return string(burst)
}

// check wants one current workspace, one focused pane in each, and every id once.
func (k *monkey) check(layout rig.Layout) {
	seen, current := map[string]int{}, 0
	for _, w := range layout.Workspaces {
		seen[w.ID]++
		if w.Current {
			current++
		}
		if focused := slices.DeleteFunc(slices.Clone(w.Panes), func(p rig.PaneInfo) bool { return !p.Focused }); len(focused) != 1 {
			k.t.Fatalf("%s has %d focused panes", w.ID, len(focused))
		}
	}
	for _, p := range layout.Panes() {
		seen[p.ID]++
	}
	if current != 1 || len(seen) != len(layout.Workspaces)+len(layout.Panes()) {
		k.t.Fatalf("%d workspaces are current in %v", current, layout.Shape())
	}
}
