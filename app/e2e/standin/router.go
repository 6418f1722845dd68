package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
)

// route plays "sr claude proxy [--account PIN] ARGS...". Like the real one, it
// stays Claude's parent and hands it a token and headers in a settings file
// that lasts only as long as the run.
//
// STANDIN_SR_ACCOUNT pins an account with no flag, STANDIN_SR_PREFERRED only
// prefers one, and STANDIN_SR_APPEND is an argument to put after the forwarded ones.
func route(name string, args []string) int {
	logStart(name, "")
	if len(args) < 2 || args[0] != "claude" || args[1] != "proxy" {
		fatal(2, "usage: %s claude proxy [--account PIN] [ARGS...]", name)
	}
	args = args[2:]
	account := os.Getenv("STANDIN_SR_ACCOUNT")
	if len(args) >= 2 && args[0] == "--account" {
		account, args = args[1], args[2:]
	}
	headers := "X-Subrouter-Agent: claude"
	if preferred := os.Getenv("STANDIN_SR_PREFERRED"); preferred != "" {
		headers += "\nX-Subrouter-Preferred-Account-ID: " + preferred
	}
	if account != "" {
		headers += "\nX-Subrouter-Account-ID: " + account
	}

	dir := must(os.MkdirTemp("", "subrouter-claude-settings-"))
	defer os.RemoveAll(dir)
	settings := filepath.Join(dir, "settings.json")
	writeFile(settings, fmt.Sprintf(`{"env":{"ANTHROPIC_AUTH_TOKEN":"made-up-router-token","ANTHROPIC_CUSTOM_HEADERS":%s}}`, q(headers)))

	claude := exec.Command("claude", append([]string{"--settings", settings}, args...)...)
	if extra := os.Getenv("STANDIN_SR_APPEND"); extra != "" {
		claude.Args = append(claude.Args, extra)
	}
	claude.Env = append(os.Environ(), "SUBROUTER_CLAUDE_RESUME_COMMAND=sr claude proxy --resume")
	claude.Stdin, claude.Stdout, claude.Stderr = os.Stdin, os.Stdout, os.Stderr
	// Claude gets the terminal's signals too, and decides for both.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGHUP)
	err := claude.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
			return 128 + int(status.Signal())
		}
		return exit.ExitCode()
	}
	check(err)
	return 0
}
