package remote

import (
	"errors"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// Resume resumes the session that a pane carries, in that pane. It starts the server if need be.
func (s Server) Resume(r wire.Resume) (Notices, error) {
	if r.Dir != "" || r.Anyway {
		return noticesOf(s.startAndAsk(wire.Encode(wire.KindResumeAs, r)))
	}
	return noticesOf(s.startAndAsk(wire.Encode(wire.KindResume, wire.Target{Pane: r.Pane})))
}

// Spawn starts or resumes a named agent and returns its pane. It starts the server if need be.
func (s Server) Spawn(agent wire.Spawn) (Created, error) {
	return createdBy(s.startAndAsk(wire.Encode(wire.KindSpawn, agent)))
}

// Stop ends a named agent. It starts the server if need be.
func (s Server) Stop(agent wire.Stop) (Notices, error) {
	return noticesOf(s.startAndAsk(wire.Encode(wire.KindStop, agent)))
}

// Forget drops a session's record, with or without a server.
func (s Server) Forget(key journal.Key) (Notices, error) {
	event := journal.Event{Kind: journal.Forgotten, At: time.Now(), Key: key}
	return noticesOf(s.askOrWrite(wire.Encode(wire.KindRecord, wire.Record{Event: event}), func(store *journal.Store) (wire.Reply, error) {
		return wire.Reply{}, store.Drain(survey.Alive, event)
	}))
}

// Introduce records as ended a session that the journal has never seen, so that it can be claimed. It needs no server.
func (s Server) Introduce(session journal.Session) {
	s.Record(journal.Event{Kind: journal.Placed, At: time.Now(), Key: session.Key, Launch: session.Launch, Transcript: session.Transcript, HasHistory: true})
	s.Record(journal.Event{Kind: journal.Dismissed, At: time.Now(), Key: session.Key}) // or a resume that fails would leave it to be offered
}

// Claim takes the event's session for the event's owner, with or without a server, so
// that two resumes never run one session. A holder that is only still dying is waited for.
// The notices are those of the resume's plan, for the pane's banner.
func (s Server) Claim(event journal.Event, notices []string) error {
	for deadline := time.Now().Add(2 * pane.Grace); ; time.Sleep(50 * time.Millisecond) {
		event.Kind, event.At = journal.Claimed, time.Now()
		got, err := s.askOrWrite(wire.Encode(wire.KindRecord, wire.Record{Event: event, Notices: notices}), func(store *journal.Store) (wire.Reply, error) {
			drainErr := store.Drain(survey.Alive, event)
			session, _, err := store.Session(event.Key)
			return wire.Reply{Session: session}, errors.Join(drainErr, err)
		})
		switch session := got.Session; {
		case errors.Is(err, errNoAnswer) && time.Now().Before(deadline): // the next server knows whether it held
		case err != nil:
			return err
		case session.Phase == journal.Live && session.Owner == event.Owner:
			return nil
		case !session.Running():
			return errors.New("this pane has been closed")
		case session.Phase == journal.Live || time.Now().After(deadline):
			return errors.New(restore.Whereabouts(session))
		}
	}
}
