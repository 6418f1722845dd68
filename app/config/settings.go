package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/ui/copymode"
	"github.com/paneward/paneward/ui/theme"
)

const (
	maxHistory  = 1_000_000
	maxStartNow = 1000
)

// draft is a Config being read.
type draft struct {
	Config
	keys     keys
	commands commands
	// launcher is the [[launchers]] table being read, which began at launcherLine.
	launcher     hooks.Launcher
	launcherLine int
}

// setters is the list of valid keys.
func (d *draft) setters() map[string]setter {
	all := map[string]setter{
		"prefix":                    d.keys.setPrefix,
		"shell":                     d.setShell,
		"history":                   number(&d.History, maxHistory),
		"ui":                        header(unstable.Table, "[ui]"),
		"ui.sidebar":                boolean(&d.UI.Sidebar),
		"ui.mouse":                  boolean(&d.UI.Mouse),
		"ui.notifications":          boolean(&d.UI.Notifications),
		"ui.copy_keys":              oneOf(&d.UI.CopyKeys, string(copymode.Vi), string(copymode.Emacs)),
		"ui.theme":                  oneOf(&d.UI.Theme.Name, theme.Names()...),
		"ui.accent":                 oneOf(&d.UI.Theme.Accent, theme.Accents()...),
		"recovery":                  header(unstable.Table, "[recovery]"),
		"recovery.mode":             oneOf(&d.Recovery.Mode, string(Ask), string(Auto), string(Off)),
		"recovery.start_now":        number(&d.Recovery.StartNow, maxStartNow),
		"recovery.screens":          boolean(&d.SaveScreens),
		"recovery.keep_transcripts": negated(&d.NoKeptTranscripts),
		"notify":                    header(unstable.Table, "[notify]"),
		"notify.command":            command(&d.Notify.Command),
		"notify.delay":              seconds(&d.Notify.delay),
		"launchers":                 header(unstable.ArrayTable, "[[launchers]]"),
		"launchers.name":            text(&d.launcher.Name),
		"launchers.agent":           d.setAgent,
		"launchers.executables":     list(&d.launcher.Executables),
		"launchers.resume_prefix":   list(&d.launcher.ResumePrefix),
		"keys":                      header(unstable.Table, "[keys]"),
		"keys.root":                 header(unstable.Table, "[keys.root]"),
		"navigation":                header(unstable.Table, "[navigation]"),
		"navigation.pass_to":        programs(&d.PassTo),
	}
	d.commands.addSetters(all)
	d.keys.addSetters(all, append(action.All(), d.commands.actions()...))
	return all
}

func parse(data []byte) (Config, *Error) {
	all, problem := entries(data)
	if problem != nil {
		return Config{}, problem
	}
	d := draft{Config: defaults(), keys: newKeys()}
	if d.commands, problem = declaredCommands(all); problem != nil {
		return Config{}, problem
	}
	setters := d.setters()
	for _, e := range all {
		set, ok := setters[e.key]
		if !ok {
			return Config{}, &Error{Line: e.line, Problem: unknownKey(e.key, slices.Sorted(maps.Keys(setters)))}
		}
		if err := set(e.value); err != nil {
			return Config{}, &Error{Line: e.line, Problem: e.key + " " + err.Error()}
		}
		if e.kind == unstable.ArrayTable {
			if problem := d.finishLauncher(); problem != nil {
				return Config{}, problem
			}
			d.launcherLine = e.line
		} else if strings.HasPrefix(e.key, "launchers.") && d.launcherLine == 0 {
			return Config{}, &Error{Line: e.line, Problem: e.key + " belongs under a [[launchers]] line"}
		}
	}
	d.keys.Own = d.commands.actions()
	d.Keymap, d.Commands = d.keys.Keymap(), d.commands.byName()
	return d.Config, cmp.Or(d.keys.check(all), d.commands.check(), d.finishLauncher())
}

func unknownKey(key string, valid []string) string {
	// A slip inside a command's table is about that command, and one in [keys.root] about a root key.
	if table := key[:strings.LastIndexByte(key, '.')+1]; strings.Count(table, ".") == 2 && slices.Contains(valid, strings.TrimSuffix(table, ".")) {
		if inside := slices.DeleteFunc(slices.Clone(valid), func(other string) bool { return !strings.HasPrefix(other, table) }); len(inside) > 0 {
			valid = inside
		}
	}
	meant := nearest(key, valid)
	problem := fmt.Sprintf("unknown key %s; did you mean %q?", quote(key), meant)
	if strings.HasSuffix(key, "."+meant) {
		problem += " It goes above the first [table]"
	}
	return problem
}

func header(kind unstable.Kind, written string) setter {
	return func(v value) error {
		emptyList := kind == unstable.ArrayTable && v.kind == unstable.Array && len(v.items) == 0
		if v.kind != kind && !emptyList {
			return fmt.Errorf("must be written as %s, with its keys on the lines below", written)
		}
		return nil
	}
}

// setShell insists that the program exists: a pane that cannot start would
// leave the user with no terminal to mend the config in.
func (d *draft) setShell(v value) error {
	var name string
	if err := text(&name)(v); err != nil || name == "" {
		return err
	}
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = filepath.Join(os.Getenv("HOME"), rest)
	}
	path, err := exec.LookPath(name)
	if err != nil || !filepath.IsAbs(path) {
		return fmt.Errorf("%s is not a program that can be run; give a full path or a name on PATH, with no arguments", quote(v.text))
	}
	d.Shell = path
	return nil
}

// finishLauncher checks and keeps the launcher being read, if there is one.
func (d *draft) finishLauncher() *Error {
	if d.launcherLine == 0 {
		return nil
	}
	var problem string
	switch l := d.launcher; {
	case l.Name == "":
		problem = `needs a name, such as name = "router"`
	case l.Agent == "":
		problem = `needs the agent it starts, such as agent = "` + hooks.All()[0].Name + `"`
	case len(l.Executables) == 0 || slices.Contains(l.Executables, ""):
		problem = `needs the names of its programs, such as executables = ["router"]`
	case len(l.ResumePrefix) == 0 || l.ResumePrefix[0] == "":
		problem = `needs the command that starts the agent, such as resume_prefix = ["router", "run", "--", "` + hooks.All()[0].Executable + `"]`
	case slices.ContainsFunc(d.Launchers, func(o hooks.Launcher) bool { return o.Name == l.Name && o.Agent == l.Agent }):
		problem = "has the name and agent of an earlier one; rename or remove it"
	default:
		d.Launchers, d.launcher = append(d.Launchers, l), hooks.Launcher{}
		return nil
	}
	return &Error{Line: d.launcherLine, Problem: "this launcher " + problem}
}

// setAgent takes an agent whose manifest has a mistake too, as that must cost only the agent.
func (d *draft) setAgent(v value) error {
	if _, err := hooks.Lookup(v.text); !errors.Is(err, hooks.ErrUnknownAgent) {
		return oneOf(&d.launcher.Agent, v.text)(v)
	}
	var names []string
	for _, agent := range hooks.All() {
		names = append(names, agent.Name)
	}
	return oneOf(&d.launcher.Agent, names...)(v)
}
