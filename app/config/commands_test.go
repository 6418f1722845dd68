package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/action"
)

func TestCommandsAreActionsWithKeysOfBothKinds(t *testing.T) {
	c, err := load(t, `
[keys]
git = "G"
[keys.root]
focus-left = ["ctrl+h", "Alt+Left"]
logs = "f5"
[commands.git]
run = ["lazygit"]
[commands.logs]
run = "tail -f log | less"
in = "split"
split = "down"
size = 30
title = "Follow the log"
confirm = true
[navigation]
pass_to = ["vim"]`)
	must(t, err)
	want := map[action.Name]Command{
		"git":  {Title: "git", Run: []string{"lazygit"}, In: InPopup},
		"logs": {Title: "Follow the log", Run: []string{"sh", "-c", "tail -f log | less"}, In: InSplit, Down: true, Size: 30, Confirm: true},
	}
	if !reflect.DeepEqual(c.Commands, want) || !slices.Equal(c.PassTo, []string{"vim"}) {
		t.Errorf("got %+v and %q", c.Commands, c.PassTo)
	}
	for name, want := range map[action.Name]string{"git": "ctrl+b G", "logs": "f5", action.FocusLeft: "ctrl+b left"} {
		if got := c.Keymap.Chord(name); got != want {
			t.Errorf("%s is on %q, want %q", name, got, want)
		}
	}
	if a, _ := c.Keymap.LookupRoot("alt+left"); a.Name != action.FocusLeft {
		t.Errorf("alt+left runs %q", a.Name)
	}
}

func TestAUsersKeyWinsOverEveryDefault(t *testing.T) {
	for _, a := range action.All() {
		for _, key := range a.Keys {
			c, err := load(t, "keys.save-snapshot = "+strconv.Quote(key))
			must(t, err)
			if got, _ := c.Keymap.Lookup(key); got.Name != action.SaveSnapshot || slices.Contains(c.Keymap.Action(a.Name).Keys, key) {
				t.Errorf("%s runs %s, and %s is on %q", key, got.Name, a.Name, c.Keymap.Chord(a.Name))
			}
		}
	}
}

func TestAMistakeInKeysOrCommandsGetsItsLine(t *testing.T) {
	const git = "[commands.git]\nrun = ['git']\n"
	for text, want := range map[string]string{
		"[keys.root]\nfocus-lft = 'f1'":                `:2: unknown key "keys.root.focus-lft"; did you mean "keys.root.focus-left"?`,
		"[keys.root]\nzoom = 'C-h'":                    `:2: keys.root.zoom has a bad key`,
		"[keys.root]\nzoom = 'f1'\nhelp = 'F1'":        `:3: keys.root.help cannot have "f1", which keys.root.zoom already has`,
		"\nkeys.root.zoom = 'ctrl+a'\nprefix='ctrl+a'": `:2: keys.root.zoom cannot have "ctrl+a", which is the prefix`,
		"[keys]\nroot = 'x'":                           `:2: keys.root must be written as [keys.root]`,
		git + "[keys]\ngti = 'G'":                      `:4: unknown key "keys.gti"; did you mean "keys.git"?`,
		git + "in = 'popop'":                           `:3: commands.git.in cannot be "popop"; did you mean "popup"?`,
		git + "mode = 'popup'":                         `:3: unknown key "commands.git.mode"; did you mean "commands.git.`,
		git + "size = '80%'":                           `:3: commands.git.size must be a percentage`,
		git + "size = 0":                               `:3: commands.git.size must be a percentage`,
		git + "split = 'down'":                         `:1: commands.git has a split, which needs in = "split"`,
		git + "in = 'background'\nsize = 5":            `:1: commands.git has a size`,
		git + "\n[commands.top]\nin = 'split'":         `:4: commands.top needs something to run`,
		"[commands.git]\nrun = []":                     `:2: commands.git.run must be a program`,
		"[commands.git]\nrun = ' '":                    `:2: commands.git.run must be a program`,
		"[commands]\ngit = ['git']":                    `:2: commands.git must be written as [commands.git]`,
		"[[commands]]\nrun = ['git']":                  `:1: commands must be written as [commands.NAME]`,
		"\n[commands.zoom]\nrun = ['git']":             `:2: "zoom" has a meaning under [keys] already`,
		"[commands.'a b']":                             `:1: a command's name is letters`,
		"[navigation]\npass_to = 'vim'":                `:2: navigation.pass_to must be a list of programs`,
		"[navigation]\npass_to = ['/usr/bin/vim']":     `:2: navigation.pass_to must be a list of programs`,
		"[navigation]\npass-to = []":                   `:2: unknown key "navigation.pass-to"; did you mean "navigation.pass_to"?`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
