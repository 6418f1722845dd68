package mux

import (
	"os"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

// A pane is scanned only after it has printed, so an idle one costs nothing.
const (
	scanDelay = 250 * time.Millisecond
	scanRest  = 450 * time.Millisecond
)

// Where a pane's scans stand.
const (
	scansOver     int32 = iota
	scansBehind         // it has printed since the last
	scansCaughtUp       // one more is to come
)

// info is what the last scan of a pane's processes showed.
type info struct {
	cwd      string // of the foreground job
	reported string // by OSC 7
	checkout Checkout
	program  string
}

// notePrinting starts a pane's scans. It is for the goroutine that reads its output.
func (m *Mux) notePrinting(p *Pane, screen *Screen) {
	if screen.scans.Swap(scansBehind) == scansOver {
		m.loop.After(scanDelay, func() { m.scanWhilePrinting(p, screen) })
	}
}

// scanWhilePrinting scans once more after the last output has been seen to: a `cd` or a new child process may print nothing.
func (m *Mux) scanWhilePrinting(p *Pane, screen *Screen) {
	if p.closed {
		return
	}
	if !screen.scans.CompareAndSwap(scansCaughtUp, scansOver) {
		screen.scans.Store(scansCaughtUp)
		m.loop.After(scanRest, func() { m.scanWhilePrinting(p, screen) })
	}
	m.Scan(p)
}

// Scan brings a pane's folder, branch and program up to date.
func (m *Mux) Scan(p *Pane) {
	if p.closed || p.process == nil {
		return
	}
	m.loop.Emit(change.ScanDue{Pane: p.id})
	screen, process, last, dir, keepsDir := p.screen, p.Process(), p.info, p.dir, p.keepsDir
	// `cd web && npm start` has to run again from where it began.
	pinned := p.role == machine.Command && p.rcFiles && p.command != nil
	m.loop.Do(func() loop.Step {
		hostname, _ := os.Hostname() // a laptop's changes with its network
		now := info{cwd: foregroundDir(m.machine, screen.Screen, process), reported: screen.Terminal().DirOn(hostname)}
		switch {
		case pinned:
		case now.reported != last.reported && posix.IsDir(now.reported):
			dir = now.reported
		case now.cwd != last.cwd && now.cwd != "" && !keepsDir && !sameDir(now.cwd, dir):
			dir = now.cwd
		}
		now.checkout = findCheckout(dir)
		if leader, found := machine.ForegroundJob(m.machine, screen.Screen, process); found {
			now.program = leader.Name
		}
		if now == last {
			return nil
		}
		return func() {
			if !p.closed && p.Process() == process && now != p.info {
				p.info = now
				p.SetDir(dir)
			}
		}
	})
}

// DirFinder returns a function, for outside Update, that says which folder a
// pane is in at that very moment: the user may have typed `cd` since the last scan.
func (m *Mux) DirFinder(p *Pane) func() string {
	screen, process, known, scanned, home := p.screen, p.Process(), p.dir, p.info.cwd, m.settings.Home()
	return func() string {
		if process.PID != 0 {
			if cwd := foregroundDir(m.machine, screen.Screen, process); cwd != scanned && cwd != "" {
				return cwd
			}
		}
		if posix.IsDir(known) {
			return known
		}
		return home
	}
}

// foregroundDir is the folder of the job that has the keyboard, or "" if it has been deleted.
func foregroundDir(m machine.Machine, screen machine.Screen, own journal.Process) string {
	group, _ := screen.Foreground()
	for _, pid := range []int{group, own.PID} {
		if cwd := m.Cwd(pid); posix.IsDir(cwd) {
			return cwd
		}
	}
	return ""
}

// sameDir lets a pane keep a path through a symbolic link as the user wrote it.
func sameDir(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
