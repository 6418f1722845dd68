package hooks

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

const routers words = "sr subrouter"

// A routed launch is `sr claude proxy`, which hands the agent its token and
// headers in a temporary settings file.
const (
	routedFolder  = "subrouter-claude-settings-"
	routedCommand = "SUBROUTER_CLAUDE_RESUME_COMMAND"
	pinHeader     = "X-Subrouter-Account-ID"
)

// route recognises a routed launch and takes its settings file out of cmd. It
// needs both file and variable: children inherit the variable, but not the argv.
func (claude) route(a *Agent, cmd *command, env vars) (l journal.Launcher, settings string, ok bool) {
	temporary := func(o option) bool {
		return o.name == "--settings" && filepath.Base(o.value()) == "settings.json" &&
			strings.HasPrefix(filepath.Base(filepath.Dir(o.value())), routedFolder)
	}
	resume := strings.Fields(env[routedCommand])
	i := slices.IndexFunc(cmd.options, temporary)
	if i < 0 || len(resume) == 0 {
		return l, "", false
	}
	settings = cmd.options[i].value()
	cmd.options = slices.DeleteFunc(cmd.options, temporary)

	// The variable only chooses between the router's names. It is never run.
	name := filepath.Base(resume[0])
	if !routers.has(name) {
		name = "sr"
	}
	return journal.Launcher{Kind: journal.Routed, Name: name, Prefix: []string{name, a.Name, "proxy"}}, settings, true
}

func (claude) account(r *run, settings string) (process, string) {
	router, _ := r.wrapper(func(p process) bool { return routers.has(p.name()) })
	return router, accountPin(settings, router.args)
}

// accountPin reads the pinned account from the settings file, or failing that
// from the router's arguments.
func accountPin(settings string, routerArgs []string) string {
	var file struct {
		Env struct {
			Headers string `json:"ANTHROPIC_CUSTOM_HEADERS"`
		} `json:"env"`
	}
	readJSON(settings, &file)
	for line := range strings.Lines(file.Env.Headers) {
		name, value, _ := strings.Cut(line, ":")
		if pin := strings.TrimSpace(value); strings.EqualFold(strings.TrimSpace(name), pinHeader) && validPin(pin) {
			return pin
		}
	}
	router := grammar{flags: []flagRule{{"--account", one, replay}}}
	if pin := router.parse(routerArgs).options.value("--account"); validPin(pin) {
		return pin
	}
	return ""
}

func validPin(pin string) bool { return spelledWith(pin, 256, "._@+:=-") && pin[0] != '-' }
