package hooks

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
	_ "modernc.org/sqlite" // opencode's store is a database
)

type opencode struct{}

var _ plugin = opencode{}

func newOpencode() *Agent {
	return &Agent{
		Name: "opencode", Title: "opencode", Executable: "opencode", dialect: opencode{},
		paths:        "/opencode-ai/bin/.opencode",
		silent:       true,
		idPrefix:     "ses_",
		storeEnv:     "XDG_DATA_HOME",
		storeFileEnv: "OPENCODE_DB",
		otherEnv:     "OPENCODE_CONFIG OPENCODE_CONFIG_DIR",
		roams:        true,
		signs: []sign{
			{status: Blocked, screen: `┃  △ Permission required.*\n +┃ +\S (.*?)(?:  .*)?(?:\n +┃)*(?:\n +┃  \$ (.*?)(?:  .*)?)?(?:\n .*)*\n +┃ +Allow once.*(?:\n .*){0,4}$`},
			{status: Blocked, screen: `┃  (\S.*?)(?:  .*)?\n +┃(?:   .*)?\n +┃  1\. .*(?:\n +┃.*)* esc dismiss.*(?:\n .*){0,4}$`},
			{status: Blocked, screen: `esc dismiss.*(?:\n +┃.*){1,2}$`},
			{status: Working, screen: `\n +╹▀+.*\n +(?:[⬝■]{4}|.* esc (?:again to )?interrupt).*(?:\n .*){0,4}$`},
			{status: Idle, screen: `\n +╹▀+.*(?:\n .*){1,8}$`},
		},
		routing: routing{
			credentialEnv: "ANTHROPIC_API_KEY OPENAI_API_KEY OPENROUTER_API_KEY GEMINI_API_KEY OPENCODE_API_KEY",
			endpointKeys:  "baseURL", keyMark: "{env:",
		},
		grammar: grammar{
			flags: []flagGroup{
				{one, replay, "-m --model --agent --log-level --port --hostname --mdns-domain --replay-limit"},
				{list, replay, "--cors"},
				{none, replay, "--print-logs --pure --mdns --auto --mini --no-replay"},
				{none, forget, "-c --continue"},
				{one, forget, "--prompt"},
				{one, selects, "-s --session"},
				{none, forks, "--fork"},
				{none, batch, "-h --help -v --version"},
			},
			operandMoves: true,
			commands: `completion acp mcp attach run debug providers auth agent upgrade uninstall serve web models stats
				export import github pr session plugin plug db`,
		},
	}
}

// root is the database itself.
func (opencode) root(home string, env vars) string {
	data := filepath.Join(env.folder("XDG_DATA_HOME", home, ".local", "share"), "opencode")
	return absolute(data, cmp.Or(env["OPENCODE_DB"], "opencode.db"))
}

func (opencode) readPayload(p payload, _ hookContext) signal {
	var e struct {
		Type, Directory string
		Properties      struct {
			SessionID string
			Status    struct{ Type string }
			Info      struct{ ID, ParentID, Directory string }
		}
	}
	if !p.into(&e) {
		return signal{}
	}
	info := e.Properties.Info
	c := common{ID: cmp.Or(e.Properties.SessionID, info.ID), Dir: cmp.Or(e.Directory, info.Directory), Subagent: info.ParentID}
	switch {
	case e.Type == "session.created":
		return c.means(journal.Started, "")
	case e.Type == "session.idle", e.Properties.Status.Type == "idle":
		return c.means(journal.Active, Idle)
	case e.Type == "session.status":
		return c.means(journal.Prompted, Working)
	case strings.HasSuffix(e.Type, ".asked"):
		return c.means(journal.Active, Blocked)
	case strings.HasSuffix(e.Type, ".replied"), strings.HasSuffix(e.Type, ".rejected"):
		return c.means(journal.Active, Working)
	default:
		return c.means(journal.Active, "")
	}
}

func (o opencode) reopen(id string, launch journal.Launch, last Choices, kept options) Resume {
	if last.Mode == "default" || last.Mode == "plan" {
		kept = kept.drop("--auto")
	}
	if last.Mode == "plan" { // its database learns that only at the next prompt
		kept = kept.set("--agent", "plan")
	} else {
		kept = kept.update("--agent", last.Role)
	}
	kept = kept.update("--model -m", last.Model)
	resume := Resume{Selector: []string{"--session", id}, Flags: kept.words(), Bypass: o.bypasses(kept)}
	if last.Dir != "" && last.Dir != launch.Dir {
		resume.Notices = []string{"opencode keeps this conversation in " + last.Dir + "; only its own command Move session changes that"}
	}
	return resume
}

func (opencode) bypasses(flags options) bool { return flags.has("--auto") }

// shownMode reads the last row of the prompt's box: "┃  Build auto · model provider".
func (opencode) shownMode(rows []string, granted bool) string {
	for i := len(rows) - 1; i > 0; i-- {
		if !strings.HasPrefix(strings.TrimLeft(rows[i], " "), "╹") {
			continue
		}
		label, _, whole := strings.Cut(strings.TrimLeft(rows[i-1], " ┃"), " · ")
		switch {
		case !whole:
			return ""
		case granted && strings.HasSuffix(label, " auto"):
			return "auto"
		case strings.TrimSuffix(label, " auto") == "Plan":
			return "plan"
		default:
			return "default"
		}
	}
	return ""
}

func (o opencode) choices(id, path string, _ int64) (last Choices) {
	payload(orZero(o.ask(path, opencodeChoices, id))).into(&last)
	last.Role, last.Model = setting(last.Role), setting(last.Model)
	return last
}

func (opencode) settingsFiles(_ string, launch journal.Launch, _ options) (chosen []string, usual string) {
	if file := launch.Env["OPENCODE_CONFIG"]; file != "" {
		chosen = append(chosen, file)
	}
	if dir := launch.Env["OPENCODE_CONFIG_DIR"]; dir != "" {
		chosen = append(chosen, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
	}
	for dir := range upwards(launch.Dir) { // as far as the repository's top
		chosen = append(chosen, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return chosen, ""
}

//go:embed opencode.js
var opencodeSource string

const (
	opencodeConfigVar = "OPENCODE_CONFIG_CONTENT"
	opencodePlugin    = "/plugins/paneward-opencode.js"
)

// pluginFile edits a file that is paneward's alone.
type pluginFile []byte

func (f pluginFile) add(text []byte) ([]byte, error) {
	_, err := f.remove(text)
	return f, err
}

func (f pluginFile) remove(text []byte) ([]byte, error) {
	if text != nil && !bytes.HasPrefix(text, []byte("// Written by paneward.")) {
		return nil, errors.New("paneward did not write it")
	}
	return nil, nil
}

func (opencode) source(h Host) pluginFile {
	return pluginFile(strings.Replace(opencodeSource, "SCRIPT", quoteJSON(h.Script), 1))
}

func (opencode) address(h Host) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(h.StateDir, opencodePlugin)}).String()
}

func (o opencode) wiring(h Host, env vars) wiring {
	return wiring{
		path:   filepath.Join(env.folder("XDG_CONFIG_HOME", h.Home, ".config"), "opencode", "plugins", "paneward.js"),
		editor: o.source(h), automatic: true, note: "needed only outside paneward, as in tmux",
	}
}

// plug adds the plugin to the user's inline config. One that it can't make out is left as it is.
func (o opencode) plug(h Host, env []string) ([]string, error) {
	if err := refresh(filepath.Join(h.StateDir, opencodePlugin), o.source(h)); err != nil {
		return env, err
	}
	var config map[string]json.RawMessage
	var plugins []json.RawMessage
	inline := plainJSON([]byte(cmp.Or(parseVars(env)[opencodeConfigVar], "{}")))
	understood := json.Unmarshal(inline, &config) == nil && config != nil &&
		(config["plugin"] == nil || json.Unmarshal(config["plugin"], &plugins) == nil)
	if !understood {
		return env, nil
	}
	plugins = slices.DeleteFunc(plugins, func(p json.RawMessage) bool { return bytes.Contains(p, []byte(opencodePlugin)) })
	config["plugin"] = orZero(json.Marshal(append(plugins, json.RawMessage(quoteJSON(o.address(h))))))
	return withVar(env, opencodeConfigVar, string(orZero(json.Marshal(config)))), nil
}

func (o opencode) observe(h Host, r *run) observation {
	if r.command.options.has("--pure") {
		return observation{obstacle: "--pure turns plugins off: start opencode without it"}
	}
	return observation{plugged: strings.Contains(r.env[opencodeConfigVar], quoteJSON(o.address(h)))}
}

// ask reads one value about a session, without ever writing to the database.
func (opencode) ask(path, query, id string) (answer string, err error) {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro"}).String())
	if err != nil {
		return "", err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	err = db.QueryRowContext(ctx, query, id).Scan(&answer)
	return answer, err
}

const (
	opencodeTitle   = `SELECT title FROM session WHERE id = ?`
	opencodeChoices = `SELECT json_object('Dir', directory, 'Role', agent,
		'Model', (model ->> 'providerID') || '/' || (model ->> 'id')) FROM session WHERE id = ?`
	opencodeLastPrompt = `SELECT json_extract(part.data, '$.text') FROM message JOIN part ON part.message_id = message.id
		WHERE message.session_id = ? AND json_extract(message.data, '$.role') = 'user'
		AND json_extract(part.data, '$.type') = 'text' AND json_extract(part.data, '$.synthetic') IS NOT 1
		ORDER BY message.time_created DESC LIMIT 1`
)

func (o opencode) find(path, id string) (string, Presence) {
	if _, err := os.Stat(path); err != nil {
		return path, Unknown // other versions and release channels keep it elsewhere
	}
	switch _, err := o.ask(path, opencodeTitle, id); {
	case err == nil:
		return path, Present
	case errors.Is(err, sql.ErrNoRows):
		return path, Missing
	default:
		return path, Unknown
	}
}

func (o opencode) summarize(_, id, path string) Summary {
	return Summary{Title: orZero(o.ask(path, opencodeTitle, id)), LastPrompt: orZero(o.ask(path, opencodeLastPrompt, id))}
}

func (opencode) list(_, _ string, _ time.Time) []Conversation { return nil }

// surroundings is the one database of all conversations. Each release channel has its own.
func (opencode) surroundings(at place) (others, folders []string) {
	others = withLog(at.root)
	folder, own := filepath.Split(at.root)
	for _, entry := range orZero(os.ReadDir(folder)) {
		if name := entry.Name(); name != own && strings.HasPrefix(name, "opencode") && filepath.Ext(name) == ".db" {
			others = append(others, withLog(filepath.Join(folder, name))...)
		}
	}
	return others, nil
}
