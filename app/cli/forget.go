package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/kept"
)

func forgetCommand() *cobra.Command {
	cmd := command("forget AGENT ID", "Drop paneward's record of a session, and the transcript that it keeps", exactly(2),
		func(e *env, args []string) error { return e.forget(journal.Key{Agent: args[0], ID: args[1]}) })
	cmd.Long = "Drops paneward's record of a session and its kept transcript. The agent's own file\n" +
		"is never touched. Any unique start of the id will do."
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
		key = match.Key
		if err := noticesOf(e.server.Forget(key)); err != nil {
			return err
		}
	}
	// With no record there may still be files, as after the database was lost.
	held, err := kept.In(e.bareHost()).Forget(key)
	if err == nil && !held && match.Agent == "" {
		err = noSuchSession(key)
	}
	return err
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
	return journal.Session{}, fmt.Errorf("%d sessions have an id that starts with %q; give more of it", len(matches), key.ID)
}

func noSuchSession(key journal.Key) error {
	return fmt.Errorf("the journal has no %s session %q; `paneward sessions` lists those it has", key.Agent, key.ID)
}
