//go:build torture

package torture

import "github.com/paneward/paneward/app/e2e/rig"

// removable lists what a user or a clean-up script may take from the state folder.
var removable = []string{".", "*", "paneward*.db*", "paneward.db", "paneward.db-wal", "paneward.db-shm", "write.lock", "bin", "kept"}

var sockets = []string{"server.sock", "keeper.sock", "*.sock"}

// mishap has something go wrong under traffic. Once doctor is content again, the
// panes must outlive the server, and the round's crash must lose nothing.
func (r *run) mishap(strike func()) {
	r.launch()
	before, server := r.checkLayout(), r.identify(r.ServerPID())
	r.underTraffic(r.delay(trafficLimit), strike)
	r.awaitHealth()
	if now := r.ServerPID(); now != server.PID {
		r.t.Errorf("server %d gave way to %d", server.PID, now)
	}
	if r.random.IntN(2) == 0 {
		r.underTraffic(r.delay(trafficLimit), func() { kill(server) })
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
