package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

type cursor struct{}

func newCursor() *Agent {
	return &Agent{
		Name: "cursor", Title: "Cursor", Executable: "cursor-agent", dialect: cursor{},
		paths:    "/cursor-agent/versions/",
		storeEnv: "CURSOR_CONFIG_DIR",
		routing:  routing{endpointFlags: "--endpoint", credentialEnv: "CURSOR_API_KEY", credentialFlags: "-a --api-key -H --header"},
		grammar: grammar{
			flags: []flagGroup{
				{one, replay, "-m --model --mode --sandbox"},
				{none, replay, "-f --force --yolo --plan --approve-mcps --trust"},
				{one, confidential, "-a --api-key -H --header"},
				{one, moves, "--workspace"},
				{none, forget, "--continue --skip-worktree-setup"},
				{one, forget, "--worktree-base"},
				{optional, forget, "-w --worktree"},
				{optional, selects, "--resume"},
				{none, batch, "-p --print -c --cloud --list-models -h --help -v --version"},
			},
			commands: "login logout ls mcp status whoami about models update upgrade create-chat generate-rule acp help",
		},
	}
}

func (cursor) root(home string, env vars) string {
	return env.folder("CURSOR_CONFIG_DIR", home, ".cursor")
}

func (cursor) readPayload(p payload, _ hookContext) signal {
	var e struct {
		common
		Conversation string   `json:"conversation_id"`
		Roots        []string `json:"workspace_roots"`
		Background   bool     `json:"is_background_agent"`
	}
	if !p.into(&e) || e.Background {
		return signal{}
	}
	e.ID = cmp.Or(e.ID, e.Conversation)
	if len(e.Roots) > 0 {
		e.Dir = e.Roots[0]
	}
	switch e.Event {
	case "sessionStart":
		return e.means(journal.Started, Idle)
	case "beforeSubmitPrompt":
		return e.means(journal.Prompted, Working)
	case "stop":
		// Only a prompt leads here, so the session is resumable even if that hook was missed.
		return e.means(journal.Prompted, Idle)
	case "sessionEnd":
		return e.means(journal.Farewell, "")
	default:
		return e.means(journal.Active, "")
	}
}

func (c cursor) reopen(id string, _ journal.Launch, _ Choices, kept options) Resume {
	return Resume{Selector: []string{"--resume", id}, Flags: kept.words(), Bypass: c.bypasses(kept)}
}

func (cursor) bypasses(flags options) bool { return flags.has("-f --force --yolo") }

// wiring registers no permission hook, since those must answer.
func (cursor) wiring(h Host, _ vars) wiring {
	return wiring{
		path: filepath.Join(h.Home, ".cursor", "hooks.json"),
		editor: jsonHooks{
			events:  "sessionStart beforeSubmitPrompt stop sessionEnd",
			command: h.command("cursor"), entry: `{"command": %s}`, versioned: true,
		},
	}
}

func (cursor) observe(Host, *run) observation { return observation{} }

// Cursor resumes from a private database, so the transcript that its hooks name
// can show that a conversation exists, but nothing can show that it doesn't.
func (cursor) find(root, _ string) (string, Presence) { return root, Unknown }

func (cursor) list(_, _ string, _ time.Time) []Conversation { return nil }

func (cursor) prompt(line payload) string {
	var l struct {
		Role    string
		Message struct{ Content []struct{ Text string } }
	}
	if !line.opens(`"user"`) || !line.into(&l) || l.Role != "user" || len(l.Message.Content) == 0 {
		return ""
	}
	text := l.Message.Content[0].Text
	if _, query, ok := strings.Cut(text, "<user_query>"); ok {
		text, _, _ = strings.Cut(query, "</user_query>")
	}
	return content(text).typed()
}

func (c cursor) summarize(_, _, path string) Summary {
	return Summary{Title: firstOf(head(path), c.prompt), LastPrompt: firstOf(tail(path, tailLimit), c.prompt)}
}

// surroundings finds the conversation's own database, under a hash of its workspace.
func (cursor) surroundings(at place) (others, folders []string) {
	if at.id == "" {
		return nil, nil
	}
	chats := filepath.Join(at.root, "chats")
	for _, workspace := range orZero(os.ReadDir(chats)) {
		folder := filepath.Join(chats, workspace.Name())
		if own := filepath.Join(folder, at.id); posix.IsDir(own) {
			return withLog(filepath.Join(own, "store.db")), nil
		}
		folders = append(folders, folder)
	}
	return nil, append(folders, chats)
}
