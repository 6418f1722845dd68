package server

import (
	"database/sql"
	"encoding/json"
	"log/slog"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine/fake"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// desk is one user's computer: the real server and database, on a fake machine
// and fake time. Each of its steps returns when the server has nothing left to do.
type desk struct {
	t       *testing.T
	home    string
	dir     statedir.Dir
	machine *fake.Machine
	db      *journal.Store // nil while closed
	server  *server        // nil while none runs
	stopped chan error
	ids     int
}

// atDesk runs a test with a server launched.
func atDesk(t *testing.T, test func(*desk)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		d := &desk{t: t, home: quickFolder(t), machine: fake.New(t)}
		var err error
		d.dir, err = statedir.Resolve(func(name string) string { return map[string]string{statedir.EnvVar: d.home + "/state"}[name] })
		d.check(err)
		defer d.leave()
		d.launch()
		test(d)
	})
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

func (d *desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) pass(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func (d *desk) openDB() {
	if d.db == nil {
		var err error
		d.db, _, err = journal.Open(d.dir.Path)
		d.check(err)
	}
}

func (d *desk) launch() {
	d.openDB()
	w := world{log: slog.New(slog.DiscardHandler), dir: d.dir, host: hooks.Host{Home: d.home}, configPath: d.home + "/config.toml",
		started: time.Now(), machine: d.machine, keeper: d.machine, left: d.machine.Handover()}
	l := loop.New()
	st, past, err := store.Open(l, w.log, d.db, d.machine.Alive, w.started)
	d.check(err)
	s, stopped := launch(w, l, st, past), make(chan error, 1)
	d.server, d.stopped = s, stopped
	go func() { stopped <- s.run(func() {}) }()
	synctest.Wait()
}

// running reports whether the server has not ended by itself, as on a quit.
func (d *desk) running() bool {
	synctest.Wait()
	select {
	case err := <-d.stopped:
		d.check(err)
		d.server, d.db = nil, nil // it has closed that
	default:
	}
	return d.server != nil
}

// killServer leaves the panes running. The database stays open, as opening costs more than all the rest.
func (d *desk) killServer() {
	if !d.running() {
		return
	}
	d.server.loop.Close()
	d.check(<-d.stopped)
	d.server.tui.Finish(wire.Message{})
	d.check(d.server.ending.store.Finish(journal.Crashed)) // ends its writer, which has nothing left
	d.server = nil
}

func (d *desk) powerCut() {
	d.killServer()
	d.machine.PowerCut()
	d.pass(time.Millisecond)
}

func (d *desk) crash() {
	d.powerCut()
	d.launch()
}

func (d *desk) restart() {
	ask(d, wire.KindRestart, wire.Build{Path: "paneward"})
	if d.running() {
		d.t.Fatal("the server did not make way")
	}
	d.pass(time.Millisecond)
	d.launch()
}

func (d *desk) leave() {
	d.powerCut()
	d.pass(time.Minute) // for whatever still sleeps
	if d.db != nil {
		d.check(d.db.Close())
	}
}

// configure replaces config.toml, and has the server read it.
func (d *desk) configure(text string) {
	d.check(os.WriteFile(d.home+"/config.toml", []byte(text), 0o600))
	d.inUpdate(d.server.settings.Reload)
}

// inUpdate is for a look at the server's state.
func (d *desk) inUpdate(look func()) {
	d.server.loop.Post(look)
	synctest.Wait()
}

func try[Body any](d *desk, kind wire.Kind, body Body) wire.Reply {
	d.t.Helper()
	answers := make(chan wire.Message, 1)
	d.server.api.Serve(wire.Encode(kind, body), func(answer wire.Message) { answers <- answer }, nil)
	reply, err := wire.Decode[wire.Reply](<-answers)
	d.check(err)
	synctest.Wait()
	return reply
}

func ask[Body any](d *desk, kind wire.Kind, body Body) wire.Reply {
	d.t.Helper()
	reply := try(d, kind, body)
	if reply.Error != "" {
		d.t.Fatalf("%s: %s", kind, reply.Error)
	}
	return reply
}

func (d *desk) newWorkspace(command ...string) (pane string) {
	return ask(d, wire.KindNew, wire.NewPane{Dir: d.home, Command: command}).ID
}

func (d *desk) send(pane, text string) {
	ask(d, wire.KindSend, wire.Send{Pane: pane, Text: []byte(text)})
}

func (d *desk) panes() []wire.ListedPane {
	listing := ask(d, wire.KindList, wire.Target{}).Listing
	var panes []wire.ListedPane
	for _, w := range listing.Workspaces {
		panes = append(panes, w.Panes...)
	}
	return append(panes, listing.Dock...)
}

// wantPanes compares every pane's state, in order.
func (d *desk) wantPanes(want ...string) {
	d.t.Helper()
	var got []string
	for _, p := range d.panes() {
		got = append(got, p.State)
	}
	if !slices.Equal(got, want) {
		d.t.Fatalf("the panes are %q, want %q", got, want)
	}
}

// saved is the layout on disk.
func (d *desk) saved() (saved snapshot.Layout) {
	d.check(d.db.Read(func(tx *sql.Tx) error {
		var body []byte
		if err := tx.QueryRow(`SELECT body FROM current_snapshot`).Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, &saved)
	}))
	return saved
}
