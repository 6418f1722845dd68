package action

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// DefaultPrefix is the key that comes before every binding, as in tmux.
const DefaultPrefix = "ctrl+b"

// Keymap is the table with the user's bindings applied. It never changes. Keys
// are compared as written: the caller normalises them, and sees that no two
// overrides share one.
type Keymap struct {
	prefix    string
	actions   []Action
	byKey     map[string]Action
	byRoot    map[string]Action
	rebound   map[family]bool
	takesText bool
}

// Bindings is all that the user has said about keys.
type Bindings struct {
	Prefix string
	// Keys are the overrides of NewKeymap, and Root the keys that need no prefix.
	Keys, Root map[Name][]string
	// Own is the user's commands, which follow the table.
	Own []Action
}

// NewKeymap gives each action in overrides exactly the keys listed there, and
// takes those keys from any action that has them by default. SendPrefix
// follows the prefix unless it is overridden too.
func NewKeymap(prefix string, overrides map[Name][]string) *Keymap {
	return Bindings{Prefix: prefix, Keys: overrides}.Keymap()
}

// Keymap applies the bindings to the table.
func (b Bindings) Keymap() *Keymap {
	prefix, overrides := b.Prefix, b.Keys
	chosen := map[Name][]string{SendPrefix: {prefix}}
	maps.Copy(chosen, overrides)
	taken := slices.Concat(slices.Collect(maps.Values(chosen))...)
	explicit := slices.Concat(slices.Collect(maps.Values(overrides))...)

	k := &Keymap{prefix: prefix, actions: append(All(), b.Own...), byKey: map[string]Action{}, byRoot: map[string]Action{}, rebound: map[family]bool{},
		takesText: Types(prefix)}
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
		k.actions[i].Keys, k.actions[i].RootKeys = keys, b.Root[a.Name]
		for _, key := range b.Root[a.Name] {
			k.byRoot[key], k.takesText = k.actions[i], k.takesText || Types(key)
		}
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

// LookupRoot finds the action that key runs with no prefix.
func (k *Keymap) LookupRoot(key string) (Action, bool) {
	a, ok := k.byRoot[key]
	return a, ok
}

// Types reports whether a key types a character.
func Types(key string) bool { return utf8.RuneCountInString(key) == 1 || key == "space" }

// TakesText reports whether the prefix or a root key is one that Types, so that text has to be looked at key by key.
func (k *Keymap) TakesText() bool { return k.takesText }

// Actions returns every action with the keys it has now. The caller must not change them.
func (k *Keymap) Actions() []Action { return k.actions }

// Action returns the one of that name, or the zero Action for a command that the config no longer has.
func (k *Keymap) Action(name Name) Action {
	if at := slices.IndexFunc(k.actions, func(a Action) bool { return a.Name == name }); at >= 0 {
		return k.actions[at]
	}
	return Action{}
}

// Chord says how to run an action, as in "ctrl+b enter". It is empty for one with no key.
func (k *Keymap) Chord(name Name) string {
	switch a := k.Action(name); {
	case len(a.Keys) > 0:
		return k.prefix + " " + a.Keys[0]
	case len(a.RootKeys) > 0:
		return a.RootKeys[0]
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
	for _, a := range k.actions {
		if len(a.RootKeys) > 0 {
			lines = append(lines, Line{"With no prefix", strings.Join(a.RootKeys, " "), a.Title})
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
