package hooks

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
)

type codex struct{}

func (codex) archive(described files) archive { return codexStore{described} }

func (codex) interpret(s signal, c hookContext) signal {
	// A /side thread starts like a fork, but the user has not left the main one.
	if codexHeaderOf(s.transcript).side {
		return signal{}
	}
	s.shared = c.run != nil && c.run.command.subcommand == "app-server"
	s.inherited = s.inherited && !s.shared
	// In-process, Codex dies without a word. The daemon says SessionEnd once a
	// thread has had no terminal for a minute, whatever the reason.
	if s.kind == journal.Quit && (s.shared || c.run == nil) {
		s.kind = journal.Farewell
	}
	if c.input.First("type") == "agent-turn-complete" { // the legacy notify, which hidden threads send too
		path, _ := c.store.Find(s.id, "")
		if codexHeaderOf(path).helper() || strings.HasPrefix(c.input.First("input-messages[]"), "Generate a concise, single-line task title") {
			return signal{}
		}
		s.silent = true
	}
	return s
}

// reopen adds no mode or model. Codex restores its own unless a flag says
// otherwise, so it is enough to leave out the flags that no longer hold.
func (x codex) reopen(a *Agent, launch journal.Launch, last Choices, kept options) Resume {
	kept = kept.without(func(o option) bool { return x.outdated(o, last) })
	if last.Dir != "" && last.Dir != launch.Dir { // or it would ask, and suggest the old folder
		kept = append(kept, option{name: "-C", values: []string{launch.Dir}})
	}
	if !kept.has("--no-daemon --remote") {
		kept = append(kept, option{name: "--no-daemon"})
	}
	bypass := last.Sandbox == codexFullAccess || last.Sandbox == "" && last.Mode == "bypassPermissions"
	return Resume{Flags: kept.words(), Bypass: bypass || a.bypasses(kept)}
}

const (
	codexFullAccess       = "danger-full-access"
	codexYolo       words = "--yolo --dangerously-bypass-approvals-and-sandbox"
)

// outdated reports whether the user has since changed what a flag sets.
func (codex) outdated(o option, last Choices) bool {
	name, value := o.name, o.value()
	if words("-c --config").has(name) {
		name, value, _ = strings.Cut(value, "=")
		name, value = strings.TrimSpace(name), strings.Trim(value, ` "'`)
	}
	differs := func(now, value string) bool { return now != "" && now != value }
	switch {
	case codexYolo.has(name):
		return differs(last.Sandbox, codexFullAccess) || differs(last.Approval, "never") || last.Sandbox == "" && last.Mode == "default"
	case words("-s --sandbox sandbox_mode").has(name):
		return differs(last.Sandbox, value)
	case words("-a --ask-for-approval approval_policy").has(name):
		return differs(last.Approval, value)
	case name == "--full-auto":
		return differs(last.Sandbox, "workspace-write")
	case name == "--approve-for-me":
		return differs(last.Sandbox, "workspace-write") || differs(last.Reviewer, "auto_review")
	case name == "default_permissions":
		return differs(last.Profile, value)
	case name == "approvals_reviewer":
		return differs(last.Reviewer, value)
	case words("-m --model model").has(name):
		return differs(last.Model, value)
	case name == "model_reasoning_effort":
		return differs(last.Effort, value)
	default:
		return false
	}
}

func (codex) settingsFiles(_ *Agent, root string, launch journal.Launch, flags options) (chosen []string, usual string) {
	usual = filepath.Join(root, "config.toml")
	profile := flags.value("-p --profile")
	if profile != "" {
		chosen = append(chosen, filepath.Join(root, profile+".config.toml"))
	}
	// Older versions keep their profiles in the main file.
	if launch.Env["CODEX_HOME"] != "" || profile != "" && bytes.Contains(readSmall(usual), []byte("[profiles."+profile)) {
		chosen = append(chosen, usual)
	}
	return chosen, usual
}

// Codex runs in-process whenever this variable is set.
const codexInProcess = "CODEX_EXEC_SERVER_URL"

func (codex) follows() {}

// observe reads the id off the locks that Codex holds. It holds those of
// helpers and of threads that the user has left too, so the answer is the
// main thread last opened or written, and one without a prompt only if alone.
func (codex) observe(h Host, r *run, seen observation) observation {
	open := h.processes().openFiles(r.inner().ID.PID)
	var newest time.Time
	for _, lock := range open {
		id, ok := strings.CutSuffix(filepath.Base(lock), ".lock")
		if !ok || filepath.Base(filepath.Dir(lock)) != "thread-writer-locks" || !r.agent.madeID(id) {
			continue
		}
		i := slices.IndexFunc(open, func(f string) bool { return strings.HasSuffix(f, id+".jsonl") })
		if i < 0 {
			if seen.transcript == "" {
				seen.id = max(seen.id, id) // ids sort by time
			}
			continue
		}
		used := lastModified(lock, open[i])
		if used.After(newest) && !codexHeaderOf(open[i]).helper() {
			seen.id, seen.transcript, newest = id, open[i], used
		}
	}

	w := h.wiring(r.agent, r.env)
	config := readSmall(filepath.Join(filepath.Dir(w.path), "config.toml"))
	trusted := bytes.Contains(config, []byte("hooks.json:session_start:")) || r.command.options.has("--dangerously-bypass-hook-trust")
	_, inProcess := r.env[codexInProcess]
	switch {
	case seen.id == "" && !inProcess && !r.command.options.has("--no-daemon"):
		seen.obstacle = "Codex's shared daemon hides which conversation is whose: start Codex with --no-daemon"
	case !trusted && orZero(w.installed()):
		seen.obstacle = "Codex has not been told to trust paneward's hooks: accept them when it asks"
	}
	return seen
}
