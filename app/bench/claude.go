//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func sessionID(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

var notInFolderName = regexp.MustCompile(`[^A-Za-z0-9]`)

// transcriptPath is that of a Claude Code that was started in its home folder.
func transcriptPath(home string, n int) string {
	return filepath.Join(home, ".claude/projects", notInFolderName.ReplaceAllString(home, "-"), sessionID(n)+".jsonl")
}

// timeHooks plays a Claude Code that runs the hook and an empty
// program by turns. Each event has a new id, so each must reach the disk.
func timeHooks() error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	samples := map[string][]float64{}
	for n := range hookRuns {
		payload := fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":%q,"permission_mode":"auto","hook_event_name":"UserPromptSubmit","prompt":"hello"}`,
			sessionID(n), transcriptPath(dir, n), dir)
		for row, cmd := range map[string]*exec.Cmd{"hook": exec.Command(subject, "hook", "claude"), "empty-go": exec.Command("empty")} {
			cmd.Stdin, cmd.SysProcAttr = strings.NewReader(payload), &syscall.SysProcAttr{Setsid: true}
			start := time.Now()
			if err := cmd.Run(); err != nil {
				return err
			}
			samples[row] = append(samples[row], millis(time.Since(start)))
		}
	}
	results, err := json.Marshal(figures{"hook": median(samples["hook"]), "empty-go": median(samples["empty-go"])})
	if err != nil {
		return err
	}
	if err := writeFile(hookResults, string(results)); err != nil {
		return err
	}
	_, err = fmt.Println(hooksTimed)
	return err
}

// askAndWait plays a Claude Code that waits for permission. The terminal itself echoes what it is sent.
func askAndWait(number string) error {
	n, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	for _, event := range []string{"UserPromptSubmit", "PermissionRequest"} {
		hook := exec.Command(subject, "hook", "claude")
		hook.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":%q,"hook_event_name":%q,"tool_name":"Bash","tool_input":{"command":"make"}}`,
			sessionID(n), transcriptPath(dir, n), dir, event))
		if err := hook.Run(); err != nil {
			return err
		}
	}
	fmt.Println("ASKING")
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
