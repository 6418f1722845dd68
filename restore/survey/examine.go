package survey

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/discover"
)

// Finding is how one session would be resumed, or why it cannot be.
type Finding struct {
	Session journal.Session
	// Plan is for the first of Matches, if there are any.
	Plan     restore.Plan
	Obstacle *restore.Obstacle
	// Folders are where it could be resumed instead, if its own is missing.
	Folders []restore.Folder
	// Matches are the conversations that a placeholder may stand for, the likeliest first.
	Matches []hooks.Conversation
	// Guess means that the first of Matches is not the only reading, so the user has to accept it.
	Guess bool
}

// Dir is where the session would be resumed.
func (f Finding) Dir() string { return cmp.Or(f.Plan.Dir, f.Session.Launch.Dir) }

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

// WithRivals appends to sessions the other placeholders, dead or alive, that
// compete with one of them for conversations, so that Examine judges them together.
func WithRivals(st *journal.State, sessions ...journal.Session) []journal.Session {
	if !slices.ContainsFunc(sessions, journal.Session.IsPlaceholder) {
		return sessions
	}
	return slices.Concat(sessions, slices.DeleteFunc(st.Sessions(), func(rival journal.Session) bool {
		return !rival.IsPlaceholder() || slices.ContainsFunc(sessions, func(s journal.Session) bool { return s.Key == rival.Key })
	}))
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

	var planned sync.WaitGroup
	for batch := range slices.Chunk(findings, planBatch) {
		planned.Go(func() { plan(batch, paneWorld(host)) })
	}
	planned.Wait()
	return findings
}

// planBatch is how many sessions one goroutine plans. Each plan reads a transcript, and the picker waits for them all.
const planBatch = 128

func plan(findings []Finding, world restore.World) {
	for i := range findings {
		var err error
		findings[i].Plan, err = restore.Resume(findings[i].Likeliest(), world)
		errors.As(err, &findings[i].Obstacle)
		findings[i].offerFolders(world)
	}
}

func (f *Finding) offerFolders(world restore.World) {
	if !f.Obstacle.WantsFolder() {
		return
	}
	s := f.Likeliest()
	f.Folders = restore.OtherFolders(s.Launch, world)
	if len(f.Folders) > 0 {
		s.Launch = s.Launch.MovedTo(f.Folders[0].Dir)
		moved, _ := restore.Resume(s, world) // a further obstacle shows once a folder is chosen
		f.Plan.Bypass = moved.Bypass
	}
}

// RunningAs finds among sessions the live placeholder that most likely is a conversation which the journal lacks.
func RunningAs(host hooks.Host, key journal.Key, sessions []journal.Session, lookup Lookup) (journal.Session, bool) {
	unnamed := slices.DeleteFunc(slices.Clone(sessions), func(s journal.Session) bool { return !s.IsPlaceholder() || s.Agent != key.Agent })
	for _, f := range Examine(host, unnamed, lookup) {
		if f.Session.Phase == journal.Live && f.Likeliest().Key == key {
			return f.Session, true
		}
	}
	return journal.Session{}, false
}

// Fork plans a copy of a session in a pane.
func Fork(host hooks.Host, s journal.Session) (restore.Plan, error) {
	return restore.Fork(s, paneWorld(host))
}

// paneWorld is World for a resume in a pane. That runs under the PATH that rc
// files set, which is unknown here.
func paneWorld(host hooks.Host) restore.World {
	world := World(host)
	world.CanRun = func(string) bool { return true }
	return world
}

func matches(host hooks.Host, s journal.Session, lookup Lookup) []hooks.Conversation {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil {
		return nil
	}
	query := discover.Query{Agent: agent, Home: host.Home, Launch: s.Launch, From: s.Seated, To: latestDeath(s)}
	query.Taken = func(id string) bool {
		_, known := lookup(journal.Key{Agent: s.Agent, ID: id})
		return known
	}
	return discover.Candidates(query)
}

// latestDeath is when an agent had died at the latest, or zero if that is not known.
// A death in a power cut is journaled only at the next launch, which may be days later.
func latestDeath(s journal.Session) time.Time {
	if s.Owner.PID == 0 {
		return time.Time{}
	}
	if s.Owner.Boot != "" && s.Owner.Boot != proc.Boot() {
		// A machine that boots with its clock unset shows a boot older than the agent.
		if first, err := proc.Lookup(1); err == nil && first.Started.After(s.Seated) && (s.Left.IsZero() || first.Started.Before(s.Left)) {
			return first.Started
		}
	}
	return s.Left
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
		return cmp.Or(len(a.Matches)-len(b.Matches), b.Session.Seated.Compare(a.Session.Seated), cmp.Compare(a.Session.ID, b.Session.ID))
	})
	given := map[string]bool{}
	for _, f := range lost {
		// A contested conversation that is older than this agent is more likely its rival's.
		free := slices.IndexFunc(f.Matches, func(c hooks.Conversation) bool {
			return !given[c.ID] && (suitors[c.ID] == 1 || !c.Started.Before(f.Session.Seated))
		})
		if free < 0 {
			free = slices.IndexFunc(f.Matches, func(c hooks.Conversation) bool { return !given[c.ID] })
		}
		if free < 0 {
			f.Matches = nil
			continue
		}
		first := f.Matches[free]
		f.Matches = slices.Insert(slices.Delete(f.Matches, free, free+1), 0, first)
		f.Guess = len(f.Matches) > 1 || suitors[first.ID] > 1 || f.Session.Contested
		given[first.ID] = true
	}
}
