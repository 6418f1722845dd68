package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/paneward/paneward/snapshot/tomlfile"
)

// Mistake is the first thing wrong with a manifest.
type Mistake = tomlfile.Mistake

// Rules is what only the caller knows of a valid manifest.
type Rules struct {
	// Name is the one that the file's own name gives the agent.
	Name string
	// Codes are the values that code may have.
	Codes []string
	// Reserved reports whether a command can be no agent's, as a shell can't.
	Reserved func(command string) bool
}

// Read lays a manifest over base. Each key that it sets replaces base's whole, lists too.
func Read(text []byte, base Manifest, rules Rules) (Manifest, *Mistake) {
	entries, mistake := tomlfile.Parse(text)
	if mistake != nil {
		return base, mistake
	}
	m, d := base, decoder{Rules: rules}
	if mistake := d.apply(&m, entries); mistake != nil {
		return base, mistake
	}
	if key, problem := m.gap(rules.Name); problem != "" {
		mistake := &Mistake{Line: 1, Problem: key + " " + problem}
		if i := slices.IndexFunc(entries, func(e tomlfile.Entry) bool { return strings.HasPrefix(e.Key, key) }); i >= 0 {
			mistake.Line = entries[i].Line
		}
		return base, mistake
	}
	return m, nil
}

// gap finds what no one key shows to be wrong.
func (m *Manifest) gap(name string) (key, problem string) {
	lacksID := List(m.Store.Path).Some(func(path string) bool { return !strings.Contains(path, "{id}") })
	switch {
	case m.Name == "":
		return "name", fmt.Sprintf("is missing: add name = %q", name)
	case m.Name != name:
		return "name", fmt.Sprintf("must be %q, as the file is called; change it, or rename the file to %s.toml", name, m.Name)
	case m.Command == "":
		return "command", fmt.Sprintf("is missing: add the program's name, as in command = %q", name)
	case len(m.Resume) == 0:
		return "resume", `is missing: add the arguments that reopen a conversation, as in resume = ["--resume", "{id}"]`
	case len(m.Live.File.Path) > 0 != (m.Live.File.ID != ""):
		return "live.file", "needs both path and id"
	case lacksID && len(m.Store.ID) == 0 && m.Code == "":
		return "store.path", "lacks {id}: add it, or set store.id to where the first line has the id"
	default:
		return "", ""
	}
}

// decoder sets a manifest's fields from a file's entries, which come with their keys in full.
type decoder struct {
	Rules
	// key is the entry's, and at is the length of the part that has been followed.
	key string
	at  int
	// begun are the lists of tables that this file has replaced.
	begun []string
}

// setter takes an entry. rest is what its key has after the setter's own name.
type setter func(d *decoder, rest string, v tomlfile.Value) error

type key struct {
	name string
	set  setter
}

func (d *decoder) apply(m *Manifest, entries []tomlfile.Entry) *Mistake {
	top := table(m.keys)
	for _, e := range entries {
		d.key, d.at = e.Key, 0
		if err := top(d, e.Key, e.Value); err != nil {
			return &Mistake{Line: e.Line, Problem: fmt.Sprintf("%.80s %v", d.key[:d.at], err)}
		}
	}
	return nil
}

// value is for a key that has no keys of its own.
func value(set func(*decoder, tomlfile.Value) error) setter {
	return func(d *decoder, rest string, v tomlfile.Value) error {
		if rest != "" {
			v = tomlfile.Value{Kind: unstable.Table}
		}
		return set(d, v)
	}
}

func table(list func() []key) setter {
	var keys []key
	return func(d *decoder, rest string, v tomlfile.Value) error {
		if rest == "" {
			if v.Kind != unstable.Table {
				return errors.New("must be one table")
			}
			return nil
		}
		if keys == nil {
			keys = list()
		}
		name, below, _ := strings.Cut(rest, ".")
		d.at = len(d.key) - len(rest) + len(name)
		if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); i >= 0 {
			return keys[i].set(d, below, v)
		}
		return unknown(name, d.key[:d.at-len(name)], keys)
	}
}

// unknown names the valid key that is most like name, or says that a key of the top level has slipped below a table's header.
func unknown(name, prefix string, keys []key) error {
	distance := func(k key) int {
		return levenshtein.ComputeDistance(strings.ToLower(fmt.Sprintf("%.60s", name)), k.name)
	}
	nearest := slices.MinFunc(keys, func(a, b key) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) > 1 && slices.ContainsFunc(new(Manifest).keys(), func(k key) bool { return k.name == name }) {
		return fmt.Errorf("is not a key; did you mean %s, which goes above the first table?", name)
	}
	return fmt.Errorf("is not a key; did you mean %s?", prefix+nearest.name)
}

func tables[T any](to *[]T, keys func(*T) []key) setter {
	return several(to, func(item *T) setter { return table(func() []key { return keys(item) }) })
}

// several takes one table or a list of them. A header begins the next, and the keys after it are that one's.
func several[T any](to *[]T, one func(*T) setter) setter {
	return func(d *decoder, rest string, v tomlfile.Value) error {
		if own := d.key[:d.at]; !slices.Contains(d.begun, own) {
			*to, d.begun = nil, append(d.begun, own)
		}
		switch {
		case rest == "" && v.Kind == unstable.Array && len(v.Items) == 0:
			return nil
		case rest == "" && v.Kind != unstable.Table && v.Kind != unstable.ArrayTable:
			return errors.New("must be a table, or a list of tables")
		case rest == "" && (v.Kind == unstable.ArrayTable || len(*to) == 0):
			*to = append(*to, *new(T))
			return nil
		case len(*to) == 0:
			*to = make([]T, 1)
		}
		return one(&(*to)[len(*to)-1])(d, rest, v)
	}
}
