package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
)

// handleCommand decides whether a new pane's command is saved, to be offered again after a crash.
// One that starts an agent is not: it may hold a prompt, and the journal knows better how to bring it back.
func (a *Agents) handleCommand(p *mux.Pane, argv []string) {
	if len(argv) == 0 {
		return
	}
	if isAgent := hooks.Recognize(argv) != nil; isAgent || hooks.LooksSecret(argv) {
		a.edit(p.ID()).hosted = isAgent
		p.SetCommand(nil) // a project's pane comes with it
		return
	}
	starts, dir := p.Starts(), p.Dir()
	save := func() {
		if !p.Closed() && p.Starts() == starts && !a.Hosted(p.ID()) {
			p.SetCommand(argv)
		}
	}
	// `wrapper "fix the tests"` and `npx codex` may start an agent, so see first if they do.
	saveIfNoAgentComes := func() {
		a.loop.After(greetingTime, func() {
			if p.State() == mux.Running {
				save()
			}
		})
	}
	decide := func(namesAgent bool) {
		switch {
		case namesAgent && hasPhrase(argv): // the agent may come much later
		case namesAgent, hooks.MayHoldPrompt(argv):
			saveIfNoAgentComes()
		default:
			save()
		}
	}
	mentions := agentMentions(argv)
	if len(mentions) == 0 {
		decide(false)
		return
	}
	a.loop.Do(func() loop.Step {
		named := namesAgent(dir, mentions)
		return func() { decide(named) }
	})
}

// Savable reports whether a command that has run in dir for some seconds, and has started no agent, may be saved. It reads the disk.
func Savable(dir string, argv []string) bool {
	return hooks.Recognize(argv) == nil && !hooks.LooksSecret(argv) && (!hasPhrase(argv) || !namesAgent(dir, agentMentions(argv)))
}

func namesAgent(dir string, mentions []string) bool {
	return slices.ContainsFunc(mentions, func(word string) bool { return !isData(dir, word) })
}

// agentMentions lists the words of a command that are an agent's name, or a path that ends in one.
func agentMentions(argv []string) []string {
	return slices.DeleteFunc(strings.Fields(strings.Join(argv, " ")), func(word string) bool {
		return hooks.Namesake([]string{filepath.Base(word)}) == nil
	})
}

func hasPhrase(argv []string) bool {
	return slices.ContainsFunc(argv, func(arg string) bool { return strings.ContainsFunc(arg, unicode.IsSpace) })
}

// isData reports whether a word is the path of a folder, or of a file that cannot be run, as in `tail -f ./codex`.
func isData(dir, word string) bool {
	if !strings.Contains(word, "/") || filepath.Ext(word) != "" { // a shell would look on PATH, and a script needs no mode
		return false
	}
	if !filepath.IsAbs(word) {
		word = filepath.Join(dir, word)
	}
	info, err := os.Stat(word)
	return err == nil && (info.IsDir() || info.Mode()&0o111 == 0)
}
