package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paneward/paneward/app/e2e/script"
)

const (
	idle, working, blocked = "idle", "working", "blocked"
	bypass                 = "bypassPermissions"
)

// agent is one process and the conversation that it has open. Only the main
// goroutine touches it.
type agent struct {
	kind
	options
	name, config          string
	launchDir, launchMode string
	began                 time.Time
	hooks                 map[string][]string

	id, transcript string
	history        string // every prompt so far
	dir, status    string
	source         string // of a SessionStart that has not been sent yet
	liveFile       string
	lock           *os.File
}

// newAgent opens the conversation that the options ask for, or exits as the
// real agent would.
func newAgent(name string, k kind, o options) *agent {
	a := &agent{kind: k, options: o, name: name, launchDir: workDir(), dir: workDir(), status: idle, began: time.Now()}
	a.config = cmp.Or(os.Getenv(k.configVar), filepath.Join(home(), k.configDir))
	a.id = cmp.Or(o.sessionID, uuid.NewString())
	if o.resume != "" && !o.fork {
		a.id = o.resume
	}
	logStart(name, a.id)
	a.hooks = a.loadHooks()
	if hold := os.Getenv(script.HoldStart); hold != "" {
		fmt.Println("stand-in booting")
		script.AwaitRelease(context.Background(), home(), hold)
	}

	id, fail := a.id, os.Getenv(script.FailResume)
	switch {
	case o.resume == "" && a.find(id) != "":
		fatal(1, "Error: Session ID %s is already in use.", id)
	case o.resume == "":
		a.begin(id, k.freshSource)
	case fail == "all" || fail == o.resume || !a.load(o.resume):
		if name == "claude" {
			a.goodbye(k.deathReason)
		}
		fatal(k.unknownIDExit, "%s%s", k.unknownID, o.resume)
	case o.fork:
		a.branch(id)
	}
	a.mode = cmp.Or(a.mode, k.defaultMode)
	a.launchMode = a.mode
	return a
}

func (a *agent) entrypoint() string {
	if a.print {
		return "sdk-cli"
	}
	return "cli"
}

func (a *agent) find(id string) string {
	if found := must(filepath.Glob(a.store.pattern(a, id))); len(found) > 0 {
		return found[0]
	}
	return ""
}

func (a *agent) begin(id, source string) {
	a.id, a.source, a.history = id, source, ""
	a.transcript = a.store.path(a)
}

func (a *agent) branch(id string) {
	history := a.history
	a.begin(id, "fork")
	a.record("forked from: " + strings.Join(regexp.MustCompile(`MARK-\w+`).FindAllString(history, -1), " "))
}

// load switches to a stored conversation, if there is one.
func (a *agent) load(id string) bool {
	path := a.find(id)
	if path == "" {
		return false
	}
	a.id, a.source, a.transcript, a.history = id, "resume", path, string(must(os.ReadFile(path)))
	last := func(pattern string) string {
		all := regexp.MustCompile(pattern).FindAllStringSubmatch(a.history, -1)
		if len(all) == 0 {
			return ""
		}
		return all[len(all)-1][1]
	}
	a.title = cmp.Or(a.title, last(`"customTitle":"([^"]*)"`))
	if mode := last(`"permission-mode","permissionMode":"(\w+)"`); mode != bypass {
		a.mode = cmp.Or(a.mode, mode)
	}
	return true
}

// record adds a prompt to the transcript, which the first one creates.
func (a *agent) record(prompt string) {
	lines := a.store.prompt(a, prompt)
	if !exists(a.transcript) {
		lines = append(a.store.header(a), lines...)
	}
	appendLines(a.transcript, lines...)
	a.history += "\n" + prompt
}

// announce sends the SessionStart that is due, if any.
func (a *agent) announce() {
	if a.source == "" {
		return
	}
	p := payload{Source: a.source, Title: a.title}
	if a.name == "claude" {
		// After a resume from another directory this names no file.
		p.Transcript = a.store.path(a)
	}
	a.source = ""
	a.fire("SessionStart", p)
}

func (a *agent) submit(prompt string) {
	a.announce()
	a.fire(a.promptEvent, payload{Prompt: prompt, Mode: a.mode, Title: a.title})
	a.record(prompt)
}

// reply ends a turn. The answer shows only after the hook has returned, so a
// test that sees it knows that every event of the turn has been delivered.
func (a *agent) reply(turn script.Turn) {
	if turn.Fail {
		a.fire("StopFailure", payload{})
		a.show("API Error: 400 mock failure")
		return
	}
	answer := script.Reply(script.Marks(a.history)...) + turn.Extra
	appendLines(a.transcript, a.store.reply(answer))
	a.fire(a.stopEvent, payload{Mode: a.mode, Answer: answer})
	a.show("%s", answer)
}

func (a *agent) goodbye(reason string) {
	// An agent that never said hello does not say goodbye either.
	if reason == "" || a.lateStart && a.source != "" {
		return
	}
	if a.name == "claude" && exists(a.transcript) {
		a.launchMode = a.mode // a changed mode is saved only now, so SIGKILL loses it
		appendLines(a.transcript, a.store.header(a)...)
	}
	for range a.goodbyes {
		a.fire("SessionEnd", payload{Reason: reason})
	}
}

// answerOnce is print mode.
func (a *agent) answerOnce() {
	a.submit(a.prompt)
	a.reply(script.Parse(a.prompt))
	a.goodbye(cmp.Or(a.deathReason, a.quitReason))
}

func (a *agent) show(format string, args ...any) {
	fmt.Print(strings.ReplaceAll(fmt.Sprintf(format, args...)+"\n", "\n", "\r\n"))
}
