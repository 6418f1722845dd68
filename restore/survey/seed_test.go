package survey

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/snapshot"
)

// deadProcess is from another boot.
var deadProcess = journal.Process{PID: 7, Start: 1, Boot: "earlier"}

var oldPane = journal.TmuxPane(deadProcess, "%0")

func ownProcess(t *testing.T) journal.Process {
	t.Helper()
	info, err := proc.Lookup(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	return journal.Process(info.ID)
}

// captured is conversation n, prompted in the old pane at that hour.
func captured(n, hour int, phase journal.Phase, owner journal.Process) journal.Session {
	return journal.Session{Key: numbered(n), Phase: phase, Resumable: true, Seat: journal.Seat{Pane: oldPane, Owner: owner}, Seated: oClock(hour)}
}

// offered is the number of the conversation, "?" for a lost id or "" for none, and whether it still runs.
func offered(s Seeding) string {
	text := ""
	if s.Session.Resumable {
		text = s.Session.ID[:1]
	}
	if s.Running.PID != 0 {
		text += " running"
	}
	return text
}

func TestSeedingTakesTheLatestWordOnAPaneOfATmuxThatHasGone(t *testing.T) {
	self := ownProcess(t)
	recorded := snapshot.Record{Key: numbered(1), Owner: deadProcess, Started: oClock(8)}
	with := func(change func(*snapshot.Record)) snapshot.Record {
		record := recorded
		change(&record)
		return record
	}
	unprompted := captured(3, 10, journal.Live, deadProcess)
	unprompted.Resumable = false
	silent := unprompted
	silent.Key, silent.Silent = numbered(9), true
	nextDoor := captured(2, 9, journal.Live, deadProcess)
	nextDoor.Pane = journal.TmuxPane(self, "%0")
	type sessions = []journal.Session

	for name, c := range map[string]struct {
		record   snapshot.Record
		captures sessions
		want     string
	}{
		"no agent":                         {snapshot.Record{}, nil, ""},
		"the record alone":                 {recorded, nil, "1"},
		"an ended record":                  {with(func(r *snapshot.Record) { r.Ended = true }), nil, ""},
		"an unprompted record":             {with(func(r *snapshot.Record) { r.Unprompted = true }), nil, ""},
		"prompted since the import":        {with(func(r *snapshot.Record) { r.Unprompted, r.Key = true, numbered(9) }), nil, "9"},
		"a record whose agent runs":        {with(func(r *snapshot.Record) { r.Owner = self }), nil, "1 running"},
		"a lost id with a match":           {with(func(r *snapshot.Record) { r.ID = "" }), nil, "?"},
		"a lost id, matched too long ago":  {with(func(r *snapshot.Record) { r.ID, r.Started = "", oClock(12) }), nil, ""},
		"the last of two captures":         {recorded, sessions{captured(2, 9, journal.Live, deadProcess), captured(1, 8, journal.Ended, deadProcess)}, "2"},
		"a capture that was quit":          {recorded, sessions{captured(2, 9, journal.Ended, deadProcess)}, ""},
		"cleared and not prompted again":   {recorded, sessions{captured(1, 8, journal.Ended, deadProcess), unprompted}, ""},
		"a prompt that no hook told of":    {recorded, sessions{silent}, "9"},
		"a capture that runs":              {recorded, sessions{captured(2, 9, journal.Live, self)}, "2 running"},
		"in the middle of a clear":         {with(func(r *snapshot.Record) { r.Owner = self }), sessions{captured(1, 8, journal.Ended, self)}, "1 running"},
		"a capture of an earlier agent":    {recorded, sessions{captured(2, 5, journal.Interrupted, journal.Process{PID: 6})}, "1"},
		"the same pane id, another server": {recorded, sessions{nextDoor}, "1"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, c.captures...)
			d.converse(9, 9, 10, "")
			c.record.Launch.Dir = d.project
			queued := snapshot.Import{Source: "tmux", Origin: filepath.Join(d.host.Home, "socket"), ForeignID: oldPane, Record: c.record}
			if got, err := Seed(d.host, "p1", queued, c.captures, d.state.Session); err != nil || offered(got) != c.want {
				t.Errorf("got %q, %v; want %q", offered(got), err, c.want)
			}
		})
	}
}

func TestSeedingRereadsAFileAndYieldsToTheJournal(t *testing.T) {
	d := newDesk(t, journal.Session{Key: numbered(3), Phase: journal.Ended})
	path := filepath.Join(d.host.Home, "app-state.json")
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	holding := func(n int) string {
		return fmt.Sprintf(`{"tabsState":{"tabs":[{"id":"t","layout":"a"}],"panes":{"a":{"id":"a","tabId":"t","type":"terminal"}}},
"v1AgentSessions":{"a":{"agentId":"claude","agentSessionId":%q,"prompted":true}}}`, numbered(n).ID)
	}
	save(holding(1))
	result, err := importer.Read(d.host, "superset", path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		text, want string
		fails      bool
	}{
		{holding(2), "2", false},
		{holding(3), "", false},
		{holding(2)[:40], "", true},
		{`{"tabsState":{"tabs":[]}}`, "1", false},
	} {
		save(c.text)
		if got, err := Seed(d.host, "p1", *result.Layout.Panes[0].Import, nil, d.state.Session); offered(got) != c.want || (err != nil) != c.fails {
			t.Errorf("from %s: got %q, %v; want %q", c.text, offered(got), err, c.want)
		}
	}
}

func TestWhatADaemonJournaledWithNoPaneCanBeAnImportedPanes(t *testing.T) {
	for pane, want := range map[string]int{"": 1, "p7": 0} {
		known := captured(9, 9, journal.Live, deadProcess)
		known.Pane = pane
		d := newDesk(t, known)
		d.converse(9, 9, 10, "")
		record := snapshot.Record{Key: journal.Key{Agent: "claude"}, Owner: journal.Process{PID: 6}, Launch: journal.Launch{Dir: d.project}}
		if got := fromRecord(d.host, "p1", record, d.state.Session); len(got.Unplaced) != want || len(offered(got)) != want {
			t.Errorf("with the conversation in pane %q: got %+v", pane, got)
		}
	}
}

func TestASummaryCountsWhatOnlyHooksKnow(t *testing.T) {
	queued := snapshot.Import{ForeignID: oldPane, Record: snapshot.Record{Key: journal.Key{Agent: "claude"}}}
	result := importer.Result{Layout: snapshot.Layout{Panes: []snapshot.Pane{{Import: &queued}}}}
	for phase, want := range map[journal.Phase]int{journal.Live: 1, journal.Ended: 0} {
		if got := WithCaptures(result, []journal.Session{captured(1, 9, phase, deadProcess)}).Conversations(); got != want {
			t.Errorf("a %s capture counts as %d", phase, got)
		}
	}
	if result.Layout.Panes[0].Import.Record.ID != "" {
		t.Error("the queue entry was changed")
	}
}

func TestACaptureIsStrandedOnceItsAgentAndPaneHaveGone(t *testing.T) {
	got := Stranded([]journal.Session{captured(1, 9, journal.Live, ownProcess(t)), captured(2, 9, journal.Live, deadProcess)})
	if len(got) != 1 || got[0].Key != numbered(2) {
		t.Errorf("got %+v, want only the dead one", got)
	}
}
