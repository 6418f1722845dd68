package attention

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/ui/theme"
)

// Reason is why a pane needs the user. The values are stored and shown in JSON.
type Reason string

// The reasons. The zero value is none.
const (
	Blocked  Reason = "blocked"  // its agent waits for an answer
	CutOff   Reason = "cut_off"  // its agent died in the middle of a turn
	Failed   Reason = "failed"   // its command failed, or its agent's turn did
	Finished Reason = "finished" // its agent ended a turn
	Bell     Reason = "bell"     // its program rang, or asked for a notification
)

// Reasons lists them, the most urgent first.
var Reasons = []Reason{Blocked, CutOff, Failed, Finished, Bell}

var verbs = map[Reason]string{Blocked: "needs you", CutOff: "was cut off", Failed: "has failed", Finished: "has finished", Bell: "rang"}

// Item is a pane that needs the user.
type Item struct {
	Pane   string
	Reason Reason
	Since  time.Time
	// Detail is the question, the start of the reply or the exit status, as one line
	// of plain text. It may be empty, and is never written to disk.
	Detail string
}

func byUrgency(a, b Item) int {
	return cmp.Or(cmp.Compare(slices.Index(Reasons, a.Reason), slices.Index(Reasons, b.Reason)), a.Since.Compare(b.Since),
		cmp.Compare(len(a.Pane), len(b.Pane)), cmp.Compare(a.Pane, b.Pane))
}

// longestDetail is in cells. No row of a list is wider.
const longestDetail = 300

// excerpt makes a Detail of any text.
func excerpt(text string) string {
	text = text[:min(len(text), 16*longestDetail)] // a reply may have megabytes
	return theme.Truncate(theme.Plain(strings.Join(strings.Fields(text), " ")), longestDetail)
}
