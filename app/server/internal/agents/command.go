package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
)

// handleCommand decides whether a new pane's command is saved, to be offered again after a crash.
func (a *Agents) handleCommand(p *mux.Pane, argv []string) {
	if hooks.Recognize(argv) != nil {
		a.edit(p.ID()).hosted = true
	}
	switch {
	case len(argv) == 0 || mentionsAgent(argv) || hooks.LooksSecret(argv):
	case !hooks.MayHoldPrompt(argv):
		p.SetCommand(argv)
	default:
		// `wrapper "fix the tests"` may hand that phrase to an agent, so see first if it starts one.
		starts := p.Starts()
		a.loop.After(greetingTime, func() {
			if !p.Closed() && p.Starts() == starts && !a.Hosted(p.ID()) && p.State() == mux.Running {
				p.SetCommand(argv)
			}
		})
	}
}

// mentionsAgent reports whether a command names an agent anywhere. It may then
// hold a prompt, and the journal knows better how to bring it back.
func mentionsAgent(argv []string) bool {
	return slices.ContainsFunc(strings.Fields(strings.Join(argv, " ")), func(word string) bool {
		return hooks.Recognize([]string{filepath.Base(word)}) != nil
	})
}
