package hooks

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
)

// Turn is one prompt and what came of it, as the agent's own record has them.
// Its text is the user's and the model's: not safe to print, and never to be stored.
type Turn struct {
	// Prompt is empty if the agent began the turn itself, as when a background task ends.
	Prompt string
	// Began is zero if the record has no times.
	Began time.Time
	// Reply is the last thing that the model has said.
	Reply string
	// Ended means that the record shows an end. Not every agent records a cancel.
	Ended bool
	// Failure is the error or cancel that ended it, if one did.
	Failure string
}

// Cancelled is the Failure of a turn that the user stopped.
const Cancelled = "the turn was cancelled"

// Holds reports whether the turn's prompt is this text. Agents change its white
// space and add to it, as with the contents of a file that it mentions.
func (t Turn) Holds(text string) bool {
	return strings.Contains(squeeze(t.Prompt), squeeze(text))
}

// remark is an entry of an agent's record that bears on a turn.
type remark struct {
	kind remarkKind
	text string
	at   time.Time
}

type remarkKind int

const (
	noise    remarkKind = iota
	prompted            // begins a turn
	busy                // the model goes on, perhaps with a word on what it is doing
	answered            // the turn is over, with this reply or else the last one
	failed              // the turn is over, for this reason
)

// database is an archive that keeps all conversations in one file, and so has none to List.
type database interface {
	// active returns the ids of those in dir that have changed since a given time.
	active(dir string, since time.Time) []Conversation
}

// longestTurn is how far back in a transcript a turn's prompt is looked for.
const longestTurn = 64 << 20

// turns yields a conversation's turns, last first.
func (s Store) turns(id, hint string) iter.Seq[Turn] {
	return func(yield func(Turn) bool) {
		path, presence := s.Find(id, hint)
		if presence != Present {
			return
		}
		turn, last := Turn{}, true
		for r := range s.archive().remarks(id, path) {
			switch {
			case r.kind == prompted:
				turn.Prompt, turn.Began = strings.TrimSpace(r.text), r.at
				if !yield(turn) {
					return
				}
				turn, last = Turn{}, true
				continue
			case r.kind != failed:
				turn.Reply = cmp.Or(turn.Reply, strings.TrimSpace(r.text))
				turn.Ended = turn.Ended || last && r.kind == answered
			case last || turn.Ended && turn.Reply == "": // not an error that the agent got over
				turn.Failure, turn.Ended = cmp.Or(strings.TrimSpace(r.text), "the turn ended in an error"), true
			}
			last = false
		}
	}
}

// LastTurn reads a session's last turn. It is zero if there is none, or the session's record can't be told from another's.
func (h Host) LastTurn(s journal.Session) Turn {
	if found := h.conversations(s, s.Seated); len(found) == 1 {
		for turn := range found[0] {
			return turn
		}
	}
	return Turn{}
}

// TurnsFrom finds the first turn since a given time that holds a prompt, and
// returns it with those that followed. It returns none if the session has no id, and two conversations hold the prompt.
func (h Host) TurnsFrom(s journal.Session, prompt string, since time.Time) (found []Turn) {
	since = since.Truncate(time.Millisecond) // as agents write their times
	for _, turns := range h.conversations(s, since) {
		var recent []Turn
		for turn := range turns {
			if turn.Began.Before(since) {
				break
			}
			recent = append(recent, turn)
		}
		slices.Reverse(recent)
		switch at := slices.IndexFunc(recent, func(t Turn) bool { return t.Holds(prompt) }); {
		case at >= 0 && found != nil:
			return nil
		case at >= 0:
			found = recent[at:]
		}
	}
	return found
}

// conversations is a session's own or, if its id is unknown, each that has been active in its folder since a given time.
func (h Host) conversations(s journal.Session, since time.Time) (found []iter.Seq[Turn]) {
	agent, err := Lookup(s.Agent)
	if err != nil {
		return nil
	}
	store := agent.Store(h.Home, s.Launch.Env)
	if !s.IsPlaceholder() {
		return append(found, store.turns(s.ID, s.Transcript))
	}
	// A file's time comes from a coarser clock than the times inside it.
	active := store.List(s.Launch.Dir, since.Add(-time.Second))
	if db, ok := store.archive().(database); ok {
		active = db.active(resolved(s.Launch.Dir), since)
	}
	for _, c := range active {
		found = append(found, store.turns(c.ID, c.Path))
	}
	return found
}
