package hooks

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"time"
)

// How each agent records a turn. Samples are in testdata/turns.

func (claude) remarks(_, path string) iter.Seq[remark] {
	return remarksIn(path, `"isSidechain":false`, func(line payload) remark {
		l := decodeIf[struct {
			Type, Subtype                               string
			IsMeta, IsCompactSummary, IsAPIErrorMessage bool
			Timestamp                                   stamp
			Message                                     struct {
				Content prose
				Stop    string `json:"stop_reason"`
			}
		}](line.mentions(`"role":"`) || line.mentions(`"turn_duration"`), line)
		text := l.Message.Content
		switch {
		case l.Subtype == "turn_duration":
			return remark{kind: answered}
		case l.IsAPIErrorMessage:
			return remark{kind: failed, text: string(text)}
		case l.Type == "assistant" && l.Message.Stop == "end_turn" && text != "":
			return remark{kind: answered, text: string(text)}
		case l.Type == "assistant":
			return remark{kind: busy, text: string(text)}
		case l.Type != "user" || l.IsMeta || l.IsCompactSummary || text == "" || text.startsWith("<command-name> <local-command- <bash-"):
			return remark{}
		case strings.HasPrefix(string(text), "[Request interrupted"):
			return remark{kind: failed, text: Cancelled}
		case text.startsWith("<task-notification>"):
			return remark{kind: prompted, at: l.Timestamp.Time}
		default:
			return remark{kind: prompted, text: unwrapPastes(string(text)), at: l.Timestamp.Time}
		}
	})
}

// unwrapPastes drops the lines with which Claude Code marks what was pasted into a prompt.
func unwrapPastes(text string) string {
	if !strings.Contains(text, "<pasted_content") {
		return text
	}
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return prose(line).startsWith("<pasted_content </pasted_content")
	}), "\n")
}

func (codex) remarks(_, path string) iter.Seq[remark] {
	return remarksIn(path, `"event_msg"`, func(line payload) remark {
		var l struct {
			Timestamp stamp
			Payload   struct {
				Type    string
				Message prose  // in the files of older versions
				Last    string `json:"last_agent_message"`
				Error   *struct{ Message string }
				Item    struct {
					Type    string
					Content prose
				}
			}
		}
		line.into(&l)
		p := l.Payload
		switch text := string(cmp.Or(p.Item.Content, p.Message)); cmp.Or(p.Item.Type, p.Type) {
		case "UserMessage", "user_message":
			return remark{kind: prompted, text: text, at: l.Timestamp.Time}
		case "AgentMessage", "agent_message":
			return remark{kind: busy, text: text}
		case "turn_aborted":
			return remark{kind: failed, text: Cancelled}
		case "task_complete":
			if p.Error != nil {
				return remark{kind: failed, text: p.Error.Message}
			}
			return remark{kind: answered, text: p.Last}
		default:
			return remark{}
		}
	})
}

// remarks can't tell a reply from the words before a tool call, until Gemini
// writes that message again with the call in it. Its status tells meanwhile.
func (gemini) remarks(_, path string) iter.Seq[remark] {
	return remarksIn(path, `"type":"`, func(line payload) remark {
		var l struct {
			Type                    string
			Timestamp               stamp
			Content, DisplayContent prose
			ToolCalls               []struct{}
		}
		line.into(&l)
		switch text := cmp.Or(l.DisplayContent, l.Content); {
		case l.Type == "user" && text != "" && !text.startsWith("<session_context>"):
			return remark{kind: prompted, text: string(text), at: l.Timestamp.Time}
		case l.Type == "gemini" && text != "" && len(l.ToolCalls) == 0:
			return remark{kind: answered, text: string(text)}
		case l.Type == "gemini":
			return remark{kind: busy, text: string(text)}
		case l.Type == "error":
			return remark{kind: failed, text: string(text)}
		case l.Type == "info" && text == "Request cancelled.":
			return remark{kind: failed, text: Cancelled}
		default:
			return remark{}
		}
	})
}

// remarks ignores Copilot's own turn markers: it has a pair for each call of the model.
func (copilot) remarks(_, path string) iter.Seq[remark] {
	return remarksIn(path, `"user.message" "assistant.message" "session.error" "abort"`, func(line payload) remark {
		var l struct {
			Type, AgentID string
			Timestamp     stamp
			Data          struct {
				Content, Message prose
				ToolRequests     []struct{}
			}
		}
		line.into(&l)
		switch text := string(l.Data.Content); {
		case l.AgentID != "":
			return remark{}
		case l.Type == "user.message":
			return remark{kind: prompted, text: text, at: l.Timestamp.Time}
		case l.Type == "assistant.message" && len(l.Data.ToolRequests) == 0:
			return remark{kind: answered, text: text}
		case l.Type == "assistant.message":
			return remark{kind: busy, text: text}
		case l.Type == "session.error":
			return remark{kind: failed, text: string(l.Data.Message)}
		case l.Type == "abort":
			return remark{kind: failed, text: Cancelled}
		default:
			return remark{}
		}
	})
}

// remarks has no times and no end of a turn to give: Cursor records neither.
func (c cursor) remarks(_, path string) iter.Seq[remark] {
	return remarksIn(path, `"user" "assistant"`, func(line payload) remark {
		if text := c.prompt(line); text != "" {
			return remark{kind: prompted, text: text}
		}
		type message struct{ Message struct{ Content prose } }
		return remark{kind: busy, text: string(decodeIf[message](line.opens(`"assistant"`), line).Message.Content)}
	})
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

func (o opencode) remarks(id, path string) iter.Seq[remark] {
	var messages []opencodeMessage
	_ = json.Unmarshal([]byte(orZero(o.ask(path, opencodeMessages, id))), &messages) // a database that is busy has none for now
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

func (o opencode) active(path, dir string, since time.Time) (found []Conversation) {
	var updated map[string]int64
	payload(orZero(o.ask(path, opencodeActive, dir))).into(&updated)
	for id, at := range updated {
		if at >= since.UnixMilli() {
			found = append(found, Conversation{ID: id, Path: path})
		}
	}
	return found
}
