package server

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine/fake"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane"
)

// typeJob has a pane's shell start a command that prints nothing but the echo of Enter.
func (d *desk) typeJob(id string, command ...string) *fake.Process {
	d.send(id, "\r")
	job := d.machine.Pane(id).Run(command...)
	job.Print("\r\n")
	return job
}

func (d *desk) wantSavedCommand(want string) {
	d.t.Helper()
	if got := strings.Join(d.saved().Panes[0].Command, "|"); got != want {
		d.t.Fatalf("the saved command is %q, want %q", got, want)
	}
}

func TestATypedCommandIsSavedOnceItHasRunForFiveSeconds(t *testing.T) {
	for line, want := range map[string]string{
		"vite|--port|4010":                "vite|--port|4010",
		"bash|serve.sh":                   "bash|serve.sh",
		"npm run dev --port 4010|||":      "npm|run|dev|--|--port|4010",
		"npm start":                       "npm|start",
		"puma 6.4 (tcp://localhost:3000)": "",
		"serve|--api-key|abc":             "",
		"claude|-p|fix the tests":         "",
		"ssh|box|claude 'fix the tests'":  "",
		"zsh|-l":                          "",
		"paneward|events":                 "",
	} {
		t.Run(line, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				d.typeJob(d.newWorkspace(), strings.Split(line, "|")...)
				d.pass(5 * time.Second)
				d.wantSavedCommand("")
				d.pass(time.Second)
				d.wantSavedCommand(want)
			})
		})
	}
}

func TestATypedCommandIsOfferedOnlyOnceItIsLost(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.typeJob(d.newWorkspace(), "make", "-C", "/", "serve").Chdir("/")
		d.pass(time.Minute)
		for _, replace := range []func(){func() {}, d.restart, func() { d.killServer(); d.launch() }} {
			replace()
			d.attach(120, 40).wantNo("ran a command")
			d.pass(time.Minute)
			d.wantSavedCommand("make|-C|/|serve")
		}
		reads := d.machine.Reads()
		d.pass(time.Hour)
		if d.machine.Reads() != reads {
			t.Error("a silent job is still looked at")
		}

		d.crash()
		w := d.attach(120, 40)
		w.want("This pane ran a command", "make -C / serve")
		d.wantRunning("shell")
		w.press(prefix + "\r")
		d.wantRunning("make -C / serve")
		if p := d.machine.Pane("p1"); !p.RCFiles || p.Dir != d.home {
			t.Errorf("it was started as %+v", p.Spec)
		}
	})
}

func TestATypedCommandIsForgottenUnlessAShutdownMayHaveEndedIt(t *testing.T) {
	atDesk(t, func(d *desk) {
		id := d.newWorkspace()
		serveThenEnd := func(last func()) {
			job := d.typeJob(id, "serve")
			d.pass(time.Minute)
			last()
			job.End(pane.Exit{})
			d.machine.Pane(id).Print("$ ")
			d.pass(time.Second)
		}
		serveThenEnd(func() { d.send(id, "\x03") })
		d.wantSavedCommand("")

		serveThenEnd(func() {})
		d.wantSavedCommand("serve")
		d.pass(30 * time.Second)
		d.wantSavedCommand("")

		serveThenEnd(func() {})
		d.machine.Pane(id).HangUp()
		d.pass(time.Minute)
		d.wantSavedCommand("serve")
	})
}

func TestAWrapperThatStartsAnAgentIsNotSaved(t *testing.T) {
	atDesk(t, func(d *desk) {
		id := d.newWorkspace()
		d.typeJob(id, "wrapper", "fix the tests")
		d.pass(4 * time.Second)
		d.startAgent(id, "claude")
		d.pass(2 * time.Second)
		d.wantSavedCommand("")
	})
}

func TestSavingAProjectTakesWhatWasTyped(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.typeJob(d.newWorkspace(), "serve", "--port", "80")
		d.pass(time.Second)
		data, err := os.ReadFile(ask(d, wire.KindSaveProject, wire.SaveProject{Cwd: d.home}).ID)
		d.check(err)
		if string(data) != "[[panes]]\nrun = 'serve --port 80'\n" {
			t.Errorf("it saved %q", data)
		}
		if got := ask(d, wire.KindOpenProject, wire.OpenProject{Dir: d.home}).ID; got != "p1" {
			t.Errorf("opening it goes to %q", got)
		}
	})
}
