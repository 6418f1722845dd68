package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/paneward/paneward/snapshot/tomlfile"
)

// kimi keeps its hooks in its TOML config.
type kimi struct{ plain }

func (kimi) editor(h Host, a *Agent) editor {
	return tomlHooks{events: a.spec.Hooks.Events, command: h.command(a.Name)}
}

// tomlHooks edits the [[hooks]] tables of a TOML file, and keeps every byte that is not its own.
// It finds them by their command, since Kimi Code rewrites the file without its comments.
type tomlHooks struct {
	events  []string
	command string
}

// hookTable is one of ours, from its header's line to its last key's.
type hookTable struct {
	event       string
	first, last int
}

func (t tomlHooks) find(text []byte) (ours []hookTable, err error) {
	entries, mistake := tomlfile.Parse(text)
	if mistake != nil {
		return nil, fmt.Errorf("line %d is %s", mistake.Line, mistake.Problem)
	}
	var table hookTable
	for _, e := range entries {
		switch {
		case e.Key == "hooks":
			table = hookTable{first: e.Line}
		case e.Key == "hooks.event":
			table.event = e.Text
		case e.Key == "hooks.command" && e.Text == t.command:
			ours = append(ours, table)
		}
		if n := len(ours); n > 0 && ours[n-1].first == table.first && strings.HasPrefix(e.Key, "hooks.") {
			table.last = e.Line
			ours[n-1] = table
		}
	}
	return ours, nil
}

func (t tomlHooks) add(text []byte) ([]byte, error) {
	ours, err := t.find(text)
	if err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, table := range ours {
		present[table.event] = true
	}
	added := ""
	for _, event := range t.events {
		if !present[event] {
			added += fmt.Sprintf("\n[[hooks]]\nevent = %s\ncommand = %s\n", quoteJSON(event), quoteJSON(t.command))
		}
	}
	if bytes.Contains(text, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	edited := append(bytes.Clone(text), added...)
	if _, err := t.find(edited); err != nil {
		return nil, errors.New("it has hooks = […], to which nothing can be added; write those as [[hooks]] tables")
	}
	return edited, nil
}

func (t tomlHooks) remove(text []byte) ([]byte, error) {
	ours, err := t.find(text)
	if err != nil || ours == nil {
		return text, err
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	for _, table := range ours {
		if table.last > len(lines) || !bytes.Contains(lines[table.first-1], []byte("[[")) {
			return nil, errors.New("paneward's hooks are no longer [[hooks]] tables; take them out by hand")
		}
		clear(lines[table.first-1 : table.last])
		if table.first > 1 && len(bytes.TrimSpace(lines[table.first-2])) == 0 {
			lines[table.first-2] = nil // the empty line that add put before it
		}
	}
	return append([]byte{}, bytes.Join(lines, nil)...), nil
}
