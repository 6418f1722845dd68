package hooks

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

// opencode is the dialect of its forks too.
type opencode struct{}

func (opencode) archive(described files) archive { return opencodeStore{described.store.top} }

func (opencode) reopen(a *Agent, launch journal.Launch, last Choices, kept options) Resume {
	if last.Mode == "default" || last.Mode == "plan" {
		kept = kept.drop("--auto")
	}
	if last.Mode == "plan" { // its database learns that only at the next prompt
		kept = kept.set("--agent", "plan")
	} else {
		kept = kept.update("--agent", last.Role)
	}
	kept = kept.update("--model -m", last.Model)
	resume := Resume{Flags: kept.words(), Bypass: a.bypasses(kept)}
	if last.Dir != "" && last.Dir != launch.Dir {
		resume.Notices = []string{a.Title + " keeps this conversation in " + last.Dir + "; only its own command Move session changes that"}
	}
	return resume
}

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

func (opencode) settingsFiles(a *Agent, _ string, launch journal.Launch, _ options) (chosen []string, usual string) {
	variable := strings.ToUpper(a.Name) + "_CONFIG"
	if file := launch.Env[variable]; file != "" {
		chosen = append(chosen, file)
	}
	if dir := launch.Env[variable+"_DIR"]; dir != "" {
		chosen = append(chosen, filepath.Join(dir, a.Name+".json"), filepath.Join(dir, a.Name+".jsonc"))
	}
	for dir := range upwards(launch.Dir) { // as far as the repository's top
		chosen = append(chosen, filepath.Join(dir, a.Name+".json"), filepath.Join(dir, a.Name+".jsonc"))
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return chosen, ""
}

//go:embed opencode.js
var opencodeSource string

func (opencode) address(h Host, a *Agent) string {
	return (&url.URL{Scheme: "file", Path: h.pluginPath(a, ".js")}).String()
}

func (opencode) editor(h Host, a *Agent) editor { return h.scriptFile(a, opencodeSource) }

func (opencode) files(h Host, a *Agent) map[string][]byte {
	return map[string][]byte{h.pluginPath(a, ".js"): h.scriptFile(a, opencodeSource)}
}

// plug adds the plugin to the user's inline config. One that it can't make out is left as it is.
func (o opencode) plug(h Host, a *Agent, env []string) ([]string, error) { //nolint:unparam // other plugins can fail
	var config map[string]json.RawMessage
	var plugins []json.RawMessage
	inline := plainJSON([]byte(cmp.Or(parseVars(env)[a.spec.Hooks.Env], "{}")))
	understood := json.Unmarshal(inline, &config) == nil && config != nil &&
		(config["plugin"] == nil || json.Unmarshal(config["plugin"], &plugins) == nil)
	if !understood {
		return env, nil
	}
	plugins = slices.DeleteFunc(plugins, func(p json.RawMessage) bool { return bytes.Contains(p, []byte(pluginName(a, ".js"))) })
	config["plugin"] = orZero(json.Marshal(append(plugins, json.RawMessage(quoteJSON(o.address(h, a))))))
	return withVar(env, a.spec.Hooks.Env, string(orZero(json.Marshal(config)))), nil
}

func (o opencode) observe(h Host, r *run, seen observation) observation {
	seen.plugged = strings.Contains(r.env[r.agent.spec.Hooks.Env], quoteJSON(o.address(h, r.agent)))
	return seen
}
