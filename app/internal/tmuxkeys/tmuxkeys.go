// Package tmuxkeys turns the keys that a user has changed in tmux into paneward's config.
package tmuxkeys

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/restore/importer"
)

// Result is the config, and what could not be put into it.
type Result struct {
	settings []setting
	// Unmatched lists the bindings with no equivalent, as tmux has them.
	Unmatched []string
	// Displaced lists the actions whose only key has got another meaning.
	Displaced []string
}

// translator gathers the keys of each action.
type translator struct {
	Result
	prefix     string
	keys, root map[action.Name][]string
	order      []action.Name // the actions, and then the commands
	commands   map[string]action.Name
	passes     bool
}

// Translate compares a tmux's keys with its defaults.
func Translate(tmux importer.TmuxKeys) Result {
	t := translator{prefix: action.DefaultPrefix, keys: map[action.Name][]string{}, root: map[action.Name][]string{}, commands: map[string]action.Name{}}
	if prefix, ok := keyName(tmux.Prefix); !ok {
		t.Unmatched = append(t.Unmatched, "prefix "+tmux.Prefix)
	} else if prefix != t.prefix {
		t.prefix = prefix
		t.set("", "prefix", quote(prefix))
	}
	if tmux.ModeKeys == "emacs" {
		t.set("ui", "copy_keys", quote("emacs"))
	}
	defaults := action.NewKeymap(t.prefix, nil).Actions()
	for _, a := range defaults {
		t.order, t.keys[a.Name] = append(t.order, a.Name), slices.Clone(a.Keys)
	}
	bound, usual := parseBindings(tmux.Bound), parseBindings(tmux.Default)
	for _, b := range usual {
		if !slices.ContainsFunc(bound, func(now binding) bool { return now.table == b.table && now.key == b.key }) {
			t.unbind(b)
		}
	}
	for _, b := range bound {
		if !slices.Contains(usual, b) && !t.bind(b, tmux.ModeKeys) {
			t.Unmatched = append(t.Unmatched, b.table+" "+b.key+": "+b.command)
		}
	}
	t.finish(defaults)
	return t.Result
}

// unbind follows a default binding that the user has removed in tmux. If paneward has another
// action on that key, the key stays: it was tmux's action that the user did not want.
func (t *translator) unbind(b binding) {
	if key, ok := keyName(b.key); ok && b.table == "prefix" {
		name := meaningOf(b.command).action
		t.keys[name] = without(t.keys[name], key)
	}
}

func without(keys []string, key string) []string {
	return slices.DeleteFunc(keys, func(other string) bool { return other == key })
}

// bind reports whether the binding has an equivalent.
func (t *translator) bind(b binding, modeKeys string) bool {
	key, ok := keyName(b.key)
	m := meaningOf(b.command)
	switch {
	case strings.HasPrefix(b.table, "copy-mode"):
		unused := (b.table == "copy-mode-vi") != (modeKeys == "vi")
		return unused || b.table == "copy-mode-vi" && worksInCopyMode(key, b.command)
	case !ok || m.action == "" && m.command.Run == nil || b.table != "prefix" && (b.table != "root" || key == t.prefix):
		return false
	case m.action == "":
		m.action = t.declare(m.command)
	}
	if b.table == "root" {
		t.root[m.action], t.passes = append(t.root[m.action], key), t.passes || m.passes
		return true
	}
	for name, keys := range t.keys {
		t.keys[name] = without(keys, key)
	}
	t.keys[m.action] = append(t.keys[m.action], key)
	return true
}

// worksInCopyMode knows the keys that people add to tmux's vi mode, and that paneward's has anyway.
func worksInCopyMode(key, command string) bool {
	does := map[string]string{"v": "-X begin-selection", "V": "-X select-line", "ctrl+v": "-X rectangle-toggle", "y": "-X copy-", "enter": "-X copy-"}[key]
	return does != "" && strings.Contains(command, does) || strings.HasPrefix(command, "select-pane") // a root key works there too
}

// declare names a command by its place and its program, such as popup-lazygit.
func (t *translator) declare(c config.Command) action.Name {
	text := commandTable(c)
	if name, known := t.commands[text]; known {
		return name
	}
	program := c.Run[0]
	if words := strings.Fields(strings.TrimPrefix(c.Run[len(c.Run)-1], "exec ")); program == "sh" && len(words) > 0 {
		program = words[0]
	}
	program = strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, filepath.Base(program))
	stem := string(c.In) + "-" + cmp.Or(program, "command")
	name := action.Name(stem)
	for n := 2; slices.Contains(t.order, name); n++ {
		name = action.Name(fmt.Sprint(stem, "-", n))
	}
	t.commands[text], t.order = name, append(t.order, name)
	t.settings = append(t.settings, setting{"commands." + string(name), text})
	return name
}

func (t *translator) finish(defaults []action.Action) {
	for i, name := range t.order {
		var was action.Action
		if i < len(defaults) {
			was = defaults[i]
		}
		switch now := t.keys[name]; {
		case slices.Equal(now, was.Keys):
		case len(now) == 0 && t.root[name] == nil:
			t.Displaced = append(t.Displaced, fmt.Sprintf("%s (%s), which was on %s", was.Title, name, was.Keys[0]))
			fallthrough
		default:
			t.set("keys", string(name), list(now))
		}
	}
	for _, name := range t.order {
		if keys := t.root[name]; keys != nil {
			t.set("keys.root", string(name), list(keys))
		}
	}
	if t.passes {
		t.set("navigation", "pass_to", list([]string{"vim", "nvim", "fzf"}))
	}
}

func (t *translator) set(table, key, value string) {
	t.settings = append(t.settings, setting{table, key + " = " + value + "\n"})
}
