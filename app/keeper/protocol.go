// Package keeper is the small process that outlives the server: it is the
// parent of every pane, holds a copy of each PTY master, and starts a new server
// when one dies. It never reads what passes through a pane.
//
// Run is that process. Keeper is the server's handle on it.
package keeper

import (
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
)

// version is the protocol's. A keeper runs for as long as its panes do, so it
// serves servers newer than itself: add fields and kinds, and never change one.
// A server must go on speaking every earlier version.
const version = 1

// A connection opens with kindHello, kindStatus or kindSession. Requests are answered in
// order, with kindDone unless noted, or with kindFailed and a string.
const (
	kindHello   wire.Kind = "keeper-hello"   // hello; answered by a kindHeld for each process, then kindWelcome
	kindStatus  wire.Kind = "keeper-status"  // from a client; answered by kindDone with a status
	kindSession wire.Kind = "keeper-session" // answered by kindDone with a login.Session

	kindSpawn    wire.Kind = "spawn"    // spawn; answered by kindSpawned
	kindRestart  wire.Kind = "restart"  // the next server's binary, with Handover.Parcel as Data
	kindRetire   wire.Kind = "retire"   // shut down once this server has gone, even by a crash
	kindShutdown wire.Kind = "shutdown" // answered when every process is gone

	// Not answered.
	kindAdopt  wire.Kind = "adopt"   // record, with the master as File
	kindNote   wire.Kind = "note"    // proc.ID, with the note as Data
	kindHangUp wire.Kind = "hang-up" // proc.ID

	// From the keeper.
	kindHeld    wire.Kind = "held"    // record, with the master as File and the note as Data
	kindWelcome wire.Kind = "welcome" // welcome, with Handover.Parcel as Data
	kindSpawned wire.Kind = "spawned" // record, with the master as File
	kindExited  wire.Kind = "exited"  // record; may come at any time
	kindDone    wire.Kind = "done"
	kindFailed  wire.Kind = "failed"
)

type hello struct {
	Version int    `json:"version"`
	Binary  string `json:"binary"` // what to run if this server dies
}

type welcome struct {
	Version   int  `json:"version"`
	PID       int  `json:"pid"`
	Crashes   int  `json:"crashes"`
	Restarted bool `json:"restarted"`
}

type status struct {
	GaveUp bool   `json:"gave_up"`
	Cause  string `json:"cause"` // the last start-up error, if there was one
}

type spawn struct {
	Pane string        `json:"pane"`
	Argv wire.Verbatim `json:"argv"`
	Env  wire.Verbatim `json:"env"`
	Dir  []byte        `json:"dir"`
	Cols int           `json:"cols"`
	Rows int           `json:"rows"`

	CellWidth  int `json:"cell_width,omitempty"`
	CellHeight int `json:"cell_height,omitempty"`
}

// record describes one process of a pane.
type record struct {
	Pane string     `json:"pane"`
	ID   proc.ID    `json:"id"`
	TTY  string     `json:"tty"`
	Exit *pane.Exit `json:"exit,omitempty"`
}
