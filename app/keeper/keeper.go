package keeper

import (
	"errors"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/app/internal/descriptors"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
)

// Keeper is the server's handle on the keeper process, which it replaces if
// that dies. It is safe for concurrent use. A server that exits without
// Retire, Shutdown or Restart has crashed, and the keeper starts another.
type Keeper struct {
	dir statedir.Dir
	log *slog.Logger

	exchanging sync.Mutex // held through each exchange with the keeper; taken before mu
	link       *link

	mu            sync.Mutex // never held while waiting
	pid           int
	processes     map[proc.ID]*process
	newest        map[string]*process // by pane
	unsentNotes   map[*process]bool
	unsentHangUps []proc.ID
	spawning      int
	flushing      bool
	closed        bool
	retrying      bool
	retryDelay    time.Duration
	news          chan error
}

// Handover is what a new server finds. The zero value is a fresh start.
type Handover struct {
	// Held has at most one entry for each pane. The server must attach or hang up each.
	Held []Held
	// Crashes counts the servers that died in a row, each soon after the one before.
	Crashes int
	// Restarted means that the last server asked for this one.
	Restarted bool
	// Parcel is the data that it gave to Restart: the screens of panes that have no process.
	Parcel []byte
}

// Held is a process that outlived its server. If it exited in the gap it is
// Done already, and its last output is still there to be read.
type Held struct {
	Pane       string
	Process    pane.Process
	Note       []byte // what the last server gave to SetNote; nil if nothing
	Cols, Rows int    // the PTY's size
}

// Connect reaches the keeper or starts one. The caller must hold the server's claim.
func Connect(dir statedir.Dir, log *slog.Logger) (*Keeper, Handover, error) {
	l, err := openLink(dir)
	if err != nil {
		return nil, Handover{}, err
	}
	k := &Keeper{
		dir: dir, log: log, link: l, pid: l.welcome.PID, news: make(chan error, 1),
		processes: map[proc.ID]*process{}, newest: map[string]*process{}, unsentNotes: map[*process]bool{},
	}
	handover := Handover{Crashes: l.welcome.Crashes, Restarted: l.welcome.Restarted, Parcel: l.restartData}
	for _, m := range l.held {
		p, err := k.register(m)
		if err != nil {
			log.Error("cannot take over a pane", "error", err)
			continue
		}
		held := Held{Pane: p.record.Pane, Process: p}
		if len(m.Data) > 0 {
			held.Note = m.Data
		}
		held.Cols, held.Rows = ptySize(m.File)
		handover.Held = append(handover.Held, held)
	}
	l.held, l.restartData = nil, nil
	go k.listen(l)
	return k, handover, nil
}

func ptySize(master *os.File) (cols, rows int) {
	cols, rows = 80, 24
	if raw, err := master.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if size, err := unix.IoctlGetWinsize(int(fd), unix.TIOCGWINSZ); err == nil && size.Col > 0 && size.Row > 0 {
				cols, rows = int(size.Col), int(size.Row)
			}
		})
	}
	return cols, rows
}

// PID returns the keeper's pid.
func (k *Keeper) PID() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.pid
}

// Replacements yields nil each time that a lost keeper has been replaced, or else why that has failed so far.
func (k *Keeper) Replacements() <-chan error { return k.news }

// Spawn starts a process for a pane. It waits for the exec, about a millisecond.
func (k *Keeper) Spawn(paneID string, spec pane.Spec) (pane.Process, error) {
	k.mu.Lock()
	running := len(k.processes) + k.spawning
	k.spawning++
	k.mu.Unlock()
	defer func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.spawning--
	}()
	if err := descriptors.RoomForPane(running); err != nil {
		return nil, err
	}
	a := k.ask(wire.Encode(kindSpawn, spawn{Pane: paneID, Argv: spec.Argv, Env: spec.Env, Dir: []byte(spec.Dir), Cols: spec.Cols, Rows: spec.Rows,
		CellWidth: spec.CellWidth, CellHeight: spec.CellHeight}))
	if a.err != nil {
		return nil, a.err
	}
	return a.process, nil
}

// SetNote has the keeper store what the next server must know to adopt a pane, such
// as its modes. The keeper never parses a note, and keeps it with the pane's newest process.
// SetNote never blocks, and takes over note. Notes stay in memory until replaced:
// a server that finds a large or short-lived one should set another.
func (k *Keeper) SetNote(paneID string, note []byte) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if p := k.newest[paneID]; p != nil {
		p.note = note
		k.unsentNotes[p] = true
		k.flushSoon()
	}
}

// Restart delivers every note, and has the keeper run `binary server` as soon as
// this process has exited, which it should now do. That server gets data as its Parcel,
// unless it is too large. After an error, all goes on as before.
func (k *Keeper) Restart(binary string, data []byte) error {
	request := wire.Encode(kindRestart, binary)
	request.Data = data
	err := k.ask(request).err
	if errors.Is(err, wire.ErrTooLarge) && data != nil {
		return k.Restart(binary, nil)
	}
	return err
}

// Retire has the keeper finish the Shutdown to come if this process dies before it.
func (k *Keeper) Retire() error { return k.ask(wire.Message{Kind: kindRetire}).err }

// Shutdown ends every pane's session and the keeper, and returns when the panes'
// processes are gone. Their exits are not reported. It serves both a quit and a
// SIGTERM or SIGHUP; telling those apart in the journal is the caller's job.
func (k *Keeper) Shutdown() {
	k.mu.Lock()
	k.closed = true
	processes := slices.Collect(maps.Values(k.processes))
	k.mu.Unlock()
	var leaders []proc.ID
	for _, p := range processes {
		leaders = append(leaders, p.ID())
		_ = p.master.Close()
	}
	if k.ask(wire.Message{Kind: kindShutdown}).err != nil {
		pane.EndSessions(pane.Grace, leaders...)
	}
}

// ask sends a request behind everything queued, and once more if the keeper died meanwhile.
func (k *Keeper) ask(request wire.Message) answer {
	defer continueIfStopped(k.dir).Stop()
	k.exchanging.Lock()
	defer k.exchanging.Unlock()
	var a answer
	for range 2 {
		a = answer{err: k.flush()}
		if a.err == nil {
			a = k.link.ask(request)
		}
		if !errors.Is(a.err, errLost) {
			break
		}
	}
	return a
}

// listen reads what one keeper says.
func (k *Keeper) listen(l *link) {
	for {
		m, err := l.conn.Receive()
		if err != nil {
			break
		}
		switch m.Kind {
		case kindExited:
			k.exited(m)
		case kindSpawned:
			// Registered here, because its exit may be the very next message.
			p, err := k.register(m)
			l.answers <- answer{process: p, err: err}
		case kindDone:
			l.answers <- answer{}
		case kindFailed:
			cause, _ := wire.Decode[string](m)
			l.answers <- answer{err: errors.New(cause)}
		}
	}
	_ = l.conn.Close()
	close(l.lost)
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.closed {
		k.log.Warn("lost the keeper; the panes go on")
		for _, p := range k.processes {
			p.watch()
		}
		k.flushSoon()
	}
}

func (k *Keeper) register(m wire.Message) (*process, error) {
	r, err := wire.Decode[record](m)
	if err != nil {
		_ = m.File.Close()
		return nil, err
	}
	p := &process{keeper: k, master: m.File, done: make(chan struct{}), record: r}
	if len(m.Data) < largeNote {
		p.note = m.Data
	}
	if r.Exit != nil {
		close(p.done)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if m.File == nil { // the kernel drops a descriptor that we have no room for
		k.unsentHangUps = append(k.unsentHangUps, r.ID)
		k.flushSoon()
		return nil, errors.New("too many open files for another pane; close some panes")
	}
	k.processes[r.ID], k.newest[r.Pane] = p, p
	return p, nil
}

func (k *Keeper) exited(m wire.Message) {
	r, _ := wire.Decode[record](m) // a record that cannot be read names no process
	k.mu.Lock()
	defer k.mu.Unlock()
	if p := k.processes[r.ID]; p != nil {
		p.finish(r.Exit)
	}
}
