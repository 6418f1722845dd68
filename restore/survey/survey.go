// Package survey gathers from the machine the facts that package restore
// decides on. It reads files and processes, and changes nothing.
package survey

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/discover"
)

// Alive reports whether that very process still runs.
func Alive(p journal.Process) bool { return proc.Alive(proc.ID(p)) }

// IsDir reports whether there is a folder at path.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Getenv looks a variable up in an environment of NAME=value entries.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// LookPath finds a command as a shell with that environment would.
func LookPath(command string, env []string) (path string, found bool) {
	paths := []string{command}
	if !strings.Contains(command, "/") {
		paths = nil
		for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
			if filepath.IsAbs(dir) {
				paths = append(paths, filepath.Join(dir, command))
			}
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path, true
		}
	}
	return "", false
}

// JoinPaths appends to one PATH the folders of another that it lacks.
func JoinPaths(path, more string) string {
	dirs := filepath.SplitList(path)
	for _, dir := range filepath.SplitList(more) {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// World is the machine as a process with host's environment sees it.
func World(host hooks.Host) restore.World {
	return restore.World{
		IsDir: IsDir,
		Exists: func(path string) bool {
			_, err := os.Stat(path)
			return err == nil
		},
		CanRun: func(command string) bool {
			_, found := LookPath(command, host.Env)
			return found
		},
		Transcript: func(agent *hooks.Agent, s journal.Session) (string, hooks.Presence) {
			return agent.Store(host.Home, s.Launch.Env).Find(s.ID, s.Transcript)
		},
		Launchers: host.Launchers,
	}
}

// Summary reads a session's title and last prompt from its transcript.
func Summary(host hooks.Host, s journal.Session) hooks.Summary {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil || !agent.ValidID(s.ID) {
		return hooks.Summary{}
	}
	return agent.Store(host.Home, s.Launch.Env).Summary(s.ID, s.Transcript)
}

// Finding is how one session would be resumed, or why it cannot be.
type Finding struct {
	Session journal.Session
	// Plan is for the first of Matches, if there are any.
	Plan     restore.Plan
	Obstacle *restore.Obstacle
	// Matches are the conversations that a placeholder may stand for, the likeliest first.
	Matches []hooks.Conversation
	// Guess means that the first of Matches is not the only reading, so the user has to accept it.
	Guess bool
}

// Identified is the placeholder's session, supposing that it held the conversation.
func (f Finding) Identified(c hooks.Conversation) journal.Session {
	s := f.Session
	s.ID, s.Transcript, s.Resumable, s.LastActive = c.ID, c.Path, true, c.Active
	return s
}

// Likeliest is the session itself, or a placeholder's best match.
func (f Finding) Likeliest() journal.Session {
	if len(f.Matches) == 0 {
		return f.Session
	}
	return f.Identified(f.Matches[0])
}

// GuessNotices tells of a guess and of the alternatives, for a user who has no list to choose from.
func (f Finding) GuessNotices() []string {
	if !f.Guess {
		return nil
	}
	notices := []string{fmt.Sprintf("the id was lost; %s (%q) is a guess", f.Matches[0].ID, f.Matches[0].Title)}
	for _, other := range f.Matches[1:] {
		notices = append(notices, fmt.Sprintf("it may also be %s (%q)", other.ID, other.Title))
	}
	return notices
}

// Examine plans each session, looking for the ids that were lost. No two
// placeholders are given the same conversation first, and none is given one
// that the journal knows.
func Examine(host hooks.Host, sessions []journal.Session, lookup Lookup) []Finding {
	findings := make([]Finding, len(sessions))
	var lost []*Finding
	for i, s := range sessions {
		findings[i].Session = s
		if s.IsPlaceholder() {
			findings[i].Matches = matches(host, s, lookup)
			lost = append(lost, &findings[i])
		}
	}
	share(lost)

	// The resume runs under the PATH that rc files set, which is unknown here.
	world := World(host)
	world.CanRun = func(string) bool { return true }
	for i := range findings {
		var err error
		findings[i].Plan, err = restore.Resume(findings[i].Likeliest(), world)
		errors.As(err, &findings[i].Obstacle)
	}
	return findings
}

func matches(host hooks.Host, s journal.Session, lookup Lookup) []hooks.Conversation {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil {
		return nil
	}
	query := discover.Query{Agent: agent, Home: host.Home, Launch: s.Launch, From: s.Seated}
	if s.Owner.PID != 0 { // otherwise nobody saw it end
		query.To = s.Left
	}
	return slices.DeleteFunc(discover.Candidates(query), func(c hooks.Conversation) bool {
		_, known := lookup(journal.Key{Agent: s.Agent, ID: c.ID})
		return known
	})
}

// share hands out conversations that several placeholders match. Those with
// the least choice go first, and a contested match is never more than a guess.
func share(lost []*Finding) {
	suitors := map[string]int{}
	for _, f := range lost {
		for _, c := range f.Matches {
			suitors[c.ID]++
		}
	}
	slices.SortStableFunc(lost, func(a, b *Finding) int {
		if len(a.Matches) != len(b.Matches) {
			return len(a.Matches) - len(b.Matches)
		}
		return b.Session.Seated.Compare(a.Session.Seated)
	})
	given := map[string]bool{}
	for _, f := range lost {
		free := slices.IndexFunc(f.Matches, func(c hooks.Conversation) bool { return !given[c.ID] })
		if free < 0 {
			f.Matches = nil
			continue
		}
		first := f.Matches[free]
		f.Matches = slices.Insert(slices.Delete(f.Matches, free, free+1), 0, first)
		f.Guess = len(f.Matches) > 1 || suitors[first.ID] > 1
		given[first.ID] = true
	}
}
