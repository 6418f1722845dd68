package wire

import (
	"os"
	"time"
)

// The messages of an attached terminal. The client opens with KindHello and
// leaves by closing its side. However it ends, the server stops using the tty
// before it closes the socket; the client waits for that, then tidies up.
const (
	KindHello      Kind = "hello"      // from the client: Hello, with the non-blocking tty as its File
	KindResize     Kind = "resize"     // from the client: Size
	KindBookmark   Kind = "bookmark"   // from the server: a string to hand back in the next Hello
	KindCopy       Kind = "copy"       // from the server: text for the clipboard, as Data
	KindRestarting Kind = "restarting" // from the server, no body: attach again to my successor
	KindGoodbye    Kind = "goodbye"    // from the server: Goodbye
)

// Hello asks the server to draw on a terminal and read its keys.
type Hello struct {
	Size     Size     `json:"size"`
	TTY      string   `json:"tty"` // the device's path, which gives away a client inside a pane
	PID      int      `json:"pid"`
	Build    Build    `json:"build"`
	Cwd      string   `json:"cwd"`
	Env      Verbatim `json:"env"`
	After    Break    `json:"after,omitempty"`
	Bookmark string   `json:"bookmark,omitempty"`
	// Since is when the user attached this terminal, perhaps to an earlier server.
	Since time.Time `json:"since,omitzero"`
}

// Predates reports whether a terminal has only come back to a new server, and is an older login than one that attached at since.
func (h Hello) Predates(since time.Time) bool {
	return (h.After == AfterCrash || h.After == AfterRestart) && h.Since.Before(since)
}

// Size is a terminal's size. Cols and Rows are at least 1; pixels are 0 if unknown.
type Size struct {
	Cols   int `json:"cols"`
	Rows   int `json:"rows"`
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}

// Break is why a client attaches again. It is empty the first time.
type Break string

// The breaks.
const (
	AfterCrash   Break = "crash"
	AfterRestart Break = "restart"
	AfterSuspend Break = "suspend"
)

// Goodbye ends an attachment.
type Goodbye struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message,omitempty"` // the client's last line, in place of the usual one
	Code    int    `json:"code,omitempty"`    // the client's exit code; a refusal's is at least 1
}

// Reason is why the server lets a client go.
type Reason string

// The reasons.
const (
	Detached  Reason = "detached"
	Quit      Reason = "quit"
	Refused   Reason = "refused"   // and nothing was written to the terminal
	Suspended Reason = "suspended" // the client stops as a shell job, and attaches again when continued
)

// Build identifies a paneward binary.
type Build struct {
	Version string    `json:"version"`
	Path    string    `json:"path"`
	Time    time.Time `json:"time"` // of the file, so two builds of one commit differ too
}

// BuildAt describes the binary at path. A server must ask at its start, before
// an upgrade replaces the file.
func BuildAt(path, version string) Build {
	build := Build{Version: version, Path: path}
	if info, err := os.Stat(path); err == nil {
		build.Time = info.ModTime()
	}
	return build
}

// NewerThan reports whether b was built or installed after other.
func (b Build) NewerThan(other Build) bool { return !other.Time.IsZero() && b.Time.After(other.Time) }
