package rig

import "github.com/paneward/paneward/pane/proc"

// lingers reports whether a process may still hold its files and locks.
func lingers(id proc.ID) bool { return proc.Alive(id) }
