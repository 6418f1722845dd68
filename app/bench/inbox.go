//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// inbox types to one of 30 blocked agents from the inbox, and then leaves that open.
func inbox(s *session) figures {
	const agents = 30
	s.open()
	for n := range agents {
		s.check(s.command(subject, "new", "--cwd", s.home, "--", "claude", strconv.Itoa(n)).Run())
	}
	s.expect("", fmt.Sprint(agents, " blocked"))
	s.expect("\x02i", "ASKING")
	s.expect("\t", "back to the list")
	s.pause(s.settle)
	echo := s.typeKeys()
	s.expect("\x02i", "type into it")
	s.pause(s.settle)
	return figures{"inbox-echo": echo, "inbox-idle": millis(s.watch().cpu)}
}

// askAndWait stands where a Claude Code would that waits for permission. The terminal itself echoes what it is sent.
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
