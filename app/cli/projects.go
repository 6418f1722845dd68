package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/internal/rcfiles"
	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/snapshot/project"
	"github.com/paneward/paneward/ui/theme"
)

// folderCommand builds a command whose one argument is a folder, by default this one.
func folderCommand(use, short string, run func(e *env, dir string, given bool) error) *cobra.Command {
	cmd := command(use, short, takes(0, 1), func(e *env, args []string) error {
		dir, err := filepath.Abs(strings.Join(args, ""))
		if err != nil {
			return err
		}
		if !posix.IsDir(dir) {
			return fmt.Errorf("there is no folder %s; create it or choose another", dir)
		}
		return run(e, dir, len(args) > 0)
	})
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	return cmd
}

func openCommand() *cobra.Command {
	cmd := folderCommand("open [DIR]", "Open a folder's project, or go to it", func(e *env, dir string, _ bool) error {
		request := wire.OpenProject{Dir: dir, Env: os.Environ()}
		made, err := e.server.OpenProject(request)
		for errors.Is(err, remote.ErrUnapproved) { // again if the file changes while the user reads
			if err = e.askToAllow(dir); err == nil {
				made, err = e.server.OpenProject(request)
			}
		}
		if err == nil && os.Getenv(pane.IDVar) == "" && isTerminal(os.Stdin) && isTerminal(os.Stdout) {
			printNotices(made.Notices)
			return attach(e, nil)
		}
		return e.printCreated(made, err)
	})
	cmd.Long = "Builds a workspace from the folder's .paneward.toml, once you have approved its commands,\n" +
		"or goes to it if it is open. In a terminal outside paneward it then attaches; otherwise it\n" +
		"prints the id of the focused pane."
	return cmd
}

// askToAllow shows what a project would run, and approves that if the user types yes.
func (e *env) askToAllow(dir string) error {
	file, err := project.Load(dir)
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, theme.Plain(filepath.Join(dir, project.FileName))+" is new or has changed. It would:\n"+effectsOf(file))
	if !canAsk() {
		return fmt.Errorf("nothing was opened; `%s` approves it", theme.Command([]string{"paneward", "project", "allow", dir}))
	}
	if !agrees("Allow this?") {
		return errors.New("nothing was opened")
	}
	return e.allow(file)
}

func effectsOf(file project.Project) string {
	var text strings.Builder
	for line := range strings.Lines(strings.Join(file.Effects(), "\n")) {
		text.WriteString("  " + theme.Plain(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return text.String()
}

func (e *env) allow(file project.Project) error {
	if err := e.dir.Create(); err != nil {
		return err
	}
	return project.ApprovalsIn(e.dir.Path).Add(file)
}

func projectCommand() *cobra.Command {
	cmd := command("project save|allow", "Write or approve a folder's .paneward.toml", cobra.NoArgs, func(*env, []string) error {
		return usage("say save or allow")
	})
	var replace bool
	save := folderCommand("save [DIR] [--force]", "Write this workspace as .paneward.toml, and print its path", func(e *env, dir string, given bool) error {
		request := wire.SaveProject{Pane: e.ownPane(), Cwd: dir, Replace: replace}
		if given {
			request.Dir = dir
		}
		return e.printCreated(e.server.SaveProject(request))
	})
	save.Flags().BoolVar(&replace, "force", false, "replace the panes of a file that exists")
	cmd.AddCommand(save, folderCommand("allow [DIR]", "Approve the commands in a folder's .paneward.toml, and list them", allowProject))
	return cmd
}

func allowProject(e *env, dir string, _ bool) error {
	file, err := project.Load(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s has no %s; `paneward project save` writes one", dir, project.FileName)
	case err != nil:
		return err
	case len(file.Effects()) == 0:
		return e.println("It has no commands, so it needs no approval.")
	}
	if err := e.allow(file); err != nil {
		return err
	}
	_, err = fmt.Fprint(e.out, "Until it changes, "+theme.Plain(filepath.Join(dir, project.FileName))+" may:\n"+effectsOf(file))
	return err
}

// execEntryCommand is how a pane's shell starts a command, once its rc files are through.
func execEntryCommand() *cobra.Command {
	const notFound = 127 // as in a shell
	return &cobra.Command{Use: rcfiles.ExecCommand + " CMD...", Short: "Become a pane's command", Args: cobra.MinimumNArgs(1), DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error { return exit{notFound, rcfiles.Exec(args)} }}
}
