package keeper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

// A crash counts for more the sooner it comes, so that a loop is cut short at
// once, while someone who kills the server a few times by hand gets it back each time.
const (
	quickLife  = 2 * time.Second
	steadyLife = 10 * time.Second // a server that lives this long resets the score
	// A crash within quickLife adds this much to the score, and any other adds one.
	quickCrashScore = 3
	// At maxCrashScore, the next start is left to the user.
	maxCrashScore = 5 * quickCrashScore
)

// supervisor is the daemon's memory of its servers.
type supervisor struct {
	binary      string // of the latest server
	successor   string // the binary that it asked to be replaced by
	restartData []byte // what it left for that one
	retired     bool   // it wants no successor
	lastHello   time.Time
	serverGone  chan struct{}
	stopTrying  context.CancelFunc
	crashes     int // in a row
	crashScore  int
	gaveUp      bool
	cause       string
}

// serverArrived records a hello and returns the welcome.
func (s *supervisor) serverArrived(greeting hello, now time.Time) wire.Message {
	if s.stopTrying != nil {
		s.stopTrying()
	}
	reply := wire.Encode(kindWelcome, welcome{Version: version, PID: os.Getpid(), Crashes: s.crashes, Restarted: s.successor != ""})
	reply.Data = s.restartData
	if s.gaveUp { // the user ran paneward again, so start counting afresh
		s.crashScore = 0
	}
	*s = supervisor{binary: greeting.Binary, lastHello: now, serverGone: make(chan struct{}), crashes: s.crashes, crashScore: s.crashScore}
	return reply
}

// countDeparture notes the end of a server's connection.
func (s *supervisor) countDeparture(now time.Time) {
	close(s.serverGone)
	life := now.Sub(s.lastHello)
	if s.successor != "" || life >= steadyLife {
		s.crashes, s.crashScore = 0, 0
	}
	if s.successor == "" {
		s.countCrash(life)
	}
}

func (s *supervisor) countCrash(life time.Duration) {
	s.crashes++
	if life < quickLife {
		s.crashScore += quickCrashScore
	} else {
		s.crashScore++
	}
}

// isLastTry reports whether one more quick crash would make the keeper give up.
func (s *supervisor) isLastTry() bool {
	return !s.gaveUp && s.crashScore+quickCrashScore >= maxCrashScore
}

func (d *daemon) status() status {
	d.mu.Lock()
	defer d.mu.Unlock()
	return status{GaveUp: d.gaveUp, Cause: d.cause}
}

// expectRestart needs d.mu.
func (d *daemon) expectRestart(m wire.Message) error {
	binary, err := wire.Decode[string](m)
	if err != nil {
		return err
	}
	d.successor, err = exec.LookPath(binary)
	if err != nil {
		return fmt.Errorf("cannot restart: %w; reinstall paneward", err)
	}
	d.restartData = m.Data
	d.sendToServer(wire.Message{Kind: kindDone})
	return nil
}

// serverLeft needs d.mu.
func (d *daemon) serverLeft(now time.Time) {
	d.countDeparture(now)
	switch {
	case d.closed:
	case d.retired:
		d.shutdown()
	case d.successor != "":
		d.replaceServer(d.successor)
	default:
		d.log.Warn("the server died", "crashes", d.crashes)
		d.replaceServer(d.binary)
	}
}

// replaceServer needs d.mu. If an upgrade fails to start, the next try is with
// the binary that last worked.
func (d *daemon) replaceServer(binary string) {
	if d.crashScore >= maxCrashScore {
		d.log.Error("the server keeps crashing; the panes are held until paneward is run again")
		d.gaveUp = true
		d.exitIfIdle()
		return
	}
	if _, err := exec.LookPath(binary); err != nil {
		binary = d.dir.Self()
	}
	ctx, cancel := context.WithCancel(context.Background())
	d.stopTrying = cancel
	go func() {
		defer cancel()
		err := startServer(ctx, d.dir, binary)
		d.mu.Lock()
		defer d.mu.Unlock()
		if ctx.Err() != nil || d.closed {
			return // a server said hello, and its fate is counted when it leaves
		}
		d.log.Error("the server did not start", "error", err)
		d.countCrash(0)
		d.cause = err.Error()
		d.replaceServer(d.binary)
	}()
}

// startServer returns when ctx is cancelled by a server's hello, or else with why none came.
func startServer(ctx context.Context, dir statedir.Dir, binary string) error {
	ctx, cancel := context.WithTimeout(ctx, 3*patience)
	defer cancel()
	// The last server holds its lock until it has quite gone.
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := dir.StartServer(ctx, binary)
		if err == nil {
			return awaitHello(ctx)
		}
		if !errors.Is(err, statedir.ErrLocked) {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.New("no server came for the panes")
		case <-time.After(pause):
		}
	}
}

// awaitHello allows for a server that is ready before it has connected to us.
func awaitHello(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
	return errors.New("the server started but did not come for the panes")
}

// The reasons why no other server is coming.
var (
	ErrNoKeeper = errors.New("the server stopped unexpectedly")
	ErrGaveUp   = errors.New("the server keeps crashing")
)

// Expecting tells a client whose server has gone whether to wait for another.
// It returns nil while the keeper is starting one, and otherwise what to tell the user.
func Expecting(dir statedir.Dir) error {
	st, err := askStatus(dir)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, statedir.ErrNoSocket):
		return silent(dir)
	case err != nil:
		return fmt.Errorf("%w; run paneward to recover your sessions (log: %s)", ErrNoKeeper, dir.LogPath())
	case !st.GaveUp:
		return nil
	case st.Cause != "":
		st.Cause = " (" + st.Cause + ")"
	}
	return fmt.Errorf("%w%s; your panes are still running, so run paneward to try again (log: %s)", ErrGaveUp, st.Cause, dir.LogPath())
}

func askStatus(dir statedir.Dir) (status, error) { return ask[status](dir, kindStatus) }

// ask puts a question that needs no server.
func ask[T any](dir statedir.Dir, question wire.Kind) (none T, err error) {
	socket, err := dial(dir)
	if err != nil {
		return none, err
	}
	conn := wire.NewConn(socket)
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	if err := conn.Send(wire.Message{Kind: question}); err != nil {
		return none, err
	}
	m, err := conn.Receive()
	if err != nil {
		return none, err
	}
	return wire.Decode[T](m)
}
