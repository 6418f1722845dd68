// Package script is the language in which tests talk to a model. The stand-in
// agent and the mock API both speak it, so the same steps drive either.
//
// Every answer is "REPLY2 seen=a,b", listing the words MARK-a and MARK-b in
// the conversation so far: a resumed conversation proves itself on screen.
// Other words steer the turn that they are in:
//
//	HOLD-name   answer only once the test releases name
//	RUN: cmd    run cmd with the agent's shell tool
//	ASK         run a command that needs the user's permission
//	FAILNOW     fail with an API error
//	FANCY       add Markdown, wide characters and emoji to the answer
package script

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	markWord = regexp.MustCompile(`MARK-(\w+)`)
	holdWord = regexp.MustCompile(`HOLD-(\w+)`)
	runWord  = regexp.MustCompile(`RUN: (.*)`)
	askWord  = regexp.MustCompile(`\bASK\b`)
)

const fancy = "\n\n# Head\n**bold** *italic* ~~strike~~ `code` 日本語 👩‍💻 é\n\n```go\nfunc main() {}\n```\n"

// Marks lists the marks in text, each once, in order.
func Marks(text string) []string {
	var marks []string
	for _, m := range markWord.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(marks, m[1]) {
			marks = append(marks, m[1])
		}
	}
	return marks
}

// Reply is the answer to a conversation that holds these marks.
func Reply(marks ...string) string {
	return fmt.Sprintf("REPLY%d seen=%s", len(marks), strings.Join(marks, ","))
}

// Turn is what one prompt asks of the model.
type Turn struct {
	Hold  string
	Run   string
	Ask   bool
	Fail  bool
	Extra string // follows the reply
}

// Parse finds the steering words in a prompt.
func Parse(prompt string) Turn {
	turn := Turn{Ask: askWord.MatchString(prompt), Fail: strings.Contains(prompt, "FAILNOW")}
	if m := holdWord.FindStringSubmatch(prompt); m != nil {
		turn.Hold = m[1]
	}
	if m := runWord.FindStringSubmatch(prompt); m != nil {
		turn.Run = m[1]
	} else if turn.Ask {
		turn.Run = "touch asked"
	}
	if strings.Contains(prompt, "FANCY") {
		turn.Extra = fancy
	}
	return turn
}

// ReleaseFile is the file whose existence ends the holds called name.
func ReleaseFile(home, name string) string { return filepath.Join(home, ".rig", "released-"+name) }

// AwaitRelease returns once name is released or ctx ends.
func AwaitRelease(ctx context.Context, home, name string) {
	for ctx.Err() == nil {
		if _, err := os.Stat(ReleaseFile(home, name)); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Quote returns s as a JSON string, for the templates that show a wire or
// file format as it really looks.
func Quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always marshals
	return string(quoted)
}
