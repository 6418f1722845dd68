package manifest

import "github.com/paneward/paneward/hooks/internal/record"

// This file lists the valid keys. A table's are listed only when one of them is set.

func (m *Manifest) keys() []key {
	return []key{
		{"name", text(&m.Name, isName)},
		{"title", text(&m.Title, isLine)},
		{"command", text(&m.Command, isCommand)},
		{"tested", text(&m.Tested, isLine)},
		{"code", text(&m.Code, isCode)},
		{"rank", number(&m.Rank)},
		{"match", list(&m.Match, isLine)},
		{"proof", list(&m.Proof, isLine)},
		{"resume", arguments(&m.Resume, "{id}")},
		{"fork", arguments(&m.Fork, "{id}", "{transcript}")},
		{"id", text(&m.ID, isIDPattern)},
		{"home", list(&m.Home, isLine)},
		{"env", list(&m.Env, isVariable)},
		{"respawns", boolean(&m.Respawns)},
		{"retitles", boolean(&m.Retitles)},
		{"roams", boolean(&m.Roams)},
		{"variables", table(m.Variables.keys)},
		{"flags", table(m.Flags.keys)},
		{"provider", table(m.Provider.keys)},
		{"modes", tables(&m.Modes, (*Mode).keys)},
		{"live", table(m.Live.keys)},
		{"hooks", table(m.Hooks.keys)},
		{"status", table(m.Status.keys)},
		{"store", table(m.Store.keys)},
	}
}

func (v *Variables) keys() []key {
	return []key{
		{"store", list(&v.Store, isVariable)},
		{"marks", list(&v.Marks, isVariable)},
		{"pane", list(&v.Pane, isAssignment)},
	}
}

func (f *Flags) keys() []key {
	return []key{
		{"replay", list(&f.Replay, isFlag)},
		{"files", list(&f.Files, isFlag)},
		{"forget", list(&f.Forget, isFlag)},
		{"selects", list(&f.Selects, isLine)},
		{"forks", list(&f.Forks, isLine)},
		{"folder", list(&f.Folder, isFlag)},
		{"secret", list(&f.Secret, isFlag)},
		{"batch", list(&f.Batch, isLine)},
		{"operand", text(&f.Operand, isOneOf("prompt", "folder", "batch"))},
		{"interactive", list(&f.Interactive, isFlag)},
		{"bypass", list(&f.Bypass, isFlag)},
		{"name", list(&f.Name, isFlag)},
	}
}

func (p *Provider) keys() []key {
	return []key{
		{"endpoint_env", list(&p.EndpointEnv, isVariable)},
		{"credential_env", list(&p.CredentialEnv, isVariable)},
		{"endpoint_flags", list(&p.EndpointFlags, isFlag)},
		{"setting_flags", list(&p.SettingFlags, isFlag)},
		{"endpoint_keys", list(&p.EndpointKeys, isLine)},
		{"credential_flags", list(&p.CredentialFlags, isFlag)},
		{"key_mark", text(&p.KeyMark, isLine)},
	}
}

func (m *Mode) keys() []key {
	return []key{{"name", text(&m.Name, isLine)}, {"flag", text(&m.Flag, isSetting)}, {"screen", text(&m.Screen, isPattern)}}
}

func (l *Live) keys() []key {
	return []key{{"open", text(&l.Open, holds("{id}"))}, {"file", table(l.File.keys)}}
}

func (f *PIDFile) keys() []key {
	return []key{
		{"path", list(&f.Path, holds("{pid}"))},
		{"id", text(&f.ID, isPath)},
		{"started", text(&f.Started, isPath)},
		{"ticks", text(&f.Ticks, isPath)},
		{"removed", boolean(&f.Removed)},
	}
}

func (h *Hooks) keys() []key {
	return []key{
		{"file", list(&h.File, isLine)},
		{"env", text(&h.Env, isVariable)},
		{"shadows", list(&h.Shadows, isLine)},
		{"events", list(&h.Events, isLine)},
		{"entry", text(&h.Entry, isEntry)},
		{"versioned", boolean(&h.Versioned)},
		{"note", text(&h.Note, isLine)},
		{"off", list(&h.Off, isFlag)},
		{"greets", boolean(&h.Greets)},
		{"silent", boolean(&h.Silent)},
		{"mark", text(&h.Mark, isVariable)},
		{"nested", text(&h.Nested, isVariable)},
		{"quit", list(&h.Quit, isLine)},
		{"subagent", conditions(&h.Subagent)},
		{"fields", table(h.Fields.keys)},
		{"means", table(h.meaningKeys)},
	}
}

func (f *Fields) keys() []key {
	return []key{
		{"event", paths(&f.Event)},
		{"id", paths(&f.ID)},
		{"cwd", paths(&f.Cwd)},
		{"transcript", paths(&f.Transcript)},
		{"mode", paths(&f.Mode)},
		{"model", paths(&f.Model)},
		{"effort", paths(&f.Effort)},
		{"reply", paths(&f.Reply)},
		{"failure", paths(&f.Failure)},
		{"question", paths(&f.Question)},
		{"argv", paths(&f.Argv)},
	}
}

func (h *Hooks) meaningKeys() (keys []key) {
	for meaning, name := range [meanings]string{
		Ignored: "ignored", Active: "active", Started: "started", Ready: "ready", Prompted: "prompted", Answered: "answered", Working: "working",
		Blocked: "blocked", Idle: "idle", Failed: "failed", Cancelled: "cancelled", Quit: "quit", Killed: "killed", Ended: "ended",
	} {
		keys = append(keys, key{name, events(&h.Means[meaning])})
	}
	return keys
}

func (s *Status) keys() []key {
	signs := func(to *[]Sign) setter { return tables(to, (*Sign).keys) }
	return []key{
		{"blocked", signs(&s.Blocked)},
		{"unclear", signs(&s.Unclear)},
		{"working", signs(&s.Working)},
		{"idle", signs(&s.Idle)},
		{"reports", boolean(&s.Reports)},
		{"banner", text(&s.Banner, isPattern)},
		{"loaded", text(&s.Loaded, isPattern)},
		{"hints", list(&s.Hints, isLine)},
		{"hint_color", text(&s.HintColor, isLine)},
		{"unmarked", boolean(&s.Unmarked)},
	}
}

func (s *Sign) keys() []key {
	return []key{{"title", text(&s.Title, isPattern)}, {"screen", text(&s.Screen, isPattern)}}
}

func (s *Store) keys() []key {
	rules := func(to *[]Rule) setter { return tables(to, (*Rule).keys) }
	return []key{
		{"path", list(&s.Path, isLine)},
		{"optional", boolean(&s.Optional)},
		{"meta", text(&s.Meta, isLine)},
		{"files", list(&s.Files, isLine)},
		{"elsewhere", list(&s.Elsewhere, isLine)},
		{"records", paths(&s.Records)},
		{"id", paths(&s.ID)},
		{"cwd", paths(&s.Cwd)},
		{"branch", paths(&s.Branch)},
		{"name", paths(&s.Name)},
		{"title", paths(&s.Title)},
		{"last_prompt", paths(&s.LastPrompt)},
		{"time", paths(&s.Time)},
		{"started", paths(&s.Started)},
		{"message_id", paths(&s.MessageID)},
		{"parent", paths(&s.Parent)},
		{"parent_bytes", paths(&s.ParentBytes)},
		{"aside", conditions(&s.Aside)},
		{"holds", conditions(&s.Holds)},
		{"skip", list(&s.Skip, isLine)},
		{"strip", text(&s.Strip, isPattern)},
		{"user", rules(&s.User)},
		{"assistant", rules(&s.Assistant)},
		{"tool", rules(&s.Tool)},
		{"result", rules(&s.Result)},
		{"woken", rules(&s.Woken)},
		{"ended", rules(&s.Ended)},
		{"failed", rules(&s.Failed)},
		{"cancelled", rules(&s.Cancelled)},
	}
}

func (r *Rule) keys() []key {
	return []key{{"when", condition(&r.When)}, {"each", paths(&r.Each)}, {"text", paths(&r.Text)}, {"name", paths(&r.Name)}}
}

func paths(to *List) setter { return list(to, isPath) }

func conditions(to *[]record.Condition) setter { return several(to, condition) }
