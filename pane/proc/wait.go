package proc

import (
	"context"
	"time"
)

// pollEvery paces the fallback for systems that cannot announce an exit.
const pollEvery = 250 * time.Millisecond

// Wait blocks until the process has ended and returns nil, or until ctx is
// done and returns its error. It costs neither CPU nor a thread, and it does
// not collect a child's status.
func Wait(ctx context.Context, id ID) error {
	if !Alive(id) || awaitExit(ctx, id) {
		return nil
	}
	return pollExit(ctx, id)
}

func pollExit(ctx context.Context, id ID) error {
	for Alive(id) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollEvery):
		}
	}
	return nil
}
