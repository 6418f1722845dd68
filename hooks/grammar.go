package hooks

import (
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks/internal/manifest"
)

// arity is how many of the words after a flag belong to it.
type arity int

const (
	none     arity = iota
	one            // the next word, whatever it is
	optional       // the next word, unless it is a flag
	list           // every word up to the next flag
	guessed        // an unknown flag: the next word, unless it looks like the prompt
)

// fate is what becomes of a flag when its conversation is resumed.
type fate int

const (
	replay       fate = iota
	replayFile        // replayed for those of its files that still exist
	forget            // made sense only once
	selects           // its value may be the conversation's id
	forks             // the selected conversation was only the starting point
	moves             // its value is the working directory
	confidential      // its value is a secret
	batch             // the run is no interactive session
)

type flagRule struct {
	name  string
	arity arity
	fate  fate
}

// verb is a subcommand, of one word or several, that opens the conversation whose id follows it.
type verb struct {
	words []string
	fate  fate
}

// grammar is an agent's command line, as far as a resume must understand it.
type grammar struct {
	flags []flagRule
	// commands are the subcommands that are no interactive session.
	commands manifest.List
	verbs    []verb
	// lead is a subcommand that every session has, and that commands may follow.
	lead string
	// operand and interactive are as in the manifest.
	operand     string
	interactive words
}

func grammarOf(m *manifest.Manifest) grammar {
	g := grammar{operand: m.Flags.Operand, interactive: listed(m.Flags.Interactive)}
	g.flags = make([]flagRule, 0, len(m.Flags.Replay)+32)
	// The first rule holds, so a user's manifest can take a flag out of replay by listing it elsewhere.
	g.learn(confidential, m.Flags.Secret...)
	g.learn(batch, m.Flags.Batch...)
	g.learn(selects, m.Flags.Selects...)
	g.learn(forks, m.Flags.Forks...)
	g.learn(moves, m.Flags.Folder...)
	g.learn(forget, m.Flags.Forget...)
	g.learn(replayFile, m.Flags.Files...)
	g.learn(replay, m.Flags.Replay...)
	// What the manifest does not list is plain from how it resumes and forks.
	g.infer(m.Resume, selects, forget)
	g.infer(m.Fork, forks, forks)
	if len(m.Resume) > 1 && !isFlag(m.Resume[0]) && isFlag(m.Resume[1]) {
		g.lead = m.Resume[0]
	}
	return g
}

// learn takes names as a manifest writes them: with an ending for a flag's arity, and bare for a subcommand.
func (g *grammar) learn(f fate, names ...string) {
	for _, name := range names {
		switch {
		case !isFlag(name) && f == batch:
			g.commands = append(g.commands, name)
		case !isFlag(name):
			g.verbs = append(g.verbs, verb{strings.Fields(name), f})
		case strings.HasSuffix(name, "="):
			g.flags = append(g.flags, flagRule{strings.TrimSuffix(name, "="), one, f})
		case strings.HasSuffix(name, "?"):
			g.flags = append(g.flags, flagRule{strings.TrimSuffix(name, "?"), optional, f})
		case strings.HasSuffix(name, "..."):
			g.flags = append(g.flags, flagRule{strings.TrimSuffix(name, "..."), list, f})
		default:
			g.flags = append(g.flags, flagRule{name, none, f})
		}
	}
}

// infer learns the words of a template: what takes the conversation has one fate, and any further flag the other.
func (g *grammar) infer(template []string, taker, other fate) {
	takes := func(word string) bool { return strings.Contains(word, "{") }
	for i, word := range template {
		name, _, joined := strings.Cut(word, "=")
		valued := i+1 < len(template) && !isFlag(template[i+1])
		switch {
		case isFlag(word) && (joined && takes(word) || valued && takes(template[i+1])):
			g.learn(taker, name+"=")
		case isFlag(word) && valued && !joined:
			g.learn(other, name+"=")
		case isFlag(word):
			g.learn(other, name)
		case takes(word) && !slices.ContainsFunc(template[:i], isFlag):
			g.verbs = append(g.verbs, verb{template[:i], taker})
		}
	}
}

// find takes the first rule for a name.
func (g grammar) find(name string) (flagRule, bool) {
	for _, rule := range g.flags {
		if rule.name == name {
			return rule, true
		}
	}
	if secretName(name) {
		return flagRule{arity: optional, fate: confidential}, false
	}
	return flagRule{arity: guessed}, false
}

func (g grammar) isVerb(word string) bool {
	return word == g.lead && word != "" || slices.ContainsFunc(g.verbs, func(v verb) bool { return len(v.words) > 0 && v.words[0] == word })
}

// verbIn finds the verb that operands start with, and what follows it.
func (g grammar) verbIn(operands []string) (found *verb, after []string) {
	for i, v := range g.verbs {
		if n := len(v.words); n <= len(operands) && slices.Equal(operands[:n], v.words) {
			return &g.verbs[i], operands[n:]
		}
	}
	return nil, nil
}

// bypasses reports whether flags switch permission prompts off.
func (a *Agent) bypasses(flags options) bool {
	return a.spec.Flags.Bypass.Some(func(bypass string) bool {
		name, value, valued := strings.Cut(bypass, "=")
		o, given := flags.last(words(name))
		return given && (!valued || o.value() == value)
	})
}
