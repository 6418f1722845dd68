package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/internal/rcfiles"
	"github.com/paneward/paneward/app/server"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/kept"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/theme"
)

// restoreFlags are the flags of `paneward restore`.
type restoreFlags struct {
	pane, dir              string
	anyway, dryRun, asJSON bool
}

func restoreCommand() *cobra.Command {
	var f restoreFlags
	args := func(_ *cobra.Command, args []string) error {
		if f.pane == "" && len(args) == 2 || f.pane != "" && len(args) == 0 {
			return nil
		}
		return errors.New("give either an agent and a session id, or --pane")
	}
	cmd := command("restore (AGENT ID | --pane P) [--cwd D] [--anyway] [--dry-run [--json]]",
		"Resume a session: here by its id, or in the pane that carries it", args,
		func(e *env, args []string) error { return e.restore(f, args) })
	cmd.Flags().StringVar(&f.pane, "pane", "", "resume the session that this pane carries, in that pane")
	cmd.Flags().StringVar(&f.dir, "cwd", "", "resume in this folder, and keep to it from now on")
	cmd.Flags().BoolVar(&f.anyway, "anyway", false, "resume a session that is held, with the credentials that are set now")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the plan and start nothing")
	completeFlag(cmd, "pane", anyPane)
	return jsonFlag(completing(cmd, anyAgent, anySession), &f.asJSON)
}

func (e *env) restore(f restoreFlags, args []string) (err error) {
	if f.asJSON && !f.dryRun {
		return usage("--json goes with --dry-run")
	}
	if f.dir != "" {
		f.dir, err = folder(f.dir)
		if err != nil {
			return err
		}
	}
	if f.pane != "" && !f.dryRun {
		return noticesOf(e.server.Resume(wire.Resume{Pane: f.pane, Dir: f.dir, Anyway: f.anyway}))
	}

	byPane := rcfiles.Leave() || isPanesOwnProcess()
	var s journal.Session
	var guess []string
	recorded := true
	if f.pane == "" {
		s, recorded, err = e.session(args[0], args[1])
	} else {
		s, guess, err = e.carriedBy(f.pane)
	}
	if err != nil {
		return err
	}
	if f.dir != "" {
		s.Launch = s.Launch.MovedTo(f.dir)
	}
	plan, err := e.plan(s, byPane, f.anyway)
	plan.Notices = append(plan.Notices, guess...)
	switch {
	case err != nil:
		if byPane && !f.dryRun && recorded {
			e.refuse(s, err)
		}
		return fmt.Errorf("cannot resume %s: %w", hooks.Title(s.Agent), err)
	case f.asJSON:
		return printJSON(e, plan)
	case f.dryRun:
		return e.printPlan(plan)
	case !recorded:
		if err := e.introduce(s); err != nil {
			return err
		}
	}
	return e.resume(s, plan)
}

func (e *env) plan(s journal.Session, byPane, anyway bool) (restore.Plan, error) {
	world, err := e.world(s, byPane, anyway)
	if err != nil {
		return restore.Plan{}, err
	}
	plan, err := restore.Resume(s, world)
	plan.Notices = append(plan.Notices, kept.In(e.bareHost()).Notices(s)...)
	return plan, err
}

// world is the machine as the planner needs it for an agent that this process starts.
func (e *env) world(s journal.Session, byPane, anyway bool) (restore.World, error) {
	// A login shell's rc files may have replaced the PATH that the agent was found on.
	if before := os.Getenv(server.PathVar); before != "" {
		if err := os.Setenv("PATH", posix.JoinPaths(os.Getenv("PATH"), before)); err != nil {
			return restore.World{}, err
		}
	}
	world := survey.World(e.host())
	world.Caller, world.Anyway = e.caller(byPane, s.Launch.Dir), anyway
	return world, nil
}

// session finds one by any unique start of its id: in the journal, where it is recorded, or else in its agent's store.
func (e *env) session(agent, id string) (s journal.Session, recorded bool, err error) {
	if _, err := hooks.Lookup(agent); err != nil {
		return s, false, exit{2, err}
	}
	key, found := journal.Key{Agent: agent, ID: id}, false
	err = e.read(func(store *journal.Store) (err error) {
		s, found, err = store.Session(key)
		if found && s.Resumable || err != nil {
			return err
		}
		all, err := store.Overlay(survey.Alive) // it may still be in the spool
		if err != nil {
			return err
		}
		match, err := startingWith(all, key)
		if match.Agent != "" {
			s, found = match, true
		}
		return err
	})
	if err == nil && !found {
		s, err = e.unseen(key)
	}
	if err == nil && s.Agent == "" {
		err = noSuchSession(key)
	}
	return s, found, err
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
		s, found = carriedAs(pane, sessions, state)
	}
	if !found {
		s, err = e.queuedIn(pane, sessions, state.Session)
		if err != nil {
			return s, nil, err
		}
	}
	f := survey.Examine(e.host(), survey.WithRivals(state, s), state.Session)[0]
	return f.Likeliest(), f.GuessNotices(), nil
}

// carriedAs finds the session of the one pane that an agent's name stands for.
func carriedAs(name string, sessions []journal.Session, state *journal.State) (journal.Session, bool) {
	carried := slices.DeleteFunc(slices.Clone(sessions), func(s journal.Session) bool {
		in, _ := state.Carried(s.Pane)
		return in.Key != s.Key
	})
	if found := restore.Called(name, carried, func(s journal.Session) journal.Name { return s.Name }); len(found) == 1 {
		return found[0], true
	}
	return journal.Session{}, false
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
