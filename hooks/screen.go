package hooks

import (
	"strings"

	"github.com/paneward/paneward/hooks/internal/manifest"
)

// ShownStatus reads an agent's status off its terminal, and the question if it is Blocked.
// The status is empty if the screen does not say, as in a menu or halfway through a frame.
func (a *Agent) ShownStatus(title, screen string) (status Status, question string) {
	screen = lastRows(screen)
	signs := &a.spec.Status
	for _, kind := range []struct {
		status Status
		signs  []manifest.Sign
	}{{Blocked, signs.Blocked}, {"", signs.Unclear}, {Working, signs.Working}, {Idle, signs.Idle}} {
		for _, sign := range kind.signs {
			if !compiled(sign.Title).MatchString(title) {
				continue
			}
			if groups := compiled(sign.Screen).FindStringSubmatch(screen); groups != nil {
				for _, group := range groups[1:] {
					question = labelled(question, group)
				}
				return kind.status, oneLine(question)
			}
		}
	}
	// A manifest that says only what work looks like means that anything else is rest.
	if len(signs.Idle) == 0 && len(signs.Working) > 0 {
		return Idle, ""
	}
	return "", ""
}

// ReportsStatus reports whether the agent tells its terminal of every change of status, with OSC 7501.
func (a *Agent) ReportsStatus() bool { return a.spec.Status.Reports }

// HintColor is words that the agent draws in the colour of its hints, or "" if those are dim or italic.
func (a *Agent) HintColor() string { return a.spec.Status.HintColor }

// LoadsLate reports whether the agent shows its input box before it has loaded a resumed conversation.
// A prompt typed then is sent without the conversation, or not at all.
func (a *Agent) LoadsLate() bool { return a.spec.Status.Loaded != "" }

// ShowsConversation reports whether an agent that LoadsLate has done so. What an earlier run left on the terminal does not count.
func (a *Agent) ShowsConversation(text string) bool {
	if banner := a.spec.Status.Banner; banner != "" {
		runs := compiled(banner).Split(text, -1)
		text = runs[len(runs)-1]
	}
	return compiled(a.spec.Status.Loaded).MatchString(text)
}

// lastRows starts each row with a newline, so that a pattern can tell where one begins.
func lastRows(screen string) string {
	const kept = 40
	var rows []string
	for row := range strings.Lines(screen) {
		if row = strings.TrimRight(row, " \n"); row != "" {
			rows = append(rows, row)
		}
	}
	return "\n" + strings.Join(rows[max(0, len(rows)-kept):], "\n")
}
