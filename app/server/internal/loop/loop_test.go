package loop

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
)

// trace is a listener and a settler that writes down its calls.
type trace struct {
	name   string
	calls  *[]string
	handle func(change.Change)
	settle func()
}

func (t trace) Handle(c change.Change) {
	*t.calls = append(*t.calls, fmt.Sprintf("%s %T", t.name, c))
	if t.handle != nil {
		t.handle(c)
	}
}

func (t trace) Settle() {
	*t.calls = append(*t.calls, t.name+" settles")
	t.settle()
}

func run(t *testing.T, test func(*testing.T, *Loop)) {
	synctest.Test(t, func(t *testing.T) {
		l := New()
		go func() {
			if err := l.Run(); err != nil {
				t.Error(err)
			}
		}()
		defer l.Close()
		test(t, l)
	})
}

func TestChangesComeAfterTheStepInOrderAndSettlersGoRoundUntilThereAreNone(t *testing.T) {
	run(t, func(t *testing.T, l *Loop) {
		var calls []string
		drawn := false
		first := trace{name: "first", calls: &calls, handle: func(c change.Change) {
			if _, ok := c.(change.LayoutEdited); ok {
				l.Emit(change.LayoutChanged{})
			}
		}}
		second := trace{name: "second", calls: &calls, settle: func() {
			if !drawn {
				drawn = true
				l.Emit(change.ChromeChanged{})
			}
		}}
		l.Post(func() {
			l.Listen(first, second)
			l.SettleWith(second)
			l.Emit(change.LayoutEdited{})
			calls = append(calls, "step ends")
		})
		synctest.Wait()
		want := []string{"step ends",
			"first change.LayoutEdited", "second change.LayoutEdited", "first change.LayoutChanged", "second change.LayoutChanged",
			"second settles", "first change.ChromeChanged", "second change.ChromeChanged", "second settles"}
		if !slices.Equal(calls, want) {
			t.Errorf("got %q\nwant %q", calls, want)
		}
	})
}

func TestSlowWorkHoldsUpNoOtherStep(t *testing.T) {
	run(t, func(t *testing.T, l *Loop) {
		var order []string
		l.Post(func() {
			l.Do(func() Step {
				time.Sleep(time.Second)
				return func() { order = append(order, "slow") }
			})
		})
		l.Post(func() { order = append(order, "quick") })
		time.Sleep(2 * time.Second)
		synctest.Wait()
		if want := []string{"quick", "slow"}; !slices.Equal(order, want) {
			t.Errorf("got %q, want %q", order, want)
		}
	})
}

func TestAfterTheEndAnOfferIsRefused(t *testing.T) {
	run(t, func(t *testing.T, l *Loop) {
		l.Post(l.End)
		<-l.Ended()
		outcome := make(chan string, 2)
		l.Post(func() { outcome <- "posted" })
		l.Offer(func() { outcome <- "taken" }, func() { outcome <- "refused" })
		if got := <-outcome; got != "refused" {
			t.Errorf("a late step was %s", got)
		}
	})
}
