package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// rawRecord is what a file says about a pane's agent, none of it trusted yet.
type rawRecord struct {
	agent, id, dir, mode string
	argv                 []string
	env                  map[string]string
}

// record checks a rawRecord. An agent whose id is bad or missing is still recorded,
// so that its conversation can be looked for in the agent's own store.
func (b *builder) record(pane string, c rawRecord) snapshot.Record {
	agent := agentNamed(c.agent)
	if agent == nil {
		b.skip("the conversation in pane %q: paneward can't resume the agent %q", pane, c.agent)
		return snapshot.Record{}
	}
	if len(c.argv) > 0 && (hooks.Namesake(c.argv) != agent || slices.ContainsFunc(c.argv, hasEscapes)) {
		b.note("the command in pane %q is not a plain launch of %s, so its flags are not used", pane, agent.Title)
		c.argv = nil
	}
	maps.DeleteFunc(c.env, func(_, value string) bool { return hasEscapes(value) })
	launch, argvID, interactive := agent.Sanitize(c.argv, b.folder(c.dir), c.env)
	if !interactive && len(c.argv) > 0 {
		b.skip("the run of %s in pane %q: it is not an interactive session", agent.Title, pane)
		return snapshot.Record{}
	}
	// Ignore the file's own executable, so that an imported file cannot run a program of its choice.
	launch.Argv = append([]string{agent.Executable}, launch.Argv[min(1, len(launch.Argv)):]...)
	launch.Launcher = journal.Launcher{}

	record := snapshot.Record{Key: journal.Key{Agent: agent.Name}, Launch: launch}
	if id := cmp.Or(c.id, argvID); agent.ValidID(id) {
		record.ID, record.FromArgv = id, c.id == ""
	} else if id != "" {
		b.skip("the conversation in pane %q: %q is not an id of %s", pane, id, agent.Title)
	}
	if isWord(c.mode) {
		record.Mode = c.mode
	}
	return record
}

// agentNamed knows an agent by its name, or by its executable's.
func agentNamed(name string) *hooks.Agent {
	for _, agent := range hooks.All() {
		if strings.EqualFold(name, agent.Name) || strings.EqualFold(name, agent.Executable) {
			return agent
		}
	}
	return nil
}

// unixTime reads fractional seconds. It is zero for a time that makes no sense,
// which JSON could not store.
func unixTime(seconds number) time.Time {
	const year3000 = 32503680000
	if seconds <= 0 || seconds > year3000 {
		return time.Time{}
	}
	return time.UnixMilli(int64(seconds * 1000)).UTC()
}
