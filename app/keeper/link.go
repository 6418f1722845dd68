package keeper

import (
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/internal/keepersocket"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/proc"
)

// errLost means that the keeper died, or stopped answering, during an exchange.
var errLost = errors.New("lost the keeper process; try again")

// link is the server's connection to one keeper.
type link struct {
	conn        *wire.Conn
	welcome     welcome
	restartData []byte
	held        []wire.Message // the kindHeld messages that came before the welcome
	answers     chan answer
	lost        chan struct{}
}

type answer struct {
	process *process // for a spawn
	err     error
}

// openLink reaches the folder's keeper, or starts one.
func openLink(dir statedir.Dir) (*link, error) {
	defer continueIfStopped(dir).Stop()
	conn, err := reach(dir)
	if err == nil {
		var l *link
		l, err = handshake(conn, dir)
		if err == nil {
			return l, nil
		}
	}
	// Any other failure means that there is none, or that it was exiting.
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, statedir.ErrNoSocket) {
		return nil, silent(dir)
	}
	conn, err = startKeeper(dir)
	if err != nil {
		return nil, err
	}
	l, err := handshake(conn, dir)
	if err != nil {
		return nil, fmt.Errorf("the keeper process did not start: %w; see %s", err, dir.LogPath())
	}
	return l, nil
}

// reach connects to the keeper that was launched beside this server, or else to the one that listens.
func reach(dir statedir.Dir) (*wire.Conn, error) {
	if file := keepersocket.TakeInherited(); file != nil {
		return socketConn(file)
	}
	socket, err := dial(dir)
	if err != nil {
		return nil, err
	}
	return wire.NewConn(socket), nil
}

// dial gives a keeper whose socket was removed time to make another. A second keeper would strand its panes.
func dial(dir statedir.Dir) (*net.UnixConn, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		socket, err := dir.Dial(statedir.KeeperSocket)
		if !errors.Is(err, statedir.ErrNoSocket) || time.Now().After(deadline) {
			return socket, err
		}
	}
}

// continueIfStopped is for a wait on the keeper. Without it no pane opens, and a restart loses the screens.
func continueIfStopped(dir statedir.Dir) *time.Timer {
	return time.AfterFunc(time.Second, func() {
		if keeper, err := proc.Lookup(dir.Owner(statedir.KeeperSocket)); err == nil && keeper.Stopped {
			dir.Logger().Warn("continuing the keeper, which was stopped", "error", proc.Signal(keeper.ID, syscall.SIGCONT))
		}
	})
}

func silent(dir statedir.Dir) error {
	if pid := dir.Owner(statedir.KeeperSocket); pid != 0 {
		return fmt.Errorf("the keeper (pid %d) holds your panes but does not answer; `kill -CONT %[1]d` continues it if it is stopped", pid)
	}
	return fmt.Errorf("the keeper process holds your panes but does not answer; continue or end `paneward keeper` (log: %s)", dir.LogPath())
}

func startKeeper(dir statedir.Dir) (*wire.Conn, error) {
	ours, theirs, err := keepersocket.Pair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	if err := detach(dir, theirs); err != nil {
		_ = ours.Close()
		return nil, err
	}
	return socketConn(ours)
}

func handshake(conn *wire.Conn, dir statedir.Dir) (*link, error) {
	l := &link{conn: conn, answers: make(chan answer, 1), lost: make(chan struct{})}
	err := conn.Send(wire.Encode(kindHello, hello{Version: version, Binary: dir.Self()}))
	for err == nil && l.welcome.Version == 0 {
		_ = conn.SetReadDeadline(time.Now().Add(patience))
		var m wire.Message
		m, err = conn.Receive()
		switch m.Kind {
		case kindHeld:
			l.held = append(l.held, m)
		case kindWelcome:
			l.restartData = m.Data
			l.welcome, err = wire.Decode[welcome](m)
		}
	}
	if err != nil {
		for _, m := range l.held {
			_ = m.File.Close()
		}
		_ = conn.Close()
		return nil, err
	}
	_ = conn.SetReadDeadline(time.Time{})
	return l, nil
}

func (l *link) isLost() bool {
	select {
	case <-l.lost:
		return true
	default:
		return false
	}
}

// disconnect ends the link and waits for its reader to notice.
func (l *link) disconnect() {
	_ = l.conn.Close()
	<-l.lost
}

// send disconnects on a failure and returns errLost, unless the fault is the message's own.
func (l *link) send(m wire.Message) error {
	err := l.conn.Send(m)
	if err == nil || errors.Is(err, wire.ErrTooLarge) || errors.Is(err, os.ErrClosed) {
		return err
	}
	l.disconnect()
	return errLost
}

func (l *link) ask(m wire.Message) answer {
	if err := l.send(m); err != nil {
		return answer{err: err}
	}
	select {
	case a := <-l.answers:
		return a
	case <-l.lost:
	case <-time.After(patience):
		l.disconnect()
	}
	select {
	case a := <-l.answers: // it may have answered just before it died
		return a
	default:
		return answer{err: errLost}
	}
}
