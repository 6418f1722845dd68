package hooks

import (
	"regexp"
	"strings"
	"sync"
)

// sign is one way in which an agent's status shows on its terminal. Its patterns
// are regular expressions, and both must match; an empty one always does.
type sign struct {
	status Status
	title  string
	// screen is matched against the last rows, less the blank ones and the spaces at their ends. It should
	// end in $: an agent draws its prompt and dialogs last, and its model may write anything above them.
	// For Blocked, its groups are the question.
	screen string
}

// reader is a sign, ready to match.
type reader struct {
	status        Status
	title, screen *regexp.Regexp
}

// readers compiles the signs at first use, which no hook gets to.
var readers = sync.OnceValue(func() map[*Agent][]reader {
	all := map[*Agent][]reader{}
	for _, a := range All() {
		for _, s := range a.signs {
			all[a] = append(all[a], reader{s.status, regexp.MustCompile(s.title), regexp.MustCompile(s.screen)})
		}
	}
	return all
})

// ShownStatus reads an agent's status off its terminal, and the question if it is Blocked.
// The status is empty if the screen does not say, as in a menu or halfway through a frame.
func (a *Agent) ShownStatus(title, screen string) (status Status, question string) {
	screen = lastRows(screen)
	for _, r := range readers()[a] {
		if !r.title.MatchString(title) {
			continue
		}
		if groups := r.screen.FindStringSubmatch(screen); groups != nil {
			for _, group := range groups[1:] {
				question = labelled(question, group)
			}
			return r.status, oneLine(question)
		}
	}
	return "", ""
}

// ReportsStatus reports whether the agent tells its terminal of every change of status, with OSC 7501.
func (a *Agent) ReportsStatus() bool { return a.reports }

// LoadsLate reports whether the agent takes a prompt before it has loaded a resumed conversation, and sends that one without.
func (a *Agent) LoadsLate() bool { return a.message != "" }

// ShowsConversation reports whether an agent that LoadsLate has done so. What an earlier run left on the terminal does not count.
func (a *Agent) ShowsConversation(text string) bool {
	runs := regexp.MustCompile(a.banner).Split(text, -1)
	return regexp.MustCompile(a.message).MatchString(runs[len(runs)-1])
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
