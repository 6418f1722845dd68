//go:build torture

package torture

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/proc"
)

const (
	// Each machine begins with no database, so that its creation is hit too.
	roundsPerMachine = 10
	mostPanes        = 6
	trafficLimit     = 1500 * time.Millisecond
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "claude" {
		runAgent(os.Args[1:])
	}
	rig.Main(m)
}

// tally is what was done, for the report.
type tally struct{ hooks, slowHooks, resumes int }

// run is the life of one machine.
type run struct {
	*rig.Machine
	promises
	tally
	cuts       *cutTally
	t          *testing.T
	random     *rand.Rand
	workspaces map[string]string // by pane, as last listed
	// quitWhile has the sessions that a quit may have suspended, after which goodbyes do not count.
	quitWhile map[string]bool
}

// A round ends in at least one SIGKILL.
type round struct {
	name string
	play func(*run)
}

var (
	creation = round{"first start", (*run).killDuringStart}
	powerCut = round{"power cut", (*run).cutThePower}
	kills    = append([]round{
		{"start-up", (*run).killDuringStart},
		{"recovery", (*run).killDuringRecovery},
		{"traffic", (*run).killEverything},
		{"traffic", (*run).killEverything},
		{"server only", (*run).killTheServer},
		{"server only", (*run).killTheServer},
		{"restart", func(r *run) { r.killDuring("restart") }},
		{"quit", func(r *run) { r.killDuring("quit") }},
		{"files removed", func(r *run) { r.removeOneOf(removable) }},
		{"sockets removed", func(r *run) { r.removeOneOf(sockets) }},
		{"keeper", (*run).killTheKeeper},
	}, fullDisk...)
)

func TestNothingAcknowledgedIsLostWhereverTheKillFalls(t *testing.T) {
	total, seed := setting(t, "PANEWARD_TORTURE_ROUNDS", 25), setting(t, "PANEWARD_TORTURE_SEED", 1)
	played, sum, cuts, commands := map[string]int{}, tally{}, cutTally{}, 0
	firsts, rounds := chooseRounds(t)
	for first := 0; first < total && !t.Failed(); first += roundsPerMachine {
		t.Run(fmt.Sprint("from round ", first+1), func(t *testing.T) {
			r := newRun(t, rand.New(rand.NewPCG(uint64(seed), uint64(first))))
			r.cuts = &cuts
			defer r.keepIfFailed(seed, total)
			var history []string
			for next := firsts[r.random.IntN(len(firsts))]; len(history) < min(roundsPerMachine, total-first); next = rounds[r.random.IntN(len(rounds))] {
				history = append(history, next.name)
				played[next.name]++
				next.play(r)
				r.Crash()
				r.checkStore()
				if t.Failed() {
					t.Fatalf("after the rounds %q", history)
				}
			}
			r.launch()
			sum = tally{sum.hooks + r.hooks, sum.slowHooks + r.slowHooks, sum.resumes + r.resumes}
			commands += r.commands
		})
	}
	t.Logf("rounds: %v", played)
	t.Logf("acknowledged: %d hook events, %d commands; %d resumes; %d hooks ran out of time", sum.hooks, commands, sum.resumes, sum.slowHooks)
	if played[powerCut.name] > 0 {
		t.Logf("power cuts: %v", cuts)
	}
}

// chooseRounds returns the rounds that a machine may begin with, and those that may follow.
func chooseRounds(t *testing.T) (firsts, rounds []round) {
	if os.Getenv("PANEWARD_TORTURE_CUTS") != "" {
		rig.NeedDisk(t)
		return []round{powerCut}, []round{powerCut}
	}
	if rig.NoDisk() != nil {
		t.Run(powerCut.name, func(t *testing.T) { rig.NeedDisk(t) }) // says why there are none
		return []round{creation}, kills
	}
	return []round{creation, creation, powerCut}, append(slices.Clone(kills), powerCut, powerCut)
}

func setting(t *testing.T, name string, otherwise int) int {
	if os.Getenv(name) == "" {
		return otherwise
	}
	n, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return n
}

func newRun(t *testing.T, random *rand.Rand) *run {
	m := rig.Bare(t)
	if rig.NoDisk() == nil {
		m.UseDisk()
	}
	m.InstallPaneward()
	m.Link("claude", must(os.Executable()))
	return &run{Machine: m, t: t, random: random, quitWhile: map[string]bool{},
		promises: promises{open: map[string]string{}, closing: map[string]time.Time{}, closed: map[string]bool{}}}
}

// pause favours short waits, since the first moments of anything are the busiest.
func (r *run) pause(limit time.Duration) time.Duration {
	return time.Duration(r.random.Float64() * r.random.Float64() * float64(limit))
}

// kill is quicker than the rig's, which first looks through every process.
func kill(id proc.ID) { _ = proc.Signal(id, syscall.SIGKILL) } // it may have ended

func (r *run) identify(pid int) proc.ID {
	info, err := proc.Lookup(pid)
	if err != nil {
		r.t.Fatal(err)
	}
	return info.ID
}

// launch opens a terminal, checks the layout, and recovers whatever is offered.
func (r *run) launch() {
	term := r.Open()
	rig.Eventually(r.t, "a screen", func() bool { return term.Shows("Recover sessions") || term.Shows("ctrl+b") })
	r.checkLayout()
	term.Press("enter")
}

func (r *run) killDuringStart() {
	server := r.identify(r.OpenWindow(rig.Window{Argv: []string{"paneward", "server"}}).PID())
	time.Sleep(r.pause(80 * time.Millisecond))
	kill(server)
}

func (r *run) killDuringRecovery() {
	r.launch()
	time.Sleep(r.pause(200 * time.Millisecond))
}

func (r *run) killEverything() {
	r.launch()
	r.underTraffic(r.pause(trafficLimit), r.Crash)
}

func (r *run) killTheServer() {
	r.launch()
	for range 1 + r.random.IntN(2) {
		before, server := r.checkLayout(), r.identify(r.ServerPID())
		r.underTraffic(r.pause(trafficLimit), func() { kill(server) })
		r.checkSurvivors(before, server)
	}
}

// killDuring kills the server while it carries out a restart or a quit.
func (r *run) killDuring(command string) {
	r.launch()
	r.underTraffic(r.pause(trafficLimit), func() {})
	before, server := r.checkLayout(), r.identify(r.ServerPID())
	settled := r.readLedger()
	timer := time.AfterFunc(r.pause(60*time.Millisecond), func() { kill(server) })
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

// underTraffic changes the layout without rest, and strikes after the delay.
func (r *run) underTraffic(delay time.Duration, strike func()) {
	var over atomic.Bool
	var traffic sync.WaitGroup
	traffic.Go(func() {
		for !over.Load() {
			r.changeLayout()
		}
	})
	time.Sleep(delay)
	over.Store(true) // the command under way meets the kill
	strike()
	traffic.Wait()
}

func (r *run) changeLayout() {
	ask := func(args ...string) (string, bool) {
		result := r.Try(args...)
		if result.Code == 0 {
			r.commands++
		}
		return strings.TrimSpace(result.Stdout), result.Code == 0
	}
	opened := func(id string, ok bool) {
		if _, taken := r.open[id]; ok && (taken || r.closed[id]) {
			r.t.Errorf("the id %s was given out twice", id)
		} else if ok {
			r.open[id] = ""
		}
	}
	panes := slices.Sorted(maps.Keys(r.open))
	if len(panes) < 2 {
		opened(ask("new", "--", "claude"))
		return
	}
	pane, other := panes[r.random.IntN(len(panes))], panes[r.random.IntN(len(panes))]
	switch choice := r.random.IntN(8); {
	case choice == 0 || len(panes) >= mostPanes:
		delete(r.open, pane)
		r.closing[pane] = time.Now()
		_, r.closed[pane] = ask("close", pane)
	case choice == 1:
		opened(ask("new", "--", "claude"))
	case choice == 2:
		opened(ask("split", "--pane", pane))
	case choice == 3:
		name := fmt.Sprint("kept-", r.random.Uint32())
		if _, ok := ask("snapshots", "save", name); ok {
			r.snapshots = append(r.snapshots, name)
		}
	case choice < 6 && r.workspaces[other] != "":
		r.open[pane] = ""
		if _, ok := ask("move", pane, r.workspaces[other]); ok {
			r.open[pane] = r.workspaces[other]
		}
	default:
		ask("focus", pane)
	}
}
