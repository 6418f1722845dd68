package journal

import (
	"cmp"
	"slices"
	"time"
)

const (
	// afterglow is how long stray activity may trail the end of a conversation.
	afterglow = 30 * time.Second
	// Activity is recorded this coarsely, so that a busy agent writes little
	// and an event that arrives by two routes counts once.
	activityGrain = time.Minute
	promptGrain   = time.Second
)

// report folds in a sign of life: Started, Prompted or Active.
func (f *step) report(e Event) {
	s, known := f.Session(e.Key)
	if !known {
		s = Session{Key: e.Key, Launch: e.Launch}
	}
	if s.Phase == Live && s.Owner == e.Owner && !s.Resuming {
		if e.Inner && e.Pane != "" && !IsForeign(e.Pane) && !f.closed[e.Pane] {
			s.Pane = e.Pane // its tmux has been attached in another pane
		}
		f.set(s.heard(e))
		return
	}

	earlier := f.earlier(e)
	switch {
	case e.IsPlaceholder() && (known || len(earlier) > 0 || f.closed[e.Pane]):
		// The process is already accounted for.
	case f.closed[e.Pane]:
		// The event was in flight when the user closed the pane.
		if !known {
			s.Seat = Seat{Pane: e.Pane, Owner: e.Owner}
			f.set(s.heard(e).leave(Closed, e.At))
		}
	case known && !s.revivedBy(e, earlier):
		s.Resumable = s.Resumable || e.Kind == Prompted
		f.set(s)
	case overtaken(e, earlier):
		if !known {
			s.Seat = Seat{Pane: e.Pane, Owner: e.Owner}
			s = s.heard(e).leave(Ended, e.At)
		}
		f.set(s)
	default:
		s = s.seat(e)
		for _, old := range earlier {
			s = s.inherit(old)
			f.set(old.movedOn(e))
		}
		f.set(s.heard(e))
	}
}

// earlier returns the other conversations of the reporting process, the oldest first.
func (f *step) earlier(e Event) []Session {
	if e.Owner.PID == 0 || e.Shared {
		return nil
	}
	var earlier []Session
	for _, s := range f.ownedBy(e.Owner) {
		// Of those that have ended, only the last has anything to pass on.
		if s.Key != e.Key && s.Agent == e.Agent && (s.Phase != Ended || len(earlier) == 0) {
			earlier = append(earlier, *s)
		}
	}
	slices.Reverse(earlier)
	// A resumed agent may move on before it has ever named the resumed id.
	for _, s := range f.inPane(e.Pane) {
		if s.Key != e.Key && s.Agent == e.Agent && s.Resuming && s.Owner != e.Owner {
			s.Owner = e.Owner
			earlier = append(earlier, s)
		}
	}
	return earlier
}

// overtaken reports whether the process had moved on before the event was delivered.
func overtaken(e Event, earlier []Session) bool {
	for _, s := range earlier {
		// Beyond the afterglow it is the clock that stepped back.
		late := s.Seated.Sub(e.At)
		if s.Phase == Live && !s.IsPlaceholder() && !s.Resuming && late > 0 && late < afterglow {
			return true
		}
	}
	return false
}

// revivedBy reports whether the event shows a process at work on the session,
// and is not an echo from one that has stopped or been stopped.
func (s Session) revivedBy(e Event, earlier []Session) bool {
	same := s.Owner == e.Owner && e.Owner.PID != 0
	if same && (s.Gone || s.Suspended) {
		return false
	}
	switch s.Phase {
	case Closed:
		return !same && e.Kind != Active
	case Ended:
		// Some agents return to an earlier conversation without announcing it.
		returned := same && e.Kind == Prompted && anyLive(earlier)
		return e.Kind == Started || returned || e.At.Sub(s.Left) > afterglow
	case Interrupted:
		// Qwen Code's worker outlives its launcher for a moment after a hang-up. Its
		// last hook then seems to be another agent's, in no pane, and would take the session out of its own.
		orphan := !same && e.Kind == Active && e.Pane == "" && s.Pane != ""
		return !orphan || e.At.Sub(s.Left) > afterglow
	default:
		return true
	}
}

func anyLive(sessions []Session) bool {
	for _, s := range sessions {
		if s.Phase == Live {
			return true
		}
	}
	return false
}

func (s Session) resumedBy(e Event) bool { return s.Resuming && (s.Pane == e.Pane || s.Pane == "") }

// seat makes the reporting process the session's owner.
func (s Session) seat(e Event) Session {
	if e.Owner.PID == 0 {
		// With no process to watch, the session can only be offered.
		if s.Phase != Live && s.Phase != Interrupted {
			s.Seat, s.Phase, s.Gone, s.Left = Seat{}, Interrupted, true, e.At
		}
		return s
	}
	switch {
	case s.resumedBy(e):
		// The user's own launch stays on record, not the one that resumed it.
	case s.Owner == e.Owner:
	case s.Phase == Live:
		s = s.withoutOther(e.Owner)
		s.Others = append(s.Others, s.Seat)
	default:
		if e.Launch.Dir != "" {
			s.Launch = e.Launch
		}
		s.Mode, s.Model, s.Effort, s.Prior = "", "", "", Standing{}
	}
	s.Seat, s.Seated = Seat{Pane: e.Pane, Owner: e.Owner}, e.At
	s.Phase, s.Left, s.Failure = Live, time.Time{}, ""
	s.Resuming, s.Gone, s.Suspended, s.Unclear = false, false, false, false
	return s
}

// inherit carries over what belongs to the process rather than to the conversation.
func (s Session) inherit(old Session) Session {
	if old.Owner != s.Owner {
		return s
	}
	if !old.IsPlaceholder() {
		s.Launch, s.Mode, s.Model, s.Effort = old.Launch, old.Mode, old.Model, old.Effort
	}
	if s.Name == (Name{}) {
		s.Name = old.Name
	}
	return s
}

func (s Session) movedOn(e Event) Session {
	switch {
	case s.Owner != e.Owner:
		return s.withoutOther(e.Owner)
	case s.Phase == Live || s.Phase == Interrupted && !s.Gone:
		return s.vacate(Ended, e.At)
	default:
		return s
	}
}

// heard notes what any report tells.
func (s Session) heard(e Event) Session {
	grain := activityGrain
	if e.Kind == Prompted {
		grain = promptGrain
		s.Prior = Standing{}
	}
	resumable := s.Resumable || e.HasHistory || e.Kind == Prompted
	if resumable != s.Resumable || e.At.Sub(s.LastActive) >= grain {
		s.LastActive = e.At
	}
	s.Resumable = resumable
	if e.Kind != Active {
		s.Unclear = false
	}
	if e.Owner == s.Owner {
		s.Silent, s.Inner = e.Silent, e.Inner
	}
	// Only the agent's own process knows its folder: a daemon's or a tool's says nothing.
	if e.Owner == s.Owner && e.Owner.PID != 0 && !e.Shared {
		s = s.workingIn(e.Launch)
	}
	s.Mode, s.Model, s.Effort = cmp.Or(e.Mode, s.Mode), cmp.Or(e.Model, s.Model), cmp.Or(e.Effort, s.Effort)
	if e.Transcript != "" {
		s.Transcript = e.Transcript
	}
	return s
}

func (s Session) workingIn(now Launch) Session {
	if now.Dir != "" && now.Dir != s.Launch.Dir || now.Chosen {
		s.Launch.Dir, s.Launch.Chosen, s.Launch.Checkout = now.Dir, now.Chosen, ""
	}
	s.Launch.Checkout = cmp.Or(now.Checkout, s.Launch.Checkout) // a worktree that is being removed no longer tells
	return s
}
