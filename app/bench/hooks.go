//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const (
	hookRuns    = 200
	hookResults = volatile + "/hooks.json"
)

// hooks has timeHooks run in a pane, and checks that every event was recorded.
func hooks(s *session) figures {
	s.check(writeFile(s.path("empty.go"), "package main\n\nfunc main() {}\n"))
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", s.path("bin/empty"), s.path("empty.go"))
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	s.check(build.Run())

	s.open()
	s.run("claude")
	var got figures
	results, err := os.ReadFile(s.path(hookResults))
	s.check(err)
	s.check(json.Unmarshal(results, &got))

	var sessions []struct{}
	listing, err := s.command(subject, "sessions", "--json").Output()
	s.check(err)
	s.check(json.Unmarshal(listing, &sessions))
	if len(sessions) < hookRuns {
		s.check(fmt.Errorf("%d hooks recorded only %d sessions", hookRuns, len(sessions)))
	}
	return got
}

// timeHooks stands where Claude Code would, and runs the hook and an empty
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
	return writeFile(hookResults, string(results))
}
