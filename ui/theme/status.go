package theme

import (
	"slices"

	"github.com/charmbracelet/lipgloss"
)

// Status is what an agent is doing, spelled as in the JSON of `paneward ls`.
type Status string

// The statuses. Finished is Idle that the user has not seen yet.
const (
	None     Status = ""
	Idle     Status = "idle"
	Working  Status = "working"
	Finished Status = "finished"
	Blocked  Status = "blocked"
)

// The other reasons for which a pane needs the user.
const (
	CutOff Status = "cut off" // a crash ended its turn
	Failed Status = "failed"
	Bell   Status = "bell"
)

// ByUrgency lists the statuses, from the one that needs the user most.
func ByUrgency() []Status {
	return []Status{Blocked, CutOff, Failed, Finished, Bell, Working, Idle, None}
}

// MoreUrgent reports whether s comes before other in ByUrgency.
func (s Status) MoreUrgent(other Status) bool {
	return slices.Index(ByUrgency(), s) < slices.Index(ByUrgency(), other)
}

// NeedsUser reports whether the inbox lists a pane with this status.
func (s Status) NeedsUser() bool { return s.MoreUrgent(Working) }

// Symbol is one cell wide, and tells the statuses apart where there is no colour.
// The two in which an agent has stopped halfway share one.
func (s Status) Symbol() string {
	switch s {
	case Idle:
		return "○"
	case Working:
		return "●"
	case Finished:
		return "✓"
	case Blocked, CutOff:
		return "!"
	case Failed:
		return "✗"
	case Bell:
		return "♪"
	default:
		return " "
	}
}

// StatusStyle is the style for a status's symbol or name.
func (t *Theme) StatusStyle(s Status) lipgloss.Style {
	switch s {
	case Working:
		return t.Accent
	case Finished:
		return t.Success.Bold(true)
	case CutOff, Bell:
		return t.Warning.Bold(true)
	case Blocked, Failed:
		return t.Error
	default:
		return t.Muted
	}
}

// Mark is the status's symbol in its style.
func (t *Theme) Mark(s Status) string { return t.StatusStyle(s).Render(s.Symbol()) }
