package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/internal/handoff"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/kept"
)

func forgetCommand() *cobra.Command {
	cmd := command("forget AGENT ID", "Drop paneward's record of a session, and the transcript that it keeps", exactly(2),
		func(e *env, args []string) error { return e.forget(journal.Key{Agent: args[0], ID: args[1]}) })
	cmd.Long = "Drops paneward's record of a session and its kept transcript, and keeps it out of\n" +
		"searches. The agent's own file is never touched. Any unique start of the id will do."
	return completing(cmd, anyAgent, anySession)
}

func (e *env) forget(key journal.Key) error {
	if key.ID == "" {
		return usage("the id is empty; `paneward sessions` lists the ids")
	}
	sessions, err := e.sessions()
	if err != nil {
		return err
	}
	// A session whose manifest has gone can still be forgotten.
	if _, err := hooks.Lookup(key.Agent); err != nil && !slices.ContainsFunc(sessions, func(s journal.Session) bool { return s.Agent == key.Agent }) {
		return exit{2, err}
	}
	match, err := startingWith(sessions, key)
	if err != nil {
		return err
	}
	if match.Phase == journal.Live { // its next hook would record it again
		return fmt.Errorf("session %s is live (pid %d); quit the agent or close its pane first", match.ID, match.Owner.PID)
	}
	if match.Agent != "" {
		if err := noticesOf(e.server.Forget(match.Key)); err != nil {
			return err
		}
	} else if match, err = e.unseen(key); err != nil {
		return err
	} else if e.searchPlace().HasForgotten(match.Key) {
		match = journal.Session{}
	}
	key = cmp.Or(match.Key, key)
	// With no record there may still be files, as after the database was lost.
	held, err := kept.In(e.bareHost()).Forget(key)
	if err == nil && !held && match.Agent == "" {
		return noSuchSession(key)
	}
	return errors.Join(err, handoff.Forget(e.dir.Path, key), e.searchPlace().Forget(key))
}

// startingWith returns the agent's session of that id, or else the only one whose id starts so. With none it is zero.
func startingWith(sessions []journal.Session, key journal.Key) (journal.Session, error) {
	var matches []journal.Session
	for _, s := range sessions {
		if s.Key == key {
			return s, nil
		}
		if s.Agent == key.Agent && key.ID != "" && strings.HasPrefix(s.ID, key.ID) {
			matches = append(matches, s)
		}
	}
	switch len(matches) {
	case 0:
		return journal.Session{}, nil
	case 1:
		return matches[0], nil
	}
	return journal.Session{}, ambiguousID(len(matches), key)
}
