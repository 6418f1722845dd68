package transcripts

import (
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

func TestASessionThatEndsDuringAReviewIsNotLetGoByIt(t *testing.T) {
	host, l, log := hooks.Host{Home: t.TempDir(), StateDir: t.TempDir()}, loop.New(), slog.New(slog.DiscardHandler)
	db, _, err := journal.Open(host.StateDir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	st, _, err := store.Open(l, log, db, func(journal.Process) bool { return false }, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	files := Start(l, log, settings.Load(l, log, filepath.Join(host.Home, "config.toml"), host, nil), st, task.NewStore(host.Home, nil))
	defer files.Close(nil)
	inSnapshot := journal.Session{Key: journal.Key{Agent: "claude", ID: "one"}, Phase: journal.Interrupted, Resumable: true}
	files.Handle(change.SessionsChanged{Put: []journal.Session{inSnapshot}})

	files.beginReview()
	files.Handle(change.SessionsChanged{Put: []journal.Session{{Key: inSnapshot.Key, Phase: journal.Closed}}})
	files.finishReview([]journal.Session{inSnapshot}, nil)
	if !files.open[inSnapshot.Key] || !files.reviewing {
		t.Errorf("it has %v, and reviews again: %v", files.open, files.reviewing)
	}
}
