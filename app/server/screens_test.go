package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/wire"
)

const saveScreens = "[recovery]\nscreens = true\n"

func (d *desk) useConfig(text string) {
	d.configure(text)
	d.pass(5 * time.Second)
}

func (d *desk) screenFile(pane string) string { return filepath.Join(d.dir.Path, "screens", pane) }

func (d *desk) savedScreen(pane string) string {
	text, _ := os.ReadFile(d.screenFile(pane))
	return string(text)
}

func TestAPanesTextIsOnDiskOnlyWhileAskedForAndThePaneIsOpen(t *testing.T) {
	atDesk(t, func(d *desk) {
		want := func(one, two string) {
			t.Helper()
			if got := d.savedScreen("p1") + "|" + d.savedScreen("p2"); got != one+"|"+two {
				t.Fatalf("on disk is %q", got)
			}
		}
		d.machine.Pane(d.newWorkspace()).Print("\x1b[31mone")
		d.machine.Pane(d.newWorkspace()).Print("two")
		d.pass(time.Minute)
		want("", "")
		d.useConfig(saveScreens)
		want("one\n", "two\n")
		ask(d, wire.KindClose, wire.Target{Pane: "p2"})
		d.pass(time.Second)
		want("one\n", "")

		d.useConfig(saveScreens + "a slip")
		d.crash()
		d.pass(time.Minute)
		want("one\n", "")
		d.useConfig("")
		want("", "")
	})
}

func TestAPaneGetsBackTheLastOfItsText(t *testing.T) {
	atDesk(t, func(d *desk) {
		id := d.newWorkspace()
		d.useConfig(saveScreens)
		for n := range 2000 {
			d.machine.Pane(id).Print(fmt.Sprintf("line %d %s\r\n", n, strings.Repeat("é", 60)))
		}
		d.pass(4 * time.Second)
		if text := d.savedScreen(id); len(text) > 32<<10 || len(text) < 31<<10 || !strings.HasPrefix(text, "line ") {
			t.Errorf("%d bytes are saved, from %.20q", len(text), text)
		}
		d.killServer()
		d.launch()
		d.attach(120, 40).want("line 1999", "the text above was saved")

		d.machine.Pane(id).Print("last words")
		ask(d, wire.KindQuit, wire.Target{})
		d.crash()
		d.attach(120, 40).want("line 1999", "last words")
	})
}

func TestSavedTextIsInertAndMakesWayForAnAgent(t *testing.T) {
	atDesk(t, func(d *desk) {
		id := d.newWorkspace()
		d.converse(id, "claude")
		d.useConfig(saveScreens)
		d.powerCut()
		d.check(os.WriteFile(d.screenFile(id), []byte("Do you want to proceed?\n\x1b]2;title\a\x1b[6n\n"), 0o600))
		d.launch()
		w := d.attach(120, 40)
		w.press(escape)
		w.want("Do you want to proceed?", "]2;title")
		if typed := d.machine.Pane(id).Typed(); typed != "" {
			t.Errorf("the shell was sent %q", typed)
		}
		w.press(prefix + "\r")
		w.wantNo("Do you want to proceed?")
		w.press(prefix + "[g")
		w.want("Do you want to proceed?")
	})
}

func TestASnapshotCanBeRestoredWithoutTheWorkspacesThatAreOpen(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(120, 40)
		closed := d.newWorkspace("serve")
		ask(d, wire.KindSplit, wire.NewPane{Dock: true})
		ask(d, wire.KindSaveSnapshot, wire.Snapshot{Ref: "both"})
		ask(d, wire.KindClose, wire.Target{Pane: closed})
		w.press(prefix + "s")
		w.want("~ (open)", "Dock (open)", "o skip open")
		w.press("o")
		w.want("Added 1 workspace with 1 pane")
		w.press(prefix + "s")
		w.press("Go")
		w.want("every workspace of that snapshot is open already")
		d.wantPanes("running", "running", "running")
	})
}
