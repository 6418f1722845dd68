package cli

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/internal/git"
	"github.com/paneward/paneward/app/internal/rcfiles"
	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/kept"
)

func forkCommand() *cobra.Command {
	var request wire.Fork
	var dir string
	cmd := command("fork PANE|AGENT [ID] [--agent A] [--task NAME] [--cwd D]", "Start a copy of a conversation, or hand it to another agent, and print its pane", takes(1, 2),
		func(e *env, args []string) (err error) {
			if _, err := hooks.Lookup(request.Agent); err != nil && request.Agent != "" {
				return exit{2, err}
			}
			if request.Session, err = e.conversation(args); err != nil {
				return err
			}
			if dir != "" {
				if dir, err = folder(dir); err != nil {
					return err
				}
				request.Session.Launch = request.Session.Launch.MovedTo(dir)
			}
			request.Env = os.Environ()
			return e.fork(request)
		})
	cmd.Long = "Starts a copy of the conversation in a pane, or of an agent's session, and leaves the\n" +
		"original as it is. Another agent starts from a private file with the goal, the recent\n" +
		"turns and the diff."
	cmd.Flags().StringVar(&request.Agent, "agent", "", "hand it off to this agent (default: its own, which forks it)")
	cmd.Flags().StringVar(&request.Task, "task", "", "start it in a new task of this name")
	cmd.Flags().StringVar(&dir, "cwd", "", "the folder to start from (default: the conversation's)")
	completeFlag(cmd, "agent", anyAgent)
	return completing(cmd, anyPaneOrAgent, anySession)
}

func (e *env) fork(request wire.Fork) error {
	made, err := e.server.Fork(request)
	for errors.Is(err, remote.ErrUnapproved) {
		var from git.Checkout
		if from, err = git.Open(request.Session.Launch.Dir, request.Env); err != nil {
			return err
		}
		if err = e.askToAllow(from.Root); err == nil {
			made, err = e.server.Fork(request)
		}
	}
	return e.printCreated(made, err)
}

// execFork is what a fork's pane runs, after the rc files. It becomes the agent, which is then captured like any other.
func execFork(e *env, args []string) error {
	rcfiles.Leave()
	s, _, err := e.session(args[0], args[1])
	if err != nil {
		return err
	}
	here, err := folder("")
	if err != nil {
		return err
	}
	s.Launch = s.Launch.MovedTo(here)
	world, err := e.world(s, true, false)
	if err != nil {
		return err
	}
	plan, err := restore.Fork(s, world)
	if err != nil {
		return fmt.Errorf("cannot fork %s: %w", hooks.Title(s.Agent), err)
	}
	printNotices(plan.Notices)
	if err := kept.In(e.bareHost()).PutBack(s); err != nil {
		return err
	}
	path, environ, err := e.prepareAgent(plan)
	if err != nil {
		return err
	}
	return fmt.Errorf("start %s: %w", path, syscall.Exec(path, plan.Argv, environ))
}
