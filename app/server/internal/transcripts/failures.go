package transcripts

import (
	"sync"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/journal"
)

// failures tells the user of each failure once, though every write of the agent's repeats it.
type failures struct {
	loop  *loop.Loop
	title string

	mu   sync.Mutex
	told map[journal.Key]string
}

func newFailures(l *loop.Loop, title string) *failures {
	return &failures{loop: l, title: title, told: map[journal.Key]string{}}
}

// note is for any goroutine but Update's. A nil error ends a failure.
func (f *failures) note(key journal.Key, err error) {
	if f.isNews(key, err) {
		f.loop.Post(func() { f.loop.Emit(change.TranscriptFailed{Title: f.title, Err: err}) })
	}
}

func (f *failures) isNews(key journal.Key, err error) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil {
		delete(f.told, key)
		return false
	}
	news := f.told[key] != err.Error()
	f.told[key] = err.Error()
	return news
}
