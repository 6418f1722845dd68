package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// days calls visit with each folder of rollouts, newest first, until it returns false.
func (x codex) days(folder string, depth int, visit func(day string) bool) bool {
	if depth == 0 {
		return visit(folder)
	}
	for _, entry := range slices.Backward(orZero(os.ReadDir(folder))) {
		if (entry.IsDir() || entry.Type() == fs.ModeSymlink) && !x.days(filepath.Join(folder, entry.Name()), depth-1, visit) {
			return false
		}
	}
	return true
}

const yearMonthDay = 3

func (x codex) find(root, id string) (string, Presence) {
	sessions := filepath.Join(root, "sessions")
	_, err := os.ReadDir(sessions)
	path, presence := filepath.Join(sessions, "*", "*", "*", "rollout-*-"+id+".jsonl"), absence(err)
	x.days(sessions, yearMonthDay, func(day string) bool {
		for _, file := range orZero(os.ReadDir(day)) {
			if strings.Contains(file.Name(), "-"+id+".jsonl") {
				path, presence = filepath.Join(day, file.Name()), Present
			}
		}
		return presence != Present
	})
	return path, presence
}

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

// header decodes a rollout's first line only as far as it must: the line ends
// in some 20 KB of instructions, and discovery reads thousands.
func (codex) header(path string) (h codexHeader) {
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

func (codex) prompt(line payload) string {
	var l struct {
		Payload struct {
			Type    string
			Message content
			Item    struct {
				Type    string
				Content content
			}
		}
	}
	switch {
	case !line.opens(`"event_msg"`) || !line.into(&l):
	case l.Payload.Item.Type == "UserMessage":
		return l.Payload.Item.Content.typed()
	case l.Payload.Type == "user_message":
		return l.Payload.Message.typed()
	}
	return ""
}

func (x codex) summarize(root, id, path string) Summary {
	name := firstOf(tail(filepath.Join(root, "session_index.jsonl"), tailLimit), func(line payload) string {
		type entry struct {
			Name string `json:"thread_name"`
		}
		return decodeIf[entry](line.mentions(id), line).Name
	})
	first := firstOf(head(path), x.prompt)
	return Summary{Title: cmp.Or(name, first), LastPrompt: cmp.Or(firstOf(tail(path, tailLimit), x.prompt), first)}
}

// list needs no test for a prompt, since the first one makes the file.
func (x codex) list(root, dir string, since time.Time) []Conversation {
	var found []Conversation
	x.days(filepath.Join(root, "sessions"), yearMonthDay, func(day string) bool {
		found = append(found, gather(day, since, func(c *Conversation) bool {
			h := x.header(c.Path)
			c.ID, c.Started = h.id, h.started.Time
			return h.interactive() && (h.cwd == dir || sameFolder(h.cwd, dir))
		})...)
		return true
	})
	return found
}

// surroundings leaves out Codex's databases. It rebuilds them from a rollout that
// is ahead of them, but shows the wrong turns if they are ahead of the rollout.
func (codex) surroundings(at place) (others, folders []string) {
	for _, day := range []time.Time{at.since, time.Now()} {
		folders = append(folders, filepath.Join(at.root, "sessions", day.Local().Format("2006/01/02")))
	}
	return nil, slices.Compact(folders)
}

type codexLine struct {
	Payload struct {
		Type, Role string
		Item       struct{ Type string }
		Base       struct {
			Thread string `json:"thread_id"`
		} `json:"history_base"`
	}
}

// isConversation counts a fork's header, since its conversation is in the parent's file.
func (codex) isConversation(line payload) bool {
	p := decodeIf[codexLine](true, line).Payload
	return p.Item.Type == "UserMessage" || p.Type == "user_message" || p.Role == "assistant" || p.Base.Thread != ""
}

func (codex) parent(path string) string {
	for line := range head(path) {
		return decodeIf[codexLine](line.mentions(`"history_base"`), line).Payload.Base.Thread
	}
	return ""
}
