package hooks

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
)

type codex struct{}

var _ plugin = codex{}

func newCodex() *Agent {
	return &Agent{
		Name: "codex", Title: "Codex", Executable: "codex", dialect: codex{},
		paths:    "/codex-x86_64- /codex-aarch64-",
		storeEnv: "CODEX_HOME CODEX_SQLITE_HOME",
		otherEnv: "CODEX_OSS_PORT",
		roams:    true,
		reports:  true,
		signs: []sign{
			{status: Blocked, screen: `\n  \$ (.*)(?:\n .*)*\n› \d\. .*(?:\n .*)*\n  Press enter to confirm.*(?:\n.*)?$`},
			{status: Blocked, screen: `\n  (Would you like to.*|Hooks need review|Trust this folder\?|Do you trust.*\?).*(?:\n .*)*\n› \d\. .*(?:\n .*)*$`},
			{status: Blocked, title: `Action Required`},
			{status: Working, title: `^[⠁-⣿]`},
			{status: Working, screen: `\n• .*\(.*esc to interrupt\).*(?:\n .*)*\n› .*(?:\n .*)*$`},
			{status: Idle, title: `.`, screen: `\n› \D.*(?:\n .*)*$`},
		},
		routing: routing{
			endpointEnv: "OPENAI_BASE_URL CODEX_OSS_BASE_URL", credentialEnv: "OPENAI_API_KEY CODEX_API_KEY",
			endpointFlags: "--remote", settingFlags: "-c --config", endpointKeys: "base_url model_provider",
			credentialFlags: "-c --config", keyMark: "env_key",
		},
		grammar: grammar{
			flags: []flagGroup{
				{one, replay, `-c --config -m --model -p --profile -s --sandbox -a --ask-for-approval --add-dir --enable
					--disable --local-provider --remote --remote-auth-token-env`},
				{none, replay, `--oss --search --no-alt-screen --no-daemon --strict-config --approve-for-me --full-auto
					--yolo --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust`},
				{one, moves, "-C --cd"},
				{one, forget, "--env"},
				{list, forget, "-i --image"},
				{none, forget, "--worktree --last --all --include-non-interactive"},
				{none, batch, "--cloud -h --help -V --version"},
			},
			verbs: map[string]fate{"resume": selects, "fork": forks},
			commands: `agents exec e review login logout mcp mcp-server plugin app app-server remote-control completion
				update doctor sandbox debug apply queue archive unarchive delete migrate-rollouts migrate-nfs-db cloud
				exec-server features help`,
		},
	}
}

func (codex) root(home string, env vars) string { return env.folder("CODEX_HOME", home, ".codex") }

func (x codex) readPayload(p payload, c hookContext) signal {
	var e struct {
		common
		toolCall
		Type     string   `json:"type"`
		Thread   string   `json:"thread-id"`
		Messages []string `json:"input-messages"`
	}
	if !p.into(&e) {
		return signal{}
	}
	// A /side thread starts like a fork, but the user has not left the main one.
	e.ID = cmp.Or(e.ID, e.Thread)
	if x.header(e.Transcript).side {
		return signal{}
	}
	daemon := c.run != nil && c.run.command.subcommand == "app-server"
	var s signal
	switch cmp.Or(e.Event, e.Type) {
	case "SessionStart": // waits for the first prompt, so it tells nothing of the status
		s = e.means(journal.Started, "")
		if e.Source == "compact" {
			s = e.means(journal.Active, "")
		}
	case "UserPromptSubmit":
		s = e.means(journal.Prompted, Working)
	case "PreToolUse", "PostToolUse":
		s = e.means(journal.Active, Working)
	case "PermissionRequest":
		s = e.means(journal.Active, Blocked)
		s.question = e.question()
	case "Stop":
		s = e.means(journal.Active, Idle)
	case "Interrupt":
		s = e.means(journal.Active, Idle)
		s.failure = Cancelled
	case "SessionEnd":
		// In-process, Codex dies without a word. The daemon says this once a
		// thread has had no terminal for a minute, whatever the reason.
		s = e.means(journal.Quit, "")
		if daemon || c.run == nil {
			s = e.means(journal.Farewell, "")
		}
	case "agent-turn-complete": // the legacy notify, which hidden threads send too
		if path, _ := c.store.Find(e.ID, ""); !x.header(path).helper() && !asksForTitle(e.Messages) {
			s = e.means(journal.Prompted, Idle)
			s.silent = true
		}
	default:
		s = e.means(journal.Active, "")
	}
	s.shared, s.inherited = daemon, !daemon && c.env["CODEX_THREAD_ID"] != ""
	return s
}

func asksForTitle(messages []string) bool {
	return len(messages) == 1 && strings.HasPrefix(messages[0], "Generate a concise, single-line task title")
}

// reopen adds no mode or model. Codex restores its own unless a flag says
// otherwise, so it is enough to leave out the flags that no longer hold.
func (x codex) reopen(id string, launch journal.Launch, last Choices, kept options) Resume {
	kept = kept.without(func(o option) bool { return x.outdated(o, last) })
	if last.Dir != "" && last.Dir != launch.Dir { // or it would ask, and suggest the old folder
		kept = append(kept, option{name: "-C", values: []string{launch.Dir}})
	}
	if !kept.has("--no-daemon --remote") {
		kept = append(kept, option{name: "--no-daemon"})
	}
	bypass := last.Sandbox == codexFullAccess || last.Sandbox == "" && last.Mode == "bypassPermissions"
	return Resume{Selector: []string{"resume", id}, Flags: kept.words(), Bypass: bypass || x.bypasses(kept)}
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

func (codex) bypasses(flags options) bool {
	return flags.has(codexYolo) || flags.value("-s --sandbox") == codexFullAccess
}

// codexSettings is written at each turn, and at once when the user changes anything.
type codexSettings struct {
	Cwd, Model string
	Approval   string                `json:"approval_policy"`
	Reviewer   string                `json:"approvals_reviewer"`
	Sandbox    struct{ Type string } `json:"sandbox_policy"`
	Active     struct{ ID string }   `json:"active_permission_profile"`
	Profile    struct {
		Type  string
		Files struct{ Entries []struct{ Access string } } `json:"file_system"`
	} `json:"permission_profile"`
	Collaboration struct {
		Settings struct {
			Effort string `json:"reasoning_effort"`
		}
	} `json:"collaboration_mode"`
}

func (s codexSettings) sandbox() string {
	switch {
	case s.Sandbox.Type != "" || s.Profile.Type == "":
		return s.Sandbox.Type
	case s.Profile.Type == "disabled":
		return codexFullAccess
	case slices.Contains(s.Profile.Files.Entries, struct{ Access string }{"write"}):
		return "workspace-write"
	default:
		return "read-only"
	}
}

func (codex) choices(_, path string, limit int64) Choices {
	for line := range backwards(path, limit, `"turn_context" "thread_settings_applied" "session_meta"`) {
		var l struct {
			Payload struct {
				codexSettings
				Applied codexSettings `json:"thread_settings"`
			}
		}
		line.into(&l)
		for _, s := range []codexSettings{l.Payload.Applied, l.Payload.codexSettings} {
			if s.Cwd != "" {
				return Choices{Dir: s.Cwd, Model: s.Model, Effort: s.Collaboration.Settings.Effort,
					Sandbox: s.sandbox(), Approval: s.Approval, Reviewer: s.Reviewer, Profile: s.Active.ID}
			}
		}
	}
	return Choices{}
}

func (codex) settingsFiles(root string, launch journal.Launch, flags options) (chosen []string, usual string) {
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

func (x codex) wiring(h Host, env vars) wiring {
	return wiring{
		path: filepath.Join(x.root(h.Home, env), "hooks.json"),
		editor: jsonHooks{
			events:  "SessionStart UserPromptSubmit PermissionRequest PostToolUse Stop Interrupt SessionEnd",
			command: h.command("codex"), entry: groupedEntry,
		},
		automatic: true, note: "Codex asks once whether to trust new hooks",
	}
}

// Codex runs in-process whenever this variable is set, and takes the empty
// value to mean its usual local executor.
const codexInProcess = "CODEX_EXEC_SERVER_URL"

// plug keeps Codex out of its shared daemon, whose hooks and lock files can't be told apart by pane.
func (codex) plug(_ Host, env []string) ([]string, error) {
	return withDefault(env, codexInProcess, ""), nil
}

// observe reads the id off the locks that Codex holds. It holds those of
// helpers and of threads that the user has left too, so the answer is the
// main thread last opened or written, and one without a prompt only if alone.
func (x codex) observe(h Host, r *run) observation {
	files := h.processes().openFiles(r.inner().ID.PID)
	var seen observation
	var newest time.Time
	for _, lock := range files {
		id, ok := strings.CutSuffix(filepath.Base(lock), ".lock")
		if !ok || filepath.Base(filepath.Dir(lock)) != "thread-writer-locks" || !isUUID(id) {
			continue
		}
		i := slices.IndexFunc(files, func(f string) bool { return strings.HasSuffix(f, id+".jsonl") })
		if i < 0 {
			if seen.transcript == "" {
				seen.id = max(seen.id, id) // ids sort by time
			}
			continue
		}
		used := lastModified(lock, files[i])
		if used.After(newest) && !x.header(files[i]).helper() {
			seen.id, seen.transcript, newest = id, files[i], used
		}
	}

	w := x.wiring(h, r.env)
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
