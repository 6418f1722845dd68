package remote

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

// response is what the fake server does with one request.
type response func(*wire.Conn)

func replies(reply wire.Reply) response {
	return func(c *wire.Conn) { _ = c.Send(wire.Encode(wire.KindReply, reply)) }
}

func crashes(*wire.Conn)      {}
func restarts(c *wire.Conn)   { _ = c.Send(wire.Message{Kind: wire.KindRestarting}) }
func keepsQuiet(c *wire.Conn) { _, _ = c.Receive() }

func noServer(t *testing.T) Server {
	t.Parallel()
	return At(statedir.Dir{Path: t.TempDir()})
}

// fakeServer meets each request with the next response, and any more with an error.
func fakeServer(t *testing.T, responses ...response) (s Server, received func() []wire.Message) {
	s = noServer(t)
	listener, err := s.dir.Listen(statedir.ServerSocket)
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	var mu sync.Mutex
	var requests []wire.Message
	go func() {
		for _, respond := range append(responses, replies(wire.Reply{Error: "one request too many"})) {
			socket, err := listener.Accept()
			if err != nil {
				return
			}
			conn := wire.NewConn(socket)
			request, _ := conn.Receive()
			mu.Lock()
			requests = append(requests, request)
			mu.Unlock()
			respond(conn)
			_ = conn.Close()
		}
	}()
	return s, func() []wire.Message {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(requests)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// started is an event that begins a session owned by this process.
func started(t *testing.T) journal.Event {
	self, err := proc.Lookup(os.Getpid())
	must(t, err)
	return journal.Event{Kind: journal.Started, Key: journal.Key{Agent: "claude", ID: "one"}, At: time.Now(), Owner: journal.Process(self.ID)}
}

// stored returns the sessions in the database, and the number of events still in the spool.
func stored(t *testing.T, s Server) (sessions []journal.Session, spooled int) {
	store, err := journal.OpenReadOnly(s.dir.Path)
	must(t, err)
	defer store.Close()
	sessions, err = store.Overlay(survey.Alive)
	must(t, err)
	spool, err := journal.ReadSpool(s.dir.Path)
	must(t, err)
	return sessions, len(spool.Events)
}

func TestAReadIsRepeatedAfterACrash(t *testing.T) {
	s, _ := fakeServer(t, crashes, replies(wire.Reply{Listing: wire.Listing{Dock: []wire.ListedPane{{ID: "p1"}}}}))
	if listing, err := s.List(); err != nil || len(listing.Dock) != 1 {
		t.Errorf("got %+v, %v", listing, err)
	}
}

func TestAChangeIsNotRepeatedAfterACrash(t *testing.T) {
	s, received := fakeServer(t, crashes)
	if _, err := s.Split(wire.NewPane{}); !errors.Is(err, errNoAnswer) || len(received()) != 1 {
		t.Errorf("got %v after %d requests", err, len(received()))
	}
}

func TestAChangeThatAStoppingServerDidNotTakeIsRepeated(t *testing.T) {
	s, _ := fakeServer(t, restarts, replies(wire.Reply{ID: "p2", Notices: []string{"note"}}))
	if made, err := s.Split(wire.NewPane{}); err != nil || made.ID != "p2" || !slices.Equal(made.Notices, Notices{"note"}) {
		t.Errorf("got %+v, %v", made, err)
	}
}

func TestARefusalIsAnErrorInTheServersWords(t *testing.T) {
	s, _ := fakeServer(t, replies(wire.Reply{Error: "there is no pane p9"}))
	if _, err := s.Focus("p9"); err == nil || err.Error() != "there is no pane p9" {
		t.Errorf("got %v", err)
	}
}

func TestAReadStartsNoServer(t *testing.T) {
	if _, err := noServer(t).List(); !errors.Is(err, statedir.ErrNotRunning) {
		t.Errorf("got %v", err)
	}
}

func TestAnAgentGetsItsEnterAloneAndLater(t *testing.T) {
	s, received := fakeServer(t, replies(wire.Reply{EnterOwed: true}), replies(wire.Reply{}))
	began := time.Now()
	_, err := s.Send(wire.Send{Pane: "p1", Text: []byte("hi"), Enter: true})
	must(t, err)
	second, err := wire.Decode[wire.Send](received()[1])
	if took := time.Since(began); err != nil || second.Pane != "p1" || len(second.Text) > 0 || !second.Enter || took < enterDelay {
		t.Errorf("the second request was %+v after %v, %v", second, took, err)
	}
}

func TestWaitOutlastsCrashesAndRestartsButNotItsTimeout(t *testing.T) {
	s, _ := fakeServer(t, crashes, restarts, replies(wire.Reply{}), keepsQuiet)
	idle := wire.WaitFor{Pane: "p1", Statuses: []hooks.Status{hooks.Idle}}
	_, err := s.Wait(idle, 0)
	must(t, err)
	if _, err := s.Wait(idle, time.Millisecond); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAHookThatTheServerTookWritesNothingItself(t *testing.T) {
	s, received := fakeServer(t, replies(wire.Reply{}))
	s.Hook(hooks.Report{Event: started(t)}, time.Now().Add(time.Minute))
	if sessions, spooled := stored(t, s); len(sessions) != 0 || spooled != 0 || len(received()) != 1 {
		t.Errorf("stored %v and spooled %d after %d requests", sessions, spooled, len(received()))
	}
}

func TestAHookWithNoServerWritesTheDatabase(t *testing.T) {
	s := noServer(t)
	s.Hook(hooks.Report{Event: started(t)}, time.Now())
	if sessions, spooled := stored(t, s); len(sessions) != 1 || spooled != 0 {
		t.Errorf("stored %v and spooled %d", sessions, spooled)
	}
}

func TestAHookLeavesItsEventInTheSpoolOfAFrozenServer(t *testing.T) {
	s, _ := fakeServer(t, keepsQuiet, keepsQuiet)
	lock, err := s.dir.TryLockWrite()
	must(t, err)
	defer lock.Release()
	s.Hook(hooks.Report{Event: started(t)}, time.Now())
	if _, spooled := stored(t, s); spooled != 1 {
		t.Errorf("spooled %d events", spooled)
	}
}

func TestAClaimIsAskedAgainAfterACrash(t *testing.T) {
	event := started(t)
	var held journal.Session
	held.Phase, held.Owner = journal.Live, event.Owner
	s, _ := fakeServer(t, crashes, replies(wire.Reply{Session: held}))
	must(t, s.Claim(event, nil))
}

func TestWithNoServerARunningSessionCannotBeClaimed(t *testing.T) {
	s, event := noServer(t), started(t)
	s.Record(event)
	parent, err := proc.Lookup(os.Getppid())
	must(t, err)
	event.Owner = journal.Process(parent.ID)
	if err := s.Claim(event, nil); err == nil || !strings.Contains(err.Error(), "running") {
		t.Errorf("got %v", err)
	}
}

func TestWithNoServerSnapshotsAreChangedOnDisk(t *testing.T) {
	s := noServer(t)
	if _, err := s.SaveSnapshot("mine"); err == nil || !strings.Contains(err.Error(), "no layout to save") {
		t.Errorf("saving: %v", err)
	}
	if err := s.DeleteSnapshot("mine"); !errors.Is(err, snapshot.ErrNotFound) {
		t.Errorf("deleting: %v", err)
	}
}

func TestACaptureInPartsIsWrittenOnceOrFails(t *testing.T) {
	text := wire.Encode(wire.KindReply, wire.Reply{})
	text.Data = bytes.Repeat([]byte("a line of history\n"), 200_000)
	s, received := fakeServer(t,
		func(c *wire.Conn) { _ = c.SendInParts(text) },
		func(c *wire.Conn) { _ = c.Send(wire.Message{Kind: wire.KindPart, Data: []byte("half")}) })

	var whole, cut bytes.Buffer
	must(t, s.Capture(wire.Capture{}, &whole))
	if !bytes.Equal(whole.Bytes(), text.Data) {
		t.Errorf("%d bytes of %d arrived", whole.Len(), len(text.Data))
	}
	if err := s.Capture(wire.Capture{}, &cut); !errors.Is(err, errCutShort) || cut.String() != "half" || len(received()) != 2 {
		t.Errorf("a server that died gave %q and %v, after %d requests", &cut, err, len(received()))
	}
}
