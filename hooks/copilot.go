package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
	"go.yaml.in/yaml/v3"
)

type copilot struct{}

func newCopilot() *Agent {
	return &Agent{
		Name: "copilot", Title: "Copilot CLI", Executable: "copilot", dialect: copilot{},
		paths:    "/@github/copilot/npm-loader.js /@github/copilot/index.js",
		respawns: true,
		signs: []sign{
			{status: Blocked, screen: `\n│ ╭─+╮ │\n│ │ (.*?) *│ │(?:\n│.*)*\n│ Do you want to run(?:.*\n│)* ❯ \d(?:.*\n│)*.*\n╰─+╯$`},
			{status: Blocked, screen: `\n│ (.*\?) *│(?:\n│.*)*?\n│ ❯ \d+\. .*(?:\n│.*)*\n╰─+╯$`},
			{status: Blocked, screen: `\n│ ❯ \d+\. .*(?:\n│.*)*\n╰─+╯$`},
			{status: Blocked, screen: `\n Copilot needs information\.\n (.*)(?:\n .*)+\n─+$`},
			{screen: `\n╹▀+\n . Loading.*$`}, // has the spinner of a turn, but is none
			{status: Working, screen: `\n╹▀+\n [●◉◎○] .*(?:\n .*)?$`},
			{status: Idle, screen: `\n╹▀+\n .*(?:\n .*)?$`},
		},
		nameFlag: "--name",
		storeEnv: "COPILOT_HOME",
		otherEnv: "COPILOT_MODEL COPILOT_OFFLINE COPILOT_PROVIDER_TYPE COPILOT_PROVIDER_WIRE_API",
		roams:    true,
		routing: routing{
			endpointEnv: "COPILOT_PROVIDER_BASE_URL COPILOT_GH_HOST GH_HOST",
			credentialEnv: `COPILOT_PROVIDER_API_KEY COPILOT_PROVIDER_API_KEY_COMMAND COPILOT_PROVIDER_BEARER_TOKEN
				COPILOT_PROVIDER_HEADERS COPILOT_GITHUB_TOKEN GH_TOKEN GITHUB_TOKEN`,
		},
		grammar: grammar{
			flags: []flagGroup{
				{one, replay, `--model --reasoning-effort --context --auto-tier --agent --log-dir --log-level --stream --add-dir
					--extension-sdk-path --disable-mcp-server --enable-mcp-server --add-github-mcp-toolset --add-github-mcp-tool
					--plugin-dir --additional-mcp-config --mcp-github-auth --max-autopilot-continues --mode --max-ai-credits
					--dynamic-retrieval --usage-output-file --output-format --environment-compute-id`},
				{list, replay, "--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url"},
				{none, replay, `--allow-all --allow-all-tools --allow-all-paths --allow-all-urls --yolo --autopilot --plan
					--experimental --banner --screen-reader --no-color --no-auto-update --no-experimental -s --silent
					--disable-client-telemetry --enable-memory --disallow-temp-dir --plain-diff --disable-builtin-mcps
					--enable-all-github-mcp-tools --allow-all-mcp-server-instructions --remote --no-remote --remote-export
					--no-remote-export --assisted-approval --no-custom-instructions --no-ask-user --no-bash-env --no-mouse
					--no-eager-powershell-resolution`},
				{optional, replay, "--bash-env --mouse"},
				{one, moves, "-C"},
				{one, forget, "-i --interactive -n --name --attachment"},
				{none, forget, "--continue --fleet --trust-folder --share-gist"},
				{optional, forget, "--connect --share -w --worktree"},
				{optional, selects, "-r --resume --session-id"},
				{none, batch, "-p --prompt --acp --server --headless --environment-host -h --help -v --version"},
			},
			commands: `app login help init config update version workflow sessions memories plugin mcp skill instruction
				lsp sandbox completion`,
		},
	}
}

func (copilot) root(home string, env vars) string {
	return env.folder("COPILOT_HOME", home, ".copilot")
}

func (copilot) readPayload(p payload, _ hookContext) signal {
	var e struct {
		common
		HookName  string `json:"hookName"` // some events use these two instead
		SessionID string `json:"sessionId"`
		Message   string
	}
	if !p.into(&e) {
		return signal{}
	}
	e.ID = cmp.Or(e.ID, e.SessionID)
	switch cmp.Or(e.Event, e.HookName) {
	case "SessionStart": // waits for the first prompt
		return e.means(journal.Started, "")
	case "UserPromptSubmit":
		return e.means(journal.Prompted, Working)
	case "PreToolUse", "PostToolUse", "PostToolUseFailure":
		return e.means(journal.Active, Working)
	case "Notification":
		s := e.means(journal.Active, notified(e.Notification))
		if s.status == Blocked {
			s.question = e.Message
		}
		return s
	case "Stop":
		return e.means(journal.Active, Idle)
	case "SessionEnd": // the same for /exit, /clear and a hang-up
		return e.means(journal.Farewell, "")
	default:
		return e.means(journal.Active, "")
	}
}

// reopen leaves out the flags that no longer hold. Copilot restores the rest by itself.
func (c copilot) reopen(id string, launch journal.Launch, last Choices, kept options) Resume {
	if last.Mode != "" && last.Mode != "on" {
		kept = kept.drop("--yolo --allow-all --allow-all-tools --allow-all-paths --allow-all-urls")
	}
	if last.Mode == "off" {
		kept = kept.drop("--assisted-approval")
	}
	if last.Role != "" {
		kept = kept.without(func(o option) bool {
			return words("--plan --autopilot").has(o.name) && o.name != "--"+last.Role || o.name == "--mode" && o.value() != last.Role
		})
	}
	if asked := launch.Env["COPILOT_MODEL"]; last.Model != "" && asked != "" && asked != last.Model {
		kept = kept.set("--model", last.Model)
	}
	kept = kept.update("--model", last.Model).update("--reasoning-effort", last.Effort)
	if last.Dir != "" && last.Dir != launch.Dir {
		kept = append(kept, option{name: "-C", values: []string{launch.Dir}})
	}
	resume := Resume{Selector: []string{"--resume=" + id}, Flags: kept.words(), Bypass: last.Mode == "on" || c.bypasses(kept)}
	if last.Mode == "off" {
		resume.Unset = []string{"COPILOT_ALLOW_ALL"} // an rc file may export it
	}
	return resume
}

// shownMode is for a launch with --allow-all-tools. `/allow-all off` withdraws that too, but then leaves no event.
func (copilot) shownMode(rows []string, _ bool) string {
	if slices.ContainsFunc(rows, func(row string) bool { return strings.HasPrefix(row, " ● Permission policy: Manual Approval") }) {
		return "off"
	}
	return ""
}

func (copilot) bypasses(flags options) bool { return flags.has("--yolo --allow-all --allow-all-tools") }

func (copilot) choices(_, path string, limit int64) (last Choices) {
	const changes words = `"session.start" "session.resume" "session.context_changed" "session.permissions_changed"
		"session.mode_changed" "session.model_change"`
	for line := range backwards(path, limit, changes) {
		var e struct {
			AgentID string
			Data    struct {
				Cwd, AllowAllPermissionMode, NewMode, NewModel, ReasoningEffort string
				Context                                                         struct{ Cwd string }
			}
		}
		if !line.into(&e) || e.AgentID != "" {
			continue
		}
		d := e.Data
		then := Choices{Dir: cmp.Or(d.Cwd, d.Context.Cwd), Mode: d.AllowAllPermissionMode, Role: d.NewMode}
		if last.Model == "" && d.NewModel != "" {
			then.Model, then.Effort = setting(d.NewModel), setting(d.ReasoningEffort)
		}
		last = last.or(then)
	}
	return last
}

func (c copilot) wiring(h Host, env vars) wiring {
	return wiring{
		path: filepath.Join(c.root(h.Home, env), "hooks", "paneward.json"),
		editor: jsonHooks{
			events:  "SessionStart UserPromptSubmit Notification PostToolUse Stop SessionEnd",
			command: h.command("copilot"), entry: `{"type": "command", "bash": %s}`, versioned: true, ours: true,
		},
		automatic: true, note: "adds working, blocked and idle status",
	}
}

// observe finds the session that the process has marked as in use; of several, the last to be active.
func (copilot) observe(h Host, r *run) observation {
	var seen observation
	var newest time.Time
	for _, file := range h.processes().openFiles(r.inner().ID.PID) {
		folder := filepath.Dir(file)
		// It marks its own install folder in the same way.
		if !strings.HasPrefix(filepath.Base(file), "inuse.") || filepath.Base(filepath.Dir(folder)) != "session-state" {
			continue
		}
		events := filepath.Join(folder, "events.jsonl")
		if used := lastModified(file, events); used.After(newest) {
			seen, newest = observation{id: filepath.Base(folder), transcript: events}, used
		}
	}
	return seen
}

func (copilot) find(root, id string) (string, Presence) {
	path := filepath.Join(root, "session-state", id, "events.jsonl")
	if _, err := os.Stat(path); err != nil {
		return path, absence(err)
	}
	return path, Present
}

type copilotWorkspace struct {
	Cwd       string    `yaml:"cwd"`
	Name      string    `yaml:"name"`
	UserNamed bool      `yaml:"user_named"`
	Created   time.Time `yaml:"created_at"`
}

func (copilot) workspace(events string) (w copilotWorkspace) {
	const largest = 256 << 10 // the parser needs a hundred times as much
	text := readSmall(filepath.Join(filepath.Dir(events), "workspace.yaml"))
	_ = yaml.Unmarshal(text[:min(len(text), largest)], &w) // what was read still counts
	return w
}

func (copilot) prompt(line payload) string {
	type event struct{ Data struct{ Content content } }
	return decodeIf[event](line.opens(`"user.message"`), line).Data.Content.typed()
}

func (c copilot) summarize(_, _, path string) Summary {
	first := firstOf(head(path), c.prompt)
	return Summary{
		Title:      cmp.Or(c.workspace(path).Name, first),
		LastPrompt: cmp.Or(firstOf(tail(path, tailLimit), c.prompt), first),
	}
}

func (c copilot) list(root, dir string, since time.Time) []Conversation {
	var found []Conversation
	for _, folder := range orZero(os.ReadDir(filepath.Join(root, "session-state"))) {
		path, presence := c.find(root, folder.Name())
		active := lastModified(path)
		if presence != Present || active.Before(since) {
			continue
		}
		if w := c.workspace(path); w.Cwd == dir && firstOf(head(path), c.prompt) != "" {
			if !w.UserNamed {
				w.Name = ""
			}
			found = append(found, Conversation{ID: folder.Name(), Path: path, Started: w.Created, Active: active, Name: w.Name})
		}
	}
	return found
}

func (copilot) surroundings(at place) (others, folders []string) {
	state := filepath.Join(at.root, "session-state")
	if at.id != "" {
		return []string{filepath.Join(state, at.id, "workspace.yaml")}, []string{filepath.Join(state, at.id)}
	}
	for _, entry := range orZero(os.ReadDir(state)) {
		if folder := filepath.Join(state, entry.Name()); entry.IsDir() && !lastModified(folder).Before(at.since) {
			others, folders = append(others, filepath.Join(folder, "workspace.yaml")), append(folders, folder)
		}
	}
	return others, append(folders, state)
}

func (copilot) isConversation(line payload) bool {
	type event struct{ Type string }
	return decodeIf[event](line.mentions(`"user.message"`), line).Type == "user.message"
}
