package fake

import (
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
)

// screen implements machine.Screen. The machine's lock guards it.
type screen struct {
	machine  *Machine
	terminal *vt.Terminal
	on       pane.Callbacks

	process *Process
	unsent  []byte
}

func (s *screen) Terminal() *vt.Terminal { return s.terminal }
func (s *screen) Resize(cols, rows int)  { s.terminal.ResizeLater(cols, rows) }

// A fake PTY has no size and no line discipline.
func (*screen) Nudge()        {}
func (*screen) LeaveRawMode() {}
func (*screen) MendLineMode() {}

func (s *screen) Attach(process pane.Process) {
	p := process.(*Process)
	s.machine.mu.Lock()
	defer s.machine.mu.Unlock()
	s.process, p.tty.screen = p, s
	p.tty.typed, s.unsent = append(p.tty.typed, s.unsent...), nil
	go func() {
		<-p.done
		s.machine.mu.Lock()
		attached := s.process == p
		if attached {
			s.unlink()
		}
		s.machine.mu.Unlock()
		if attached {
			s.on.Exit(p, p.exit)
			p.HangUp()
		}
	}()
}

// unlink needs the lock.
func (s *screen) unlink() (was *Process) {
	was, s.process = s.process, nil
	if was != nil {
		was.tty.screen = nil
	}
	return was
}

func (s *screen) HangUp() {
	s.machine.mu.Lock()
	was := s.unlink()
	s.machine.mu.Unlock()
	if was != nil {
		was.HangUp()
	}
}

func (s *screen) Release() []byte {
	s.machine.mu.Lock()
	defer s.machine.mu.Unlock()
	s.unlink()
	return nil
}

func (s *screen) Write(input []byte) (int, error) {
	s.machine.mu.Lock()
	defer s.machine.mu.Unlock()
	if s.process == nil {
		s.unsent = append(s.unsent, input...)
	} else {
		s.process.tty.typed = append(s.process.tty.typed, input...)
	}
	return len(input), nil
}

func (s *screen) Foreground() (int, error) {
	s.machine.mu.Lock()
	defer s.machine.mu.Unlock()
	if s.process == nil || len(s.process.tty.jobs) == 0 {
		return 0, proc.ErrGone
	}
	jobs := s.process.tty.jobs
	return jobs[len(jobs)-1].id.PID, nil
}
