//go:build torture

package torture

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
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
	// A round that is listed twice comes twice as often.
	kills = append([]round{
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

// delay picks a wait up to limit. It favours short ones, since the first moments of anything are the busiest.
func (r *run) delay(limit time.Duration) time.Duration {
	return time.Duration(r.random.Float64() * r.random.Float64() * float64(limit))
}

// launch opens a terminal, checks the layout, and recovers whatever is offered.
func (r *run) launch() {
	term := r.Open()
	rig.Eventually(r.t, "a screen", func() bool { return term.Shows("Recover sessions") || term.Shows("ctrl+b") })
	r.checkLayout()
	term.Press("enter")
}

// keepIfFailed leaves what it takes to understand a failure and to play its rounds again.
func (r *run) keepIfFailed(seed, total int) {
	if !r.t.Failed() {
		return
	}
	r.Crash()
	folder := must(os.MkdirTemp("", "paneward-torture-"))
	again := fmt.Sprintf("PANEWARD_TORTURE_CUTS=%s PANEWARD_TORTURE_SEED=%d make torture ROUNDS=%d TESTFLAGS=\"-run '%s$$'\"\n",
		os.Getenv("PANEWARD_TORTURE_CUTS"), seed, total, r.t.Name())
	err := os.WriteFile(filepath.Join(folder, "seed"), []byte(again), 0o600)
	said, copyErr := exec.Command("cp", "-Rp", r.State().Path, ledgerFile(r.Home), folder).CombinedOutput()
	r.t.Logf("the seed, the ledger and the state folder with its log are in %s %s", folder, said)
	if err != nil || copyErr != nil {
		r.t.Log(err, copyErr)
	}
}
