package wire

import (
	"time"

	"github.com/paneward/paneward/hooks"
)

// The commands that wait for news.
const (
	// KindWaitFor is apart from KindWait, so that an older server refuses what it would ignore.
	KindWaitFor Kind = "wait-for" // WaitFor
	// KindEvents is answered as soon as there is an event to give.
	KindEvents Kind = "events" // Events
)

// WaitFor is answered once a pane has one of the statuses, has exited, or shows a match. It asks for one of the three.
type WaitFor struct {
	Pane     string         `json:"pane"`
	Statuses []hooks.Status `json:"statuses,omitempty"`
	Exit     bool           `json:"exit,omitempty"`
	Match    string         `json:"match,omitempty"`
}

// Awaited is what ended a WaitFor.
type Awaited struct {
	Status   hooks.Status `json:"status,omitempty"`
	ExitCode int          `json:"exit_code,omitempty"`
	Line     string       `json:"line,omitempty"` // in which the match starts
}

// Events asks for those after a number. With none, it is answered at once with the latest number, as Reply.Seq.
type Events struct {
	Since *int64 `json:"since,omitempty"`
}

// Event is a line of `paneward events`. It never holds a prompt, a reply or a question.
type Event struct {
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
	Kind string    `json:"kind"`

	Pane      string       `json:"pane,omitempty"`
	Status    hooks.Status `json:"status,omitempty"`
	Attention *string      `json:"attention,omitempty"`
	ExitCode  *int         `json:"exit_code,omitempty"`
	Agent     string       `json:"agent,omitempty"`
	SessionID string       `json:"session_id,omitempty"`
	State     string       `json:"state,omitempty"`
	Count     int64        `json:"count,omitempty"`
}
