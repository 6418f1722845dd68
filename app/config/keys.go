package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/pane/input"
)

// keys is the prefix, [keys] and [keys.root] being read.
type keys struct{ action.Bindings }

func newKeys() keys {
	return keys{action.Bindings{Prefix: action.DefaultPrefix, Keys: map[action.Name][]string{}, Root: map[action.Name][]string{}}}
}

func (k *keys) addSetters(to map[string]setter, actions []action.Action) {
	for _, a := range actions {
		to["keys."+string(a.Name)] = func(v value) error { return bind(k.Keys, "keys", a.Name, v) }
		to["keys.root."+string(a.Name)] = func(v value) error { return bind(k.Root, "keys.root", a.Name, v) }
	}
}

func (k *keys) setPrefix(v value) (err error) {
	if v.kind != unstable.String {
		return errors.New(`must be one key in quotes, such as "ctrl+a"`)
	}
	k.Prefix, err = normalKey(v.text)
	return err
}

// check comes last, since a dotted key may precede the prefix.
func (k *keys) check(all []entry) *Error {
	for _, e := range all {
		if name, ok := strings.CutPrefix(e.key, "keys.root."); ok && slices.Contains(k.Root[action.Name(name)], k.Prefix) {
			return &Error{Line: e.line, Problem: fmt.Sprintf("%s cannot have %q, which is the prefix; choose another key", e.key, k.Prefix)}
		}
	}
	return nil
}

// bind takes one key or a list of keys. An empty one of either unbinds.
func bind(bound map[action.Name][]string, table string, name action.Name, v value) error {
	var keys []string
	if v.kind == unstable.String {
		keys = slices.DeleteFunc([]string{v.text}, func(key string) bool { return key == "" })
	} else if list(&keys)(v) != nil {
		return errors.New(`must be a key such as "v", a list of keys, or [] for none`)
	}
	bound[name] = nil
	for _, written := range keys {
		key, err := normalKey(written)
		if err != nil {
			return err
		}
		for other, taken := range bound {
			if slices.Contains(taken, key) {
				return fmt.Errorf("cannot have %q, which %s.%s already has; remove one of the two", key, table, other)
			}
		}
		bound[name] = append(bound[name], key)
	}
	return nil
}

func normalKey(written string) (string, error) {
	key, err := input.NormalizeKey(written)
	if err != nil {
		return "", fmt.Errorf("has a bad key: %w", err)
	}
	return key, nil
}

// programs takes names as they are typed to a shell.
func programs(to *[]string) setter {
	return func(v value) error {
		if list(to)(v) != nil || slices.ContainsFunc(*to, func(name string) bool { return name == "" || strings.ContainsAny(name, "/ ") }) {
			return errors.New(`must be a list of programs, with no folder or arguments, such as ["vim", "nvim"]`)
		}
		return nil
	}
}
