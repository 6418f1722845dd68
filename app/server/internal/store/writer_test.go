package store

import (
	"testing"
	"time"
)

func TestABackupWaitsForALullButNotForEver(t *testing.T) {
	at := func(d time.Duration) time.Time { return time.Unix(0, 0).Add(d) }
	for name, c := range map[string]struct{ unbacked, restUntil, now, want time.Duration }{
		"the first write in a while":  {unbacked: time.Hour, now: time.Hour, want: backupLull},
		"writes with no lull":         {unbacked: time.Hour, now: time.Hour + backupLimit, want: 0},
		"a burst just after a launch": {now: backupLull, want: 0},
		"after a large backup":        {unbacked: time.Hour, now: time.Hour, restUntil: time.Hour + 30*time.Second, want: 30 * time.Second},
	} {
		w := writer{started: at(0), unbacked: at(c.unbacked), restUntil: at(c.restUntil)}
		if got := w.untilBackup(at(c.now)); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}
