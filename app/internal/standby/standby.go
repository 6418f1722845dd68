// Package standby is a process that stays for a while after a search from the command line, and answers the next ones.
//
// It has the index open and the stores watched, which spares a search among thousands of conversations most of
// its time. Nothing depends on it: a command that gets no answer, for whatever reason, searches by itself.
package standby

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/paneward/paneward/app/internal/search"
)

// Command is the hidden command that calls Serve.
const Command = "standby"

// patience is how long either side waits for the other, which may have been stopped.
const patience = 3 * time.Second

// Worthwhile reports whether an index of that many conversations should have a standby.
func Worthwhile(conversations int) bool { return runtime.GOOS == "linux" && conversations >= 1000 }

// Question is a search.Request with its query as typed.
type Question struct {
	Query, Agent, Dir string
	Limit             int
	// Setup is the asker's. A standby whose own differs makes way for another.
	Setup Setup
}

// Answer is what search.Index.SearchNow gave, with each hit made into the Row that the command prints.
type Answer[Row any] struct {
	Rows     []Row
	Problems []string
}

// Ask is not ok if no standby is there or if it declines, as it does when an indexer is needed.
func Ask[Row any](place search.Place, q Question) (a Answer[Row], ok bool) {
	folder, err := os.Open(filepath.Dir(place.Path))
	if err != nil {
		return a, false
	}
	defer folder.Close()
	conn, err := net.DialUnix("unix", nil, socketIn(folder))
	if err != nil {
		return a, false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	if err = json.NewEncoder(conn).Encode(q); err == nil {
		err = json.NewDecoder(conn).Decode(&a)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = os.Remove(socketIn(folder).Name) // so that no other search waits for it; it ends when it sees that
	}
	return a, err == nil
}

// socketIn is short enough for a socket however long the folder's path is. The folder is private to the user.
func socketIn(folder *os.File) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("/proc/self/fd/%d/standby.sock", folder.Fd())}
}
