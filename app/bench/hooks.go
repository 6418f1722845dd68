//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

const (
	hookRuns    = 200
	hooksTimed  = "TIMED"
	hookResults = volatile + "/hooks.json"
)

// hooks has timeHooks run in a pane, and checks that every event was recorded.
func hooks(s *session) figures {
	s.check(writeFile(s.path("empty.go"), "package main\n\nfunc main() {}\n"))
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", s.path("bin/empty"), s.path("empty.go"))
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	s.check(build.Run())

	s.open()
	// This agent ends in mid-turn, so paneward begins a fresh line, which could part run's mark from the prompt.
	s.expect("claude\r", hooksTimed)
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
