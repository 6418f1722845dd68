package hooks

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

// configured is a dialect whose launch can bring settings files other than by naming them in a flag.
type configured interface {
	// settingsFiles lists those that this launch chose. usual, if any, is the one that every launch reads.
	settingsFiles(a *Agent, root string, launch journal.Launch, flags options) (chosen []string, usual string)
}

// Settings is what a launch's flags and settings files say of its provider. Each is named by its flag or its path.
type Settings struct {
	// WithEndpoint choose where requests go, and WithKey hold a credential or a way to get one.
	WithEndpoint, WithKey []string
	// CredentialEnv lists the variables that the agent may send to its endpoint.
	CredentialEnv []string
}

// Settings reads a launch's settings as they are now.
func (h Host) Settings(a *Agent, launch journal.Launch) Settings {
	flags := a.grammar().parse(argsOf(launch)).options
	texts, usual := a.settingsTexts(launch, a.home(h.Home, launch.Env), flags)
	s := Settings{CredentialEnv: append(a.CredentialEnvNames(), a.keyNames(string(readSmall(usual)))...)}
	for _, source := range slices.Sorted(maps.Keys(texts)) {
		mentioned := func(word string) bool { return strings.Contains(texts[source], word) }
		if a.spec.Provider.EndpointKeys.Some(mentioned) {
			s.WithEndpoint = append(s.WithEndpoint, source)
		}
		if a.spec.Provider.CredentialEnv.Some(mentioned) || mentioned("apiKey") { // as in apiKeyHelper
			s.WithKey = append(s.WithKey, source)
		}
		s.CredentialEnv = append(s.CredentialEnv, a.keyNames(texts[source])...)
	}
	for _, o := range flags {
		if a.spec.Provider.EndpointFlags.Has(o.name) {
			s.WithEndpoint = append(s.WithEndpoint, o.name)
		}
		if strings.HasSuffix(o.name, "-token-env") && isVarName(o.value()) {
			s.CredentialEnv = append(s.CredentialEnv, o.value())
		}
	}
	return s
}

// endpoint finds what chose where a launch's requests go.
func (a *Agent) endpoint(launch journal.Launch, settings Settings, env launchEnv) map[string]journal.Origin {
	endpoint := map[string]journal.Origin{}
	for _, name := range a.EndpointEnvNames(launch) {
		endpoint[name] = journal.OriginOf(name, env.given, env.terminal)
	}
	for _, source := range settings.WithEndpoint {
		endpoint[source] = journal.Added
	}
	// An endpoint that a wrapper set is not listed under its variable's name. A resume would
	// ask the user for that variable, in vain, since the wrapper sets it again.
	if a.spec.Provider.EndpointEnv.Some(func(name string) bool { return env.own[name] != "" && env.own[name] != env.given[name] }) {
		endpoint["a wrapper"] = journal.Added
	}
	if len(endpoint) == 0 {
		return nil
	}
	return endpoint
}

// credentials says how each stood, less those for which a wrapper gave the agent a value of its own.
func credentials(settings Settings, env launchEnv) map[string]journal.Origin {
	origins := map[string]journal.Origin{}
	for _, name := range settings.CredentialEnv {
		if own, set := env.own[name]; !set || env.given[name] == "" || env.given[name] == own {
			origins[name] = journal.OriginOf(name, env.given, env.terminal)
		}
	}
	return origins
}

// withEndpointsOf is an agent's environment with the endpoint that it was given. One that a
// script under the agent's name set would, if replayed, outlast the script and the key that it sets too.
func (a *Agent) withEndpointsOf(given, own vars) vars {
	if len(given) == 0 {
		return own
	}
	env := vars{}
	maps.Copy(env, own)
	for _, name := range a.spec.Provider.EndpointEnv {
		env[name] = given[name]
	}
	return env
}

// settingsTexts returns the text of the settings that a launch chose, by flag or file.
func (a *Agent) settingsTexts(launch journal.Launch, root string, flags options) (texts map[string]string, usual string) {
	texts = map[string]string{}
	for _, o := range flags {
		if a.spec.Provider.SettingFlags.Has(o.name) {
			texts[o.name] += o.value() + "\n"
			if o.fate == replayFile {
				texts[o.name] += string(readSmall(absolute(launch.Dir, o.value())))
			}
		}
	}
	var files []string
	if c, ok := a.dialect.(configured); ok {
		files, usual = c.settingsFiles(a, root, launch, flags)
	}
	for _, file := range files {
		file = absolute(launch.Dir, file)
		texts[file] = string(readSmall(file))
	}
	return texts, usual
}

// upwards yields a folder and those above it.
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for filepath.IsAbs(dir) && dir != "/" && yield(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// keyNames finds the variables that settings take keys from, as in env_key = "NAME" or {env:NAME}.
func (a *Agent) keyNames(text string) []string {
	if a.spec.Provider.KeyMark == "" {
		return nil
	}
	var names []string
	for _, rest := range strings.Split(text, a.spec.Provider.KeyMark)[1:] {
		rest = strings.TrimLeft(rest, " \t=\"'")
		after := strings.TrimLeftFunc(rest, func(r rune) bool { return isAlnum(r) || r == '_' })
		if name := rest[:len(rest)-len(after)]; isVarName(name) {
			names = append(names, name)
		}
	}
	return names
}

// isVarName wants capitals, so that a key pasted where its variable's name belongs is not stored.
func isVarName(word string) bool {
	return spelledWith(word, 64, "_") && word == strings.ToUpper(word) && !holdsSecret(word)
}

// EndpointEnvNames lists the variables by which a launch chose an endpoint,
// those too whose value was not stored because it held a login.
func (a *Agent) EndpointEnvNames(launch journal.Launch) []string {
	return slices.DeleteFunc(slices.Clone(a.spec.Provider.EndpointEnv), func(name string) bool {
		return launch.Env[name] == "" && !slices.Contains(launch.Dropped, name)
	})
}

// CredentialEnvNames lists the variables that the agent may send to its endpoint, whatever its settings.
func (a *Agent) CredentialEnvNames() []string { return slices.Clone(a.spec.Provider.CredentialEnv) }

// DroppedCredentials lists the flags that may have held a launch's credential, and so were not stored.
func (a *Agent) DroppedCredentials(launch journal.Launch) []string {
	return slices.DeleteFunc(slices.Clone(launch.Dropped), func(name string) bool { return !a.spec.Provider.CredentialFlags.Has(name) })
}
