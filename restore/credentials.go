package restore

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

// need is a variable that has to change before a resume is safe.
type need struct {
	name string
	// then is how it stood at launch.
	then journal.Origin
}

// guardCredentials holds a resume that could send a credential where it has not been before.
func guardCredentials(agent *hooks.Agent, s journal.Session, w World) *Obstacle {
	c, launch, settings := w.Caller, s.Launch, hooks.Settings{CredentialEnv: agent.CredentialEnvNames()}
	if w.Settings != nil {
		settings = w.Settings(agent, launch)
	}
	endpoint, credentials := launch.Surroundings.Endpoint, launch.Surroundings.Credentials
	if !launch.Surroundings.Compared {
		endpoint, credentials = c.unknownOrigins(agent, launch, settings)
	}
	// supplied means that the caller's environment has the launch's endpoint already, so
	// its keys would go there even without this resume. usual means that the caller's terminal
	// began with the endpoint's variables set, and wasUsual that the launch's terminal did.
	supplied, usual, wasUsual := true, true, true
	var needs []need
	for _, name := range slices.Sorted(maps.Keys(endpoint)) {
		value, stored := launch.Env[name]
		has := c.Env[name] != "" && (!stored || c.Env[name] == value)
		supplied = supplied && has
		usual = usual && c.origin(name) == journal.Inherited
		wasUsual = wasUsual && endpoint[name] == journal.Inherited
		// The variable is needed if the user has changed provider since, as the key that is set
		// now would go to the old address, or if the address held a login and was never stored.
		changed := endpoint[name] == journal.Inherited || endpoint[name] == journal.Added && c.Env[name] != ""
		if !has && (changed && c.hasAny(credentials) || slices.Contains(launch.Dropped, name) && isVariable(name)) {
			needs = append(needs, need{name, endpoint[name]})
		}
	}
	if supplied && wasUsual { // both hold for a launch that chose no endpoint
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(credentials)) {
		if !c.sameCredential(name, credentials[name], supplied, usual) {
			needs = append(needs, need{name, credentials[name]})
		}
	}
	if dropped := agent.DroppedCredentials(launch); len(dropped) > 0 && !supplied {
		return held(fmt.Sprintf("%s held a secret for the launch's own endpoint and was not saved; start %s yourself as before, on session %s",
			dropped[0], agent.Executable, s.ID))
	}
	if source := lostKeySource(agent, launch, settings, w); source != "" {
		return held(source + " may have given the key for the launch's own endpoint, and no longer does; put it back")
	}
	if len(needs) == 0 {
		return nil
	}
	return held(explain(needs, agent, s))
}

// lostKeySource names a launcher or a setting that is gone while the endpoint
// is not. The usual key or login, which it overruled, would be sent in its place.
func lostKeySource(agent *hooks.Agent, launch journal.Launch, now hooks.Settings, w World) string {
	keyless := func(source string) bool { return !slices.Contains(now.WithKey, source) }
	if len(agent.EndpointEnvNames(launch)) == 0 && !slices.ContainsFunc(now.WithEndpoint, keyless) {
		return ""
	}
	if prefix := launcherPrefix(agent, launch.Launcher, w.Launchers); launch.Launcher.Kind != "" && (len(prefix) == 0 || !w.canRun(prefix[0], launch)) {
		return launch.Launcher.Name
	}
	if at := slices.IndexFunc(launch.Surroundings.KeySettings, keyless); at >= 0 {
		return launch.Surroundings.KeySettings[at]
	}
	return ""
}

// unknownOrigins stands in for a record that says nothing of credentials: any that is set now may be another's.
func (c *Caller) unknownOrigins(agent *hooks.Agent, launch journal.Launch, settings hooks.Settings) (endpoint, credentials map[string]journal.Origin) {
	endpoint, credentials = map[string]journal.Origin{}, map[string]journal.Origin{}
	for _, name := range agent.EndpointEnvNames(launch) {
		endpoint[name] = journal.Inherited
	}
	// With the endpoint in a variable, the hold asks for that variable, and the keys can pass as
	// the usual ones. A flag or file can't be asked for, so then the keys count as the launch's own.
	then := journal.Inherited
	for _, source := range settings.WithEndpoint {
		endpoint[source], then = journal.Added, journal.Added
	}
	for _, name := range settings.CredentialEnv {
		if c.Env[name] != "" {
			credentials[name] = then
		}
	}
	return endpoint, credentials
}

// sameCredential judges by where a value comes from, as nothing is kept to compare it with.
// endpointUsual means that the terminal began with the endpoint.
func (c *Caller) sameCredential(name string, then journal.Origin, supplied, endpointUsual bool) bool {
	now := c.origin(name)
	switch {
	case !then.HasValue() || !now.HasValue():
		return then == now
	case then == journal.Inherited:
		return now == journal.Inherited || now == journal.Added || supplied || c.ByHand != nil && c.ByHand(name)
	case now == journal.Inherited: // the launch had another, and this is the usual one
		return supplied && endpointUsual
	case supplied: // the key has come with its endpoint, as from one rc file, .envrc or command line
		return true
	case then == journal.Replaced && now != journal.Replaced: // the launch overrode the usual key, which an rc file may set by now
		return false
	default:
		return c.ByHand != nil && c.ByHand(name)
	}
}

func (c *Caller) origin(name string) journal.Origin { return journal.OriginOf(name, c.Env, c.Terminal) }

func (c *Caller) hasAny(variables map[string]journal.Origin) bool {
	for name := range variables {
		if c.Env[name] != "" {
			return true
		}
	}
	return false
}

func isVariable(name string) bool { return !strings.HasPrefix(name, "-") }

// explain names what is needed, and gives the command that supplies it.
func explain(needs []need, agent *hooks.Agent, s journal.Session) string {
	var wanted, unset, set []string
	for _, n := range needs {
		switch {
		case n.then == journal.Unset:
			wanted, unset = append(wanted, n.name+" unset"), append(unset, "-u", n.name)
		case n.then == journal.Empty:
			wanted, set = append(wanted, n.name+" empty"), append(set, n.name+"=")
		case s.Launch.Env[n.name] != "":
			wanted = append(wanted, n.name+" as at launch, with the key that goes with it")
		default:
			wanted, set = append(wanted, n.name+" as at launch"), append(set, n.name+"=…")
		}
	}
	for _, name := range agent.EndpointEnvNames(s.Launch) {
		if value := s.Launch.Env[name]; value != "" {
			set = append(set, name+"="+posix.Quote(value))
		}
	}
	command := slices.Concat([]string{"env"}, unset, set, []string{"paneward restore", s.Agent, s.ID})
	return fmt.Sprintf("it needs %s, because it has its own endpoint; run `%s`", strings.Join(wanted, " and "), strings.Join(command, " "))
}
