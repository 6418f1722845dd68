package rig

import "github.com/paneward/paneward/pane/proc"

// lingers reports whether a process may still hold its files and locks.
func lingers(id proc.ID) bool { return proc.Alive(id) }

// frozen reports whether a process has stopped or ended.
func frozen(id proc.ID) bool {
	info, err := proc.Lookup(id.PID)
	return err != nil || info.ID != id || info.Stopped
}
