package restore

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paneward/paneward/journal"
)

// SpawnRequest asks for the agent that answers to a name.
type SpawnRequest struct {
	Name journal.Name `json:"name"`
	// Agent is empty if any will do.
	Agent string `json:"agent,omitempty"`
	Fresh bool   `json:"fresh,omitempty"`
}

// CheckName refuses a name that could be taken for a flag or would not show as written.
func CheckName(name journal.Name) error {
	const longest = 100
	for _, part := range []string{name.Label, name.Team} {
		if name.Label == "" || len(part) > longest || strings.HasPrefix(part, "-") || !utf8.ValidString(part) || strings.ContainsFunc(part, unicode.IsControl) {
			return fmt.Errorf("%q cannot name an agent; use 1 to %d bytes of text that does not start with a dash", part, longest)
		}
	}
	return nil
}

// FullName spells a name for people: "team/name", or the name alone.
func FullName(name journal.Name) string {
	if name.Team == "" {
		return name.Label
	}
	return name.Team + "/" + name.Label
}

// Verdict is what to do about a SpawnRequest.
type Verdict int

// The verdicts.
const (
	StartFresh Verdict = iota
	AlreadyRunning
	ResumeNamed
	// Refuse means that it runs unknown to the journal, where the notice says.
	Refuse
)

// Spawning is a verdict, the session it concerns, and what to tell the user.
type Spawning struct {
	Verdict Verdict
	Session journal.Session
	Notice  string
}

// Newest picks the session that answers to a name: a live one, else the last
// to have had a process.
func Newest(sessions []journal.Session, name journal.Name) (newest journal.Session, found bool) {
	for _, s := range sessions {
		switch {
		case s.Name != name:
		case s.Phase == journal.Live:
			return s, true
		case !found || s.Seated.After(newest.Seated):
			newest, found = s, true
		}
	}
	return newest, found
}

// Spawn decides between the named agent that runs, the one that ran last, and a new one.
func Spawn(r SpawnRequest, sessions []journal.Session, w World) Spawning {
	s, found := Newest(sessions, r.Name)
	switch {
	case !found:
		return Spawning{}
	case s.Phase == journal.Live:
		return Spawning{AlreadyRunning, s, r.Name.Label + " is already running"}
	case r.Fresh, s.Retired, r.Agent != "" && r.Agent != s.Agent:
		return Spawning{Session: s}
	case w.unknownHolder(s).PID != 0:
		s.Seat = journal.Seat{Owner: w.unknownHolder(s)}
		return Spawning{Refuse, s, Whereabouts(s)}
	case !s.Resumable && !s.IsPlaceholder():
		return Spawning{StartFresh, s, "starting " + r.Name.Label + " fresh, as its last session was never prompted"}
	case s.Failure != "":
		return Spawning{StartFresh, s, fmt.Sprintf("starting %s fresh, as its last session failed to resume: %s; `paneward restore %s %s` tries that again",
			r.Name.Label, s.Failure, s.Agent, s.ID)}
	}
	if _, err := Resume(s, w); err != nil {
		return Spawning{StartFresh, s, fmt.Sprintf("starting %s fresh, as its last session cannot be resumed: %v", r.Name.Label, err)}
	}
	return Spawning{ResumeNamed, s, fmt.Sprintf("resuming %s: %s session %s", r.Name.Label, s.Agent, s.ID)}
}

// Called picks out those that answer to NAME or TEAM/NAME. A name alone means the ones with no team or, failing that, all of that name.
func Called[T any](ref string, all []T, nameOf func(T) journal.Name) []T {
	var exact, inTeams []T
	for _, one := range all {
		switch name := nameOf(one); {
		case name.Label == "":
		case FullName(name) == ref:
			exact = append(exact, one)
		case name.Label == ref:
			inTeams = append(inTeams, one)
		}
	}
	if len(exact) == 0 {
		return inTeams
	}
	return exact
}
