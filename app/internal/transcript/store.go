// Package transcript finds a conversation in its agent's own store, whether or
// not the journal knows it, and reads it whole. It changes nothing.
package transcript

import (
	"slices"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
)

// Store is an agent's store, with the variables that lead the agent to it.
type Store struct {
	hooks.Store
	Agent *hooks.Agent
	Env   map[string]string
}

// StoreOf is the store of a launch. Of env it keeps only what moves the agent's files.
func StoreOf(home string, agent *hooks.Agent, env map[string]string) Store {
	moving := map[string]string{}
	for _, name := range agent.StoreEnvNames() {
		if env[name] != "" {
			moving[name] = env[name]
		}
	}
	return Store{Store: agent.Store(home, moving), Agent: agent, Env: moving}
}

// Stores is a list with no store in it twice.
type Stores []Store

// StoresOf lists each agent's usual store, and the one that the host's environment names.
func StoresOf(host hooks.Host) (stores Stores) {
	for _, agent := range hooks.All() {
		env := map[string]string{}
		for _, name := range agent.StoreEnvNames() {
			env[name] = posix.Getenv(host.Env, name)
		}
		stores.Add(StoreOf(host.Home, agent, nil))
		stores.Add(StoreOf(host.Home, agent, env))
	}
	return stores
}

// Add appends a store, unless the list has it.
func (ss *Stores) Add(s Store) {
	if !slices.ContainsFunc(*ss, func(other Store) bool { return other.Store == s.Store }) {
		*ss = append(*ss, s)
	}
}
