package cli

import (
	"errors"
	"fmt"

	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// conversation is the session that AGENT ID, or a pane, stands for.
func (e *env) conversation(args []string) (journal.Session, error) {
	if len(args) == 1 {
		s, notices, err := e.server.Carried(args[0])
		printNotices(notices)
		return s, err
	}
	s, _, err := e.session(args[0], args[1])
	return s, err
}

func (e *env) searchPlace() search.Place { return search.PlaceOf(e.dir, e.bareHost()) }

// unseen looks in the agent's own stores for a conversation that the journal lacks. With none it is zero.
func (e *env) unseen(key journal.Key) (journal.Session, error) {
	switch found := e.searchPlace().Stores().Find(key); len(found) {
	case 0:
		return journal.Session{}, nil
	case 1:
		return found[0].Session()
	default:
		return journal.Session{}, ambiguousID(len(found), key)
	}
}

// introduce gives the journal an unseen session, unless that is what an agent with no id is running.
func (e *env) introduce(s journal.Session) error {
	sessions, err := e.sessions()
	if err != nil {
		return err
	}
	if running, found := survey.RunningAs(e.bareHost(), s.Key, sessions, journal.NewState(sessions, nil).Session); found {
		running.Key = s.Key
		return errors.New(restore.Whereabouts(running))
	}
	e.server.Introduce(s)
	return nil
}

func ambiguousID(count int, key journal.Key) error {
	return fmt.Errorf("%d sessions have an id that starts with %q; give more of it", count, key.ID)
}

func noSuchSession(key journal.Key) error {
	return fmt.Errorf("there is no %s session %q; `paneward sessions` lists those that paneward saw, and `paneward search` finds the rest", key.Agent, key.ID)
}

// anyPaneOrAgent offers the first argument of a command that takes a pane, or an agent and an id.
func anyPaneOrAgent(e *env, _ []string) []string { return append(anyPane(e, nil), anyAgent(e, nil)...) }
