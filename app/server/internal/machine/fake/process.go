package fake

import (
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
)

// Process is a pane's own process, or a job that one has started. It implements pane.Process.
type Process struct {
	machine.Spec
	// Stopped is for a test to set, and for Continue to clear.
	Stopped atomic.Bool

	machine *Machine
	id      proc.ID
	parent  int
	started time.Time
	tty     *tty
	done    chan struct{}
	exit    pane.Exit
}

// tty is a PTY. The machine's lock guards it.
type tty struct {
	machine *Machine
	leader  *Process
	jobs    []*Process // those running; the last has the keyboard
	screen  *screen
	typed   []byte
	note    []byte
}

func (t *tty) detach() {
	t.machine.mu.Lock()
	defer t.machine.mu.Unlock()
	if t.screen != nil {
		t.screen.unlink()
	}
}

// Run starts a job in the foreground of the process's pane.
func (p *Process) Run(command ...string) *Process {
	p.machine.mu.Lock()
	defer p.machine.mu.Unlock()
	spec := p.Spec
	spec.Program = machine.Program{Role: machine.Command, Command: command}
	job := p.machine.start(p.tty, spec)
	job.parent = p.id.PID
	return job
}

// Chdir moves the process to another folder, which the server may be reading just then.
func (p *Process) Chdir(dir string) {
	p.machine.mu.Lock()
	defer p.machine.mu.Unlock()
	p.Dir = dir
}

// Print is output from the process.
func (p *Process) Print(text string) {
	p.machine.mu.Lock()
	s := p.tty.screen
	p.machine.mu.Unlock()
	if s != nil {
		effects := s.terminal.Write([]byte(text))
		s.on.Output()
		s.on.Effects(effects)
	}
}

// Typed is all the input that the process's pane has sent.
func (p *Process) Typed() string {
	p.machine.mu.Lock()
	defer p.machine.mu.Unlock()
	return string(p.tty.typed)
}

// End ends the process, if it still runs.
func (p *Process) End(exit pane.Exit) {
	p.machine.mu.Lock()
	defer p.machine.mu.Unlock()
	p.end(exit)
}

func (p *Process) end(exit pane.Exit) {
	if p.Running() {
		p.exit = exit
		delete(p.machine.processes, p.id.PID)
		p.tty.jobs = slices.DeleteFunc(slices.Clone(p.tty.jobs), func(job *Process) bool { return job == p })
		close(p.done)
	}
}

// Running reports whether the process has not ended.
func (p *Process) Running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// Owner is the process as the journal names it.
func (p *Process) Owner() journal.Process { return journal.Process(p.id) }

// Device is that of its terminal.
func (p *Process) Device() uint64 { return uint64(p.tty.leader.id.PID) }

// HangUp implements pane.Process. It ends the pane's jobs too.
func (p *Process) HangUp() {
	p.machine.mu.Lock()
	defer p.machine.mu.Unlock()
	for _, job := range p.tty.jobs {
		job.end(pane.Exit{Signal: syscall.SIGHUP})
	}
}

// Master implements pane.Process. Only a real screen would use it.
func (*Process) Master() *os.File { return nil }

// ID implements pane.Process.
func (p *Process) ID() proc.ID { return p.id }

// TTY implements pane.Process.
func (p *Process) TTY() string { return strconv.FormatUint(p.Device(), 10) }

// Done implements pane.Process.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit implements pane.Process.
func (p *Process) Exit() pane.Exit { return p.exit }
