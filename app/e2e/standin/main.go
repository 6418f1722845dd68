// Command standin plays a coding agent, for tests that have no real one. It
// is the agent that it is named after: claude, codex, gemini or copilot. Named
// sr or subrouter, it is a launcher that wraps the claude on PATH.
//
// It runs hooks, keeps transcripts, resumes and dies as the real ones were
// seen to. Prompts are in the language of package script. Its commands are
// /clear, /resume ID, /branch, /rename NAME, /mode MODE, /cd DIR and /exit;
// Shift+Tab changes the mode, Esc ends a turn, Ctrl-Z suspends it, and Ctrl-C
// or Ctrl-D twice quits.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/app/e2e/script"
)

func main() {
	switch name := filepath.Base(os.Args[0]); name {
	case "sr", "subrouter":
		os.Exit(route(name, os.Args[1:]))
	default:
		kind, ok := kinds[name]
		if !ok {
			fatal(2, "standin: no agent is called %q", name)
		}
		a := newAgent(name, kind, parseOptions(name, os.Args[1:]))
		if a.print {
			a.answerOnce()
		} else {
			a.converse()
		}
	}
}

func fatal(code int, format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	os.Exit(code)
}

// check ends the stand-in on an error that no test means to cause.
func check(err error) {
	if err != nil {
		fatal(70, "standin: %v", err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func home() string { return os.Getenv("HOME") }

// workDir is the directory as the kernel has it, with symlinks resolved.
func workDir() string { return must(filepath.EvalSymlinks(must(os.Getwd()))) }

func appendLines(path string, lines ...string) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	f := must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	must(f.WriteString(strings.Join(lines, "\n") + "\n"))
	check(f.Close())
}

func writeFile(path, text string) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(text), 0o600))
}

func logStart(name, sessionID string) {
	start := script.Start{
		Name: name, PID: os.Getpid(), Args: os.Args[1:], Dir: workDir(),
		Env: map[string]string{}, SessionID: sessionID,
	}
	for _, pair := range os.Environ() {
		key, value, _ := strings.Cut(pair, "=")
		start.Env[key] = value
	}
	appendLines(script.StartsFile(home()), string(must(json.Marshal(start))))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
