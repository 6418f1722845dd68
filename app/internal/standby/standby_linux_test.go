package standby

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStandby has an index of one conversation, at a path too long for a socket.
func newStandby(t *testing.T, stay time.Duration) Standby[string] {
	home := t.TempDir()
	place := search.Place{Host: hooks.Host{Home: home, StateDir: filepath.Join(home, "state")}, Path: filepath.Join(home, strings.Repeat("long", 40), "index.db")}
	path := filepath.Join(home, ".claude/projects/a/00000001-0000-4000-8000-000000000000.jsonl")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(`{"type":"user","message":{"role":"user","content":"hello there"},"entrypoint":"cli","cwd":"/shop"}`+"\n"), 0o600))
	must(t, place.Update())
	return Standby[string]{Place: place, Setup: 1, Stay: stay, Rows: func(_ *journal.Store, hits []search.Hit) (snippets []string, _ error) {
		for _, hit := range hits {
			snippets = append(snippets, hit.Snippet)
		}
		return snippets, nil
	}}
}

var hello = Question{Query: "hello", Limit: 1, Setup: 1}

// start returns once the standby has answered, with the way to wait for its end.
func start(t *testing.T, s Standby[string]) (ended <-chan error) {
	end := make(chan error, 1)
	go func() { end <- s.Serve() }()
	for {
		if a, ok := Ask[string](s.Place, hello); ok && slices.Equal(a.Rows, []string{"hello there"}) {
			return end
		} else if ok {
			t.Fatalf("it answers %+v", a)
		}
		select {
		case err := <-end:
			t.Fatalf("it has ended: %v", err)
		case <-time.After(time.Millisecond):
		}
	}
}

func TestAStandbyIsAloneAndMakesWayForAnotherSetup(t *testing.T) {
	s := newStandby(t, time.Hour)
	ended := start(t, s)
	must(t, s.Serve())
	if _, ok := Ask[string](s.Place, hello); !ok {
		t.Error("a second standby has taken the socket with it")
	}
	other := Question{Query: "hello", Limit: 1, Setup: 2}
	if a, ok := Ask[string](s.Place, other); ok {
		t.Errorf("it answers %+v", a)
	}
	next := start(t, s) // at once, as the command does
	must(t, <-ended)
	Ask[string](s.Place, other)
	must(t, <-next)
}

func TestAStandbyEndsWhenNobodyAsks(t *testing.T) {
	s := newStandby(t, time.Millisecond)
	must(t, s.Serve())
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(s.Place.Path), "*.sock")); len(left) > 0 {
		t.Errorf("it has left %v", left)
	}
}

func TestAStandbyEndsWithItsIndex(t *testing.T) {
	s := newStandby(t, time.Hour)
	ended := start(t, s)
	must(t, os.RemoveAll(filepath.Dir(s.Place.Path)))
	must(t, <-ended)
}

func TestASetupChangesWithWhatChangesTheResults(t *testing.T) {
	manifests, seen := t.TempDir(), map[Setup]bool{}
	setup := func(version string, env ...string) (Setup, bool) {
		return SetupOf(hooks.Host{Home: "/home/dev", Env: env}, wire.Build{Version: version}, manifests)
	}
	expect := func(isNew bool, version string, env ...string) {
		t.Helper()
		s, ok := setup(version, env...)
		if !ok || seen[s] == isNew {
			t.Errorf("with %s and %q it is %v, %v", version, env, s, ok)
		}
		seen[s] = true
	}
	expect(true, "v1")
	expect(false, "v1", "PWD=/shop")
	expect(true, "v2")
	expect(true, "v1", "CLAUDE_CONFIG_DIR=/work")
	must(t, os.WriteFile(filepath.Join(manifests, "mine.toml"), nil, 0o600))
	expect(true, "v1")
	if _, ok := setup("v1", "CLAUDE_CONFIG_DIR=work"); ok {
		t.Error("a store below the working folder can be shared")
	}
}
