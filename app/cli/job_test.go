package cli

import "testing"

// bsdStatus answers as syscall.WaitStatus does on macOS, where a stop by SIGSTOP counts as "continued".
type bsdStatus uint32

func (s bsdStatus) Exited() bool   { return s&0x7f == 0 }
func (s bsdStatus) Signaled() bool { return s&0x7f != 0x7f && s&0x7f != 0 }

func TestAnAgentStoppedByAnySignalHasNotExited(t *testing.T) {
	const sigkill, sigstop, sigtstp = 9, 17, 18
	for status, want := range map[bsdStatus]bool{sigstop<<8 | 0x7f: true, sigtstp<<8 | 0x7f: true, 0: false, 0x7f << 8: false, sigkill: false} {
		if got := isStop(status); got != want {
			t.Errorf("status %#x is a stop: %v, want %v", status, got, want)
		}
	}
}
