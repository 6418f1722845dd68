//go:build compat

package compat

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// unstableFields hold prose, or a value that an upgrade changes. Only their type must stay.
var unstableFields = []string{"server_pid", "detail", "remedy", "note"}

// listings is what commands printed with --json, by command line.
type listings map[string]string

func list(m *rig.Machine, commands ...string) listings {
	printed := listings{}
	for _, command := range commands {
		printed[command] = m.Run(append(strings.Fields(command), "--json")...)
	}
	return printed
}

// expectAgain runs the commands again, and wants all that they printed before.
func (before listings) expectAgain(t *testing.T, m *rig.Machine) {
	t.Helper()
	for command, now := range list(m, slices.Collect(maps.Keys(before))...) {
		expectKept(t, command, before[command], now)
	}
}

func expectKept(t *testing.T, what, before, now string) {
	t.Helper()
	if loss := firstLoss("", json.RawMessage(before), json.RawMessage(now)); loss != "" {
		t.Errorf("%s: %s\nbefore: %s\nnow: %s", what, loss, before, now)
	}
}

// firstLoss names a value that was in before and is not in now, or returns "".
// Objects may gain fields, and lists of objects may gain entries.
func firstLoss(path string, before, now json.RawMessage) string {
	var oldFields, newFields map[string]json.RawMessage
	var oldItems, newItems []json.RawMessage
	switch {
	case len(now) == 0:
		return path + " is gone"
	case before[0] == '{' && now[0] == '{':
		_, _ = json.Unmarshal(before, &oldFields), json.Unmarshal(now, &newFields) // one that is malformed has no fields
		for _, name := range slices.Sorted(maps.Keys(oldFields)) {
			old, kept := oldFields[name], newFields[name]
			if slices.Contains(unstableFields, name) && len(kept) > 0 && (old[0] == '"') == (kept[0] == '"') {
				continue
			}
			if loss := firstLoss(path+"."+name, old, kept); loss != "" {
				return loss
			}
		}
	case before[0] == '[' && now[0] == '[':
		_, _ = json.Unmarshal(before, &oldItems), json.Unmarshal(now, &newItems)
		if len(oldItems) > 0 && oldItems[0][0] != '{' && len(newItems) != len(oldItems) {
			return path + " has another length"
		}
		for i, item := range oldItems {
			at := slices.IndexFunc(newItems, func(candidate json.RawMessage) bool { return firstLoss("", item, candidate) == "" })
			if at < 0 {
				return fmt.Sprintf("%s[%d] is gone, changed or out of order", path, i)
			}
			newItems = newItems[at+1:]
		}
	case string(before) != string(now):
		return fmt.Sprintf("%s was %s and is %s", path, before, now)
	}
	return ""
}

func TestOnlyAdditionsToJSONPass(t *testing.T) {
	const before = `{"argv":["a"],"panes":[{"id":1},{"id":2}],"detail":"x","agent":null}`
	for _, c := range []struct {
		old, replacement string
		passes           bool
	}{
		{`{"id":2}`, `{"id":7},{"id":2,"name":""}`, true},
		{`"x"`, `"reworded"`, true},
		{`"x"`, `7`, false},
		{`"detail"`, `"details"`, false},
		{`,"agent":null`, ``, false},
		{`"id":2`, `"id":"2"`, false},
		{`{"id":1},{"id":2}`, `{"id":2},{"id":1}`, false},
		{`["a"]`, `["a","b"]`, false},
		{`["a"]`, `null`, false},
		{`null}`, `null`, false},
	} {
		now := strings.Replace(before, c.old, c.replacement, 1)
		if loss := firstLoss("", json.RawMessage(before), json.RawMessage(now)); (loss == "") != c.passes {
			t.Errorf("%s: the loss is %q", now, loss)
		}
	}
}

func (b baseline) jsonFieldsRemain(t *testing.T) {
	m := b.machine(t)
	w := fill(m)
	rig.Eventually(t, "the first backup", func() bool { return !strings.Contains(m.Run("doctor"), "none yet") })
	saved := m.WriteFile("other.txt", "pane\tother\t1\t1\t:*\t0\thost\t:/\t1\tclaude\t:claude --resume "+spooledID+"\n")
	before := list(m, "ls", "sessions", "snapshots", "doctor", "hooks status", "hooks uninstall codex",
		"restore --dry-run claude "+w.ended, "import resurrect --dry-run "+saved)
	plan := m.Run("restore", "--dry-run", "claude", w.ended)

	m.InstallPaneward()
	m.Run("restart")
	before.expectAgain(t, m)
	if now := m.Run("restore", "--dry-run", "claude", w.ended); now != plan {
		t.Errorf("the plan was %q and is %q", plan, now)
	}
}
