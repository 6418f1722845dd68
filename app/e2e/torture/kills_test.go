//go:build torture

package torture

import (
	"syscall"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/proc"
)

// kill is quicker than the rig's, which first looks through every process.
func kill(id proc.ID) { _ = proc.Signal(id, syscall.SIGKILL) } // it may have ended

func (r *run) identify(pid int) proc.ID {
	info, err := proc.Lookup(pid)
	if err != nil {
		r.t.Fatal(err)
	}
	return info.ID
}

func (r *run) killDuringStart() {
	server := r.identify(r.OpenWindow(rig.Window{Argv: []string{"paneward", "server"}}).PID())
	time.Sleep(r.delay(80 * time.Millisecond))
	kill(server)
}

func (r *run) killDuringRecovery() {
	r.launch()
	time.Sleep(r.delay(200 * time.Millisecond))
}

func (r *run) killEverything() {
	r.launch()
	r.underTraffic(r.delay(trafficLimit), r.Crash)
}

func (r *run) killTheServer() {
	r.launch()
	for range 1 + r.random.IntN(2) {
		before, server := r.checkLayout(), r.identify(r.ServerPID())
		r.underTraffic(r.delay(trafficLimit), func() { kill(server) })
		r.checkSurvivors(before, server)
	}
}

// killDuring kills the server while it carries out a restart or a quit.
func (r *run) killDuring(command string) {
	r.launch()
	r.underTraffic(r.delay(trafficLimit), func() {})
	before, server := r.checkLayout(), r.identify(r.ServerPID())
	settled := r.readLedger()
	timer := time.AfterFunc(r.delay(60*time.Millisecond), func() { kill(server) })
	defer timer.Stop()
	r.Try(command)
	if command == "restart" {
		r.checkSurvivors(before, server)
		return
	}
	r.Crash()
	for id := range r.readLedger() {
		r.quitWhile[id] = r.quitWhile[id] || settled[id] == nil || !settled[id].said[ended]
	}
}

func (r *run) checkSurvivors(before map[string]rig.PaneInfo, server proc.ID) {
	r.AwaitNewServer(server.PID)
	after := r.checkLayout()
	for id, was := range before {
		// A shell behind a banner may be giving way to a resume.
		settled := was.PID != 0 && was.Agent.State != "interrupted"
		if settled && !r.doomed(id) && after[id].PID != was.PID {
			r.t.Errorf("pane %s was %+v, and is %+v", id, was, after[id])
		}
	}
}
