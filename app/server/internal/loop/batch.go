package loop

import (
	"sync"
	"time"
)

const (
	batchEvery = 50 * time.Millisecond
	// batchBurst is how many steps may come in quick succession before any has to wait.
	batchBurst = 20
	// largestBatch is where a sender waits for Update, as it does with Post.
	largestBatch = 256
)

// Batcher is Post for steps that may come in floods, such as the titles and statuses of thirty busy agents.
// A few run at once. Beyond that they share an Update, and so a scene, twenty times a second. All keep their order.
type Batcher struct {
	loop *Loop

	mu        sync.Mutex
	waiting   []Step
	busyUntil time.Time
}

// NewBatcher is for before the loop runs. What waits in it runs before an Offer or a Call, and before the loop ends.
func NewBatcher(l *Loop) *Batcher {
	b := &Batcher{loop: l}
	l.batchers = append(l.batchers, b)
	return b
}

// Post is for any goroutine but Update's.
func (b *Batcher) Post(step Step) {
	switch count, wait := b.add(step); {
	case count == 1 && wait > 0:
		b.loop.After(wait, b.Flush)
	case count == 1, count >= largestBatch:
		b.loop.Post(b.Flush)
	}
}

// add returns how many steps wait now and, if this is the first, for how long.
func (b *Batcher) add(step Step) (count int, wait time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting = append(b.waiting, step); len(b.waiting) == 1 {
		owed := min(max(time.Until(b.busyUntil), 0), batchBurst*batchEvery) + batchEvery
		b.busyUntil, wait = time.Now().Add(owed), owed-batchBurst*batchEvery
	}
	return len(b.waiting), wait
}

func (b *Batcher) empty() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.waiting) == 0
}

// Flush runs the waiting steps, each after the changes of the one before. It is for a step that
// must not overtake them. As with Drain, a listener must not call it.
func (b *Batcher) Flush() {
	b.mu.Lock()
	steps := b.waiting
	b.waiting = nil
	b.mu.Unlock()
	for _, step := range steps {
		step()
		b.loop.Drain()
	}
}
