package tmuxkeys

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/snapshot/project"
)

// meaning is what a binding does in paneward's terms: an action, or else a command. The zero value is nothing.
type meaning struct {
	action  action.Name
	command config.Command
	// passes means that tmux leaves the key to vim.
	passes bool
}

// actions are keyed by a command as spell gives it.
var actions = map[string]action.Name{
	"split-window": action.SplitDown, "split-window -h": action.SplitRight, "new-window": action.NewWorkspace,
	"select-pane -L": action.FocusLeft, "select-pane -R": action.FocusRight, "select-pane -U": action.FocusUp, "select-pane -D": action.FocusDown,
	"select-pane -t +": action.NextPane, "select-pane -l": action.LastPane, "last-pane": action.LastPane,
	"resize-pane -L": action.ResizeLeft, "resize-pane -R": action.ResizeRight, "resize-pane -U": action.ResizeUp, "resize-pane -D": action.ResizeDown,
	"resize-pane -L 5": action.ResizeLeft5, "resize-pane -R 5": action.ResizeRight5, "resize-pane -U 5": action.ResizeUp5, "resize-pane -D 5": action.ResizeDown5,
	"resize-pane -Z": action.Zoom, "swap-pane -U": action.SwapPrevious, "swap-pane -D": action.SwapNext, "break-pane": action.BreakPane,
	"kill-pane": action.ClosePane, "kill-window": action.CloseWorkspace, "kill-server": action.Quit, "display-panes": action.NumberPanes,
	"next-layout": action.NextLayout, "select-layout -E": action.EvenOut, "rotate-window": action.Rotate, "rotate-window -D": action.RotateBack,
	"set-option synchronize-panes": action.SyncPanes, "set-window-option synchronize-panes": action.SyncPanes,
	"next-window": action.NextWorkspace, "select-window -n": action.NextWorkspace, "select-window -t +": action.NextWorkspace,
	"previous-window": action.PreviousWorkspace, "select-window -p": action.PreviousWorkspace, "select-window -t -": action.PreviousWorkspace,
	"last-window": action.LastWorkspace, "select-window -l": action.LastWorkspace, "choose-tree": action.ChooseWorkspace,
	"swap-window -t -": action.MoveWorkspaceUp, "swap-window -t +": action.MoveWorkspaceDown,
	"copy-mode": action.CopyMode, "copy-mode -u": action.ScrollBack, "paste-buffer": action.Paste,
	"command-prompt": action.Palette, "list-keys": action.Help, "detach-client": action.Detach, "send-prefix": action.SendPrefix,
}

// prompted are the actions that ask for something, by the command that tmux's prompt goes on to.
var prompted = map[string]action.Name{"rename-window": action.RenameWorkspace, "move-window": action.MoveWorkspace,
	"select-window": action.GoToWorkspace, "select-pane": action.RenamePane}

// unimportant are the flags of a command that change nothing here.
var unimportant = map[string]string{"split-window": "v", "new-window": "a", "select-pane": "Z", "swap-window": "d", "choose-tree": "Zsw",
	"paste-buffer": "p", "list-keys": "N", "set-option": "w", "copy-mode": "e"}

func meaningOf(line string) meaning {
	commands := slices.DeleteFunc(parseCommands(line), func(c command) bool { return c.name == "display-message" })
	if len(commands) == 2 && commands[0].name == "swap-window" { // the second follows the window, as paneward does anyway
		commands = commands[:1]
	}
	if len(commands) != 1 {
		return meaning{}
	}
	switch c := commands[0]; {
	case c.name == "confirm-before" && len(c.args) > 0:
		m := meaningOf(strings.Join(c.args, " "))
		m.command.Confirm = m.command.Run != nil
		return m
	case c.name == "command-prompt" && len(c.args) > 0:
		if then := parseCommands(c.args[0]); len(then) == 1 {
			return meaning{action: prompted[then[0].name]}
		}
		return meaning{}
	case c.name == "if-shell":
		return navigation(c)
	case c.name == "source-file":
		return meaning{action: action.ReloadConfig}
	default:
		if name := actionOf(c); name != "" {
			return meaning{action: name}
		}
		return meaning{command: commandOf(c)}
	}
}

// navigation knows the binding of vim-tmux-navigator and its like: the key goes to vim if that runs, and else moves the focus.
func navigation(c command) meaning {
	if len(c.args) != 3 || !strings.Contains(c.args[0], "vim") || !strings.HasPrefix(strings.TrimSpace(c.args[1]), "send") {
		return meaning{}
	}
	m := meaningOf(c.args[2])
	if m.passes = strings.HasPrefix(string(m.action), "focus-"); !m.passes {
		return meaning{} // the key would be taken from vim
	}
	return m
}

func actionOf(c command) action.Name {
	spelled := spell(c)
	if number, ok := strings.CutPrefix(spelled, "select-window -t "); ok && len(number) == 1 && number >= "1" && number <= "9" {
		return action.Workspace(int(number[0] - '0'))
	}
	if layout, ok := strings.CutPrefix(spelled, "select-layout "); ok {
		if name := action.Name("layout-" + layout); slices.ContainsFunc(action.All(), func(a action.Action) bool { return a.Name == name }) {
			return name
		}
	}
	return actions[spelled]
}

const paneFolder = "#{pane_current_path}"

// spell gives a command one spelling of the many that tmux takes, so that it can be looked up in actions.
func spell(c command) string {
	words := []string{c.name}
	for _, flag := range slices.Sorted(maps.Keys(c.flags)) {
		value := c.flags[flag]
		if flag == 't' {
			value = strings.TrimLeft(value, ":.=")
			value = cmp.Or(map[string]string{"+1": "+", "-1": "-"}[value], value)
		}
		if value != paneFolder && !strings.ContainsRune(unimportant[c.name], flag) { // paneward opens everything in the pane's folder anyway
			words = append(words, strings.TrimSpace("-"+string(flag)+" "+value))
		}
	}
	if cells, err := strconv.Atoi(strings.Join(c.args, "")); c.name == "resize-pane" && err == nil {
		// paneward resizes by 1 cell, which takes no argument, or by 5. Any other count becomes the nearer of the two.
		if c.args = nil; cells >= 3 {
			c.args = []string{"5"}
		}
	}
	return strings.Join(append(words, c.args...), " ")
}

// places are the commands that run a program, with the flags that can come along.
var places = map[string]struct {
	in    config.Place
	flags string
}{
	"display-popup": {config.InPopup, "BCEbdhsSTwxy"}, "split-window": {config.InSplit, "chlpv"},
	"new-window": {config.InWorkspace, "acn"}, "run-shell": {config.InBackground, "b"},
}

// commandOf leaves out what speaks to tmux or is filled in by it, as a plugin's script does.
func commandOf(c command) config.Command {
	place, known := places[c.name]
	line := strings.Join(c.args, " ")
	if !known || strings.Contains(line, "#{") || strings.Contains(line, "tmux") || line == "" && place.in != config.InPopup {
		return config.Command{}
	}
	for flag, value := range c.flags {
		if !strings.ContainsRune(place.flags, flag) || (flag == 'c' || flag == 'd') && value != paneFolder {
			return config.Command{}
		}
	}
	run := config.Command{Run: c.args, In: place.in, Title: cmp.Or(c.flags['T'], c.flags['n'])}
	if len(c.args) < 2 { // tmux gives one word to the shell
		run.Run = project.Argv(cmp.Or(line, `exec "$SHELL"`))
	}
	_, beside := c.flags['h']
	run.Down = place.in == config.InSplit && !beside
	if percent, ok := strings.CutSuffix(cmp.Or(c.flags['w'], c.flags['l'], c.flags['p']+"%"), "%"); ok {
		run.Size, _ = strconv.Atoi(percent) // a size in cells has no equivalent, and gets the default
	}
	return run
}
