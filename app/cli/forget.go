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
	if _, err := hooks.Lookup(key.Agent); err != nil {
		return exit{2, err}
	}
	if key.ID == "" {
		return usage("the id is empty; `paneward sessions` lists the ids")
	}
	sessions, err := e.sessions()
	if err != nil {
		return err
	}
	matches := startingWith(sessions, key)
	if len(matches) > 1 {
		return fmt.Errorf("%d sessions have an id that starts with %q; give more of it", len(matches), key.ID)
	}
	if len(matches) == 1 {
		if matches[0].Phase == journal.Live { // its next hook would record it again
			return fmt.Errorf("session %s is live (pid %d); quit the agent or close its pane first", matches[0].ID, matches[0].Owner.PID)
		}
		key = matches[0].Key
		if err := noticesOf(e.server.Forget(key)); err != nil {
			return err
		}
	}
	// With no record there may still be files, as after the database was lost.
	held, err := kept.In(e.bareHost()).Forget(key)
	if err == nil && !held && len(matches) == 0 {
		err = noSuchSession(key)
	}
	return err
}

// startingWith returns the agent's session of that id, or else those whose id starts so.
func startingWith(sessions []journal.Session, key journal.Key) (matches []journal.Session) {
	if at := slices.IndexFunc(sessions, func(s journal.Session) bool { return s.Key == key }); at >= 0 {
		return sessions[at : at+1]
	}
	for _, s := range sessions {
		if s.Agent == key.Agent && strings.HasPrefix(s.ID, key.ID) {
			matches = append(matches, s)
		}
	}
	return matches
}

func noSuchSession(key journal.Key) error {
	return fmt.Errorf("the journal has no %s session %q; `paneward sessions` lists those it has", key.Agent, key.ID)
}
