package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paneward/paneward/hooks"
)

// Log gathers messages, and keeps of one that the agent wrote several times only the last wording.
type Log struct {
	Messages []hooks.Message
	places   map[string]int // by id
}

// Add takes the next message of a transcript.
func (l *Log) Add(m hooks.Message) {
	if at, again := l.places[m.ID]; again {
		l.Messages[at] = m
		return
	}
	if m.ID != "" {
		if l.places == nil {
			l.places = map[string]int{}
		}
		l.places[m.ID] = len(l.Messages)
	}
	l.Messages = append(l.Messages, m)
}

// Tools print far more than anyone says, so only the start of each output is kept, and only of the latest.
const (
	longestResult = 2 << 10
	mostResults   = 2000
)

// Messages reads the prompts, replies and tool calls.
func (s Source) Messages() ([]hooks.Message, error) { return s.read(hooks.Reading{}, nil) }

// MessagesWithResults also reads the start of what the latest calls printed.
func (s Source) MessagesWithResults() ([]hooks.Message, error) {
	return s.read(hooks.Reading{Results: true}, nil)
}

// read puts a fork's messages after those that it shares with its parent. forks are the ids of
// the conversations that are waiting for this one, so that two which name each other as parent are read only once.
func (s Source) read(r hooks.Reading, forks []string) ([]hooks.Message, error) {
	var log Log
	var results []int // their places
	about, _, err := s.Store.Read(s.Transcript, r, func(m hooks.Message) bool {
		count := len(log.Messages)
		if m.Role == hooks.RoleResult {
			m.Text = Clip(m.Text, longestResult)
		}
		if log.Add(m); m.Role == hooks.RoleResult && len(log.Messages) > count {
			results = append(results, count)
		}
		if len(results) > mostResults {
			log.Messages[results[0]].Text, results = "", results[1:]
		}
		return true
	})
	if err != nil {
		return nil, fmt.Errorf("read session %s: %w", s.ID, err)
	}
	own := slices.DeleteFunc(log.Messages, func(m hooks.Message) bool { return m.Tool == "" && strings.TrimSpace(m.Text) == "" })
	if about.Parent == "" || slices.Contains(forks, about.Parent) {
		return own, nil
	}
	parent, found := s.Store.Source(about.Parent, "")
	if !found {
		return own, nil // what is left is still worth reading
	}
	r.Until = about.ParentBytes
	shared, err := parent.read(r, append(forks, s.ID))
	return append(shared, own...), err
}

// Clip cuts text to about most bytes, and marks the cut. The result does not hold on to the rest.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// LastReply is what the agent said last.
func LastReply(messages []hooks.Message) (reply hooks.Message, found bool) {
	for _, m := range slices.Backward(messages) {
		if m.Role == hooks.RoleAssistant {
			return m, true
		}
	}
	return hooks.Message{}, false
}
