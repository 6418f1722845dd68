package journal

import "time"

// place gives a pane a session to resume, recording it first if it is new.
func (f *step) place(e Event) {
	s, known := f.Session(e.Key)
	if f.closed[e.Pane] || known && s.Phase == Live {
		return
	}
	if !known {
		s = Session{Key: e.Key, Launch: e.Launch, Mode: e.Mode, Transcript: e.Transcript, Name: e.Name,
			Gone: true, Seated: e.At, Left: e.At, LastActive: e.At}
	}
	if s.Phase == Ended && !s.Gone {
		s.Owner, s.Gone = Process{}, true // it has moved on, and is heard like any other if it comes back
	}
	if s.Phase != Interrupted || s.Pane != e.Pane {
		s.Phase, s.Pane, s.Unclear = Interrupted, e.Pane, false
	}
	s.Resumable, s.Suspended = s.Resumable || e.HasHistory, false
	f.set(s)
}

// identify replaces a dead agent's placeholder with the id found for it.
func (f *step) identify(e Event) {
	s, known := f.Session(Key{Agent: e.Agent, ID: e.Was})
	if !known || !s.IsPlaceholder() || s.Phase != Interrupted || f.Knows(e.Key) {
		return
	}
	f.forget(s.Key)
	s.Key, s.Transcript, s.Resumable, s.Contested = e.Key, e.Transcript, true, false
	f.set(s)
}

// claim seats the process that is about to resume the session. Only one
// claim wins, because none is granted while the session has a process.
func (f *step) claim(e Event) {
	s, known := f.Session(e.Key)
	if !known || s.Running() || e.Owner.PID == 0 || f.closed[e.Pane] {
		return
	}
	s.Prior = Standing{Phase: s.Phase, Pane: s.Pane}
	s.Seat, s.Seated, s.Left = Seat{Pane: e.Pane, Owner: e.Owner}, e.At, time.Time{}
	s.Phase, s.Failure, s.Held, s.Others = Live, "", false, nil
	s.Resuming, s.Silent, s.Inner = true, e.Silent, false
	s.Gone, s.Unclear, s.Suspended, s.Retired = false, false, false, false
	f.set(s)
}

// fail releases a claim and keeps the reason. With no Owner it reports a
// resume that never got as far as claiming.
func (f *step) fail(e Event) {
	s, known := f.Session(e.Key)
	if !known || s.Pane != e.Pane {
		return
	}
	if e.Owner.PID != 0 {
		s = s.exited(Event{At: e.At, Owner: s.Owner})
	}
	switch {
	case s.Phase != Interrupted:
	case e.Owner.PID == 0:
		s.Failure, s.Held, s.Suspended = e.Reason, e.Held, false
	case s.Prior.Phase != "" && !s.Suspended:
		if s.Pane == "" { // tried from outside: there is no pane to show it in
			s.Phase, s.Pane = s.Prior.Phase, s.Prior.Pane
			if f.closed[s.Pane] {
				s.Phase = Closed
			}
		}
		s.Failure, s.Held, s.Prior = e.Reason, e.Held, Standing{}
	}
	f.set(s)
}
