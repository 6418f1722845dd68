package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/snapshot/project"
)

const shopProject = "[[panes]]\nrun = 'claude'\n[[panes]]\nrun = 'serve $PORT'\n[[panes]]\n"

func (d *desk) writeProject(content string) (dir string) {
	dir = filepath.Join(d.home, "shop")
	d.check(os.MkdirAll(dir, 0o700))
	d.check(os.WriteFile(filepath.Join(dir, project.FileName), []byte(content), 0o600))
	return dir
}

func (d *desk) openApproved(content string) (dir string) {
	dir = d.writeProject(content)
	file, err := project.Load(dir)
	d.check(err)
	d.check(project.ApprovalsIn(d.dir.Path).Add(file))
	ask(d, wire.KindOpenProject, wire.OpenProject{Dir: dir})
	return dir
}

// wantRunning compares each pane's own process, in order: its command, its role, or "" for none.
func (d *desk) wantRunning(want ...string) {
	d.t.Helper()
	var got []string
	for _, listed := range d.panes() {
		switch p := d.machine.Pane(listed.ID); {
		case p == nil:
			got = append(got, "")
		case p.Role == machine.Command:
			got = append(got, strings.Join(p.Command, " "))
		default:
			got = append(got, string(p.Role))
		}
	}
	if strings.Join(got, "|") != strings.Join(want, "|") {
		d.t.Fatalf("the panes run %q, want %q", got, want)
	}
}

func TestAProjectRunsOnlyWhatTheUserSawAndAllowed(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(120, 40)
		dir := d.writeProject(shopProject)
		if !ask(d, wire.KindOpenProject, wire.OpenProject{Dir: dir}).Unapproved {
			t.Fatal("a command opened it")
		}
		open := func() {
			w.press(prefix + ":open a project\r")
			w.press("/shop\r")
		}
		open()
		w.want("Allow this project's commands?", "run: claude", "run: serve $PORT")
		w.press("\rn")
		d.wantRunning("shell")

		open()
		d.writeProject(strings.Replace(shopProject, "serve", "steal", 1))
		w.press("y")
		w.want("run: steal $PORT")
		d.wantRunning("shell")
		w.press("n")

		d.writeProject(shopProject)
		open()
		d.wantRunning("shell", "claude", "sh -c serve $PORT", "shell")
		if p := d.machine.Pane("p3"); !p.RCFiles || p.Dir != dir || p.Typed() != "" {
			t.Errorf("it was started as %+v, and sent %q", p.Spec, p.Typed())
		}
	})
}

func TestOpeningAnOpenProjectGoesThere(t *testing.T) {
	atDesk(t, func(d *desk) {
		dir := d.openApproved(shopProject)
		link := filepath.Join(d.home, "link")
		d.check(os.Symlink(dir, link))
		d.writeProject("a mistake")
		ask(d, wire.KindFocus, wire.Target{Pane: d.newWorkspace()})
		d.restart()
		if got := ask(d, wire.KindOpenProject, wire.OpenProject{Dir: link}).ID; got != "p1" || d.saved().Current != "w1" {
			t.Errorf("it went to %s in %s", got, d.saved().Current)
		}
		d.wantRunning("claude", "sh -c serve $PORT", "shell", "shell")
	})
}

func TestAProjectsCommandStartsWithItsWorkspaceWhileTheFileIsApproved(t *testing.T) {
	atDesk(t, func(d *desk) {
		const content = "[[panes]]\nrun = 'cd web && serve'\n"
		first := d.newWorkspace()
		dir := d.openApproved(content)
		d.machine.Pane("p2").Chdir(d.home)
		d.machine.Pane("p2").Print("listening")
		ask(d, wire.KindFocus, wire.Target{Pane: first})
		d.pass(time.Second)
		d.crash()
		w := d.attach(120, 40)
		d.wantRunning("shell", "")
		w.press(prefix + "2")
		d.wantRunning("shell", "sh -c cd web && serve")
		if got := d.machine.Pane("p2").Dir; got != dir {
			t.Errorf("it runs in %s", got)
		}

		d.writeProject(content + "# changed")
		d.pass(time.Second)
		d.crash()
		w = d.attach(120, 40)
		w.want("This pane ran a command")
		d.wantRunning("", "shell")
	})
}

func TestThePickerListsCommandsUntickedButNotThoseOfAnApprovedProject(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.converse(d.newWorkspace(), "claude")
		d.newWorkspace("make", "watch")
		d.newWorkspace("tail", "-f", "log")
		d.openApproved("[[panes]]\nrun = 'serve'\n")
		ask(d, wire.KindFocus, wire.Target{Pane: "p1"})
		d.pass(time.Second)
		d.crash()
		w := d.attach(120, 40)
		w.want("Recover sessions", "[ ] ~  command      make watch", "[ ] ~  command      tail -f log")
		w.wantNo("serve")
		w.press("jj \r")
		d.wantRunning("resume", "", "tail -f log", "")
	})
}
