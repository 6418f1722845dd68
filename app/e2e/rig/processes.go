package rig

import (
	"cmp"
	"os"
	"slices"
	"syscall"

	"github.com/paneward/paneward/pane/proc"
)

// markVar is in the environment of all that a machine starts, with a value of
// that machine's own, so its daemons are found although they have left our tree.
const markVar = "RIG_MACHINE"

// Processes lists the machine's running processes, parents before children:
// those with its mark, and their descendants.
func (m *Machine) Processes() []proc.Info {
	all := map[int]proc.Info{}
	marked := map[int]bool{}
	self, _ := proc.Lookup(os.Getpid()) // without it, no process is passed over
	for _, p := range proc.All() {
		if p.ID.Start < self.ID.Start {
			continue // older than the tests, which spares reading most environments
		}
		all[p.ID.PID] = p
		env, _ := proc.Environ(p.ID.PID) // one that cannot be read is not ours
		marked[p.ID.PID] = slices.Contains(env, markVar+"="+m.root)
	}
	for _, term := range m.terminals {
		// A window's program is ours even if it has cleared its environment.
		marked[term.PID()] = marked[term.PID()] || !term.Exited()
	}
	var ours []proc.Info
	depth := map[int]int{}
	for pid, p := range all {
		for up, steps := pid, 1; up > 1 && steps <= len(all); up, steps = all[up].Parent, steps+1 {
			if marked[up] {
				depth[pid] = steps
			}
		}
		if depth[pid] > 0 {
			ours = append(ours, p)
		}
	}
	slices.SortFunc(ours, func(a, b proc.Info) int {
		return cmp.Or(depth[a.ID.PID]-depth[b.ID.PID], a.ID.PID-b.ID.PID)
	})
	return ours
}

// Crash cuts the power. Everything is frozen before anything is killed, so no
// process sees another die: no agent says goodbye, no server is restarted.
// The machine can be used again at once.
func (m *Machine) Crash() {
	m.t.Helper()
	// A process in the middle of exec shows no environment, so look twice.
	for quiet := 0; quiet < 2; quiet++ {
		var victims []proc.ID
		for grew := true; grew; {
			grew = false
			for _, p := range m.Processes() {
				m.freeze(p.ID) // parents first: one that is starting a child can't stop until the child has run
				if !slices.Contains(victims, p.ID) {
					victims, grew, quiet = append(victims, p.ID), true, -1
				}
			}
		}
		// Children first: the kernel wakes a stopped group that loses its parent.
		for _, id := range slices.Backward(victims) {
			_ = proc.Signal(id, syscall.SIGKILL)
		}
		Eventually(m.t, "the machine's processes to die", func() bool { return !slices.ContainsFunc(victims, lingers) })
	}
}

// Signal signals one of the machine's processes, and refuses any other. It returns once a SIGSTOP has taken hold.
func (m *Machine) Signal(pid int, sig syscall.Signal) {
	m.t.Helper()
	if sig == syscall.SIGSTOP {
		m.freeze(m.process(pid))
		return
	}
	check(m.t, proc.Signal(m.process(pid), sig))
}

// freeze stops a process. The signal goes to one thread, and while that waits for a core
// the others run on: long enough for a server to see its agent killed, and journal an exit.
func (m *Machine) freeze(id proc.ID) {
	m.t.Helper()
	if !poll(func() bool {
		_ = proc.Signal(id, syscall.SIGSTOP) // it may just have ended, or have been continued by another
		return frozen(id)
	}) {
		m.t.Errorf("process %d never stopped", id.PID) // not fatal: Crash has still to kill those that did
	}
}

// Kill ends one of the machine's processes with SIGKILL, and waits until it has gone.
func (m *Machine) Kill(pid int) {
	m.t.Helper()
	id := m.process(pid)
	check(m.t, proc.Signal(id, syscall.SIGKILL))
	Eventually(m.t, "a killed process to die", func() bool { return !lingers(id) })
}

// Running reports whether pid is one of the machine's processes.
func (m *Machine) Running(pid int) bool {
	return slices.ContainsFunc(m.Processes(), func(p proc.Info) bool { return p.ID.PID == pid })
}

func (m *Machine) process(pid int) proc.ID {
	m.t.Helper()
	for _, p := range m.Processes() {
		if p.ID.PID == pid {
			return p.ID
		}
	}
	m.t.Fatalf("process %d is not running on this machine", pid)
	return proc.ID{}
}

// ServerPID returns the server's pid, or 0 if none runs.
func (m *Machine) ServerPID() int {
	m.t.Helper()
	return m.Doctor().ServerPID
}

// KillServer kills the server alone, and returns the pid that it had.
func (m *Machine) KillServer() int {
	m.t.Helper()
	pid := m.ServerPID()
	m.Kill(pid)
	return pid
}

// AwaitNewServer waits for a server other than old.
func (m *Machine) AwaitNewServer(old int) {
	m.t.Helper()
	Eventually(m.t, "a new server", func() bool { pid := m.ServerPID(); return pid != 0 && pid != old })
}
