package action

import (
	"maps"
	"slices"
	"strings"
)

// DefaultPrefix is the key that comes before every binding, as in tmux.
const DefaultPrefix = "ctrl+b"

// Keymap is the table with the user's bindings applied. It never changes. Keys
// are compared as written: the caller normalises them, and sees that no two
// overrides share one.
type Keymap struct {
	prefix  string
	actions []Action
	byKey   map[string]Action
	rebound map[family]bool
}

// NewKeymap gives each action in overrides exactly the keys listed there, and
// takes those keys from any action that has them by default. SendPrefix
// follows the prefix unless it is overridden too.
func NewKeymap(prefix string, overrides map[Name][]string) *Keymap {
	chosen := map[Name][]string{SendPrefix: {prefix}}
	maps.Copy(chosen, overrides)
	taken := slices.Concat(slices.Collect(maps.Values(chosen))...)
	explicit := slices.Concat(slices.Collect(maps.Values(overrides))...)

	k := &Keymap{prefix: prefix, actions: All(), byKey: map[string]Action{}, rebound: map[family]bool{}}
	for i, a := range k.actions {
		keys, overridden := overrides[a.Name]
		switch {
		case overridden:
		case a.Name == SendPrefix:
			keys = without(chosen[SendPrefix], explicit)
		default:
			keys = without(a.Keys, taken)
		}
		if !slices.Equal(keys, a.Keys) {
			k.rebound[a.family] = true
		}
		k.actions[i].Keys = keys
		for _, key := range keys {
			k.byKey[key] = k.actions[i]
		}
	}
	return k
}

func without(keys, taken []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(taken, key) })
}

// Prefix is the key that comes before every binding.
func (k *Keymap) Prefix() string { return k.prefix }

// Lookup finds the action that key runs after the prefix.
func (k *Keymap) Lookup(key string) (Action, bool) {
	a, ok := k.byKey[key]
	return a, ok
}

// Actions returns every action with the keys it has now. The caller must not change them.
func (k *Keymap) Actions() []Action { return k.actions }

// Chord says how to run an action, as in "ctrl+b enter". It is empty for one with no key.
func (k *Keymap) Chord(name Name) string {
	for _, a := range k.actions {
		if a.Name == name && len(a.Keys) > 0 {
			return k.prefix + " " + a.Keys[0]
		}
	}
	return ""
}

// Line is keys and what they do, ready to show.
type Line struct{ Group, Keys, Title string }

// Help lists the bound actions. Like ones, such as the four arrows, share a
// line unless one of them was rebound.
func (k *Keymap) Help() []Line {
	var lines []Line
	for _, a := range k.actions {
		line := Line{a.Group, strings.Join(a.Keys, " "), a.Title}
		if a.family != (family{}) && !k.rebound[a.family] {
			line.Keys, line.Title = a.family.keys, a.family.title
		}
		if len(a.Keys) > 0 {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

// Hints lists the keys to show while the prefix is pending. Help comes first,
// so that it survives when a narrow terminal cuts the list short.
func (k *Keymap) Hints() []Line {
	var lines []Line
	for _, a := range k.actions {
		if a.Hint == "" || len(a.Keys) == 0 {
			continue
		}
		at := len(lines)
		if a.Name == Help {
			at = 0
		}
		lines = slices.Insert(lines, at, Line{a.Group, a.Keys[0], a.Hint})
	}
	return lines
}
