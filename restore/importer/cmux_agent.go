package importer

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/snapshot"
)

// cmuxTerminal leaves out a binding's command, which is shell text, and the
// wasAgentRunning and isRestorable flags, which are often false for good sessions.
type cmuxTerminal struct {
	WorkingDirectory string
	IsRemoteTerminal bool
	Agent            *lenient[struct {
		Kind, SessionID, WorkingDirectory, PermissionMode string
		LaunchCommand                                     cmuxLaunch
	}]
	ResumeBinding, ManagedAgentResumeBinding lenient[cmuxBinding]
}

type cmuxBinding struct {
	Kind, CheckpointID, Source, Cwd, PermissionMode string
	Environment                                     map[string]string
	LaunchCommand                                   cmuxLaunch
}

type cmuxLaunch struct {
	Arguments        []string
	WorkingDirectory string
	Environment      map[string]string
}

// cmuxSession is a record in a hook store.
type cmuxSession struct {
	agent                                                         string
	SessionID, SurfaceID, Cwd, TranscriptPath, LastPermissionMode string
	LaunchCommand                                                 cmuxLaunch
	PID                                                           number
	PIDStartSeconds, StartedAt, UpdatedAt                         number
}

type cmuxHookFile struct {
	Sessions                map[string]lenient[cmuxSession]
	ActiveSessionsBySurface map[string]lenient[struct{ SessionID string }]
}

// cmuxHookStores is what cmux's hooks recorded, for all agents.
type cmuxHookStores struct {
	byKey map[journal.Key]cmuxSession
	// byPanel has each panel's latest session, by its id in capitals.
	byPanel map[string]cmuxSession
}

func readCmuxHookStores(b *builder) cmuxHookStores {
	stores := cmuxHookStores{byKey: make(map[journal.Key]cmuxSession), byPanel: make(map[string]cmuxSession)}
	for _, agent := range hooks.All() {
		path := filepath.Join(b.host.Home, ".cmuxterm", agent.Name+"-hook-sessions.json")
		file, err := readJSON[cmuxHookFile](path, "a cmux hook store")
		if err == nil {
			stores.add(b, agent, file)
		} else if !errors.Is(err, fs.ErrNotExist) {
			b.unread = err
			b.skip("the conversations of %s: %v", agent.Title, err)
		}
	}
	return stores
}

func (stores cmuxHookStores) add(b *builder, agent *hooks.Agent, file cmuxHookFile) {
	active := make(map[string]string)
	for panel, entry := range file.ActiveSessionsBySurface {
		active[strings.ToUpper(panel)] = entry.value.SessionID
	}
	for _, id := range slices.Sorted(maps.Keys(file.Sessions)) {
		entry := file.Sessions[id]
		if entry.fault != "" {
			b.skip("the record of conversation %q: %s", id, entry.fault)
			continue
		}
		s := entry.value
		s.agent, s.SessionID = agent.Name, cmp.Or(s.SessionID, id)
		stores.byKey[journal.Key{Agent: s.agent, ID: s.SessionID}] = s

		panel := strings.ToUpper(s.SurfaceID)
		rival, taken := stores.byPanel[panel]
		wins := !taken || s.UpdatedAt > rival.UpdatedAt
		// Within one store, the session marked active outranks a later one.
		if rival.agent == s.agent && (active[panel] == s.SessionID || active[panel] == rival.SessionID) {
			wins = active[panel] == s.SessionID
		}
		if wins {
			stores.byPanel[panel] = s
		}
	}
}

// readAgent takes the panel's own record, else its binding, else the hook store's;
// the hook store then fills in what the others left out.
func (r *cmuxReader) readAgent(panel cmuxPanel, dir string) snapshot.Record {
	c, found := r.ownRecord(panel)
	if !found {
		s, stored := r.stored.byPanel[strings.ToUpper(panel.ID)]
		c = rawRecord{agent: s.agent, id: s.SessionID}
		if !stored {
			return snapshot.Record{}
		}
	}
	var s cmuxSession
	if agent := agentNamed(c.agent); agent != nil {
		s = r.stored.byKey[journal.Key{Agent: agent.Name, ID: c.id}]
	}
	if len(c.argv) == 0 {
		c.argv = s.LaunchCommand.Arguments
	}
	if len(c.env) == 0 {
		c.env = s.LaunchCommand.Environment
	}
	c.dir = cmp.Or(c.dir, s.LaunchCommand.WorkingDirectory, s.Cwd, dir)
	c.mode = cmp.Or(s.LastPermissionMode, c.mode)

	record := r.record(panel.ID, c)
	if record.ID != "" {
		record.Started, record.LastActive, record.Owner = unixTime(s.StartedAt), unixTime(s.UpdatedAt), s.owner()
		if path := s.TranscriptPath; filepath.IsAbs(path) && len(path) <= maxPath && !hasEscapes(path) {
			record.Transcript = path
		}
	}
	return record
}

func (r *cmuxReader) ownRecord(panel cmuxPanel) (rawRecord, bool) {
	terminal := panel.Terminal
	if entry := terminal.Agent; entry != nil && entry.fault != "" {
		r.skip("the agent in panel %q: %s", panel.ID, entry.fault)
	} else if entry != nil && entry.value.SessionID != "" {
		a, launch := entry.value, entry.value.LaunchCommand
		return rawRecord{
			agent: a.Kind, id: a.SessionID, mode: a.PermissionMode,
			argv: launch.Arguments, env: launch.Environment, dir: cmp.Or(launch.WorkingDirectory, a.WorkingDirectory),
		}, true
	}
	for _, binding := range []cmuxBinding{terminal.ResumeBinding.value, terminal.ManagedAgentResumeBinding.value} {
		if binding.Source != "agent-hook" || binding.CheckpointID == "" {
			continue
		}
		launch, env := binding.LaunchCommand, make(map[string]string)
		maps.Copy(env, binding.Environment)
		maps.Copy(env, launch.Environment)
		return rawRecord{
			agent: binding.Kind, id: binding.CheckpointID, mode: binding.PermissionMode,
			argv: launch.Arguments, env: env, dir: cmp.Or(launch.WorkingDirectory, binding.Cwd),
		}, true
	}
	return rawRecord{}, false
}

// owner is the agent's process if it still runs. The user may be asked to stop
// it, so a matching pid is not enough: it must be that agent, started at that time.
func (s cmuxSession) owner() journal.Process {
	info, err := proc.Lookup(int(s.PID))
	if err != nil || info.Started.Sub(unixTime(s.PIDStartSeconds)).Abs() > 2*time.Second {
		return journal.Process{}
	}
	argv, _ := proc.Argv(info.ID.PID)
	if agent := hooks.Namesake(argv); agent == nil || agent.Name != s.agent {
		return journal.Process{}
	}
	return journal.Process(info.ID)
}
