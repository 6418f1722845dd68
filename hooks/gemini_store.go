package hooks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/pane/posix"
)

// geminiStore files a conversation under its directory, by a name that only a registry tells.
type geminiStore struct{ files }

// stores lists where conversations are. macOS's sandbox keeps `gemini -s` out of the usual folder, so that has one of its own.
// It comes first, since the usual one may hold a link to one of its conversations.
func (g geminiStore) stores() []string {
	root := g.store.root
	if sandboxed := filepath.Join(filepath.Dir(root), ".cache", ".gemini"); posix.IsDir(sandboxed) {
		return []string{sandboxed, root}
	}
	return []string{root}
}

type geminiHeader struct {
	SessionID, ProjectHash, Kind string
	StartTime                    stamp
}

func (geminiStore) header(path string) (h geminiHeader) {
	for line := range head(path) {
		line.into(&h)
		break
	}
	return h
}

func (g geminiStore) find(id string) (path string, presence Presence) {
	for _, store := range g.stores() {
		path, presence = g.findIn(store, id)
		if presence == Present {
			break
		}
	}
	return path, presence
}

func (g geminiStore) findIn(root, id string) (string, Presence) {
	const shown = 8 // how much of the id is in a file's name
	tmp, ending := filepath.Join(root, "tmp"), "-"+id[:min(shown, len(id))]+".json"
	projects, err := os.ReadDir(tmp)
	for _, project := range projects {
		chats := filepath.Join(tmp, project.Name(), "chats")
		for _, file := range slices.Backward(orZero(os.ReadDir(chats))) {
			path := filepath.Join(chats, file.Name())
			// Older versions wrote one JSON document, which has no first line to check.
			if strings.HasSuffix(path, ending) || strings.HasSuffix(path, ending+"l") && g.header(path).SessionID == id {
				return path, Present
			}
		}
	}
	return filepath.Join(tmp, "*", "chats", "session-*"+ending+"l"), absence(err)
}

// project returns the name of a directory's folder in the store, and the hash
// that its transcripts record, which older versions used as that name.
func (geminiStore) project(root, dir string) (name, hash string) {
	var registry struct{ Projects map[string]string }
	readJSON(filepath.Join(root, "projects.json"), &registry)
	sum := sha256.Sum256([]byte(dir))
	hash = hex.EncodeToString(sum[:])
	return filepath.Base(cmp.Or(registry.Projects[dir], hash)), hash
}

func (g geminiStore) list(dir string, since time.Time) (found []Conversation) {
	seen := map[string]bool{}
	for _, store := range g.stores() {
		for _, c := range g.listIn(store, dir, since) {
			if name := filepath.Base(c.Path); !seen[name] {
				found, seen[name] = append(found, c), true
			}
		}
	}
	return found
}

func (g geminiStore) listIn(root, dir string, since time.Time) []Conversation {
	name, hash := g.project(root, dir)
	return gather(filepath.Join(root, "tmp", name, "chats"), since, func(c *Conversation) bool {
		h := g.header(c.Path)
		c.ID, c.Started = h.SessionID, h.StartTime.Time
		if cmp.Or(h.ProjectHash, hash) != hash || cmp.Or(h.Kind, "main") != "main" || g.open(c.ID, c.Path).prompt == "" {
			return false
		}
		// A new Gemini appends a summary to the last one's file, so its date proves nothing.
		for line := range tail(c.Path, shortTail) {
			if at := decodeIf[struct{ Timestamp stamp }](line.opens(`"timestamp"`), line).Timestamp; !at.IsZero() {
				c.Active = at.Time
				break
			}
		}
		return !c.Active.Before(since)
	})
}

// surroundings has both of a project's markers. If either is empty, Gemini gives
// the directory a new folder, and no longer finds the conversations in the old one.
func (g geminiStore) surroundings(at place) (others, folders []string) {
	for _, store := range g.stores() {
		name, _ := g.project(store, at.dir)
		others = append(others, filepath.Join(store, "projects.json"),
			filepath.Join(store, "tmp", name, ".project_root"), filepath.Join(store, "history", name, ".project_root"))
		folders = append(folders, filepath.Join(store, "tmp", name, "chats"))
	}
	return others, folders
}

// shelves has the usual store's folder for a sandboxed conversation too: Gemini looks
// for the id there before it enters the sandbox, and gives up if it is missing.
func (g geminiStore) shelves(transcript, dir string) (shelves []string, err error) {
	for _, store := range g.stores() {
		if store != g.store.root && !strings.HasPrefix(transcript, store+"/") {
			continue
		}
		shelf, err := g.shelf(store, dir)
		if err != nil {
			return nil, err
		}
		shelves = append(shelves, shelf)
	}
	return shelves, nil
}

// shelf makes a folder for a directory that Gemini has not met. Gemini adopts it by its marker.
func (g geminiStore) shelf(root, dir string) (string, error) {
	name, hash := g.project(root, dir)
	if name == hash {
		name = "project-" + hash[:12]
	}
	project := filepath.Join(root, "tmp", name)
	chats, marker := filepath.Join(project, "chats"), filepath.Join(project, ".project_root")
	if err := os.MkdirAll(chats, 0o700); err != nil || isFile(marker) {
		return chats, err
	}
	return chats, posix.Replace(marker, marker+".draft", func(draft string) error { return os.WriteFile(draft, []byte(dir), 0o600) })
}

// choices finds the last /model, unless replies have come from another model since.
func (geminiStore) choices(_, path string, limit int64) Choices {
	replied := ""
	for line := range backwards(path, limit, `"type":"info" "type":"gemini"`) {
		l := decodeIf[struct{ Type, Content, Model string }](replied == "" || line.opens(`"info"`), line)
		replied = cmp.Or(replied, l.Model)
		if model, ok := strings.CutPrefix(l.Content, "Model set to "); ok && l.Type == "info" {
			model, _, _ = strings.Cut(model, " ")
			if replied != "" && !strings.HasPrefix(model, "auto") && !strings.Contains(replied, model) {
				break
			}
			return Choices{Model: setting(model)}
		}
	}
	return Choices{}
}

func (g geminiStore) transcripts() (found []Transcript, err error) {
	seen := map[string]bool{}
	for _, root := range g.stores() {
		inside := g.files
		inside.store.top = filepath.Join(root, "tmp")
		all, failure := inside.transcripts()
		err = cmp.Or(err, failure)
		for _, t := range all {
			if !seen[t.ID] {
				found, seen[t.ID] = append(found, t), true
			}
		}
	}
	return found, err
}

// read finds the directory in the project's marker, as the transcript has only its hash.
func (g geminiStore) read(t Transcript, part Reading, each func(Message) bool) (About, int64, error) {
	about, next, err := g.files.read(t, part, each)
	about.Dir = strings.TrimSpace(string(readSmall(g.beside(t.ID, t.Path, "../.project_root"))))
	about.Aside = cmp.Or(g.header(t.Path).Kind, "main") != "main"
	return about, next, err
}
