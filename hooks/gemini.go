package hooks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

type gemini struct{}

const geminiEndpoints words = "GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL CODE_ASSIST_ENDPOINT"

func newGemini() *Agent {
	return &Agent{
		Name: "gemini", Title: "Gemini CLI", Executable: "gemini", Greets: true, dialect: gemini{},
		paths:    "/@google/gemini-cli/dist/index.js",
		respawns: true,
		// The title outlasts a Gemini that was killed, so it counts only with the prompt or a dialog in view.
		signs: []sign{
			{status: Blocked, screen: `\n│ \? +(\S+) +(.*?) *│(?:\n│.*)*\n│ +● \d+\. .*(?:\n│.*)*\n╰─+╯$`},
			{status: Blocked, screen: `\n *│ (Do you trust.*?) *│(?:\n *│.*)*\n *╰─+╯$`},
			{status: Blocked, screen: `\n│ Answer Questions +│\n│ +│\n│ (.*?) *│(?:\n│.*)*\n╰─+╯$`},
			{status: Blocked, title: `^✋`, screen: `╯(?:\n .*){0,4}$`},
			{status: Working, screen: `\n [⠁-⣿] .*\(esc to cancel.*(?:\n .*){0,3}\n─+(?:\n[ ▄▀].*)+$`},
			{status: Working, title: `^[✦⏲]`, screen: `\n─+(?:\n[ ▄▀─].*)+$`},
			{status: Idle, screen: `\n─+(?:\n .*){0,3}\n[▄─]+\n ?[>!*](?: .*)?(?:\n .*)*\n[▀─]+(?:\n .*)*$`},
		},
		banner:   `Gemini CLI v\d`,
		message:  `(?ms)^ ?[✦>] .*^─+$`,
		storeEnv: "GEMINI_CLI_HOME",
		otherEnv: "GEMINI_MODEL GOOGLE_GENAI_USE_VERTEXAI GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION GEMINI_SANDBOX SEATBELT_PROFILE",
		routing: routing{
			endpointEnv: geminiEndpoints, endpointKeys: geminiEndpoints,
			credentialEnv: `GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_CLOUD_ACCESS_TOKEN GOOGLE_APPLICATION_CREDENTIALS
				GEMINI_CLI_CUSTOM_HEADERS`,
		},
		grammar: grammar{
			flags: []flagGroup{
				{one, replay, "-m --model --approval-mode -o --output-format"},
				{none, replay, "-y --yolo -s --sandbox -d --debug --skip-trust --screen-reader --raw-output --accept-raw-output-risk"},
				// Each takes one word, and is repeated or given commas for more.
				{one, replay, "-e --extensions --include-directories --allowed-tools --allowed-mcp-server-names --policy --admin-policy"},
				{one, forget, "-i --prompt-interactive --session-file"},
				{optional, forget, "-w --worktree"},
				{optional, selects, "-r --resume --session-id"},
				{none, batch, `-p --prompt --acp --experimental-acp -l --list-extensions --list-sessions --delete-session
					--list-models -h --help -v --version`},
			},
			commands: "mcp extensions extension skills skill hooks hook gemma models",
		},
	}
}

func (gemini) root(home string, env vars) string {
	return filepath.Join(env.folder("GEMINI_CLI_HOME", home), ".gemini")
}

// stores lists where conversations are. macOS's sandbox keeps `gemini -s` out of the usual folder, so that has one of its own.
// It comes first, since the usual one may hold a link to one of its conversations.
func (gemini) stores(root string) []string {
	if sandboxed := filepath.Join(filepath.Dir(root), ".cache", ".gemini"); posix.IsDir(sandboxed) {
		return []string{sandboxed, root}
	}
	return []string{root}
}

func (gemini) readPayload(p payload, c hookContext) signal {
	var e struct {
		common
		Details struct{ Title, Command string }
	}
	if !p.into(&e) {
		return signal{}
	}
	var s signal
	switch {
	case e.Event == "SessionStart":
		s = e.means(journal.Started, Idle)
	case e.Event == "BeforeAgent":
		s = e.means(journal.Prompted, Working)
	case e.Event == "BeforeTool", e.Event == "AfterTool":
		s = e.means(journal.Active, Working)
	case e.Event == "AfterAgent":
		s = e.means(journal.Active, Idle)
		s.reply = strings.TrimSuffix(s.reply, "[no response text]") // as after an error
	case e.Event == "Notification" && e.Notification == "ToolPermission":
		s = e.means(journal.Active, Blocked)
		s.question = labelled(strings.TrimSuffix(strings.TrimPrefix(e.Details.Title, "Confirm "), " Command"), e.Details.Command)
	case e.Event == "SessionEnd" && e.Reason == "clear":
		s = e.means(journal.Quit, "")
	case e.Event == "SessionEnd": // the same for /quit and for a hang-up
		s = e.means(journal.Farewell, "")
	default:
		s = e.means(journal.Active, "")
	}
	s.inherited = c.env["GEMINI_CLI"] != ""
	return s
}

// reopen must say everything: Gemini restores neither mode nor model.
func (g gemini) reopen(id string, _ journal.Launch, last Choices, kept options) Resume {
	if words("default auto_edit plan").has(last.Mode) {
		kept = kept.drop("-y --yolo").set("--approval-mode", last.Mode)
	}
	if last.Model != "" {
		kept = kept.set("--model -m", last.Model)
	}
	return Resume{Selector: []string{"--resume", id}, Flags: kept.words(), Bypass: g.bypasses(kept)}
}

func (gemini) bypasses(flags options) bool {
	return flags.has("-y --yolo") || flags.value("--approval-mode") == "yolo"
}

// shownMode reads the row above the prompt, as neither hooks nor transcripts tell the mode.
func (gemini) shownMode(rows []string, granted bool) string {
	for i := len(rows) - 1; i > 0; i-- {
		if !isRule(rows[i-1]) {
			continue
		}
		switch text := strings.TrimLeft(rows[i], " "); {
		case strings.HasPrefix(text, "YOLO") && granted:
			return "yolo"
		case strings.HasPrefix(text, "YOLO"), strings.HasPrefix(text, "Shift+Tab to accept"):
			return "default"
		case strings.HasPrefix(text, "auto-accept edits"):
			return "auto_edit"
		case strings.HasPrefix(text, "plan Shift+Tab"):
			return "plan"
		}
	}
	return ""
}

// choices finds the last /model, unless replies have come from another model since.
func (gemini) choices(_, path string, limit int64) Choices {
	replied := ""
	for line := range backwards(path, limit, `"type":"info" "type":"gemini"`) {
		l := decodeIf[struct{ Type, Content, Model string }](replied == "" || line.opens(`"info"`), line)
		replied = cmp.Or(replied, l.Model)
		if model, ok := strings.CutPrefix(l.Content, "Model set to "); ok && l.Type == "info" {
			model, _, _ = strings.Cut(model, " ")
			if replied != "" && !strings.HasPrefix(model, "auto") && !strings.Contains(replied, model) {
				break
			}
			return Choices{Model: setting(model)}
		}
	}
	return Choices{}
}

// settingsFiles is the nearest .env, the only one that Gemini loads. The home folder's is no launch's own.
func (gemini) settingsFiles(root string, launch journal.Launch, _ options) (chosen []string, usual string) {
	home, usual := filepath.Dir(root), filepath.Join(root, ".env")
	for _, dir := range append(slices.Collect(upwards(launch.Dir)), home) {
		if dir == home && launch.Env["GEMINI_CLI_HOME"] == "" {
			break
		}
		for _, file := range []string{filepath.Join(dir, ".gemini", ".env"), filepath.Join(dir, ".env")} {
			if isFile(file) {
				return []string{file}, usual
			}
		}
	}
	return nil, usual
}

// shelves has the usual store's folder for a sandboxed conversation too: Gemini looks
// for the id there before it enters the sandbox, and gives up if it is missing.
func (g gemini) shelves(root, transcript, dir string) (shelves []string, err error) {
	for _, store := range g.stores(root) {
		if store != root && !strings.HasPrefix(transcript, store+"/") {
			continue
		}
		shelf, err := g.shelf(store, dir)
		if err != nil {
			return nil, err
		}
		shelves = append(shelves, shelf)
	}
	return shelves, nil
}

// shelf makes a folder for a directory that Gemini has not met. Gemini adopts it by its marker.
func (g gemini) shelf(root, dir string) (string, error) {
	name, hash := g.project(root, dir)
	if name == hash {
		name = "project-" + hash[:12]
	}
	project := filepath.Join(root, "tmp", name)
	chats, marker := filepath.Join(project, "chats"), filepath.Join(project, ".project_root")
	if err := os.MkdirAll(chats, 0o700); err != nil || isFile(marker) {
		return chats, err
	}
	return chats, posix.Replace(marker, marker+".draft", func(draft string) error { return os.WriteFile(draft, []byte(dir), 0o600) })
}

func (g gemini) wiring(h Host, env vars) wiring {
	return wiring{
		path: filepath.Join(g.root(h.Home, env), "settings.json"),
		editor: jsonHooks{
			events:  "SessionStart BeforeAgent Notification AfterTool AfterAgent SessionEnd",
			command: h.command("gemini"),
			entry:   `{"hooks": [{"name": "paneward", "type": "command", "command": %s}]}`,
		},
	}
}

func (g gemini) observe(h Host, r *run) observation {
	var settings struct {
		HooksConfig struct {
			Enabled  *bool
			Disabled []string
		}
	}
	path := g.wiring(h, r.env).path
	readJSON(path, &settings)
	if c := settings.HooksConfig; c.Enabled != nil && !*c.Enabled || slices.Contains(c.Disabled, "paneward") {
		return observation{obstacle: "hooksConfig in " + path + " turns hooks off: change it and restart Gemini CLI"}
	}
	return observation{}
}

type geminiHeader struct {
	SessionID, ProjectHash, Kind string
	StartTime                    stamp
}

func (gemini) header(path string) (h geminiHeader) {
	for line := range head(path) {
		line.into(&h)
		break
	}
	return h
}

func (g gemini) find(root, id string) (path string, presence Presence) {
	for _, store := range g.stores(root) {
		path, presence = g.findIn(store, id)
		if presence == Present {
			break
		}
	}
	return path, presence
}

func (g gemini) findIn(root, id string) (string, Presence) {
	const shown = 8 // how much of the id is in a file's name
	tmp, ending := filepath.Join(root, "tmp"), "-"+id[:min(shown, len(id))]+".json"
	projects, err := os.ReadDir(tmp)
	for _, project := range projects {
		chats := filepath.Join(tmp, project.Name(), "chats")
		for _, file := range slices.Backward(orZero(os.ReadDir(chats))) {
			path := filepath.Join(chats, file.Name())
			// Older versions wrote one JSON document, which has no first line to check.
			if strings.HasSuffix(path, ending) || strings.HasSuffix(path, ending+"l") && g.header(path).SessionID == id {
				return path, Present
			}
		}
	}
	return filepath.Join(tmp, "*", "chats", "session-*"+ending+"l"), absence(err)
}

func (gemini) prompt(line payload) string {
	var l struct {
		Type    string
		Content content
	}
	if !line.opens(`"user"`) || !line.into(&l) || l.Type != "user" {
		return ""
	}
	if strings.HasPrefix(l.Content.typed(), "- **Workspace Directories:**") {
		return "" // Gemini's own note on --include-directories, the one without a tag
	}
	return l.Content.typed()
}

func (g gemini) summarize(_, _, path string) Summary {
	title := firstOf(tail(path, tailLimit), func(line payload) string {
		type update struct {
			Set struct{ Summary string } `json:"$set"`
		}
		return decodeIf[update](line.opens(`"$set"`), line).Set.Summary
	})
	first := firstOf(head(path), g.prompt)
	return Summary{Title: cmp.Or(title, first), LastPrompt: cmp.Or(firstOf(tail(path, tailLimit), g.prompt), first)}
}

// project returns the name of a directory's folder in the store, and the hash
// that its transcripts record, which older versions used as that name.
func (gemini) project(root, dir string) (name, hash string) {
	var registry struct{ Projects map[string]string }
	readJSON(filepath.Join(root, "projects.json"), &registry)
	sum := sha256.Sum256([]byte(dir))
	hash = hex.EncodeToString(sum[:])
	return filepath.Base(cmp.Or(registry.Projects[dir], hash)), hash
}

// surroundings has both of a project's markers. If either is empty, Gemini gives
// the directory a new folder, and no longer finds the conversations in the old one.
func (g gemini) surroundings(at place) (others, folders []string) {
	for _, store := range g.stores(at.root) {
		name, _ := g.project(store, at.dir)
		others = append(others, filepath.Join(store, "projects.json"),
			filepath.Join(store, "tmp", name, ".project_root"), filepath.Join(store, "history", name, ".project_root"))
		folders = append(folders, filepath.Join(store, "tmp", name, "chats"))
	}
	return others, folders
}

func (g gemini) isConversation(line payload) bool {
	type message struct{ Type string }
	return g.prompt(line) != "" || decodeIf[message](line.mentions(`"gemini"`), line).Type == "gemini" ||
		line.opens(`{"$set":{"messages":[{`) // the whole history at once
}

func (g gemini) list(root, dir string, since time.Time) (found []Conversation) {
	for _, store := range g.stores(root) {
		for _, c := range g.listIn(store, dir, since) {
			if !slices.ContainsFunc(found, func(other Conversation) bool { return filepath.Base(other.Path) == filepath.Base(c.Path) }) {
				found = append(found, c)
			}
		}
	}
	return found
}

func (g gemini) listIn(root, dir string, since time.Time) []Conversation {
	name, hash := g.project(root, dir)
	return gather(filepath.Join(root, "tmp", name, "chats"), since, func(c *Conversation) bool {
		h := g.header(c.Path)
		c.ID, c.Started = h.SessionID, h.StartTime.Time
		if cmp.Or(h.ProjectHash, hash) != hash || cmp.Or(h.Kind, "main") != "main" || firstOf(head(c.Path), g.prompt) == "" {
			return false
		}
		// A new Gemini appends a summary to the last one's file, so its date proves nothing.
		for line := range tail(c.Path, shortTail) {
			if at := decodeIf[struct{ Timestamp stamp }](line.opens(`"timestamp"`), line).Timestamp; !at.IsZero() {
				c.Active = at.Time
				break
			}
		}
		return !c.Active.Before(since)
	})
}
