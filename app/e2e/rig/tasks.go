package rig

import "slices"

// Task is an entry of `task ls --json`.
type Task struct {
	Name, State, Repo, Path, Branch, Base, Workspace string
	Added, Removed, Port                             int
}

// Task returns the one of that name, open or archived.
func (m *Machine) Task(name string) Task {
	m.t.Helper()
	all := JSON[[]Task](m, "task", "ls", "--all")
	at := slices.IndexFunc(all, func(t Task) bool { return t.Name == name })
	if at < 0 {
		m.t.Fatalf("there is no task %s in %+v", name, all)
	}
	return all[at]
}

// InitRepository commits a folder of the home, with the file notes, to the branch main. It skips the test if there is no git.
func (m *Machine) InitRepository(name string) {
	m.t.Helper()
	m.Need("git")
	m.WriteFile(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	m.WriteFile(name+"/.gitignore", ".env\n*.log\n")
	m.WriteFile(name+"/notes", "one\n")
	m.Sh("cd ~/" + name + "; git init -q -b main; git add .; git commit -qm first")
}
