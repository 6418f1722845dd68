//go:build torture

package torture

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/paneward/paneward/app/e2e/rig"
)

// removable lists what a user or a clean-up script may take from the state folder.
var removable = []string{".", "*", "paneward*.db*", "paneward.db", "paneward.db-wal", "paneward.db-shm", "write.lock", "bin", "kept"}

var sockets = []string{"server.sock", "keeper.sock", "*.sock"}

// mishap has something go wrong under traffic. Once doctor is content again, the
// panes must outlive the server, and the round's crash must lose nothing.
func (r *run) mishap(strike func()) {
	r.launch()
	before, server := r.checkLayout(), r.identify(r.ServerPID())
	r.underTraffic(r.pause(trafficLimit), strike)
	r.awaitHealth()
	if now := r.ServerPID(); now != server.PID {
		r.t.Errorf("server %d gave way to %d", server.PID, now)
	}
	if r.random.IntN(2) == 0 {
		r.underTraffic(r.pause(trafficLimit), func() { kill(server) })
		r.checkSurvivors(before, server)
	}
}

func (r *run) awaitHealth() {
	var health rig.Health
	defer func() {
		if health.Code != 0 {
			r.t.Logf("doctor: %+v", health)
		}
	}()
	rig.Eventually(r.t, "doctor to be content", func() bool {
		health = r.Doctor()
		return health.Code == 0
	})
}

func (r *run) removeOneOf(patterns []string) {
	pattern := patterns[r.random.IntN(len(patterns))]
	r.t.Log("removing ", pattern)
	r.mishap(func() { r.RemoveState(pattern) })
}

func (r *run) killTheKeeper() {
	r.mishap(func() { kill(r.identify(r.Doctor().KeeperPID)) })
}

// keepIfFailed leaves what it takes to understand a failure and to play its rounds again.
func (r *run) keepIfFailed(seed, total int) {
	if !r.t.Failed() {
		return
	}
	r.Crash()
	folder := must(os.MkdirTemp("", "paneward-torture-"))
	again := fmt.Sprintf("PANEWARD_TORTURE_SEED=%d make torture ROUNDS=%d TESTFLAGS=\"-run '%s$$'\"\n", seed, total, r.t.Name())
	err := os.WriteFile(filepath.Join(folder, "seed"), []byte(again), 0o600)
	said, copyErr := exec.Command("cp", "-Rp", r.State().Path, ledgerFile(r.Home), folder).CombinedOutput()
	r.t.Logf("the seed, the ledger and the state folder with its log are in %s %s", folder, said)
	if err != nil || copyErr != nil {
		r.t.Log(err, copyErr)
	}
}
