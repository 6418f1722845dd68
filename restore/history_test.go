package restore

import (
	"testing"

	"github.com/paneward/paneward/journal"
)

func TestHistoryBringsBackNoSessionThatAPaneCarries(t *testing.T) {
	for _, c := range []struct {
		phase            journal.Phase
		paneExists, want bool
	}{
		{journal.Live, true, false}, {journal.Live, false, false},
		{journal.Interrupted, true, false}, {journal.Interrupted, false, true},
		{journal.Ended, true, true}, {journal.Closed, false, true},
	} {
		if got := Returns(journal.Session{Phase: c.phase, Resumable: true}, c.paneExists); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
