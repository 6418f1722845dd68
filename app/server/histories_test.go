package server

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/machine/fake"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
)

// conversation is all that the model knows of a session.
type conversation struct {
	pane     string
	prompted bool
	over     bool   // the user quit it, moved on, or closed its pane
	agent    *agent // nil if it has no process
}

// life is one user's history with paneward, lived twice: in a model, and in the real server.
type life struct {
	*desk
	random *rand.Rand
	steps  []string

	model   map[string]*conversation
	closed  map[string]bool
	claimed map[*fake.Process]bool
	open    []string // the panes, as of the last step
}

func TestAfterEveryCrashExactlyTheOpenConversationsAreOffered(t *testing.T) {
	const histories, shards, length = 1000, 4, 30
	for shard := range shards {
		t.Run(fmt.Sprint(shard), func(t *testing.T) {
			atDesk(t, func(d *desk) {
				var l *life
				defer func() {
					if d.t.Failed() {
						d.t.Logf("after %q", l.steps)
					}
				}()
				for seed := shard; seed < histories; seed += shards {
					l = newLife(d, seed)
					for range length {
						l.step()
					}
					l.crash()
				}
			})
		})
	}
}

// newLife empties the database, which is far quicker than making another.
func newLife(d *desk, seed int) *life {
	l := &life{desk: d, random: rand.New(rand.NewPCG(uint64(seed), 0)), steps: []string{fmt.Sprint("seed ", seed)},
		model: map[string]*conversation{}, closed: map[string]bool{}, claimed: map[*fake.Process]bool{}}
	d.powerCut()
	l.sql(`DELETE FROM events; DELETE FROM sessions; DELETE FROM closed_panes; DELETE FROM runs;
		DELETE FROM current_snapshot; DELETE FROM snapshots; UPDATE store SET highest_pane = 0`)
	l.markLayout()
	d.launch()
	return l
}

func (l *life) sql(statements string) {
	l.openDB()
	l.check(l.db.Write(func(tx *sql.Tx) error {
		_, err := tx.Exec(statements)
		return err
	}))
}

// markLayout notes the saved layout, for a crash to fall back to.
func (l *life) markLayout() {
	l.sql(`CREATE TABLE IF NOT EXISTS marked AS SELECT * FROM current_snapshot;
		DELETE FROM marked; INSERT INTO marked SELECT * FROM current_snapshot`)
}

func (l *life) note(step ...string) { l.steps = append(l.steps, strings.Join(step, " ")) }

func (l *life) oneIn(n int) bool { return l.random.IntN(n) == 0 }

func (l *life) step() {
	// A pause lets timers fire, but is rare as each costs a backup.
	if len(l.open) > 0 && l.oneIn(30) {
		l.note("pause")
		l.pass(time.Duration(l.random.IntN(40_000)) * time.Millisecond)
	}
	l.pass(time.Duration(1+l.random.IntN(20)) * time.Millisecond)
	l.act()
	l.playResumes()
}

func (l *life) act() {
	roll := l.random.IntN(100)
	if len(l.open) == 0 || roll < 12 {
		l.openPane()
		return
	}
	pane := l.anyPane()
	switch c := l.runningIn(pane); {
	case roll < 16:
		l.crash()
	case roll < 17:
		l.note("quit")
		ask(l.desk, wire.KindQuit, wire.Target{})
		l.relaunch()
	case roll < 19:
		l.replaceServer()
	case roll < 23:
		l.note("mark")
		l.markLayout()
	case roll < 28:
		l.closePane(pane)
	case roll < 33:
		l.move(pane)
	case c == nil:
		l.startAgent(pane)
	case roll < 73:
		l.note("prompt in", pane)
		c.prompted = true
		c.agent.prompt()
	case roll < 85:
		l.clear(c)
	case roll < 93:
		l.note("quit in", pane)
		c.agent.exit(journal.Quit)
		c.over, c.agent = true, nil
	default:
		l.note("gasp in", pane)
		c.agent.exit(journal.Gasp)
		c.agent = nil
	}
}

func (l *life) anyPane() string { return l.open[l.random.IntN(len(l.open))] }

func (l *life) runningIn(pane string) *conversation {
	for _, c := range l.model {
		if c.pane == pane && c.agent != nil {
			return c
		}
	}
	return nil
}

func (l *life) listPanes() []wire.ListedPane {
	panes := l.panes()
	l.open = nil
	for _, p := range panes {
		l.open = append(l.open, p.ID)
	}
	return panes
}

// openPane opens one beside another, in the Dock, or in a new workspace.
func (l *life) openPane() {
	kind, spec := wire.KindNew, wire.NewPane{Dir: l.home}
	if len(l.open) > 0 && !l.oneIn(3) {
		kind, spec.Beside, spec.Dock = wire.KindSplit, l.anyPane(), l.oneIn(3)
	}
	pane := try(l.desk, kind, spec).ID // there may be no room
	l.note("open", pane)
	if l.closed[pane] {
		l.t.Fatalf("the id of closed pane %s is given out again", pane)
	}
	l.listPanes()
}

func (l *life) move(pane string) {
	to := restore.DockID
	if workspaces := ask(l.desk, wire.KindList, wire.Target{}).Listing.Workspaces; len(workspaces) > 0 && !l.oneIn(3) {
		to = workspaces[l.random.IntN(len(workspaces))].ID
	}
	l.note("move", pane, to)
	try(l.desk, wire.KindMove, wire.Target{Pane: pane, Workspace: to}) // there may be no room
	l.listPanes()
}

func (l *life) closePane(pane string) {
	l.note("close", pane)
	ask(l.desk, wire.KindClose, wire.Target{Pane: pane})
	l.closed[pane] = true
	dying := l.runningIn(pane)
	for _, c := range l.model {
		c.over = c.over || c.pane == pane
	}
	if !l.running() {
		l.relaunch()
		return
	}
	if dying != nil {
		dying.agent.hook(journal.Gasp)
		dying.agent = nil
	}
	l.listPanes()
}

// startAgent mostly resumes what the pane carries, but may start another beside it.
func (l *life) startAgent(pane string) {
	if !l.oneIn(4) && try(l.desk, wire.KindResume, wire.Target{Pane: pane}).Error == "" {
		l.note("resume in", pane)
		return
	}
	if l.machine.Pane(pane) == nil {
		l.note("focus", pane)
		ask(l.desk, wire.KindFocus, wire.Target{Pane: pane})
	}
	if p := l.machine.Pane(pane); p != nil && p.Role == machine.Shell {
		l.note("start in", pane)
		l.add(l.desk.startAgent(pane, "claude"))
	}
}

func (l *life) add(a *agent) { l.model[a.key.ID] = &conversation{pane: a.Pane, agent: a} }

// playResumes plays `paneward restore` wherever the server has started it.
func (l *life) playResumes() {
	for i := 0; i < len(l.open); i++ {
		pane := l.open[i]
		restore := l.resuming(pane)
		if restore == nil || l.claimed[restore] {
			continue
		}
		l.note("claim in", pane)
		l.claimed[restore] = true
		c := l.model[restore.Session.ID]
		if c.over || !c.prompted || c.agent != nil || c.pane != pane {
			l.t.Fatalf("pane %s resumes %s, which is %+v", pane, restore.Session.ID, c)
		}
		c.agent = l.claim(pane)
		if !l.oneIn(4) { // or else its first hook is still to come
			c.agent.hook(journal.Started)
		}
		i = -1 // its hook may have given an earlier pane its turn
	}
}

// clear delivers the goodbye before the new start, after it, or not at all.
func (l *life) clear(old *conversation) {
	order := l.random.IntN(3)
	l.note("clear in", old.pane, fmt.Sprint(order))
	if order == 0 {
		old.agent.hook(journal.Quit)
	}
	l.add(old.agent.begin("claude"))
	if order == 1 {
		old.agent.hook(journal.Quit)
	}
	old.over, old.agent = true, nil
}

// replaceServer kills the server alone. The next gives a pane of its own to each dead session that shared one.
func (l *life) replaceServer() {
	l.note("kill the server")
	l.killServer()
	l.launch()
	before := l.open
	for _, p := range l.listPanes() {
		if p.Agent != nil && !slices.Contains(before, p.ID) && l.model[p.Agent.SessionID].agent == nil {
			l.model[p.Agent.SessionID].pane = p.ID
		}
	}
	for _, c := range l.model {
		if c.agent != nil {
			c.agent.want(journal.Live)
		}
	}
}

// crash mostly loses some saves as well, so that the launch finds a layout that is older than the journal.
func (l *life) crash() {
	l.note("crash")
	l.powerCut()
	if !l.oneIn(3) {
		l.note("with an old layout")
		l.sql(`DELETE FROM current_snapshot; INSERT INTO current_snapshot SELECT * FROM marked`)
	}
	if l.db != nil && l.oneIn(20) {
		l.check(l.db.Close())
		l.db = nil
	}
	l.relaunch()
}

// relaunch checks what comes back, and then mostly answers the picker.
func (l *life) relaunch() {
	l.powerCut()
	for _, c := range l.model {
		c.agent = nil
	}
	l.launch()
	if l.compare() == 0 || l.oneIn(3) {
		return
	}
	key := []string{"\r", "\r", escape}[l.random.IntN(3)]
	l.note("answer", key)
	w := l.attach(80, 24)
	w.press(key)
	w.detach()
	l.listPanes()
}

func (l *life) compare() (offers int) {
	var want, offered, carried []string
	sharing := map[string]int{}
	for id, c := range l.model {
		if c.prompted && !c.over {
			want = append(want, id)
			sharing[c.pane]++
		}
	}
	var found []survey.Finding
	var layout snapshot.Layout
	l.inUpdate(func() {
		found, _ = l.server.ending.offer.Lost()
		layout = l.server.ending.mux.Snapshot()
	})
	for _, f := range found {
		s, c := f.Session, l.model[f.Session.ID]
		offered = append(offered, s.ID)
		if f.Obstacle != nil {
			l.t.Fatalf("%s cannot be resumed: %v", s.ID, f.Obstacle)
		}
		if c.pane != s.Pane && sharing[c.pane] == 1 {
			l.t.Fatalf("%s was alone in pane %s, and comes back in %s", s.ID, c.pane, s.Pane)
		}
		c.pane = s.Pane
	}
	for _, p := range l.listPanes() {
		if p.Agent != nil {
			carried = append(carried, p.Agent.SessionID)
		}
		if l.closed[p.ID] {
			l.t.Fatalf("closed pane %s is back", p.ID)
		}
	}
	for _, ids := range [][]string{want, offered, carried} {
		slices.Sort(ids)
	}
	if !slices.Equal(offered, want) || !slices.Equal(carried, want) {
		l.t.Fatalf("offered %v, of which panes carry %v; want %v", offered, carried, want)
	}
	if len(layout.Panes) > 0 {
		l.check(layout.Validate())
	}
	return len(offered)
}
