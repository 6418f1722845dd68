package rig

import (
	"os"
	"os/exec"
	"path/filepath"
)

// InstallPaneward puts the program under test on PATH. The machine's file is
// its own, to move or replace.
func (m *Machine) InstallPaneward() {
	m.t.Helper()
	m.install("paneward", must(buildPaneward())(m.t))
}

// InstallStandIn puts the stand-in on PATH under these names.
func (m *Machine) InstallStandIn(names ...string) {
	m.t.Helper()
	for _, name := range names {
		m.install(name, must(buildStandIn())(m.t))
	}
}

func (m *Machine) install(name, source string) {
	m.t.Helper()
	m.Uninstall(name)
	if target := filepath.Join(m.Bin, name); os.Link(source, target) != nil {
		// Not in this process, whose forks would keep the new file busy.
		check(m.t, exec.Command("cp", source, target).Run())
	}
}

// InstallScript puts a shell script on PATH.
func (m *Machine) InstallScript(name, body string) {
	m.t.Helper()
	draft := m.WriteFile(".rig/script", "#!/bin/sh\n"+body+"\n")
	m.Uninstall(name)
	check(m.t, exec.Command("install", "-m", "755", draft, filepath.Join(m.Bin, name)).Run())
}

// Link puts a program that is elsewhere on PATH.
func (m *Machine) Link(name, target string) {
	m.t.Helper()
	m.Uninstall(name)
	check(m.t, os.Symlink(target, filepath.Join(m.Bin, name)))
}

// Uninstall takes a program off PATH.
func (m *Machine) Uninstall(name string) {
	m.t.Helper()
	check(m.t, os.RemoveAll(filepath.Join(m.Bin, name)))
}

// Need puts one of the host's programs, such as vim or tmux, on PATH and
// returns its path there. It skips the test if the host has none.
func (m *Machine) Need(name string) string {
	m.t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		m.t.Skipf("needs %s, which is not installed", name)
	}
	m.Link(name, path)
	return filepath.Join(m.Bin, name)
}
