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
	prompted = "prompted" // likewise
	ending   = "ending"   // the goodbye is about to be sent
	ended    = "ended"    // its hook returned
	resumed  = "resumed"  // paneward ran the agent with --resume
	gaveUp   = "gave-up"  // a hook ran out of time
)

func ledgerFile(home string) string { return filepath.Join(home, "ledger") }

// agent is this test program, run under the name claude. Unasked, it prompts
// itself and clears its conversation over and over, and keeps a ledger of what
// paneward has acknowledged.
type agent struct {
	id, dir, transcript string
	ledger              *os.File
}

func runAgent(args []string) {
	a := &agent{dir: must(os.Getwd())}
	a.ledger = must(os.OpenFile(ledgerFile(os.Getenv("HOME")), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	if at := slices.Index(args, "--resume"); at >= 0 {
		a.open(args[at+1])
		a.note(resumed)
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
	a.id, a.transcript = id, filepath.Join(os.Getenv("HOME"), ".claude", "projects", "project", id+".jsonl")
}

func (a *agent) prompt() {
	_ = os.MkdirAll(filepath.Dir(a.transcript), 0o700) // or else the next step fails
	file := must(os.OpenFile(a.transcript, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	must(fmt.Fprintf(file, `{"type":"user","cwd":%q,"message":{"content":"hello"}}`+"\n", a.dir))
	_ = file.Close()
	a.fire("UserPromptSubmit", "", prompted)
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
