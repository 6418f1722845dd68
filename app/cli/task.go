package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/internal/git"
	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui/theme"
)

func taskCommand() *cobra.Command {
	cmd := command("task new|ls|diff|merge|archive|restore|delete", "Work with agents in git worktrees", cobra.NoArgs, func(*env, []string) error {
		return usage("say new, ls, diff, merge, archive, restore or delete")
	})
	cmd.AddCommand(newTaskCommand(), listTasksCommand(), diffCommand(), mergeCommand(), archiveCommand(),
		onTask("restore NAME", "Bring a task back or go to it, and print its pane", restoreTask),
		onTask("delete NAME", "Destroy an archived task, with its branch", deleteTask),
		hidden(command("setup", "Run the set-up of the new task in this folder", exactly(0), runSetup)))
	return cmd
}

func (e *env) tasks() task.Store { return task.NewStore(e.home, os.Environ()) }

// taskPlaces returns where to look for worktrees that paneward did not make: here, and then wherever a pane is.
func (e *env) taskPlaces() (dirs []string, open wire.Listing) {
	cwd, _ := os.Getwd()      // it may have been a task's
	open, _ = e.server.List() // with no server there is no pane
	dirs = []string{cwd}
	for _, w := range open.Workspaces {
		for _, p := range w.Panes {
			dirs = append(dirs, p.Cwd)
		}
	}
	return dirs, open
}

// onTask builds a command whose one argument is a task's name or folder.
func onTask(use, short string, run func(*env, task.Task) error) *cobra.Command {
	return completing(command(use, short, exactly(1), func(e *env, args []string) error {
		dirs, _ := e.taskPlaces()
		t, err := e.tasks().Find(args[0], dirs[0], dirs[1:]...)
		if err != nil {
			return err
		}
		return run(e, t)
	}), anyTask)
}

func anyTask(e *env, _ []string) (found []cobra.Completion) {
	dirs, _ := e.taskPlaces()
	tasks, _ := e.tasks().All(dirs[0])
	for _, t := range tasks {
		found = append(found, choice(t.Name, theme.ShortPath(t.Repo, e.home)))
	}
	return found
}

func newTaskCommand() *cobra.Command {
	var request wire.NewTask
	nameThenPrompt := func(cmd *cobra.Command, args []string) error {
		if at := cmd.ArgsLenAtDash(); at >= 0 {
			args = args[:at]
		}
		return exactly(1)(cmd, args)
	}
	cmd := command("new NAME [--agent A]... [--base REF] [-- PROMPT]", "Start an agent in a new branch and worktree, and print its pane", nameThenPrompt,
		func(e *env, args []string) (err error) {
			if request.Dir, err = folder(""); err != nil {
				return err
			}
			request.Name, request.Prompt, request.Env = args[0], strings.Join(args[1:], " "), os.Environ()
			return e.newTask(request)
		})
	cmd.Flags().StringArrayVar(&request.Agents, "agent", nil, "the agent; several give NAME-1, NAME-2 and so on (default: the project's, else the first of paneward agents)")
	cmd.Flags().StringVar(&request.Base, "base", "", "the branch, tag or commit to start from (default: what is checked out here)")
	completeFlag(cmd, "agent", anyAgent)
	return cmd
}

func (e *env) newTask(request wire.NewTask) error {
	from, err := git.Open(request.Dir, request.Env)
	if err != nil {
		return err
	}
	panes, notices, err := e.server.NewTask(request)
	for errors.Is(err, remote.ErrUnapproved) {
		if err = e.askToAllow(from.Root); err == nil {
			panes, notices, err = e.server.NewTask(request)
		}
	}
	printNotices(notices)
	for _, pane := range panes {
		err = errors.Join(err, e.println(pane))
	}
	return err
}

// runSetup is the first command in the pane of a new task's agent. If it fails, the pane's banner offers to run it again.
func runSetup(e *env, _ []string) error {
	t, err := e.tasks().Of(".")
	if err != nil {
		return err
	}
	start, err := e.tasks().Start(t)
	if err != nil {
		return err
	}
	if err := e.println("Setting up: " + theme.Command(start.Setup)); err != nil {
		return err
	}
	setup := exec.Command(start.Setup[0], start.Setup[1:]...)
	setup.Dir, setup.Stdin, setup.Stdout, setup.Stderr = t.Path, os.Stdin, os.Stdout, os.Stderr
	if err := setup.Run(); err != nil {
		return fmt.Errorf("the set-up failed (%w), so the agent has not started; put that right, and restart this pane", err)
	}
	return noticesOf(e.server.TaskSetUp(wire.Task{Path: t.Path, Pane: e.ownPane()}))
}

func archiveCommand() *cobra.Command {
	var keepAll bool
	cmd := onTask("archive NAME [--keep-all]", "Stop a task's panes, save its folder and remove that", func(e *env, t task.Task) error {
		bulky, err := e.tasks().Bulky(t)
		if err != nil {
			return err
		}
		request := wire.Task{Path: t.Path, Env: os.Environ()}
		if len(bulky) > 0 && !keepAll {
			for _, folder := range bulky {
				printNotices([]string{"not kept, as it is ignored by git and large: " + folder.String()})
				request.Omit = append(request.Omit, folder.Path)
			}
			if canAsk() && !agrees("Archive without that?") {
				return errors.New("nothing was archived; --keep-all keeps everything")
			}
		}
		return noticesOf(e.server.ArchiveTask(request))
	})
	cmd.Flags().BoolVar(&keepAll, "keep-all", false, "keep large ignored folders too")
	return cmd
}

func restoreTask(e *env, t task.Task) error {
	return e.printCreated(e.server.RestoreTask(wire.Task{Path: t.Path, Env: os.Environ()}))
}

func deleteTask(e *env, t task.Task) error {
	notice, err := e.tasks().Delete(t)
	return noticesOf(slices.DeleteFunc([]string{notice}, func(text string) bool { return text == "" }), err)
}

func mergeCommand() *cobra.Command {
	var how task.Merge
	var commit, leave, handOver bool
	cmd := onTask("merge NAME [--squash] [--commit|--committed-only] [-m MESSAGE] [--ask]", "Merge a task into its base, or change nothing", func(e *env, t task.Task) error {
		if commit {
			how.Uncommitted = task.Commit
		} else if leave {
			how.Uncommitted = task.Leave
		}
		done, err := e.tasks().Merge(t, how)
		if errors.Is(err, task.ErrUncommitted) && canAsk() && agrees(t.Name+" has uncommitted work. Commit it, and merge?") {
			how.Uncommitted = task.Commit
			done, err = e.tasks().Merge(t, how)
		}
		if conflict, ok := errors.AsType[task.Conflict](err); ok {
			return e.reportConflict(conflict, handOver)
		}
		if errors.Is(err, task.ErrUncommitted) {
			return fmt.Errorf("%w; --commit commits it, and --committed-only leaves it out", err)
		} else if err != nil {
			return err
		}
		return e.println(done)
	})
	cmd.Flags().BoolVar(&how.Squash, "squash", false, "make one commit of it")
	cmd.Flags().BoolVar(&commit, "commit", false, "commit the uncommitted work first")
	cmd.Flags().BoolVar(&leave, "committed-only", false, "leave the uncommitted work out")
	cmd.Flags().StringVarP(&how.Message, "message", "m", "", "the message of any commit that this makes")
	cmd.Flags().BoolVar(&handOver, "ask", false, "on a conflict, ask the task's agent to resolve it")
	cmd.MarkFlagsMutuallyExclusive("commit", "committed-only")
	return cmd
}

// reportConflict fails even if the agent takes the conflict on, since nothing has been merged.
func (e *env) reportConflict(conflict task.Conflict, handOver bool) error {
	if !handOver && (!canAsk() || !agrees(conflict.Error()+". Hand the conflict to its agent?")) {
		return fmt.Errorf("%w; --ask hands the conflict to the task's agent", conflict)
	}
	asked, err := e.server.AskTask(wire.Task{Path: conflict.Task.Path, Prompt: conflict.Prompt()})
	if err != nil {
		return errors.Join(conflict, err)
	}
	return fmt.Errorf("%w; the agent in pane %s has been asked to resolve that, so merge again when it is done", conflict, asked.ID)
}
