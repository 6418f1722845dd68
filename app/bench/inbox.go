//go:build linux

package main

import (
	"fmt"
	"strconv"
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
