package restore_test

import (
	"database/sql"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

// conversation is all that the model knows of a session.
type conversation struct {
	pane     string
	prompted bool
	over     bool            // the user quit it, moved on, or closed its pane
	process  journal.Process // zero if it has none
}

// history is one user's life with paneward, lived twice: in the model, and in
// the real journal, snapshots and restore, driven as the server drives them.
type history struct {
	t      *testing.T
	random *rand.Rand
	steps  []string
	now    time.Time
	pids   int

	model  map[string]*conversation
	closed map[string]bool

	dir     string
	store   *journal.Store
	saver   *snapshot.Saver
	state   *journal.State
	layout  snapshot.Layout
	unsaved []journal.Change
}

func TestAfterEveryCrashExactlyTheOpenConversationsAreOffered(t *testing.T) {
	const histories, shards, length = 1000, 4, 30
	for shard := range shards {
		t.Run(fmt.Sprint(shard), func(t *testing.T) {
			t.Parallel()
			h := &history{t: t, dir: quickFolder(t)}
			h.open()
			defer func() { h.check(h.store.Close()) }()
			for seed := shard; seed < histories; seed += shards {
				h.startOver(seed)
				for range length {
					h.step()
				}
				h.crash()
			}
		})
	}
}

// quickFolder is in memory where that can be had, since the journal syncs every commit.
func quickFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "paneward")
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// startOver empties the database, which is far quicker than making another.
func (h *history) startOver(seed int) {
	*h = history{t: h.t, dir: h.dir, store: h.store, random: rand.New(rand.NewPCG(uint64(seed), 0)), steps: []string{fmt.Sprint("seed ", seed)},
		now: time.Unix(1_800_000_000, 0), model: map[string]*conversation{}, closed: map[string]bool{}}
	h.check(h.store.Write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM events; DELETE FROM sessions; DELETE FROM closed_panes;
			DELETE FROM current_snapshot; DELETE FROM snapshots; UPDATE store SET highest_pane = 0`)
		return err
	}))
	h.launch()
}

func (h *history) check(err error) {
	h.t.Helper()
	if err != nil {
		h.fail("%v", err)
	}
}

func (h *history) fail(format string, args ...any) {
	h.t.Helper()
	h.t.Fatalf("%s\nafter %q", fmt.Sprintf(format, args...), h.steps)
}

func (h *history) step() {
	h.now = h.now.Add(time.Duration(1+h.random.IntN(20_000)) * time.Millisecond)
	roll := h.random.IntN(100)
	if len(h.layout.Panes) == 0 || roll < 12 {
		h.openPane()
		return
	}
	pane := h.layout.Panes[h.random.IntN(len(h.layout.Panes))].ID
	switch id := h.runningIn(pane); {
	case roll < 16:
		h.crash()
	case roll < 17:
		h.quitPaneward()
	case roll < 21:
		h.save()
	case roll < 27:
		h.closePane(pane)
	case roll < 33:
		h.move(pane)
	case id == "":
		h.startAgent(pane)
	case roll < 73:
		h.model[id].prompted = true
		h.report(journal.Prompted, id)
	case roll < 85:
		h.clear(id)
	case roll < 93:
		h.report(journal.Quit, id)
		h.model[id].over = true
		h.exit(id)
	default:
		h.report(journal.Gasp, id)
		h.exit(id)
	}
}

func (h *history) runningIn(pane string) string {
	for id, c := range h.model {
		if c.pane == pane && c.process.PID != 0 {
			return id
		}
	}
	return ""
}

func (h *history) alive(p journal.Process) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(h.model)), func(c *conversation) bool { return c.process == p })
}

func (h *history) record(e journal.Event) {
	e.At = h.now
	h.steps = append(h.steps, fmt.Sprint(e.Kind, " ", e.ID, " ", e.Pane))
	h.unsaved = append(h.unsaved, h.state.Record(e, h.alive)...)
}

func (h *history) report(kind journal.Kind, id string) {
	c := h.model[id]
	h.record(journal.Event{Kind: kind, Key: journal.Key{Agent: "claude", ID: id}, Pane: c.pane, Owner: c.process})
}

func (h *history) exit(id string) {
	h.report(journal.Exited, id)
	h.model[id].process = journal.Process{}
}

func (h *history) begin(c conversation) {
	id := fmt.Sprint("c", len(h.model))
	h.model[id] = &c
	h.report(journal.Started, id)
}

// startAgent mostly resumes what the pane carries, but may start another beside it.
func (h *history) startAgent(pane string) {
	h.pids++
	process := journal.Process{PID: h.pids, Start: 1}
	s, carries := h.state.Carried(pane)
	if !carries || h.random.IntN(4) == 0 {
		h.saver.Release()
		h.begin(conversation{pane: pane, process: process})
		return
	}
	h.model[s.ID].process = process
	h.report(journal.Claimed, s.ID)
	if h.random.IntN(4) > 0 { // or else its first hook is still to come
		h.report(journal.Started, s.ID)
	}
}

// clear delivers the goodbye before the new start, after it, or not at all.
func (h *history) clear(id string) {
	old, order := h.model[id], h.random.IntN(3)
	if order == 0 {
		h.report(journal.Quit, id)
	}
	h.begin(conversation{pane: old.pane, process: old.process})
	if order == 1 {
		h.report(journal.Quit, id)
	}
	old.over, old.process = true, journal.Process{}
}

func (h *history) openPane() {
	pane := restore.NewPaneID(&h.layout.NextPane)
	h.steps = append(h.steps, "open "+pane)
	if h.closed[pane] {
		h.fail("the id of closed pane %s is given out again", pane)
	}
	h.place(pane)
}

func (h *history) move(pane string) {
	h.steps = append(h.steps, "move "+pane)
	h.layout = h.layout.Without(func(id string) bool { return id == pane })
	h.place(pane)
}

// place puts a pane in some workspace, in a new one, or in the Dock.
func (h *history) place(pane string) {
	h.saver.Release()
	l := &h.layout
	l.Panes, l.Workspaces = append(slices.Clone(l.Panes), snapshot.Pane{ID: pane}), slices.Clone(l.Workspaces)
	switch at := h.random.IntN(len(l.Workspaces) + 2); {
	case at < len(l.Workspaces):
		l.Workspaces[at].Tree = split.Join(split.Row, 0.5, l.Workspaces[at].Tree, split.Leaf(pane))
	case at == len(l.Workspaces):
		l.Workspaces = append(l.Workspaces, snapshot.Workspace{ID: restore.NewWorkspaceID(&l.NextWorkspace), Tree: split.Leaf(pane)})
	default:
		l.Dock.Tree = split.Join(split.Row, 0.5, l.Dock.Tree, split.Leaf(pane))
	}
}

func (h *history) closePane(pane string) {
	h.saver.Release()
	h.record(journal.Event{Kind: journal.PaneClosed, Pane: pane})
	h.layout, h.closed[pane] = h.layout.Without(func(id string) bool { return id == pane }), true
	if id := h.runningIn(pane); id != "" {
		h.report(journal.Gasp, id)
		h.exit(id)
	}
	for _, c := range h.model {
		c.over = c.over || c.pane == pane
	}
}

func (h *history) commit() {
	h.check(h.store.Commit(h.unsaved...))
	h.unsaved = nil
}

// save is rare, so most crashes find a layout that is older than the journal.
func (h *history) save() {
	h.steps = append(h.steps, "save")
	h.commit()
	saved := h.layout
	saved.Panes, saved.Emptied = slices.Clone(saved.Panes), len(saved.Panes) == 0
	for i, p := range saved.Panes {
		s, _ := h.state.Carried(p.ID)
		saved.Panes[i].Session = s.Key
	}
	_, err := h.saver.Save(saved, h.now)
	h.check(err)
}

func (h *history) quitPaneward() {
	for _, p := range h.layout.Panes {
		if id := h.runningIn(p.ID); id != "" {
			h.report(journal.Suspended, id)
			h.report(journal.Quit, id)
		}
	}
	h.save()
	h.crash()
}

// crash keeps what the journal acknowledged, and forgets all else.
func (h *history) crash() {
	h.steps = append(h.steps, "crash")
	h.commit()
	for _, c := range h.model {
		c.process = journal.Process{}
	}
	if h.random.IntN(20) == 0 { // opening costs more than all the rest
		h.check(h.store.Close())
		h.open()
	}
	h.launch()
	h.compare()
}

func (h *history) open() {
	var err error
	h.store, _, err = journal.Open(h.dir)
	h.check(err)
}

func (h *history) launch() {
	start, err := snapshot.NewStore(h.store).Begin(h.now)
	h.check(err)
	h.state, err = h.store.Load()
	h.check(err)
	h.saver = start.Saver
	h.layout, h.unsaved = restore.Reconcile(start.Layout, h.state, h.alive, h.now)
}

func (h *history) compare() {
	var want, offered, carried []string
	sharing := map[string]int{}
	for id, c := range h.model {
		if c.prompted && !c.over {
			want = append(want, id)
			sharing[c.pane]++
		}
	}
	for _, s := range restore.Candidates(h.state) {
		offered = append(offered, s.ID)
		if c := h.model[s.ID]; c.pane != s.Pane && sharing[c.pane] == 1 {
			h.fail("%s was alone in pane %s, and comes back in %s", s.ID, c.pane, s.Pane)
		}
		h.model[s.ID].pane = s.Pane
	}
	for _, p := range h.layout.Panes {
		if s, ok := h.state.Carried(p.ID); ok {
			carried = append(carried, s.ID)
		}
		if h.closed[p.ID] {
			h.fail("closed pane %s is back", p.ID)
		}
	}
	for _, ids := range [][]string{want, offered, carried} {
		slices.Sort(ids)
	}
	if !slices.Equal(offered, want) || !slices.Equal(carried, want) {
		h.fail("offered %v, of which panes carry %v; want %v", offered, carried, want)
	}
	if len(h.layout.Panes) > 0 {
		h.check(h.layout.Validate())
	}
}
