package journal

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// story tells a State what happened, one second per event.
type story struct {
	t *testing.T
	*State
	now time.Time
}

func newStory(t *testing.T) *story {
	return &story{t, NewState(nil, nil), time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)}
}

func chat(id string) Key    { return Key{Agent: "claude", ID: id} }
func process(n int) Process { return Process{PID: n, Start: 1, Boot: "boot"} }

// from is an event about id from process n in pane.
func from(kind Kind, id string, n int, pane string) Event {
	e := Event{Kind: kind, Key: chat(id), Pane: pane}
	if n != 0 {
		e.Owner = process(n)
	}
	return e
}

func (s *story) tell(events ...Event) (changed bool) {
	for _, e := range events {
		s.now = s.now.Add(time.Second)
		if e.At.IsZero() {
			e.At = s.now
		}
		_, changed = s.Apply(e)
	}
	return changed
}

func (s *story) talk(id string, n int, pane string) {
	s.tell(from(Started, id, n, pane), from(Prompted, id, n, pane))
}

func (s *story) expect(id string, phase Phase, pane string) Session {
	s.t.Helper()
	got, _ := s.Session(chat(id))
	if got.Phase != phase || got.Pane != pane {
		s.t.Fatalf("%s is %q in %q, want %q in %q", id, got.Phase, got.Pane, phase, pane)
	}
	return got
}

func TestHowASessionEnds(t *testing.T) {
	exit, typedExit := from(Exited, "a", 1, ""), from(Exited, "a", 1, "")
	typedExit.Typed = true
	silent := from(Active, "a", 1, "p1")
	silent.Silent = true
	bye := func(kind Kind) Event { return from(kind, "a", 1, "p1") }
	for name, c := range map[string]struct {
		events []Event
		want   Phase
	}{
		"quit":                          {[]Event{bye(Quit), exit}, Ended},
		"quit heard after the exit":     {[]Event{exit, bye(Quit)}, Ended},
		"quit from an orphaned hook":    {[]Event{from(Quit, "a", 0, "")}, Ended},
		"gasp, even after typing":       {[]Event{bye(Gasp), typedExit}, Interrupted},
		"killed, even after typing":     {[]Event{typedExit}, Interrupted},
		"farewell alone":                {[]Event{bye(Farewell)}, Live},
		"farewell and exit":             {[]Event{bye(Farewell), exit}, Interrupted},
		"farewell after typing":         {[]Event{bye(Farewell), typedExit}, Ended},
		"farewell of an earlier turn":   {[]Event{bye(Farewell), bye(Prompted), typedExit}, Interrupted},
		"silent agent":                  {[]Event{silent, exit}, Interrupted},
		"silent agent after typing":     {[]Event{silent, typedExit}, Ended},
		"goodbye of another process":    {[]Event{from(Quit, "a", 2, "p1")}, Live},
		"goodbye for another id":        {[]Event{from(Quit, "b", 1, "p1")}, Live},
		"goodbye of another agent":      {[]Event{{Kind: Quit, Key: Key{"codex", "a"}, Owner: process(1)}}, Live},
		"closed, then its gasp":         {[]Event{{Kind: PaneClosed, Pane: "p1"}, bye(Gasp), exit}, Closed},
		"closed, then a late prompt":    {[]Event{{Kind: PaneClosed, Pane: "p1"}, bye(Prompted)}, Closed},
		"closed behind its banner":      {[]Event{exit, {Kind: PaneClosed, Pane: "p1"}}, Closed},
		"suspended, then its goodbye":   {[]Event{bye(Suspended), bye(Quit), bye(Active), typedExit}, Interrupted},
		"dismissed":                     {[]Event{exit, bye(Dismissed)}, Ended},
		"an echo from the dead process": {[]Event{exit, bye(Active)}, Interrupted},
		"an echo from its orphan":       {[]Event{exit, from(Active, "a", 2, ""), from(Farewell, "a", 2, "")}, Interrupted},
		"suspended, then that echo":     {[]Event{bye(Suspended), exit, from(Active, "a", 2, "")}, Interrupted},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			s.talk("a", 1, "p1")
			s.tell(c.events...)
			s.expect("a", c.want, "p1")
		})
	}
}

func TestAnInterruptedSessionThatGoesOnOutsideLeavesItsPane(t *testing.T) {
	for kind, after := range map[Kind]time.Duration{Started: 0, Prompted: 0, Active: afterglow} {
		s := newStory(t)
		s.talk("a", 1, "p1")
		s.tell(from(Exited, "a", 1, ""))
		s.now = s.now.Add(after)
		s.tell(from(kind, "a", 2, ""))
		s.expect("a", Live, "")
	}
}

func TestAGoodbyeBindsNothing(t *testing.T) {
	for _, kind := range []Kind{Quit, Gasp, Farewell} {
		if s := newStory(t); s.tell(from(kind, "a", 1, "p1")) || s.Knows(chat("a")) {
			t.Errorf("%s made a session", kind)
		}
	}
}

func TestANewIDReplacesTheOldInEitherOrder(t *testing.T) {
	bye, hello := from(Quit, "a", 1, "p1"), from(Started, "b", 1, "p1")
	for _, events := range [][]Event{{bye, hello}, {hello, bye}, {hello}, {hello, from(Active, "a", 1, "p1")}} {
		s := newStory(t)
		first := from(Prompted, "a", 1, "p1")
		first.Mode, first.Launch = "plan", Launch{Dir: "/shop", Argv: []string{"claude", "--effort", "low"}}
		s.tell(first)
		s.tell(events...)
		s.expect("a", Ended, "p1")
		if b := s.expect("b", Live, "p1"); b.Mode != "plan" || !reflect.DeepEqual(b.Launch, first.Launch) || b.Resumable {
			t.Errorf("the new conversation is %+v", b)
		}
	}
}

func TestADelayedEventDoesNotUndoANewerID(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	late := from(Prompted, "a", 1, "p1")
	late.At = s.now
	s.tell(from(Started, "b", 1, "p1"), late)
	s.expect("a", Ended, "p1")
	s.expect("b", Live, "p1")
}

func TestAPromptReturnsToAnEarlierConversation(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	s.talk("b", 1, "p1")
	s.tell(from(Prompted, "a", 1, "p1"))
	s.expect("a", Live, "p1")
	s.expect("b", Ended, "p1")
}

func TestADaemonsConversationsDoNotReplaceEachOther(t *testing.T) {
	s := newStory(t)
	a, b := from(Prompted, "a", 1, ""), from(Prompted, "b", 1, "")
	a.Shared, b.Shared = true, true
	s.tell(a, b)
	s.expect("a", Live, "")
	s.expect("b", Live, "")
}

func TestActivityJustAfterAQuitDoesNotReviveButAStartDoes(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	s.tell(from(Quit, "a", 1, "p1"), from(Active, "a", 1, "p1"), from(Prompted, "a", 1, "p1"))
	s.expect("a", Ended, "p1")
	s.tell(from(Started, "a", 2, "p2"))
	s.expect("a", Live, "p2")

	s.tell(from(Quit, "a", 2, "p2"))
	s.now = s.now.Add(afterglow)
	s.tell(from(Active, "a", 2, "p2"))
	s.expect("a", Live, "p2")
}

func TestOnlyAConversationWithHistoryIsOpenAfterItsDeath(t *testing.T) {
	s := newStory(t)
	fork := from(Started, "fork", 2, "p2")
	fork.HasHistory = true
	s.tell(from(Started, "empty", 1, "p1"), fork, from(Exited, "empty", 1, ""), from(Exited, "fork", 2, ""))
	if _, carried := s.Carried("p1"); carried {
		t.Error("a never-prompted session is carried")
	}
	if got, _ := s.Carried("p2"); got.ID != "fork" {
		t.Errorf("p2 carries %q", got.ID)
	}
}

func TestClosingOneOfTwoPanesKeepsTheSession(t *testing.T) {
	for closed, kept := range map[string]string{"p1": "p2", "p2": "p1"} {
		s := newStory(t)
		s.talk("a", 1, "p1")
		s.talk("a", 2, "p2")
		s.tell(Event{Kind: PaneClosed, Pane: closed})
		s.expect("a", Live, kept)
		s.tell(Event{Kind: PaneClosed, Pane: kept})
		s.expect("a", Closed, kept)
	}
}

func TestAFirstEventThatRacesTheCloseStaysClosed(t *testing.T) {
	s := newStory(t)
	s.tell(Event{Kind: PaneClosed, Pane: "p1"}, from(Prompted, "a", 1, "p1"))
	s.expect("a", Closed, "p1")
}

func TestRepeatedActivityWritesNothing(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	again := from(Prompted, "a", 1, "p1")
	again.At = s.now.Add(time.Millisecond)
	if s.tell(again) || s.tell(from(Active, "a", 1, "p1")) || s.tell(from(Started, "a", 1, "p1")) {
		t.Error("an event that told nothing new changed the state")
	}
}

func TestOnlyOneClaimWinsAndAFailureReleasesIt(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	if s.tell(from(Claimed, "a", 2, "p2")) {
		t.Fatal("a live session was claimed")
	}
	s.tell(from(Exited, "a", 1, ""))
	if !s.tell(from(Claimed, "a", 2, "p1")) || s.tell(from(Claimed, "a", 3, "p2")) {
		t.Fatal("want the first claim to win and the second to lose")
	}
	failure := from(Failed, "a", 2, "p1")
	failure.Reason = "exit status 1"
	s.tell(failure)
	if got := s.expect("a", Interrupted, "p1"); got.Failure != "exit status 1" {
		t.Errorf("failure is %q", got.Failure)
	}
	if !s.tell(from(Claimed, "a", 3, "p2")) {
		t.Error("the claim was not released")
	}
}

func TestAnExitAfterAPromptIsNoFailedResume(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	failure := from(Failed, "a", 3, "p1")
	failure.Reason = "exit status 1"
	s.tell(from(Exited, "a", 1, ""), from(Claimed, "a", 2, "p1"), from(Prompted, "a", 3, "p1"), failure)
	if got := s.expect("a", Interrupted, "p1"); got.Failure != "" {
		t.Errorf("failure is %q", got.Failure)
	}
}

func TestAFailedResumeOutsideAPaneLeavesAClosedSessionClosed(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	s.tell(Event{Kind: PaneClosed, Pane: "p1"}, from(Exited, "a", 1, ""), from(Claimed, "a", 2, ""), from(Failed, "a", 2, ""))
	s.expect("a", Closed, "p1")
}

func TestAResumeKeepsTheUsersOwnLaunch(t *testing.T) {
	s := newStory(t)
	first, resumed := from(Prompted, "a", 1, "p1"), from(Started, "a", 4, "p1")
	first.Launch = Launch{Dir: "/shop", Argv: []string{"claude"}}
	resumed.Launch = Launch{Dir: "/shop", Argv: []string{"claude", "--permission-mode", "plan"}}
	s.tell(first, from(Exited, "a", 1, ""), from(Claimed, "a", 2, "p1"), from(Launched, "a", 3, "p1"), resumed)
	if got := s.expect("a", Live, "p1"); got.Owner != process(4) || len(got.Others) != 0 || !reflect.DeepEqual(got.Launch, first.Launch) {
		t.Errorf("the resumed session is %+v", got)
	}
}

func TestAResumedAgentThatMovesOnUnheardEndsTheResumedID(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	s.tell(from(Exited, "a", 1, ""), from(Claimed, "a", 2, "p1"), from(Started, "b", 3, "p1"))
	s.expect("a", Ended, "p1")
	s.expect("b", Live, "p1")
}

func TestRecordNoticesAnOwnerThatDiedUnseen(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	s.Record(from(Started, "a", 2, "p2"), func(Process) bool { return false })
	s.tell(from(Quit, "a", 2, "p2"))
	s.expect("a", Ended, "p2")
}

func TestAPlaceholderGivesWayToTheRealID(t *testing.T) {
	s := newStory(t)
	unknown := Placeholder("claude", "p1", process(1))
	sighted := from(Started, unknown.ID, 1, "p1")
	s.tell(sighted, Event{Kind: Named, Key: unknown, Name: Name{Label: "scout"}}, from(Started, "a", 1, "p1"), sighted)
	if got := s.expect("a", Live, "p1"); s.Knows(unknown) || got.Name.Label != "scout" {
		t.Errorf("sessions: %+v", s.Sessions())
	}
}

func TestADiscoveredIDTakesThePlaceholdersPane(t *testing.T) {
	s := newStory(t)
	unknown := Placeholder("claude", "p1", process(1))
	s.tell(from(Started, unknown.ID, 1, "p1"), from(Exited, unknown.ID, 1, ""), Event{Kind: Identified, Key: chat("a"), Was: unknown.ID})
	if got := s.expect("a", Interrupted, "p1"); s.Knows(unknown) || !got.Resumable {
		t.Errorf("sessions: %+v", s.Sessions())
	}
}

func drawEvent(t *rapid.T, at time.Time) Event {
	kinds := []Kind{Started, Prompted, Active, Quit, Gasp, Farewell, Exited, Dismissed,
		PaneClosed, Suspended, Placed, Claimed, Launched, Failed, Named, Retired}
	e := from(rapid.SampledFrom(kinds).Draw(t, "kind"), rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "id"),
		rapid.IntRange(0, 4).Draw(t, "pid"), rapid.SampledFrom([]string{"", "p1", "p2", "p3", "p4"}).Draw(t, "pane"))
	e.At, e.Typed, e.Silent = at, rapid.Bool().Draw(t, "typed"), rapid.Bool().Draw(t, "silent")
	return e
}

// The stored checkpoint is built from Changes alone, so it must equal the fold;
// and replaying only the events that changed something must give it too.
func TestChangesAndStoredEventsBothRebuildTheState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		state, replay, checkpoint := NewState(nil, nil), NewState(nil, nil), map[Key]Session{}
		at := time.Unix(1_800_000_000, 0)
		for range rapid.IntRange(1, 80).Draw(t, "events") {
			at = at.Add(time.Duration(rapid.IntRange(0, 40).Draw(t, "gap")) * time.Second)
			change, changed := state.Apply(drawEvent(t, at))
			if !changed {
				continue
			}
			replay.Apply(throughJSON(t, change.Event))
			for _, s := range change.Put {
				checkpoint[s.Key] = throughJSON(t, s)
			}
			for _, key := range change.Drop {
				delete(checkpoint, key)
			}
		}
		if !reflect.DeepEqual(replay.Sessions(), state.Sessions()) {
			t.Fatalf("replay gives %+v\nwant %+v", replay.Sessions(), state.Sessions())
		}
		for _, s := range state.Sessions() {
			if !reflect.DeepEqual(checkpoint[s.Key], s) {
				t.Fatalf("checkpoint has %+v\nwant %+v", checkpoint[s.Key], s)
			}
			if s.Open() && state.IsClosed(s.Pane) {
				t.Fatalf("%+v is open in a closed pane", s)
			}
			if s.Observed(func(Process) bool { return false }).Phase == Live {
				t.Fatalf("%+v is live with no process", s)
			}
		}
	})
}

func throughJSON[T Event | Session](t *rapid.T, in T) (out T) {
	data, err := json.Marshal(in)
	if err == nil {
		err = json.Unmarshal(data, &out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out
}
