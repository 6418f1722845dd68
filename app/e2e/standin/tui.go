package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/google/uuid"
	"golang.org/x/term"

	"github.com/paneward/paneward/app/e2e/script"
)

// tui is an agent at a terminal.
type tui struct {
	*agent
	cooked  *term.State
	keys    chan string // closed when the terminal hangs up
	signals chan os.Signal
	ahead   []string // keys typed during a turn
}

// converse runs the agent until the user quits.
func (a *agent) converse() {
	t := &tui{agent: a, keys: make(chan string, 4096), signals: make(chan os.Signal, 1)}
	if a.deathReason != "" { // Codex just dies
		signal.Notify(t.signals, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT)
	}
	t.takeTerminal()
	go readKeys(t.keys)
	t.opened()
	if a.prompt != "" {
		t.turn(a.prompt)
	}
	for line := t.readLine(); line != "/exit" && line != "/quit"; line = t.readLine() {
		t.obey(line)
	}
	t.leave(a.quitReason)
}

func (t *tui) takeTerminal() {
	t.cooked = must(term.MakeRaw(0))
	fmt.Print(t.modesOn)
}

func (t *tui) releaseTerminal() {
	fmt.Print(t.modesOff)
	_ = term.Restore(0, t.cooked) // it may have hung up
}

func (t *tui) leave(reason string) {
	t.goodbye(reason)
	os.Remove(t.liveFile)
	t.report("clear")
	t.releaseTerminal()
}

func (t *tui) die(code int) {
	t.leave(t.deathReason)
	os.Exit(code)
}

// opened greets a conversation, after its SessionStart if that is due now.
func (t *tui) opened() {
	t.setStatus(idle)
	if !t.lateStart {
		t.announce()
	}
	t.show("\x1b[H\x1b[2J\x1b[1m%s\x1b[m %s", t.name, strings.Join(os.Args[1:], " "))
	t.show("id=%s\nmode=%s\nseen=%s\n%s", t.id, t.mode, strings.Join(script.Marks(t.history), ","), script.Ready)
}

func (t *tui) setStatus(status string) {
	t.status = status
	if os.Getenv(script.NoLiveFile) == "" {
		if live := t.store.markLive(t.agent); live != t.liveFile {
			os.Remove(t.liveFile)
			t.liveFile = live
		}
	}
	t.report(status)
}

func (t *tui) report(state string) {
	if t.reportsStatus {
		fmt.Printf("\x1b]7501;state=%s:app=%s\x1b\\", state, t.name)
	}
}

// await returns the next key, or "" once done is closed. It does not return
// if a signal or a hang-up comes first.
func (t *tui) await(done <-chan struct{}) string {
	select {
	case <-done:
	case key, open := <-t.keys:
		if !open {
			t.die(0)
		}
		return key
	case sig := <-t.signals:
		t.die(map[os.Signal]int{syscall.SIGHUP: 129, syscall.SIGTERM: 143}[sig])
	}
	return ""
}

func (t *tui) nextKey() string {
	if len(t.ahead) == 0 {
		return t.await(nil)
	}
	key := t.ahead[0]
	t.ahead = t.ahead[1:]
	return key
}

func (t *tui) readLine() string {
	var line []rune
	defer fmt.Print("\r\n")
	fmt.Print("> ")
	for previous := ""; ; {
		key := t.nextKey()
		switch key {
		case enter:
			return string(line)
		case ctrlC, ctrlD:
			if key == previous || t.name == "codex" {
				return "/exit"
			}
		case shiftTab:
			modes := []string{"auto", "default", "acceptEdits", "plan"}
			return "/mode " + modes[(slices.Index(modes, t.mode)+1)%len(modes)]
		case ctrlZ:
			t.suspend()
			fmt.Print("> ", string(line))
		case backspace:
			if len(line) > 0 {
				line = line[:len(line)-1]
				fmt.Print("\b \b")
			}
		case esc:
		default:
			line = append(line, []rune(key)...)
			fmt.Print(strings.ReplaceAll(key, "\n", "\r\n"))
		}
		previous = key
	}
}

func (t *tui) suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	t.releaseTerminal()
	check(syscall.Kill(0, syscall.SIGTSTP))
	<-continued
	t.takeTerminal()
	t.show("continued")
}

func (t *tui) obey(line string) {
	switch command, arg, _ := strings.Cut(line, " "); command {
	case "":
	case "/clear", "/new":
		t.goodbye(t.clearReason)
		t.begin(uuid.NewString(), "clear")
		t.opened()
	case "/branch":
		t.goodbye("resume")
		t.branch(uuid.NewString())
		t.opened()
	case "/resume":
		if t.find(arg) == "" {
			t.show("%s%s", t.unknownID, arg)
			break
		}
		if t.name == "claude" {
			t.goodbye("resume")
		}
		t.title = ""
		t.load(arg)
		if t.name == "gemini" {
			t.source = "" // the new id shows only with the next prompt
		}
		t.opened()
	case "/rename":
		t.title = arg
		if exists(t.transcript) {
			appendLines(t.transcript, claudeTitle(t.agent))
		}
		t.show("name=%s", arg)
	case "/mode":
		t.mode = arg
		t.show("mode=%s", arg)
		if footer := t.footers[arg]; footer != "" {
			t.show("────────\n%s", footer)
		}
	case "/cd":
		t.dir = arg
		t.show("cwd=%s", arg)
	default:
		t.turn(line)
	}
}

// turn answers a prompt. Cut short by Esc or a refusal, it fires no hook.
func (t *tui) turn(prompt string) {
	turn := script.Parse(prompt)
	t.submit(prompt)
	t.setStatus(working)
	defer t.setStatus(idle)
	if turn.Hold != "" && !t.hold(turn.Hold) || turn.Run != "" && !t.run(turn) {
		t.show("Interrupted")
		return
	}
	t.reply(turn)
}

func (t *tui) hold(name string) bool {
	t.show("holding %s", name)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		script.AwaitRelease(ctx, home(), name)
		cancel()
	}()
	for {
		switch key := t.await(ctx.Done()); key {
		case "":
			return true
		case esc:
			return false
		default:
			t.ahead = append(t.ahead, key)
		}
	}
}

func (t *tui) run(turn script.Turn) bool {
	call := payload{Tool: "Bash", Mode: t.mode}
	t.fire("PreToolUse", call)
	if turn.Ask && !t.permitted(call) {
		return false
	}
	out, err := t.tool(turn.Run).CombinedOutput()
	t.show("tool: %s", strings.TrimSpace(string(out)))
	if err != nil {
		t.show("tool failed: %v", err)
	}
	t.fire("PostToolUse", call)
	return true
}

func (t *tui) permitted(call payload) bool {
	if t.name == "gemini" {
		t.fire("Notification", payload{Notification: "ToolPermission"})
	} else {
		t.fire("PermissionRequest", call)
	}
	t.setStatus(blocked)
	defer t.setStatus(working)
	t.show(script.Question)
	for {
		switch t.nextKey() {
		case "y", enter:
			return true
		case "n", esc:
			return false
		}
	}
}
