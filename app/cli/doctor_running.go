package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/snapshot"
)

// A healthy server is briefly at odds with its files too: a save follows a change, and a mending a removal.
const (
	agreeWithin = 2 * time.Second
	agreePause  = 100 * time.Millisecond
)

// checkRunning compares a running server with its keeper, its locks and the store.
func (e *env) checkRunning(d *diagnosis) {
	var checks []check
	for deadline := time.Now().Add(agreeWithin); ; time.Sleep(agreePause) {
		checks = []check{e.checkKeeper(d), e.checkLocks(d), e.checkSaved()}
		if !slices.ContainsFunc(checks, check.failed) || time.Now().After(deadline) {
			break
		}
	}
	d.Checks = append(d.Checks, checks...)
}

func (e *env) checkKeeper(d *diagnosis) check {
	if server, err := e.server.Status(agreeWithin); err == nil {
		d.KeeperPID = server.KeeperPID // it may just have been replaced
	}
	pid := d.KeeperPID
	process, err := proc.Lookup(pid)
	switch owner := e.dir.Owner(statedir.KeeperSocket); {
	case err != nil:
		return check{"keeper", failure, "there is none, so a crash of the server would end the panes", "the server keeps trying to start one; " + d.Log + " says why it can't"}
	case process.Stopped:
		return check{"keeper", failure, fmt.Sprintf("pid %d is stopped", pid), fmt.Sprintf("run `kill -CONT %d`", pid)}
	case owner != 0 && owner != pid:
		return check{"keeper", failure, fmt.Sprintf("the server uses pid %d, but pid %d has the socket", pid, owner), "run `paneward quit`, and start again"}
	case keeper.Expecting(e.dir) != nil:
		return check{"keeper", failure, fmt.Sprintf("pid %d runs, but can't be reached", pid), fmt.Sprintf("run `kill %d`: it is replaced, and the panes go on", pid)}
	}
	return check{"keeper", fine, fmt.Sprintf("pid %d", pid), ""}
}

func (e *env) checkLocks(d *diagnosis) check {
	switch owner := e.dir.Owner(statedir.ServerSocket); {
	case owner != 0 && owner != d.ServerPID:
		return check{"locks", failure, fmt.Sprintf("two servers use this state folder: pids %d and %d", d.ServerPID, owner), "run `paneward quit`: the other one then takes over"}
	case !e.dir.LocksHeld():
		return check{"locks", failure, "the server does not hold them, so a second one could start", "run `paneward restart`; the panes keep running"}
	}
	return check{"locks", fine, "held by the server", ""}
}

// checkSaved asks what a power cut would leave of the panes and conversations that are open now.
func (e *env) checkSaved() check {
	listing, err := e.server.List()
	var unsaved []string
	if err == nil {
		unsaved, err = unsavedPanes(e.dir, listing)
	}
	switch {
	case err != nil:
		return check{"saved", failure, "cannot compare the panes with the store: " + err.Error(), "see to the other checks first"}
	case len(unsaved) > 0:
		return check{"saved", failure, "the store is behind: a crash would lose what is in " + strings.Join(unsaved, ", "), "see to the other checks, then run `paneward restart`"}
	}
	return check{"saved", fine, "the store has every pane and conversation that is open", ""}
}

func unsavedPanes(dir statedir.Dir, listing wire.Listing) (unsaved []string, err error) {
	store, err := journal.OpenReadOnly(dir.Path)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	layout, _, err := snapshot.NewStore(store).Current()
	if err != nil && !errors.Is(err, snapshot.ErrNotFound) {
		return nil, err
	}
	for _, p := range panesOf(listing) {
		stored, err := hasSession(store, p.Agent)
		if err != nil {
			return nil, err
		}
		if !stored || !slices.ContainsFunc(layout.Panes, func(saved snapshot.Pane) bool { return saved.ID == p.ID }) {
			unsaved = append(unsaved, p.ID)
		}
	}
	return unsaved, nil
}

// hasSession is true too if there is no conversation to have.
func hasSession(store *journal.Store, agent *wire.ListedAgent) (bool, error) {
	if agent == nil || agent.State != journal.Live || agent.SessionID == "" {
		return true, nil
	}
	s, _, err := store.Session(journal.Key{Agent: agent.Kind, ID: agent.SessionID})
	return s.Phase == journal.Live, err
}
