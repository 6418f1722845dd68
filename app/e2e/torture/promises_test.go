//go:build torture

package torture

import (
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/journal"
)

// promises is what the commands of one machine were told had been done. A
// command that was cut off promises nothing either way.
type promises struct {
	// open has the panes that must be there, each with its workspace if that is certain.
	open      map[string]string
	closing   map[string]time.Time // when a close was tried
	closed    map[string]bool      // and acknowledged
	snapshots []string
	commands  int
}

// doomed means that a close of the pane was tried, whether or not it was acknowledged.
func (p promises) doomed(pane string) bool { return !p.closing[pane].IsZero() }

// conversation is what the ledger says of one session.
type conversation struct {
	pane string
	said map[string]bool
}

// readLedger returns the conversations by id. On the way it counts the tally afresh, and fails the test for a wrong resume.
func (r *run) readLedger() map[string]*conversation {
	all := map[string]*conversation{}
	r.hooks, r.slowHooks, r.resumes = 0, 0, 0
	for line := range strings.Lines(r.ReadFile(ledgerFile(r.Home))) {
		fields := strings.Fields(line)
		what, pane, id := fields[0], fields[1], fields[2]
		if all[id] == nil {
			all[id] = &conversation{said: map[string]bool{}}
		}
		switch c := all[id]; what {
		case resumed:
			r.resumes++
			if c.said[ended] && !r.quitWhile[id] {
				r.t.Errorf("session %s was resumed after it had ended", id)
			}
		case spoiled:
			r.t.Errorf("session %s was resumed on a damaged transcript, which is now %q", id, r.ReadFile(transcriptFile(r.Home, id)))
		case gaveUp:
			r.slowHooks++
		case started, prompted, ended:
			r.hooks++
		}
		all[id].pane, all[id].said[what] = pane, true
	}
	return all
}

// checkStore runs when every process is dead, and repairs nothing.
func (r *run) checkStore() {
	dir := r.State().Path
	if names := journal.SetAside(dir); len(names) > 0 {
		r.t.Fatalf("taken for damaged: %v", names)
	}
	store, err := journal.OpenReadOnly(dir)
	if err != nil {
		r.t.Fatal(err)
	}
	defer store.Close()
	if err := store.Check(); err != nil {
		r.t.Fatal(err)
	}

	listed := map[string]rig.Session{}
	for _, s := range r.Sessions() {
		listed[s.ID] = s
	}
	for id, c := range r.readLedger() {
		s, found := listed[id]
		var fault string
		switch offered := s.State == "interrupted" && s.Resumable; {
		case !found && (c.said[started] || c.said[prompted]):
			fault = "is lost"
		case c.said[prompted] && !s.Resumable && !r.doomed(c.pane): // a prompt after the close does not count
			fault = "lost its prompt"
		case s.State == "live":
			fault = "is live with no process"
		case offered && r.closed[s.Pane]:
			fault = "is offered though its pane was closed"
		case offered && c.said[ended] && !r.quitWhile[id]:
			fault = "is offered though it ended"
		case !offered && c.said[prompted] && !c.said[ending] && !r.doomed(c.pane):
			fault = "is not offered"
		default:
			continue
		}
		r.t.Errorf("session %s of pane %s %s: the ledger has %v, the journal %+v", id, c.pane, fault, c.said, s)
	}

	kept := r.Snapshots()
	for _, name := range r.snapshots {
		if !slices.ContainsFunc(kept, func(s rig.Snapshot) bool { return s.Name == name }) {
			r.t.Errorf("snapshot %s is lost", name)
		}
	}
}

// checkLayout needs a server. It returns the panes by id.
func (r *run) checkLayout() map[string]rig.PaneInfo {
	panes, homes, carriers := map[string]rig.PaneInfo{}, map[string]string{}, map[string]string{}
	for _, w := range r.Ls().Workspaces {
		for _, p := range w.Panes {
			panes[p.ID], homes[p.ID] = p, w.ID
			if id := p.Agent.SessionID; id != "" && carriers[id] != "" {
				r.t.Errorf("session %s is in both %s and %s", id, carriers[id], p.ID)
			}
			carriers[p.Agent.SessionID] = p.ID
			if r.closed[p.ID] {
				r.t.Errorf("closed pane %s is back", p.ID)
			}
		}
	}
	for id, home := range r.open {
		if homes[id] == "" || home != "" && homes[id] != home {
			r.t.Errorf("pane %s should be in workspace %q, and is in %q", id, home, homes[id])
		}
	}
	r.workspaces = homes
	return panes
}
