package config

import (
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/paneward/paneward/snapshot/tomlfile"
)

// entry is a key with its value, or a table header.
type entry struct {
	key  string // in full, as in "ui.sidebar"
	line int
	value
}

type value struct {
	kind  unstable.Kind
	text  string
	items []value
}

// entries lists what a TOML document says, in order.
func entries(data []byte) ([]entry, *Error) {
	parsed, mistake := tomlfile.Parse(data)
	if mistake != nil {
		return nil, &Error{Line: mistake.Line, Problem: mistake.Problem}
	}
	all := make([]entry, len(parsed))
	for i, e := range parsed {
		all[i] = entry{e.Key, e.Line, valueOf(e.Value)}
	}
	return all, nil
}

func valueOf(parsed tomlfile.Value) value {
	v := value{kind: parsed.Kind, text: parsed.Text}
	for _, item := range parsed.Items {
		v.items = append(v.items, valueOf(item))
	}
	return v
}
