package hooks

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/hooks/internal/manifest"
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

// place is what is known of where a session's files are.
type place struct {
	dir   string
	id    string // empty if unknown
	since time.Time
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
	at := place{dir: resolved(s.Launch.Dir), since: s.Seated.Add(-slack)}
	var found Files
	if agent.ValidID(s.ID) {
		at.id = s.ID
	}
	found.Others, found.Folders = store.archive().surroundings(at)
	found.Others = append(found.Others, h.elsewhere(agent, s.Launch.Env, at)...)
	if !store.isProof() {
		if len(agent.spec.Store.User) == 0 && filepath.Ext(s.Transcript) == ".jsonl" { // all that is known of it is what a hook has said
			found.Others = append(found.Others, s.Transcript)
		}
		return found
	}
	if at.id == "" {
		for _, folder := range found.Folders {
			for _, c := range gather(folder, at.since, func(*Conversation) bool { return true }) {
				if !slices.Contains(found.Others, c.Path) {
					found.Others = append(found.Others, c.Path)
				}
			}
		}
		return found
	}
	var lacking string
	found.Transcripts, lacking = store.lineage(s.ID, s.Transcript)
	if len(found.Transcripts) > 0 {
		found.Folders = nil
	} else if lacking == s.Transcript && lacking != "" || isFile(lacking) {
		found.Others = append(found.Others, lacking) // the first prompt is still to be written there
	}
	return found
}

// elsewhere lists the files that a resume reads and that are not beside the transcript.
func (h Host) elsewhere(a *Agent, env vars, at place) (paths []string) {
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	for _, path := range a.spec.Store.Elsewhere {
		path = strings.NewReplacer(idMark, at.id, "{id.sha256}", hash(at.id), "{cwd.sha256}", hash(at.dir)).Replace(path)
		if path = a.placed(manifest.Place{path}, h.Home, env); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Verify is Find for a resume: a transcript is Missing too if it holds no
// conversation, as after a power cut, or if one that it continues is.
func (s Store) Verify(id, hint string) (path string, p Presence) {
	path, p = s.Find(id, hint)
	if !s.isProof() || p != Present {
		return path, p
	}
	found, lacking := s.lineage(id, path)
	if lacking != "" {
		return lacking, Missing
	}
	return found[0], Present
}

// lineage returns id's transcript and those that it continues, up to the
// first that is lacking.
func (s Store) lineage(id, hint string) (found []string, lacking string) {
	for id != "" {
		path, presence := s.Find(id, hint)
		switch {
		case presence == Unknown, slices.Contains(found, path):
			return found, ""
		case presence == Missing, !files{store: s}.holdsConversation(path):
			return found, path
		}
		found, id, hint = append(found, path), files{store: s}.parent(path), ""
	}
	return found, ""
}
