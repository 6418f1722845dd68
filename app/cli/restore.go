package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/server"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/kept"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/theme"
)

func restoreCommand() *cobra.Command {
	var pane string
	var dryRun, asJSON bool
	args := func(_ *cobra.Command, args []string) error {
		if pane == "" && len(args) == 2 || pane != "" && len(args) == 0 {
			return nil
		}
		return errors.New("give either an agent and a session id, or --pane")
	}
	cmd := command("restore (AGENT ID | --pane P) [--dry-run [--json]]", "Resume a session: here by its id, or in the pane that carries it", args,
		func(e *env, args []string) error {
			if asJSON && !dryRun {
				return usage("--json goes with --dry-run")
			}
			if pane != "" && !dryRun {
				return noticesOf(e.server.Resume(pane))
			}
			s, plan, err := e.plan(pane, args)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(e, plan)
			case dryRun:
				return e.printPlan(plan)
			}
			return e.resume(s, plan)
		})
	cmd.Flags().StringVar(&pane, "pane", "", "resume the session that this pane carries, in that pane")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the plan and start nothing")
	completeFlag(cmd, "pane", anyPane)
	return jsonFlag(completing(cmd, anyAgent, anySession), &asJSON)
}

func (e *env) plan(pane string, args []string) (s journal.Session, plan restore.Plan, err error) {
	// A login shell's rc files may have replaced the PATH that the agent was found on.
	if before := os.Getenv(server.PathVar); before != "" {
		if err := os.Setenv("PATH", posix.JoinPaths(os.Getenv("PATH"), before)); err != nil {
			return s, plan, err
		}
	}
	var guess []string
	if pane == "" {
		s, err = e.session(args[0], args[1])
	} else {
		s, guess, err = e.carriedBy(pane)
	}
	if err != nil {
		return s, plan, err
	}
	if plan, err = restore.Resume(s, survey.World(e.host())); err != nil {
		return s, plan, fmt.Errorf("cannot resume %s: %w", hooks.Title(s.Agent), err)
	}
	plan.Notices = append(append(plan.Notices, guess...), kept.In(e.bareHost()).Notices(s)...)
	return s, plan, nil
}

func (e *env) session(agent, id string) (s journal.Session, err error) {
	if _, err := hooks.Lookup(agent); err != nil {
		return s, exit{2, err}
	}
	key, found := journal.Key{Agent: agent, ID: id}, false
	err = e.read(func(store *journal.Store) (err error) {
		if s, found, err = store.Session(key); found && s.Resumable || err != nil {
			return err
		}
		all, err := store.Overlay(survey.Alive) // it may still be in the spool
		if at := slices.IndexFunc(all, func(s journal.Session) bool { return s.Key == key }); at >= 0 {
			s, found = all[at], true
		}
		return err
	})
	if err == nil && !found {
		err = noSuchSession(key)
	}
	return s, err
}

// carriedBy works out, without a server, what resuming in a pane would bring back.
func (e *env) carriedBy(pane string) (s journal.Session, notices []string, err error) {
	sessions, err := e.sessions()
	if err != nil {
		return s, nil, err
	}
	state := journal.NewState(sessions, nil)
	s, found := state.Carried(pane)
	if !found {
		if s, err = e.queuedIn(pane, sessions, state.Session); err != nil {
			return s, nil, err
		}
	}
	f := survey.Examine(e.host(), survey.WithRivals(state, s), state.Session)[0]
	return f.Likeliest(), f.GuessNotices(), nil
}

func (e *env) queuedIn(pane string, sessions []journal.Session, lookup survey.Lookup) (journal.Session, error) {
	saved, err := e.savedLayout()
	var seeding survey.Seeding
	if at := slices.IndexFunc(saved.Panes, func(p snapshot.Pane) bool { return p.ID == pane && p.Import != nil }); at >= 0 {
		seeding, err = survey.Seed(e.host(), pane, *saved.Panes[at].Import, sessions, lookup)
	}
	if err == nil && seeding.Session.Agent == "" {
		err = fmt.Errorf("pane %s carries no session; `paneward sessions` lists those that can be resumed by id", pane)
	}
	return seeding.Session, err
}

func (e *env) printPlan(plan restore.Plan) error {
	printNotices(plan.Notices)
	line := theme.Command([]string{"cd", plan.Dir}) + " &&"
	for _, name := range slices.Sorted(maps.Keys(plan.Env)) {
		line += " " + name + "=" + theme.Command([]string{plan.Env[name]})
	}
	return e.println(line + " " + theme.Command(plan.Argv))
}
