package server

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

const ownKeys = `
[keys]
git = "G"
logs = "L"
top = "P"
wipe = "W"
broken = "B"
[keys.root]
focus-left = "ctrl+h"
focus-right = "ctrl+l"
zoom = "§"
[navigation]
pass_to = ["vim"]
[commands]
git = { run = ["lazygit"] }
logs = { run = ["tail"], in = "split", split = "down", size = 20 }
top = { run = ["top"], in = "workspace", confirm = true }
wipe = { run = ["make", "clean"], in = "background" }
broken = { run = ["false"], in = "background" }
`

func (d *desk) wantTyped(pane, want string) {
	d.t.Helper()
	if typed := d.machine.Pane(pane).Typed(); typed != want {
		d.t.Fatalf("%s got %q, want %q", pane, typed, want)
	}
}

func TestRootKeysNeedNoPrefixAndGoToVimWhileItRuns(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.configure(ownKeys)
		w := d.threePanes()
		vim := d.machine.Pane("p1").Run("vim") // no scan has seen it
		w.press("a\x08b\x0cc")
		d.wantTyped("p3", "a")
		d.wantTyped("p1", "b\x0cc")

		w.press(prefix + "[\x0c") // copy mode has the keyboard, and vim does not
		d.wantFocus("p2")
		w.press("\x08q")
		vim.End(pane.Exit{})
		w.press("\x0cx§y")
		d.wantTyped("p2", "xy")
		w.want("zoomed")

		w.press(prefix + ",§\r") // a dialog keeps every key
		w.want("1 §", "zoomed")
	})
}

func TestCommandsRunWhereTheyAreToldTo(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.configure(ownKeys)
		d.newWorkspace()
		w := d.attach(120, 30)
		w.press(prefix + "L")
		d.pass(time.Second)
		if tree := d.saved().Workspaces[0].Tree; tree.Dir != "column" || tree.Ratio != 0.8 || d.machine.Pane("p2").Command[0] != "tail" {
			d.t.Errorf("the split is %+v", tree)
		}
		w.press(prefix + "P")
		w.want("Run top?")
		w.press("y")
		w.want("2 top")
		d.wantFocus("p3")

		w.press(prefix + "W" + prefix + ":wipe\r")
		w.want("Run wipe?", "make clean")
		w.press("n" + prefix + "B")
		w.want("broken failed: exit status 1")
		if ran := d.machine.Ran(); !reflect.DeepEqual(ran, [][]string{{"make", "clean"}, {"false"}}) {
			d.t.Errorf("these ran: %q", ran)
		}
	})
}

func TestAPopupStaysInFrontAndHasEveryKey(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.configure(ownKeys)
		w := d.threePanes()
		w.press(prefix + "Gj\x08" + prefix + prefix + prefix + "%")
		d.wantTyped("p4", "j\x08"+prefix)
		d.wantTyped("p3", "")
		git := d.machine.Pane("p4")
		git.Print("staged")
		d.machine.Pane("p1").Print(strings.Repeat("界", 2000))
		w.want("╭─ git ─", "│staged", "Close the popup first")
		d.wantPanes("running", "running", "running")

		git.Print("\r\nfatal: not a repository\r\n")
		git.End(pane.Exit{Code: 128})
		w.want("git ended with exit status 128: fatal: not a repository")
		w.wantNo("staged")
		w.press("k")
		d.wantTyped("p3", "k")
	})
}

func TestAPopupNeverComesBackNorLeavesItsProcess(t *testing.T) {
	for name, end := range map[string]func(*desk, *window){
		"close":   func(_ *desk, w *window) { w.press(prefix + "xy") },
		"detach":  func(_ *desk, w *window) { w.press(prefix + "dy") },
		"hang-up": func(_ *desk, w *window) { w.detach() },
		"crash":   func(d *desk, _ *window) { d.crash() },
		"restart": func(d *desk, _ *window) { d.restart() },
		"kill":    func(d *desk, _ *window) { d.killServer(); d.launch() },
	} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				d.configure(ownKeys)
				d.newWorkspace()
				w := d.attach(120, 30)
				w.press(prefix + "G")
				git := d.machine.Pane("p2")
				d.pass(time.Second)
				end(d, w)
				d.attach(120, 30).wantNo("╭─ git")
				d.wantOrder("p1")
				if git.Running() {
					d.t.Error("its command still runs")
				}
			})
		})
	}
}

func TestAConversationInAPopupComesBackUnlessThePopupWasClosed(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.configure(ownKeys)
		d.newWorkspace()
		w := d.attach(120, 30)
		w.press(prefix + "G")
		converse := func(popup string) *agent {
			a := d.startAgent(popup, "claude")
			w.press("hello\r")
			a.prompt()
			return a
		}
		closed := converse("p2")
		w.press(prefix + "xy" + prefix + "G")
		lost := converse("p3")
		d.crash()
		closed.want(journal.Closed)
		lost.want(journal.Interrupted)
		d.wantOrder("p1 p3")
	})
}

func TestThePopupCommandAnswersWithTheExitCode(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.newWorkspace()
		request := wire.NewPane{Command: []string{"/bin/fzf", "-m"}}
		wantRefusal(d, wire.KindPopup, request, "no terminal is attached")
		w := d.attach(120, 30)
		wantRefusal(d, wire.KindPopup, wire.NewPane{Dir: d.home + "/gone"}, "folder is missing")

		w.press(prefix + "i")
		answers := make(chan wire.Message, 1)
		d.server.api.Serve(wire.Encode(wire.KindPopup, request), func(answer wire.Message) { answers <- answer }, nil)
		w.want("╭─ fzf -m ─")
		wantRefusal(d, wire.KindPopup, request, "open already")
		w.press("q")
		d.wantTyped("p3", "q")
		d.machine.Pane("p3").End(pane.Exit{Code: 7})
		if reply, _ := wire.Decode[wire.Reply](<-answers); reply.ExitCode != 7 {
			d.t.Errorf("the reply is %+v", reply)
		}
	})
}

func TestNoDestructiveActionRunsFromThePaletteUnasked(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.configure(ownKeys)
		failed := d.newWorkspace("make")
		d.newWorkspace()
		d.machine.Pane(failed).End(pane.Exit{Code: 2}) // dismissing its banner would close it
		w := d.attach(120, 30)
		var all []action.Action
		d.inUpdate(func() { all = d.server.settings.Config().Keymap.Actions() })
		for _, a := range all {
			if a.Destructive {
				w.press(prefix + ":" + a.Title)
				w.want("> " + a.Title)
				w.press("\r\r\r" + escape)
				d.wantPanes("exited", "running")
			}
		}
		if ran := d.machine.Ran(); len(ran) > 0 {
			d.t.Errorf("these ran: %q", ran)
		}
		w.press(prefix + ":dismiss\r")
		w.want("Dismiss the banner?", `"close"`)
		w.press("y")
		d.wantPanes("running")
	})
}
