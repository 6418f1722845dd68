//go:build torture

package torture

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// underTraffic changes the layout without rest, and strikes after the delay.
func (r *run) underTraffic(delay time.Duration, strike func()) {
	var over atomic.Bool
	var traffic sync.WaitGroup
	traffic.Go(func() {
		for !over.Load() {
			r.changeLayout()
		}
	})
	time.Sleep(delay)
	over.Store(true) // the command under way meets the kill
	strike()
	traffic.Wait()
}

func (r *run) changeLayout() {
	ask := func(args ...string) (string, bool) {
		result := r.Try(args...)
		if result.Code == 0 {
			r.commands++
		}
		return strings.TrimSpace(result.Stdout), result.Code == 0
	}
	opened := func(id string, ok bool) {
		if _, taken := r.open[id]; ok && (taken || r.closed[id]) {
			r.t.Errorf("the id %s was given out twice", id)
		} else if ok {
			r.open[id] = ""
		}
	}
	panes := slices.Sorted(maps.Keys(r.open))
	if len(panes) < 2 {
		opened(ask("new", "--", "claude"))
		return
	}
	pane, other := panes[r.random.IntN(len(panes))], panes[r.random.IntN(len(panes))]
	switch choice := r.random.IntN(8); {
	case choice == 0 || len(panes) >= mostPanes:
		delete(r.open, pane)
		r.closing[pane] = time.Now()
		_, r.closed[pane] = ask("close", pane)
	case choice == 1:
		opened(ask("new", "--", "claude"))
	case choice == 2:
		opened(ask("split", "--pane", pane))
	case choice == 3:
		name := fmt.Sprint("kept-", r.random.Uint32())
		if _, ok := ask("snapshots", "save", name); ok {
			r.snapshots = append(r.snapshots, name)
		}
	case choice < 6 && r.workspaces[other] != "":
		r.open[pane] = ""
		if _, ok := ask("move", pane, r.workspaces[other]); ok {
			r.open[pane] = r.workspaces[other]
		}
	default:
		ask("focus", pane)
	}
}
