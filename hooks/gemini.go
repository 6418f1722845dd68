package hooks

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

type gemini struct{}

func (gemini) archive(described files) archive { return geminiStore{described} }

func (gemini) interpret(s signal, c hookContext) signal {
	s.reply = strings.TrimSuffix(s.reply, "[no response text]") // as after an error
	if s.status == Blocked {
		tool := strings.TrimSuffix(strings.TrimPrefix(c.input.First("details.title"), "Confirm "), " Command")
		s.question = labelled(tool, c.input.First("details.command"))
	}
	return s
}

// reopen names the model, which Gemini does not restore.
func (gemini) reopen(a *Agent, _ journal.Launch, last Choices, kept options) Resume {
	if last.Model != "" {
		kept = kept.set("--model -m", last.Model)
	}
	return Resume{Flags: kept.words(), Bypass: a.bypasses(kept)}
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

// settingsFiles is the nearest .env, the only one that Gemini loads. The home folder's is no launch's own.
func (gemini) settingsFiles(_ *Agent, root string, launch journal.Launch, _ options) (chosen []string, usual string) {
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

func (gemini) observe(h Host, r *run, seen observation) observation {
	var settings struct {
		HooksConfig struct {
			Enabled  *bool
			Disabled []string
		}
	}
	path := h.wiring(r.agent, r.env).path
	readJSON(path, &settings)
	if c := settings.HooksConfig; c.Enabled != nil && !*c.Enabled || slices.Contains(c.Disabled, "paneward") {
		seen.obstacle = "hooksConfig in " + path + " turns hooks off: change it and restart Gemini CLI"
	}
	return seen
}
