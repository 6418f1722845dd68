package journal

import "time"

// Phase is where a session stands. The values are stored and shown in JSON.
type Phase string

// Only interrupted sessions are offered; any can be resumed on request.
const (
	Live        Phase = "live"
	Interrupted Phase = "interrupted" // died without the user's say
	Ended       Phase = "ended"       // the user quit it or moved on
	Closed      Phase = "closed"      // the user closed its pane
)

// Seat is a process that runs, or last ran, a session, and the pane it is in.
type Seat struct {
	Pane  string  `json:"pane,omitempty"`
	Owner Process `json:"owner,omitzero"`
}

// Standing is a phase and the pane that went with it.
type Standing struct {
	Phase Phase  `json:"phase"`
	Pane  string `json:"pane,omitempty"`
}

// Session is everything known about one conversation. It is a value: the fold
// replaces its slices and maps and never changes them, so copies are safe to keep.
type Session struct {
	Key
	Phase Phase `json:"phase"`
	Seat
	// Others are further processes that the user opened on the same id.
	Others     []Seat `json:"others,omitempty"`
	Launch     Launch `json:"launch,omitzero"`
	Mode       string `json:"mode,omitempty"`
	Model      string `json:"model,omitempty"`
	Effort     string `json:"effort,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	Resumable  bool   `json:"resumable,omitempty"`
	Name       Name   `json:"name,omitzero"`
	Retired    bool   `json:"retired,omitempty"`

	// Resuming holds from a claim until the agent first reports.
	Resuming bool `json:"resuming,omitempty"`
	// Prior is where the session stood before a claim. It is kept until the
	// next prompt proves that the resume worked.
	Prior Standing `json:"prior,omitzero"`
	// Silent means that no goodbye is expected from Owner.
	Silent bool `json:"silent,omitempty"`
	// Inner means that Owner is on a terminal that another program made, such as an editor or tmux.
	Inner bool `json:"inner,omitempty"`
	// Unclear means that Owner's last word was a Farewell.
	Unclear bool `json:"unclear,omitempty"`
	// Gone means that Owner is known to have exited.
	Gone bool `json:"gone,omitempty"`
	// Suspended means that it resumes on the first visit: a clean quit stopped
	// it, or the user chose to recover it.
	Suspended bool `json:"suspended,omitempty"`
	// Contested means that the user left another agent with no id in the same
	// folder, so a conversation found for this placeholder may be that one's.
	Contested bool `json:"contested,omitempty"`
	// Failure is why the last resume failed.
	Failure string `json:"failure,omitempty"`
	// Held means that Failure, if there is one, is why the agent was never started.
	Held bool `json:"held,omitempty"`

	// Seated is when the session last got a process; Left is when it stopped being live.
	Seated     time.Time `json:"seated,omitzero"`
	Left       time.Time `json:"left,omitzero"`
	LastActive time.Time `json:"last_active,omitzero"`
}

// Open reports whether recovery has to care about the session. The rest are
// read from the file only when an event or the user names them.
func (s Session) Open() bool {
	return s.Phase == Live || s.Phase == Interrupted && (s.Resumable || s.IsPlaceholder())
}

// Seats lists the processes that may still be running the session.
func (s Session) Seats() []Seat {
	if s.Gone || s.Owner.PID == 0 {
		return s.Others
	}
	return append([]Seat{s.Seat}, s.Others...)
}

// Running reports whether a process may still be writing the conversation.
// One that has moved on to another conversation is not.
func (s Session) Running() bool { return s.Phase != Ended && len(s.Seats()) > 0 }

// Observed returns the session as it stands once dead processes are taken
// into account, for readers that cannot journal their exits. When they died
// is not known, so Left is zero.
func (s Session) Observed(alive func(Process) bool) Session {
	for _, seat := range s.Seats() {
		if !alive(seat.Owner) {
			s = s.exited(Event{Owner: seat.Owner})
		}
	}
	return s
}

// Change is an event together with what it did, ready to be committed.
type Change struct {
	Event Event
	// Put holds the new value of each session that changed.
	Put []Session
	// Drop holds the sessions that no longer exist.
	Drop []Key
}
