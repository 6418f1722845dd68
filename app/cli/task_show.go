package cli

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui/theme"
)

// listedTask is one entry of `task ls --json`.
type listedTask struct {
	Name      string `json:"name"`
	State     string `json:"state"`
	Repo      string `json:"repo"`
	Path      string `json:"path"`
	Branch    string `json:"branch"`
	Base      string `json:"base"`
	Added     int    `json:"added"`
	Removed   int    `json:"removed"`
	Workspace string `json:"workspace"`
	Port      int    `json:"port"`
	// Error says why the lines could not be counted.
	Error string `json:"error,omitempty"`
}

func listTasksCommand() *cobra.Command {
	var all, asJSON bool
	cmd := command("ls [--all] [--json]", "List the open tasks", exactly(0), func(e *env, _ []string) error {
		dirs, open := e.taskPlaces()
		tasks, problem := e.tasks().All(dirs...)
		listed := []listedTask{}
		for _, t := range tasks {
			if all || !t.Archived() {
				listed = append(listed, e.describeTask(t, open))
			}
		}
		if problem != nil { // such as a repository that has been moved, which must not hide the others' tasks
			printNotices(strings.Split(problem.Error(), "\n"))
		}
		if asJSON {
			return printJSON(e, listed)
		}
		return e.printTasks(listed)
	})
	cmd.Flags().BoolVar(&all, "all", false, "also the archived ones")
	return jsonFlag(cmd, &asJSON)
}

func (e *env) describeTask(t task.Task, open wire.Listing) listedTask {
	listed := listedTask{Name: t.Name, State: "archived", Repo: t.Repo, Path: t.Path, Branch: t.Branch, Base: t.Base, Port: t.Port}
	if t.Archived() {
		return listed
	}
	listed.State = "open"
	for _, w := range slices.Backward(open.Workspaces) {
		if dir, _ := filepath.EvalSymlinks(w.Panes[0].Cwd); t.Holds(dir) {
			listed.Workspace = w.ID
		}
	}
	checkout, err := e.tasks().Checkout(t)
	if err == nil {
		stat, statErr := t.Stat(checkout)
		listed.Added, listed.Removed, err = stat.Added, stat.Removed, statErr
	}
	if err != nil {
		listed.Error = err.Error()
	}
	return listed
}

func (e *env) printTasks(listed []listedTask) error {
	if len(listed) == 0 {
		return e.println("No tasks. `paneward task new NAME` starts one.")
	}
	var rows [][]string
	for _, t := range listed {
		var changes, port string
		if t.Error != "" {
			changes = "?"
			printNotices([]string{t.Name + ": " + t.Error})
		} else if t.State == "open" {
			changes = theme.LineCounts(t.Added, t.Removed)
		}
		if t.Port != 0 {
			port = strconv.Itoa(t.Port)
		}
		rows = append(rows, []string{t.Name, t.State, changes, t.Base, t.Workspace, port, theme.ShortPath(t.Repo, e.home)})
	}
	return e.printTable("NAME STATE CHANGES BASE WORKSPACE PORT REPOSITORY", rows)
}

func diffCommand() *cobra.Command {
	var since bool
	cmd := onTask("diff NAME [--since-review]", "Print all that a task has changed, committed or not", func(e *env, t task.Task) error {
		diff, err := e.tasks().Diff(t, since)
		switch {
		case err != nil:
			return err
		case isTerminal(os.Stdout):
			return printColoured(e.out, diff.Patch)
		}
		_, err = io.WriteString(e.out, diff.Patch) // byte for byte, for `git apply`
		return err
	})
	cmd.Flags().BoolVar(&since, "since-review", false, "only what has changed since you last left its review")
	return cmd
}

// printColoured also makes the files' text plain, as a terminal would obey it.
func printColoured(to io.Writer, patch string) error {
	th, out := theme.New(theme.Options{NoColor: os.Getenv("NO_COLOR") != ""}), bufio.NewWriter(to)
	for line := range strings.Lines(patch) {
		text := theme.Plain(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
		switch line[0] {
		case '+':
			text = th.Success.Render(text)
		case '-':
			text = th.Error.Bold(false).Render(text)
		case '@':
			text = th.Accent.Render(text)
		case 'd':
			text = th.Title.Render(text)
		}
		_, _ = out.WriteString(text + "\n") // Flush reports it
	}
	return out.Flush()
}
