package hooks

import (
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

// routing is how a launch can choose where an agent's requests go, and what goes with them.
type routing struct {
	// endpointEnv name an address; credentialEnv are sent to it.
	endpointEnv, credentialEnv words
	// endpointFlags always choose an address.
	endpointFlags words
	// settingFlags do so if their value, or the file that it names, mentions one of endpointKeys.
	settingFlags, endpointKeys words
	// credentialFlags may hold a credential, and are then never stored.
	credentialFlags words
	// keyMark comes before the name of a credential's variable in a setting.
	keyMark string
}

// configured is a dialect whose launch can bring settings files other than by naming them in a flag.
type configured interface {
	// settingsFiles lists those that this launch chose. usual, if any, is the one that every launch reads.
	settingsFiles(root string, launch journal.Launch, flags options) (chosen []string, usual string)
}

// provider finds what chose a launch's endpoint and, if anything did, how its credentials stood.
func (a *Agent) provider(launch journal.Launch, root string, env, terminal vars) (endpoint, credentials map[string]journal.Origin) {
	endpoint = map[string]journal.Origin{}
	for _, name := range a.EndpointEnvNames(launch) {
		endpoint[name] = journal.OriginOf(name, env, terminal)
		if !endpoint[name].HasValue() {
			endpoint[name] = journal.Added // by the agent itself, as Gemini does from a .env file
		}
	}

	flags := a.grammar.parse(launch.Argv[1:]).options
	settings, usual := a.settings(launch, root, flags)
	for source, text := range settings {
		if a.routing.endpointKeys.some(func(key string) bool { return strings.Contains(text, key) }) {
			endpoint[source] = journal.Added
		}
	}
	if flag, ok := flags.last(a.routing.endpointFlags); ok {
		endpoint[flag.name] = journal.Added
	}
	if len(endpoint) == 0 {
		return nil, nil
	}

	names := append(a.CredentialEnvNames(), a.routing.keyNames(string(readSmall(usual)))...)
	for _, text := range settings {
		names = append(names, a.routing.keyNames(text)...)
	}
	for _, o := range flags {
		if strings.HasSuffix(o.name, "-token-env") && isVarName(o.value()) {
			names = append(names, o.value())
		}
	}
	credentials = map[string]journal.Origin{}
	for _, name := range names {
		credentials[name] = journal.OriginOf(name, env, terminal)
	}
	return endpoint, credentials
}

// settings returns the text of the settings that a launch chose, by flag or file.
func (a *Agent) settings(launch journal.Launch, root string, flags options) (texts map[string]string, usual string) {
	texts = map[string]string{}
	for _, o := range flags {
		if a.routing.settingFlags.has(o.name) {
			texts[o.name] += o.value() + "\n"
			if o.fate == replayFile {
				texts[o.name] += string(readSmall(absolute(launch.Dir, o.value())))
			}
		}
	}
	var files []string
	if c, ok := a.dialect.(configured); ok {
		files, usual = c.settingsFiles(root, launch, flags)
	}
	for _, file := range files {
		texts[file] = string(readSmall(absolute(launch.Dir, file)))
	}
	return texts, usual
}

// keyNames finds the variables that settings take keys from, as in env_key = "NAME" or {env:NAME}.
func (r routing) keyNames(text string) []string {
	if r.keyMark == "" {
		return nil
	}
	var names []string
	for _, rest := range strings.Split(text, r.keyMark)[1:] {
		rest = strings.TrimLeft(rest, ` ="'`)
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
	return slices.DeleteFunc(strings.Fields(string(a.routing.endpointEnv)), func(name string) bool {
		return launch.Env[name] == "" && !slices.Contains(launch.Dropped, name)
	})
}

// CredentialEnvNames lists the variables that the agent may send to its endpoint, whatever its settings.
func (a *Agent) CredentialEnvNames() []string { return strings.Fields(string(a.routing.credentialEnv)) }

// DroppedCredentials lists the flags that may have held a launch's credential, and so were not stored.
func (a *Agent) DroppedCredentials(launch journal.Launch) []string {
	return slices.DeleteFunc(slices.Clone(launch.Dropped), func(name string) bool { return !a.routing.credentialFlags.has(name) })
}
