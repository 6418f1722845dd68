package keeper

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

// firstServerFD is the keeper's end of a keepersocket.Pair.
const firstServerFD = 3

// patience bounds each wait of one side for the other.
const patience = 10 * time.Second

// daemon is the keeper process. One mutex guards it all: nothing here is hot.
type daemon struct {
	dir    statedir.Dir
	log    *slog.Logger
	exit   func()         // makes Run return
	ending sync.WaitGroup // sessions that were hung up and may need killing

	mu       sync.Mutex
	listener *statedir.Listener
	closed   bool
	panes    []*heldProcess // oldest first
	server   *wire.Conn     // nil between servers
	supervisor
}

// Run is the `keeper` command. It returns after a shutdown, or when it has
// no pane and no hope of a server.
func Run(dir statedir.Dir) error {
	first, err := inheritedConn()
	if err != nil {
		return fmt.Errorf("only the server starts the keeper; run paneward without arguments (%w)", err)
	}
	// A signal that we inherited as ignored would stay ignored in every pane,
	// while one that we catch starts out at its default there.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU, syscall.SIGCONT)

	ctx, exit := context.WithCancel(context.Background())
	defer exit()
	d := &daemon{dir: dir, log: dir.Logger().With("in", "keeper"), exit: exit}
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, statedir.MendSignal)
	d.listener, err = dir.Listen(statedir.KeeperSocket)
	if err != nil {
		return err
	}
	go d.accept()
	go d.renewSocket(asked)
	go func() {
		d.serve(first)
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.lastHello.IsZero() { // it died before it said hello
			d.close()
		}
	}()
	<-ctx.Done()
	d.ending.Wait()
	return nil
}

func inheritedConn() (*wire.Conn, error) {
	if _, err := syscall.Getpeername(firstServerFD); err != nil {
		return nil, err
	}
	return socketConn(os.NewFile(firstServerFD, "keeper socket"))
}

// socketConn takes over a unix socket's file.
func socketConn(file *os.File) (*wire.Conn, error) {
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		_ = conn.Close()
		return nil, errors.New("not a unix socket")
	}
	return wire.NewConn(socket), nil
}

// close needs d.mu. The socket goes at once, so that a new keeper can start while we finish.
func (d *daemon) close() {
	d.closed = true
	_ = d.listener.Close()
	d.exit()
}

// renewSocket listens again whenever someone has found the socket missing.
func (d *daemon) renewSocket(asked <-chan os.Signal) {
	for range asked {
		if renewed, err := d.listener.Renew(); renewed || err != nil {
			d.log.Warn("the socket was removed", "error", err)
		}
	}
}

func (d *daemon) accept() {
	for {
		socket, err := d.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			d.log.Warn("cannot accept a connection", "error", err)
			time.Sleep(100 * time.Millisecond) // for descriptors to come free
		default:
			go d.serve(wire.NewConn(socket))
		}
	}
}

func (d *daemon) serve(conn *wire.Conn) {
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	m, err := conn.Receive()
	if err != nil {
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	switch m.Kind {
	case kindStatus:
		_ = conn.Send(wire.Encode(kindDone, d.status()))
	case kindSession:
		_ = conn.Send(wire.Encode(kindDone, login.OwnSession()))
	case kindHello:
		if greeting, err := wire.Decode[hello](m); err == nil && d.acceptServer(conn, greeting) {
			d.serveRequests(conn)
		}
	}
}

// acceptServer hands the panes to a new server. The server lock means that the one
// before has exited, but its last messages may be unread, so it waits for those first.
func (d *daemon) acceptServer(conn *wire.Conn, greeting hello) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	for d.server != nil {
		gone := d.serverGone
		d.mu.Unlock()
		<-gone
		d.mu.Lock()
	}
	if d.closed {
		return false
	}
	d.server = conn
	suspect := d.isLastTry()
	reply := d.serverArrived(greeting, time.Now())
	d.dropReplaced()
	for _, h := range d.panes {
		if suspect {
			h.discardOutput()
		}
		d.handOver(h)
	}
	d.sendToServer(reply)
	return true
}

// sendToServer needs d.mu. A server that cannot be told is cut off, and catches up when it connects again.
func (d *daemon) sendToServer(m wire.Message) {
	if d.server != nil && d.server.Send(m) != nil {
		_ = d.server.CloseWrite()
	}
}

// serveRequests answers the server until its connection ends.
func (d *daemon) serveRequests(conn *wire.Conn) {
	for {
		m, err := conn.Receive()
		d.mu.Lock()
		if err != nil {
			d.server = nil
			d.serverLeft(time.Now())
			d.mu.Unlock()
			return
		}
		if err := d.handle(m); err != nil {
			d.sendToServer(wire.Encode(kindFailed, err.Error()))
		}
		d.mu.Unlock()
		_ = m.File.Close()
	}
}

// handle returns an error only for a message that expects an answer.
func (d *daemon) handle(m wire.Message) error {
	var err error
	switch m.Kind {
	case kindSpawn:
		return d.spawn(m)
	case kindRestart:
		return d.expectRestart(m)
	case kindRetire:
		d.retired = true
		_ = d.listener.Close() // so that nobody waits for a successor
		d.sendToServer(wire.Message{Kind: kindDone})
	case kindShutdown:
		d.shutdown()
	case kindAdopt:
		err = d.adopt(m)
	case kindNote:
		err = d.setNote(m)
	case kindHangUp:
		err = d.hangUp(m)
	default:
		return fmt.Errorf("the running keeper is too old for %q; quit paneward and start it again", m.Kind)
	}
	if err != nil {
		d.log.Error("message dropped", "kind", m.Kind, "error", err)
	}
	return nil
}
