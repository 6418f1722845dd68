//go:build linux

package main

import "os/exec"

// bigWorktree makes "task", a worktree of 100,000 files in 1,000 folders. They all have one blob, which only spares the time to commit them.
const bigWorktree = `git init -q -b main big; cd big
blob=$(echo line | git hash-object -w --stdin)
seq -w 0 99999 | sed "s,\(...\)\(..\),100644 $blob\t\1/\2," | git update-index --index-info
git -c user.name=Dev -c user.email=dev@example.com commit -qm first
git worktree add -q ../task; echo first >../task/log`

// inTask types in a huge worktree in which a file changes ten times a second, and then leaves that alone.
func inTask(s *session) figures {
	setUp := exec.Command("sh", "-ec", bigWorktree)
	setUp.Dir, setUp.Env = s.home, s.command(subject).Env
	s.check(setUp.Run())
	s.open()
	s.run("cd ~/task")
	s.expect("\x02b", "+1 −0")
	s.run("{ while sleep 0.1; do echo more >>log; done & }")
	echo := s.typeKeys()
	s.run("kill $!; wait $!; jobs; echo first >log") // or the shell would report the job before its prompt
	s.pause(s.settle)
	s.expect("", "+1 −0")
	s.pause(s.settle)
	return figures{"task-echo": echo, "task-idle": millis(s.watch().cpu)}
}
