// Package fake is a machine with no operating system behind it, and its keeper.
// Its processes do only what a test makes them do, and it blocks on nothing but
// channels, so it works under testing/synctest.
package fake

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
)

// Machine implements machine.Machine. It outlasts the servers that run on it.
type Machine struct {
	t *testing.T

	mu        sync.Mutex
	boot      int
	lastPID   int
	processes map[int]*Process
	panes     map[string]*Process // each pane's newest
	reads     int
	ran       [][]string
	idle      []byte // the idle screens of a restart
}

// New returns a machine that fails the test if it is asked something slow from Update.
func New(t *testing.T) *Machine {
	return &Machine{t: t, processes: map[int]*Process{}, panes: map[string]*Process{}}
}

// slow begins every method that would read /proc or wait. The caller unlocks.
func (m *Machine) slow() {
	var callers [48]uintptr
	for _, pc := range callers[:runtime.Callers(2, callers[:])] {
		if strings.HasSuffix(runtime.FuncForPC(pc).Name(), "loop.model.Update") {
			m.t.Errorf("Update waited for the machine:\n%s", debug.Stack())
		}
	}
	m.mu.Lock()
	m.reads++
}

// Reads counts the calls that would have read /proc or waited.
func (m *Machine) Reads() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.reads
}

// Pane returns the running process of a pane, or nil.
func (m *Machine) Pane(id string) *Process {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.panes[id]; p != nil && m.processes[p.id.PID] == p {
		return p
	}
	return nil
}

// PowerCut ends every process at once, and tells nobody.
func (m *Machine) PowerCut() {
	for _, p := range m.leaders() {
		p.tty.detach()
		p.HangUp()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.boot++
}

// leaders lists the panes' running processes, the oldest first.
func (m *Machine) leaders() []*Process {
	m.mu.Lock()
	defer m.mu.Unlock()
	leaders := slices.DeleteFunc(slices.Collect(maps.Values(m.processes)), func(p *Process) bool { return p.tty.leader != p })
	slices.SortFunc(leaders, func(a, b *Process) int { return a.id.PID - b.id.PID })
	return leaders
}

// start needs m.mu.
func (m *Machine) start(on *tty, spec machine.Spec) *Process {
	m.lastPID++
	id := proc.ID{PID: m.lastPID, Start: uint64(m.lastPID), Boot: fmt.Sprint("fake-", m.boot)}
	p := &Process{Spec: spec, machine: m, id: id, started: time.Now(), tty: on, done: make(chan struct{})}
	m.processes[id.PID] = p
	on.jobs = append(on.jobs, p)
	return p
}

// NewScreen implements machine.Machine.
func (m *Machine) NewScreen(terminal *vt.Terminal, on pane.Callbacks) machine.Screen {
	return &screen{machine: m, terminal: terminal, on: on}
}

// SetNote implements machine.Machine.
func (m *Machine) SetNote(pane string, note []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.panes[pane].tty.note = note
}

// Spawn implements machine.Machine. The folder has to exist on the real disk.
func (m *Machine) Spawn(spec machine.Spec) (pane.Process, error) {
	m.slow()
	defer m.mu.Unlock()
	if !posix.IsDir(spec.Dir) {
		return nil, errors.New("folder is missing: " + spec.Dir)
	}
	on := &tty{machine: m}
	on.leader = m.start(on, spec)
	m.panes[spec.Pane] = on.leader
	return on.leader, nil
}

func (m *Machine) find(pid int) *Process {
	m.slow()
	defer m.mu.Unlock()
	return m.processes[pid]
}

// Wait implements machine.Machine.
func (m *Machine) Wait(ctx context.Context, id journal.Process) error {
	p := m.find(id.PID)
	if p == nil {
		return nil
	}
	select {
	case <-p.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Signal implements machine.Machine. Every signal is fatal.
func (m *Machine) Signal(id journal.Process, sig syscall.Signal) error {
	p := m.find(id.PID)
	if p == nil {
		return proc.ErrGone
	}
	p.End(pane.Exit{Signal: sig})
	return nil
}

// Continue implements machine.Machine.
func (m *Machine) Continue(leader journal.Process) {
	if p := m.find(leader.PID); p != nil {
		p.Stopped.Store(false)
	}
}

// Alive implements machine.Machine.
func (m *Machine) Alive(p journal.Process) bool {
	info, err := m.Lookup(p.PID)
	return err == nil && journal.Process(info.ID) == p
}

// Lookup implements machine.Machine.
func (m *Machine) Lookup(pid int) (proc.Info, error) {
	p := m.find(pid)
	if p == nil {
		return proc.Info{}, proc.ErrGone
	}
	return proc.Info{ID: p.id, Parent: p.parent, Group: p.id.PID, TTY: p.Device(), Started: p.started}, nil
}

// Cwd implements machine.Machine.
func (m *Machine) Cwd(pid int) string {
	m.slow()
	defer m.mu.Unlock()
	if p := m.processes[pid]; p != nil {
		return p.Dir
	}
	return ""
}

// Argv implements machine.Machine.
func (m *Machine) Argv(pid int) []string {
	if p := m.find(pid); p != nil {
		return p.Command
	}
	return nil
}

// EndSessions implements machine.Machine. Nothing here outlives its pane's hang-up.
func (m *Machine) EndSessions(leaders []journal.Process) { machine.WaitFor(m, pane.Grace, leaders...) }

// Environ implements machine.Machine.
func (m *Machine) Environ(pid int) []string {
	if p := m.find(pid); p != nil {
		return p.Host.Env
	}
	return nil
}

// Redirected implements machine.Machine. There are no pipes here.
func (*Machine) Redirected(int) bool { return false }

// Device implements machine.Machine.
func (m *Machine) Device(tty string) uint64 {
	m.slow()
	defer m.mu.Unlock()
	device, _ := strconv.ParseUint(tty, 10, 64)
	return device
}

// JobPrograms implements machine.Machine. Every job is one process.
func (m *Machine) JobPrograms(_, group int) []string {
	argv := m.Argv(group)
	return argv[:min(len(argv), 1)]
}

// FindAgent implements machine.Machine. It knows an agent by its command, and never its id.
func (m *Machine) FindAgent(_ hooks.Host, pid int, _ hooks.Sighting) hooks.Sighting {
	m.slow()
	defer m.mu.Unlock()
	p := m.processes[pid]
	if p == nil || hooks.Recognize(p.Command) == nil {
		return hooks.Sighting{}
	}
	return hooks.Sighting{Agent: hooks.Recognize(p.Command), Owner: p.Owner(), Launch: journal.Launch{Argv: p.Command, Dir: p.Dir}}
}

// LoginTrouble implements machine.Machine. No login ever ends here.
func (*Machine) LoginTrouble([]string) string { return "" }
