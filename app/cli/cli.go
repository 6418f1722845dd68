// Package cli is the command line: it parses arguments, asks the server or reads
// the store, and prints.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/hooks"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/build"
	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/app/internal/standby"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/ui/theme"
)

// exit ends a command with a code of its own. Any other error from cobra is wrong usage.
type exit struct {
	code int
	err  error // nil if there is nothing more to say
}

func (e exit) Error() string { return fmt.Sprint(e.err) }

func usage(problem string) error { return exit{2, errors.New(problem)} }

// Main runs one command and returns its exit code.
func Main(args []string) int {
	hooks.UseManifests(config.AgentsFolder(config.Path(os.Getenv)))
	// Hooks run at every turn of every agent, and must not fail even on wrong usage.
	if len(args) > 0 && args[0] == "hook" && (len(args) != 2 || args[1] != "--help" && args[1] != "-h") {
		runHook(args[1:])
		return 0
	}
	if isShellCall(args) {
		return report("", actAsShell(args))
	}
	if run := launchStep(args); run != nil {
		return report("paneward", withEnv(os.Stdout, nil, run))
	}
	root := rootFor(args)
	if asksVersion(root, args) {
		printVersion(root, nil)
		return 0
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	return report(cmd.CommandPath(), err)
}

func report(command string, err error) int {
	if err == nil {
		return 0
	}
	end := exit{2, err}
	errors.As(err, &end)
	if end.err != nil {
		for line := range strings.Lines("paneward: " + strings.TrimSpace(end.err.Error())) {
			fmt.Fprintln(os.Stderr, theme.Plain(strings.TrimSuffix(line, "\n")))
		}
		if end.code == 2 {
			fmt.Fprintf(os.Stderr, "Run `%s --help` for usage.\n", command)
		}
	}
	return end.code
}

func command(use, short string, args cobra.PositionalArgs, run func(e *env, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: args, DisableFlagsInUseLine: true, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error { return withEnv(cmd.OutOrStdout(), args, run) },
	}
}

// withEnv runs a command, whose errors exit 1 unless they say otherwise.
func withEnv(out io.Writer, args []string, run func(e *env, args []string) error) error {
	e, err := newEnv()
	if err == nil {
		e.out = out
		err = run(e, args)
	}
	if err == nil || errors.As(err, new(exit)) {
		return err
	}
	return exit{1, err}
}

// takes accepts from least to most arguments, and calls a missing one what the usage line does.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return errors.New("missing " + strings.Join(strings.Fields(cmd.Use)[1+len(args):1+least], " and "))
		case len(args) > most:
			return fmt.Errorf("unexpected %q; the form is `%s`", args[most], cmd.UseLine())
		}
		return nil
	}
}

func exactly(count int) cobra.PositionalArgs { return takes(count, count) }

func hidden(cmd *cobra.Command) *cobra.Command {
	cmd.Hidden = true
	return cmd
}

// rootFor leaves out the other commands for a search, which a picker such as fzf may run at every key.
func rootFor(args []string) *cobra.Command {
	if len(args) == 0 || args[0] != "search" {
		return Root()
	}
	root := bareRoot()
	root.AddCommand(searchCommand())
	return root
}

func bareRoot() *cobra.Command {
	root := command("paneward", "A terminal workspace manager that brings every agent conversation back after a crash", nil, attach)
	root.Long = "paneward keeps shells and coding agents in split panes, and after any crash brings\n" +
		"every open conversation back in its own pane. With no command it starts or attaches;\n" +
		"inside, ctrl+b ? lists the keys."
	root.SilenceErrors, root.SilenceUsage, root.DisableAutoGenTag, root.Version = true, true, true, build.Version()
	// A terminal passes these to what it takes for the shell.
	for short, long := range map[string]string{"l": "login", "i": "interactive"} {
		root.Flags().BoolP(long, short, false, "")
		_ = root.Flags().MarkHidden(long) // it was just defined
	}
	return root
}

// Root is the tree of commands.
func Root() *cobra.Command {
	root := bareRoot()
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Panes:", []*cobra.Command{lsCommand(), newCommand(), splitCommand(), focusCommand(), moveCommand(), popupCommand(), layoutCommand(), renameCommand(), closeCommand(), sendCommand(), captureCommand(), waitCommand(), eventsCommand()}},
		{"Agents:", []*cobra.Command{inboxCommand(), askCommand(), sessionsCommand(), searchCommand(), transcriptCommand(), restoreCommand(), forkCommand(), forgetCommand(), spawnCommand(), stopCommand(), agentsCommand(), hooksCommand(), hookCommand()}},
		{"Projects:", []*cobra.Command{openCommand(), projectCommand(), taskCommand()}},
		{"Layouts:", []*cobra.Command{snapshotsCommand(), importCommand()}},
		{"Server:", []*cobra.Command{quitCommand(), restartCommand(), doctorCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(
		// Unlike the others, it needs no state folder, and so no HOME.
		&cobra.Command{Use: "version", Short: "Print the version and commit", Args: exactly(0), Run: printVersion},
		hidden(command("server", "Run the server", exactly(0), runServer)),
		hidden(execEntryCommand()),
		hidden(command(wire.ForkCommand+" AGENT ID", "Become a copy of a conversation, in this folder", exactly(2), execFork)),
		hidden(command(search.IndexerCommand+" FILE", "Update the search index", exactly(1), runIndexer)),
		hidden(command(standby.Command, "Answer searches for a while", exactly(0), runStandby)),
		hidden(command("keeper", "Run the parent of the panes", exactly(0), runKeeper)),
		hidden(&cobra.Command{Use: login.RelayCommand + " SOCKET", Short: "Start the keeper for launchd", Args: exactly(1),
			RunE: func(_ *cobra.Command, args []string) error { return keeper.Relay(args[0]) }}),
	)
	refuseUnknownTopics(root)
	return root
}

func printVersion(cmd *cobra.Command, _ []string) {
	fmt.Fprintln(cmd.OutOrStdout(), "paneward "+build.Version())
}

// asksVersion reports whether cobra would answer args with the version, whose wording only a template can change.
// With text/template in use the linker keeps every exported method, which costs megabytes.
func asksVersion(root *cobra.Command, args []string) bool {
	if cmd, _, err := root.Find(args); err != nil || cmd != root {
		return false
	}
	trial := Root() // a tree that has parsed its flags would find other commands
	trial.InitDefaultHelpFlag()
	trial.InitDefaultVersionFlag()
	if trial.ParseFlags(args) != nil {
		return false
	}
	help, _ := trial.Flags().GetBool("help")
	version, _ := trial.Flags().GetBool("version")
	return version && !help
}

// refuseUnknownTopics makes wrong usage of cobra's own commands an error. Left
// alone they print their help and succeed, and an rc file would source that.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error { return usage("say bash, zsh, fish or powershell") }
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		}
	}
}

// isShellCall recognises `-c COMMAND`, as ssh, scp and editors run it when $SHELL is paneward.
func isShellCall(args []string) bool {
	for _, arg := range args {
		letters, isFlag := strings.CutPrefix(arg, "-")
		if arg != "--login" && (!isFlag || strings.Trim(letters, "cil") != "") {
			return false
		}
		if arg != "--login" && strings.Contains(letters, "c") {
			return true
		}
	}
	return false
}

func actAsShell(args []string) error {
	shell := pane.Shell(loadConfig().Shell, os.Environ())
	if args[0] == "--login" {
		args[0] = "-l" // which every shell knows
	}
	return exit{1, fmt.Errorf("run %s: %w", shell, syscall.Exec(shell, append([]string{shell}, args...), os.Environ()))}
}
