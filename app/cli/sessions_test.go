package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/journal"
)

func TestALongListOfSessionsHasEachOnceInOrder(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv(statedir.EnvVar, dir)
	store, _, err := journal.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	want, change := []string{"ID"}, journal.Change{Event: journal.Event{Kind: journal.Prompted}}
	for n := range 450 {
		key := journal.Key{Agent: "claude", ID: fmt.Sprint("chat", n)}
		change.Put = append(change.Put, journal.Session{Key: key, Phase: journal.Ended, Resumable: true, LastActive: time.Now().Add(-time.Duration(n) * time.Minute)})
		want = append(want, key.ID)
	}
	if err := errors.Join(store.Commit(change), store.Close()); err != nil {
		t.Fatal(err)
	}

	var out strings.Builder
	root := Root()
	root.SetOut(&out)
	root.SetArgs([]string{"sessions"})
	err = root.Execute()
	var got []string
	for line := range strings.Lines(out.String()) {
		got = append(got, strings.Fields(line)[1])
	}
	if !slices.Equal(got, want) || err != nil {
		t.Errorf("it lists %q, %v", got, err)
	}
}
