package script

import "path/filepath"

// What the stand-in agent shows.
const (
	Ready    = "stand-in ready"
	Question = "Do you want to proceed?" // y or Enter allows, n or Esc refuses
)

// Variables that make the stand-in misbehave.
const (
	// FailResume fails the resume of the session with this id, or of "all".
	FailResume = "STANDIN_FAIL_RESUME"
	// HoldStart names a hold to wait for before the first hook.
	HoldStart = "STANDIN_HOLD_START"
	// NoLiveFile leaves out the file that names a running agent's session.
	NoLiveFile = "STANDIN_NO_LIVE_FILE"
)

// Start records one run of a stand-in, agent or launcher.
type Start struct {
	Name string
	PID  int
	Args []string // without the program's name
	Dir  string
	Env  map[string]string
	// SessionID is the id that the run began with, or failed to resume.
	SessionID string
}

// StartsFile holds a line of JSON for each Start.
func StartsFile(home string) string { return filepath.Join(home, ".rig", "starts.jsonl") }
