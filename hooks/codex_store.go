package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"time"
)

type codexStore struct{ files }

type codexHeader struct {
	id, cwd, originator string
	started             stamp
	source              json.RawMessage
	side                bool
}

// helper is true of a sub-agent's thread and of one opened with /side.
func (h codexHeader) helper() bool { return h.side || bytes.HasPrefix(h.source, []byte("{")) }

// interactive allows for the daemon, which files a terminal's threads as an editor's.
func (h codexHeader) interactive() bool {
	return !h.side && (string(h.source) == `"cli"` || string(h.source) == `"vscode"` && h.originator == "codex-tui")
}

// codexHeaderOf decodes a rollout's first line only as far as it must: the line ends
// in some 20 KB of instructions, and discovery reads thousands.
func codexHeaderOf(path string) (h codexHeader) {
	f, _, err := openFile(path)
	if err != nil {
		return h
	}
	defer f.Close()
	d := json.NewDecoder(io.LimitReader(f, longestLine))
	if open, _ := d.Token(); open != json.Delim('{') {
		return h
	}
	for err == nil && d.More() {
		key, _ := d.Token()
		if key == "base_instructions" && h.id != "" && h.cwd != "" && h.originator != "" && h.source != nil {
			break
		}
		switch key {
		case "attached_thread":
			err = d.Decode(&h.side)
		case "payload":
			_, err = d.Token() // step inside
		case "id":
			err = d.Decode(&h.id)
		case "cwd":
			err = d.Decode(&h.cwd)
		case "originator":
			err = d.Decode(&h.originator)
		case "timestamp":
			err = d.Decode(&h.started)
		case "source":
			err = d.Decode(&h.source)
		default:
			err = d.Decode(new(json.RawMessage))
		}
	}
	return h
}

// title is not in the rollout, but in an index of all threads.
func (x codexStore) title(id string) string {
	return firstOf(tail(filepath.Join(x.store.root, "session_index.jsonl"), tailLimit), func(line payload) string {
		type entry struct {
			Name string `json:"thread_name"`
		}
		return decodeIf[entry](line.mentions(id), line).Name
	})
}

func (x codexStore) summarize(id, path string) Summary {
	s := x.files.summarize(id, path)
	s.Title = cmp.Or(x.title(id), s.Title)
	return s
}

func (x codexStore) read(t Transcript, part Reading, each func(Message) bool) (About, int64, error) {
	about, next, err := x.files.read(t, part, each)
	h := codexHeaderOf(t.Path)
	about.Title, about.Aside = oneLine(x.title(t.ID)), h.helper() || string(h.source) == `"exec"`
	return about, next, err
}

// list needs no test for a prompt, since the first one makes the file.
func (x codexStore) list(dir string, since time.Time) (found []Conversation) {
	all, _ := x.transcripts() // what can't be read is left out
	for _, t := range all {
		if t.Modified.Before(since) {
			continue
		}
		if h := codexHeaderOf(t.Path); h.interactive() && (h.cwd == dir || sameFolder(h.cwd, dir)) {
			found = append(found, Conversation{ID: h.id, Path: t.Path, Started: h.started.Time, Active: t.Modified})
		}
	}
	return found
}

// surroundings leaves out Codex's databases. It rebuilds them from a rollout that
// is ahead of them, but shows the wrong turns if they are ahead of the rollout.
func (x codexStore) surroundings(at place) (others, folders []string) {
	for _, day := range []time.Time{at.since, time.Now()} {
		folders = append(folders, filepath.Join(x.store.top, day.Local().Format("2006/01/02")))
	}
	return nil, slices.Compact(folders)
}

// codexSettings is written at each turn, and at once when the user changes anything.
type codexSettings struct {
	Cwd, Model string
	Approval   string                `json:"approval_policy"`
	Reviewer   string                `json:"approvals_reviewer"`
	Sandbox    struct{ Type string } `json:"sandbox_policy"`
	Active     struct{ ID string }   `json:"active_permission_profile"`
	Profile    struct {
		Type  string
		Files struct{ Entries []struct{ Access string } } `json:"file_system"`
	} `json:"permission_profile"`
	Collaboration struct {
		Settings struct {
			Effort string `json:"reasoning_effort"`
		}
	} `json:"collaboration_mode"`
}

func (s codexSettings) sandbox() string {
	switch {
	case s.Sandbox.Type != "" || s.Profile.Type == "":
		return s.Sandbox.Type
	case s.Profile.Type == "disabled":
		return codexFullAccess
	case slices.Contains(s.Profile.Files.Entries, struct{ Access string }{"write"}):
		return "workspace-write"
	default:
		return "read-only"
	}
}

func (codexStore) choices(_, path string, limit int64) Choices {
	for line := range backwards(path, limit, `"turn_context" "thread_settings_applied" "session_meta"`) {
		var l struct {
			Payload struct {
				codexSettings
				Applied codexSettings `json:"thread_settings"`
			}
		}
		line.into(&l)
		for _, s := range []codexSettings{l.Payload.Applied, l.Payload.codexSettings} {
			if s.Cwd != "" {
				return Choices{Dir: s.Cwd, Model: s.Model, Effort: s.Collaboration.Settings.Effort,
					Sandbox: s.sandbox(), Approval: s.Approval, Reviewer: s.Reviewer, Profile: s.Active.ID}
			}
		}
	}
	return Choices{}
}
