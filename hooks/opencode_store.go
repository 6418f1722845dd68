package hooks

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/hooks/internal/record"
)

// opencodeStore is the one database of all conversations.
type opencodeStore struct{ path string }

const (
	opencodeTitle   = `SELECT title FROM session WHERE id = ?`
	opencodeChoices = `SELECT json_object('Dir', directory, 'Role', agent,
		'Model', (model ->> 'providerID') || '/' || (model ->> 'id')) FROM session WHERE id = ?`
	opencodeLastPrompt = `SELECT json_extract(part.data, '$.text') FROM message JOIN part ON part.message_id = message.id
		WHERE message.session_id = ? AND json_extract(message.data, '$.role') = 'user'
		AND json_extract(part.data, '$.type') = 'text' AND json_extract(part.data, '$.synthetic') IS NOT 1
		ORDER BY message.time_created DESC LIMIT 1`
)

func (o opencodeStore) find(id string) (string, Presence) {
	if _, err := os.Stat(o.path); err != nil {
		return o.path, Unknown // other versions and release channels keep it elsewhere
	}
	switch _, err := askDatabase(o.path, opencodeTitle, id); {
	case err == nil:
		return o.path, Present
	case errors.Is(err, sql.ErrNoRows):
		return o.path, Missing
	default:
		return o.path, Unknown
	}
}

func (opencodeStore) summarize(id, path string) Summary {
	return Summary{Title: orZero(askDatabase(path, opencodeTitle, id)), LastPrompt: orZero(askDatabase(path, opencodeLastPrompt, id))}
}

func (opencodeStore) choices(id, path string, _ int64) (last Choices) {
	payload(orZero(askDatabase(path, opencodeChoices, id))).into(&last)
	last.Role, last.Model = setting(last.Role), setting(last.Model)
	return last
}

func (opencodeStore) list(string, time.Time) []Conversation { return nil }

// surroundings has the databases of the other release channels too.
func (o opencodeStore) surroundings(place) (others, folders []string) {
	others = withLog(o.path)
	folder, own := filepath.Split(o.path)
	for _, entry := range orZero(os.ReadDir(folder)) {
		if name := entry.Name(); name != own && strings.HasPrefix(name, filepath.Base(folder)) && filepath.Ext(name) == ".db" {
			others = append(others, withLog(filepath.Join(folder, name))...)
		}
	}
	return others, nil
}

// opencodeMessages is a session's messages from its third last prompt on, last first.
const opencodeMessages = `SELECT json_group_array(json_object(
		'Role', m.data ->> 'role', 'Created', m.time_created, 'Completed', m.data ->> '$.time.completed', 'Finish', m.data ->> 'finish',
		'Error', m.data ->> '$.error.name', 'Why', m.data ->> '$.error.data.message',
		'Text', (SELECT group_concat(p.data ->> 'text', char(10, 10) ORDER BY p.id) FROM part p
			WHERE p.message_id = m.id AND p.data ->> 'type' = 'text' AND p.data ->> 'synthetic' IS NOT 1)
	) ORDER BY m.time_created DESC, m.id DESC)
	FROM message m WHERE m.session_id = ?1 AND m.data ->> 'summary' IS NOT 1 AND m.time_created >= coalesce((
		SELECT time_created FROM message WHERE session_id = ?1 AND data ->> 'role' = 'user' ORDER BY time_created DESC LIMIT 1 OFFSET 2), 0)`

type opencodeMessage struct {
	Role, Text, Finish, Error, Why string
	Created, Completed             int64
}

func (o opencodeStore) remarks(id, path string) iter.Seq[remark] {
	var messages []opencodeMessage
	_ = json.Unmarshal([]byte(orZero(askDatabase(path, opencodeMessages, id))), &messages) // a database that is busy has none for now
	var found []remark
	for _, m := range messages {
		switch {
		case m.Role == "user" && m.Text == "": // a compaction, or a prompt whose text is not written yet
		case m.Role == "user":
			found = append(found, remark{kind: prompted, text: m.Text, at: time.UnixMilli(m.Created)})
		case m.Error == "MessageAbortedError":
			found = append(found, remark{kind: failed, text: Cancelled})
		case m.Error != "":
			found = append(found, remark{kind: failed, text: cmp.Or(m.Why, m.Error)})
		case m.Completed != 0 && m.Finish != "tool-calls":
			found = append(found, remark{kind: answered, text: m.Text})
		default:
			found = append(found, remark{kind: busy, text: m.Text})
		}
	}
	return slices.Values(found)
}

// opencodeActive is the main sessions of a folder, each with the time of its last change.
const opencodeActive = `SELECT json_group_object(id, time_updated) FROM session WHERE directory = ? AND parent_id IS NULL`

func (o opencodeStore) active(dir string, since time.Time) (found []Conversation) {
	var updated map[string]int64
	payload(orZero(askDatabase(o.path, opencodeActive, dir))).into(&updated)
	for id, at := range updated {
		if at >= since.UnixMilli() {
			found = append(found, Conversation{ID: id, Path: o.path})
		}
	}
	return found
}

const (
	opencodeSessions = `SELECT id, time_updated FROM session WHERE coalesce(parent_id, '') = ?`
	opencodeAbout    = `SELECT json_object('dir', directory, 'title', title, 'parent', parent_id, 'updated', time_updated) FROM session WHERE id = ?`
	// opencodeParts leaves out what opencode adds to a prompt, and the summary of a compaction.
	opencodeParts = `SELECT m.data ->> 'role', m.time_created, p.data FROM message m JOIN part p ON p.message_id = m.id
		WHERE m.session_id = ? AND m.data ->> 'summary' IS NOT 1 AND p.data ->> 'type' IN ('text', 'tool') AND p.data ->> 'synthetic' IS NOT 1
		ORDER BY m.time_created, m.id, p.id`
)

func (o opencodeStore) transcripts() (found []Transcript, err error) {
	if _, err := os.Stat(o.path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	err = eachRow(o.path, opencodeSessions, "", func(row *sql.Rows) (bool, error) {
		t, updated := Transcript{Path: o.path}, int64(0)
		err := row.Scan(&t.ID, &updated)
		t.Modified = time.UnixMilli(updated)
		found = append(found, t)
		return true, err
	})
	return found, err
}

func (opencodeStore) about(id, path string) record.Record {
	return record.Parse([]byte(orZero(askDatabase(path, opencodeAbout, id))))
}

func (o opencodeStore) describe(id, path string) Transcript {
	return Transcript{ID: id, Path: path, Modified: o.about(id, path).Time("updated")}
}

func (o opencodeStore) read(t Transcript, reading Reading, each func(Message) bool) (About, int64, error) {
	err := eachRow(t.Path, opencodeParts, t.ID, func(row *sql.Rows) (bool, error) {
		var m Message
		var created int64
		var data []byte
		if err := row.Scan(&m.Role, &created, &data); err != nil {
			return false, err
		}
		part := record.Parse(data)
		m.Text, m.Tool, m.Time = part.First("text"), part.First("tool"), time.UnixMilli(created)
		if m.Tool == "" {
			return m.Text == "" || each(m), nil
		}
		m.Role, m.Text = RoleTool, part.Input("state.input")
		output := Message{Role: RoleResult, Text: part.First("state.output"), Time: m.Time}
		return each(m) && (!reading.Results || output.Text == "" || each(output)), nil
	})
	session := o.about(t.ID, t.Path)
	return About{Dir: session.First("dir"), Title: oneLine(session.First("title")), Aside: session.First("parent") != ""}, 0, err
}
