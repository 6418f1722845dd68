package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
)

// Files is what a resume of one session needs on disk.
type Files struct {
	// Transcripts exist and hold the conversation: its own first, then those
	// that it continues. Agents that keep a database have none.
	Transcripts []string
	// Others are the rest of what the agent reads. They need not exist yet.
	Others []string
	// Folders are where a transcript that has not been found yet will appear.
	Folders []string
}

// lineArchive is an archive that keeps each conversation in a file of JSON lines.
type lineArchive interface {
	// isConversation reports whether a line shows that there is a conversation.
	isConversation(line payload) bool
}

// lineage is a lineArchive whose forks point at their parent's file and copy nothing.
type lineage interface {
	// parent is the id of the conversation that a transcript continues, if any.
	parent(path string) string
}

// place is what is known of where a session's files are.
type place struct {
	root, dir string
	id        string // empty if unknown
	since     time.Time
}

// Files lists a session's files as they are now. For a session whose id is not
// known, Others has every transcript that its agent may have written.
func (h Host) Files(s journal.Session) Files {
	agent, err := Lookup(s.Agent)
	if err != nil {
		return Files{}
	}
	store := agent.Store(h.Home, s.Launch.Env)
	const slack = 5 * time.Second // a process's start time is coarse
	at := place{root: store.root, dir: resolved(s.Launch.Dir), since: s.Seated.Add(-slack)}
	var found Files
	if agent.ValidID(s.ID) {
		at.id = s.ID
	}
	found.Others, found.Folders = agent.dialect.surroundings(at)
	if _, ok := agent.dialect.(lineArchive); !ok {
		return found
	}
	if at.id == "" {
		for _, folder := range found.Folders {
			for _, c := range gather(folder, at.since, func(*Conversation) bool { return true }) {
				found.Others = append(found.Others, c.Path)
			}
		}
		return found
	}
	var lacking string
	found.Transcripts, lacking = store.transcripts(s.ID, s.Transcript)
	if len(found.Transcripts) > 0 {
		found.Folders = nil
	} else if lacking == s.Transcript && lacking != "" || isFile(lacking) {
		found.Others = append(found.Others, lacking) // the first prompt is still to be written there
	}
	return found
}

// Verify is Find for a resume: a transcript is Missing too if it holds no
// conversation, as after a power cut, or if one that it continues is.
func (s Store) Verify(id, hint string) (path string, p Presence) {
	path, p = s.Find(id, hint)
	if _, ok := s.agent.dialect.(lineArchive); !ok || p != Present {
		return path, p
	}
	found, lacking := s.transcripts(id, path)
	if lacking != "" {
		return lacking, Missing
	}
	return found[0], Present
}

// transcripts returns id's transcript and those that it continues, up to the
// first that is lacking.
func (s Store) transcripts(id, hint string) (found []string, lacking string) {
	for id != "" {
		path, presence := s.Find(id, hint)
		switch {
		case presence == Unknown, slices.Contains(found, path):
			return found, ""
		case presence == Missing, !s.holdsConversation(path):
			return found, path
		}
		found, id, hint = append(found, path), "", ""
		if forks, ok := s.agent.dialect.(lineage); ok {
			id = forks.parent(path)
		}
	}
	return found, ""
}

// holdsConversation leaves a doubtful file to the agent: one that can't be
// read, is compressed, or may have its prompt on a line too long to look at.
func (s Store) holdsConversation(path string) bool {
	f, size, err := openFile(path)
	if err != nil {
		return os.IsPermission(err)
	}
	defer f.Close()
	var first [1]byte
	if _, err := f.Read(first[:]); err != nil || first[0] == 0 {
		return false
	}
	if filepath.Ext(path) != ".jsonl" || size > longestLine {
		return true
	}
	for line := range head(path) {
		if s.agent.dialect.(lineArchive).isConversation(line) {
			return true
		}
	}
	return false
}

// withLog names an SQLite file and its write-ahead log, which has the latest rows.
func withLog(database string) []string { return []string{database, database + "-wal"} }
