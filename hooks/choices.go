package hooks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks/internal/manifest"
	"github.com/paneward/paneward/journal"
)

// Choices is how a conversation last stood, in its agent's own words. It
// outranks the launch's flags. A field that is empty is unknown.
type Choices struct {
	// Mode says which permissions are given without asking.
	Mode string
	// Role is the way of working, where that is apart from Mode: plan, autopilot.
	Role          string
	Model, Effort string
	// Sandbox, Approval and Reviewer are the three parts of a mode, for an agent that has them.
	Sandbox, Approval, Reviewer string
	// Profile is the name of its permission profile.
	Profile string
	// Dir is where the agent would work if it were resumed and told nothing.
	Dir string
}

// recorder is an archive in which the agent notes what the user changes.
type recorder interface {
	// choices reads at most the last limit bytes of a transcript.
	choices(id, path string, limit int64) Choices
}

const (
	// A change may be as old as the conversation, so a resume looks far back.
	wholeRecord = 256 << 20
	// A running agent is looked at soon after each change.
	recentRecord = 256 << 10
)

// Choices joins what the journal and the agent's own store know of a session.
func (h Host) Choices(a *Agent, s journal.Session) Choices {
	last := a.Store(h.Home, s.Launch.Env).choices(s.ID, s.Transcript, wholeRecord)
	if sameFolder(last.Dir, s.Launch.Dir) { // by another path, through a link
		last.Dir = s.Launch.Dir
	}
	return last.or(Choices{Mode: s.Mode, Model: s.Model, Effort: s.Effort})
}

func (s Store) choices(id, hint string, limit int64) Choices {
	r, ok := s.archive().(recorder)
	if !ok {
		return Choices{}
	}
	path, presence := s.Find(id, hint)
	if presence != Present {
		return Choices{}
	}
	return r.choices(id, path, limit)
}

// or fills in what c lacks from an earlier record.
func (c Choices) or(earlier Choices) Choices {
	c.Mode, c.Role = cmp.Or(c.Mode, earlier.Mode), cmp.Or(c.Role, earlier.Role)
	c.Model, c.Effort, c.Dir = cmp.Or(c.Model, earlier.Model), cmp.Or(c.Effort, earlier.Effort), cmp.Or(c.Dir, earlier.Dir)
	return c
}

// setting is a word from a payload or a transcript if it is safe as a flag's value, and else "".
func setting(word string) string {
	if isFlag(word) || !spelledWith(word, 256, "._-:/@[]") {
		return ""
	}
	return word
}

// display is a dialect that shows its mode on screen, and tells of a change in no other way, or only at the next prompt.
type display interface {
	// shownMode is empty if the rows don't tell. granted means that the launch had switched permission prompts off.
	shownMode(rows []string, granted bool) string
}

// ShowsMode reports whether ShownMode can ever tell.
func (a *Agent) ShowsMode() bool {
	_, ok := a.dialect.(display)
	return ok || slices.ContainsFunc(a.spec.Modes, func(m manifest.Mode) bool { return m.Screen != "" })
}

// ShownMode reads the agent's permission mode off its screen, or returns "".
// Other programs draw there too, so it never gives a bypass that the launch lacked.
func (a *Agent) ShownMode(screen string, launch journal.Launch) string {
	d, ok := a.dialect.(display)
	if !ok {
		for _, mode := range a.spec.Modes {
			if mode.Screen != "" && compiled(mode.Screen).MatchString(lastRows(screen)) {
				return mode.Name
			}
		}
		return ""
	}
	flags := a.grammar().parse(slices.Concat(launch.ScriptBypass, argsOf(launch))).options
	return d.shownMode(strings.Split(screen, "\n"), a.bypasses(flags))
}

// isRule reports whether a row is a line across the screen. The model's text is indented, so it can't draw one.
func isRule(row string) bool { return strings.HasPrefix(row, "────") }
