//go:build torture

package torture

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// hookLimit is when a hook gives up. One that ran this long has promised nothing.
const hookLimit = 900 * time.Millisecond

// What an agent writes in the ledger, each with a pane and a session id.
const (
	started  = "started"  // a hook for this returned
	prompted = "prompted" // a hook for this returned
	ending   = "ending"   // the goodbye is about to be sent
	ended    = "ended"    // its hook returned
	resumed  = "resumed"  // paneward ran the agent with --resume
	gaveUp   = "gave-up"  // a hook ran out of time
	spoiled  = "spoiled"  // it was resumed on a transcript that is empty or has a broken line
)

// The ledger and the list of turns lie outside the home folder, where no power cut reaches.
func ledgerFile(home string) string { return filepath.Join(filepath.Dir(home), "ledger") }
func turnsFile(home string) string  { return filepath.Join(filepath.Dir(home), "turns") }

func transcriptFile(home, id string) string {
	return filepath.Join(home, ".claude", "projects", "project", id+".jsonl")
}

// agent is this test program, run under the name claude. Unasked, it prompts
// itself and clears its conversation over and over, and keeps a ledger of what
// paneward has acknowledged.
type agent struct {
	id, dir, transcript string
	ledger, turns       *os.File
}

func runAgent(args []string) {
	a := &agent{dir: must(os.Getwd())}
	a.ledger, a.turns = appendTo(ledgerFile(os.Getenv("HOME"))), appendTo(turnsFile(os.Getenv("HOME")))
	if at := slices.Index(args, "--resume"); at >= 0 {
		a.open(args[at+1])
		a.note(resumed)
		if !a.sound() {
			a.note(spoiled)
		}
		a.fire("SessionStart", "resume", started)
	} else {
		a.open(newID())
		a.fire("SessionStart", "startup", started)
	}
	random := mathrand.New(mathrand.NewChaCha8(sha256.Sum256([]byte(os.Getenv("PANEWARD_PANE")))))
	for {
		a.prompt()
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		if random.IntN(2) == 0 {
			a.note(ending)
			a.fire("SessionEnd", "clear", ended)
			a.open(newID())
			a.fire("SessionStart", "clear", started)
		}
	}
}

func newID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func (a *agent) open(id string) {
	a.id, a.transcript = id, transcriptFile(os.Getenv("HOME"), id)
}

// prompt writes its reply after the hook has returned, as the real agents do.
func (a *agent) prompt() {
	a.write("user")
	a.fire("UserPromptSubmit", "", prompted)
	a.write("assistant")
}

func (a *agent) write(role string) {
	_ = os.MkdirAll(filepath.Dir(a.transcript), 0o700) // or else the next step fails
	file, text := appendTo(a.transcript), rand.Text()
	must(fmt.Fprintf(file, `{"type":%q,"cwd":%q,"message":{"content":%q}}`+"\n", role, a.dir, text))
	_ = file.Close()
	must(fmt.Fprintln(a.turns, os.Getenv("PANEWARD_PANE"), a.id, text, time.Now().UnixNano()))
}

func (a *agent) sound() bool {
	text, _ := os.ReadFile(a.transcript) // a missing one is as bad as an empty one
	for line := range bytes.Lines(text) {
		if !json.Valid(line) {
			return false
		}
	}
	return bytes.HasSuffix(text, []byte("\n"))
}

func appendTo(path string) *os.File {
	return must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
}

func (a *agent) fire(event, why, acknowledged string) {
	hook := exec.Command(filepath.Join(os.Getenv("PANEWARD_STATE_DIR"), "bin", "hook"), "claude")
	hook.Stdin = bytes.NewReader(must(json.Marshal(map[string]string{
		"hook_event_name": event, "session_id": a.id, "cwd": a.dir, "transcript_path": a.transcript, "source": why, "reason": why,
	})))
	began := time.Now()
	switch err := hook.Run(); {
	case err != nil: // killed along with the pane
	case time.Since(began) >= hookLimit:
		a.note(gaveUp)
	default:
		a.note(acknowledged)
	}
}

func (a *agent) note(what string) {
	must(fmt.Fprintln(a.ledger, what, os.Getenv("PANEWARD_PANE"), a.id))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
