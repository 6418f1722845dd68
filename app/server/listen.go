package server

import (
	"errors"
	"net"
	"sync"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// greetingTime is how long a connection may take to say what it wants.
const greetingTime = 10 * time.Second

// request is one command, on its way to Update.
type request struct {
	wire.Message
	// recalled is the stored session that its event names, if there is one.
	recalled journal.Session
	reply    func(wire.Message)
	gone     <-chan struct{}
}

// listener turns connections into messages for Update.
type listener struct {
	*statedir.Listener
	replies  sync.WaitGroup // that are being sent
	draining sync.Mutex
	// taken holds what was in the spool last time. It stays there while the disk
	// refuses writes, and hearing it again could undo what came after it.
	taken map[spoolEntry]bool
}

type spoolEntry struct {
	journal.Key
	kind journal.Kind
	at   int64
}

func (l *listener) run(m *model) {
	for {
		socket, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, most likely
			m.log.Error("cannot accept a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		go l.serve(m, wire.NewConn(socket))
	}
}

func (l *listener) serve(m *model, conn *wire.Conn) {
	_ = conn.SetReadDeadline(time.Now().Add(greetingTime))
	first, err := conn.Receive()
	if err != nil {
		_ = conn.Close()
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	if first.Kind == wire.KindHello {
		m.serveClient(conn, first)
		return
	}
	defer conn.Close()

	gone := make(chan struct{})
	defer close(gone)
	r := request{Message: first, gone: gone, reply: func(reply wire.Message) {
		l.replies.Go(func() { _ = conn.Send(reply) }) // the command may have given up
	}}
	if first.Kind == wire.KindHook || first.Kind == wire.KindRecord {
		l.drain(m)
		if report, err := wire.Decode[hooks.Report](first); err == nil { // a Record has its event in the same place
			r.recalled, _ = m.stored(report.Event.Key)
		}
	}
	m.send(r)
	_, _ = conn.Receive() // until the command hangs up
}

// drain takes in what hooks spooled when they could not reach the server, ahead of any newer event.
func (l *listener) drain(m *model) {
	l.draining.Lock()
	defer l.draining.Unlock()
	spooled, _ := journal.ReadSpool(m.dir.Path) // it stays for the next try
	if len(spooled.Events) == 0 {
		return
	}
	before := l.taken
	l.taken = make(map[spoolEntry]bool, len(spooled.Events))
	for _, e := range spooled.Events {
		entry := spoolEntry{e.Key, e.Kind, e.At.UnixNano()}
		if l.taken[entry] = true; before[entry] {
			continue
		}
		stored, _ := m.stored(e.Key)
		m.send(step(func() {
			m.recall(stored)
			m.hear(hooks.Report{Event: e})
		}))
	}
	removed := make(chan struct{})
	m.send(step(func() {
		m.writer.then(func() {
			m.writer.discard(spooled)
			close(removed)
		})
	}))
	<-removed
}

func (m *model) recall(stored journal.Session) {
	if stored.Agent != "" {
		m.state.Recall(stored)
	}
}
