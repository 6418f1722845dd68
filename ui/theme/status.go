package theme

import "github.com/charmbracelet/lipgloss"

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

// Symbol is one cell wide and differs for each status, so that colour is never
// the only sign.
func (s Status) Symbol() string {
	switch s {
	case Idle:
		return "○"
	case Working:
		return "●"
	case Finished:
		return "✓"
	case Blocked:
		return "!"
	default:
		return " "
	}
}

// StatusStyle is the style for a status's symbol or name.
func (t *Theme) StatusStyle(s Status) lipgloss.Style {
	switch s {
	case Working:
		return t.Warning
	case Finished:
		return t.Success
	case Blocked:
		return t.Error
	default:
		return t.Muted
	}
}

// Mark is the status's symbol in its style.
func (t *Theme) Mark(s Status) string { return t.StatusStyle(s).Render(s.Symbol()) }
