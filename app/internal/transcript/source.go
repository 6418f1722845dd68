package transcript

import (
	"fmt"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/kept"
)

// Source is where one conversation is written down.
type Source struct {
	Store Store
	hooks.Transcript
}

// Key names the conversation.
func (s Source) Key() journal.Key { return journal.Key{Agent: s.Store.Agent.Name, ID: s.ID} }

// Source finds a conversation by its whole id. hint is where it was last seen, if anywhere.
func (s Store) Source(id, hint string) (Source, bool) {
	t, found := s.Transcript(id, hint)
	return Source{s, t}, found
}

// Of finds a session's transcript or, if the agent has deleted that, paneward's copy.
func Of(host hooks.Host, s journal.Session) (Source, error) {
	agent, err := hooks.Lookup(s.Agent)
	if err != nil {
		return Source{}, err
	}
	if s.IsPlaceholder() {
		return Source{}, fmt.Errorf("%s has not told its id, and has stored no conversation since it started; prompt it first", agent.Title)
	}
	source, found := StoreOf(host.Home, agent, s.Launch.Env).Source(s.ID, kept.In(host).Readable(s).Transcript)
	if !found {
		return Source{}, fmt.Errorf("%s has no transcript of session %s: it has not been prompted yet, or the file was deleted", agent.Title, s.ID)
	}
	return source, nil
}

// Find lists an agent's conversation of that id or else, each once, those whose id starts so.
// Of two copies, as after the agent's config folder was copied, it takes the later, as a search does.
func (ss Stores) Find(key journal.Key) (found []Source) {
	places := map[string]int{} // in found, by id
	for _, store := range ss {
		if store.Agent.Name != key.Agent || key.ID == "" {
			continue
		}
		all, _ := store.Transcripts() // it may be among those that could be listed
		for _, t := range all {
			switch at, seen := places[t.ID]; {
			case !strings.HasPrefix(t.ID, key.ID):
			case !seen:
				places[t.ID] = len(found)
				found = append(found, Source{store, t})
			case t.Modified.After(found[at].Modified):
				found[at] = Source{store, t}
			}
		}
	}
	if at, exact := places[key.ID]; exact {
		return found[at : at+1]
	}
	return found
}

// Opening is what a transcript says of itself up to its first message.
func (s Source) Opening() (about hooks.About, prompted bool, err error) {
	about, _, err = s.Store.Read(s.Transcript, hooks.Reading{}, func(hooks.Message) bool {
		prompted = true
		return false
	})
	return about, prompted || about.Parent != "", err
}

// Session makes up the record of a conversation that paneward never saw: it has
// ended, and was launched with no flags in the folder where it began.
func (s Source) Session() (journal.Session, error) {
	about, prompted, err := s.Opening()
	if err != nil {
		return journal.Session{}, fmt.Errorf("read session %s: %w", s.ID, err)
	}
	launch, _, _ := s.Store.Agent.Sanitize(nil, about.Dir, s.Store.Env)
	return journal.Session{Key: s.Key(), Phase: journal.Ended, Gone: true, Launch: launch, Transcript: s.Path,
		Resumable: prompted, LastActive: s.Modified}, nil
}
