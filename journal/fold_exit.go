package journal

// goodbye folds in Quit, Gasp or Farewell. None of them seats a process.
func (s Session) goodbye(e Event) Session {
	if s.Suspended || s.Phase == Ended || s.Phase == Closed {
		return s
	}
	if s.otherSeat(e.Owner) >= 0 {
		if e.Kind == Farewell {
			return s
		}
		return s.withoutOther(e.Owner)
	}
	// A hook that outlives its agent cannot tell whose it is.
	if s.Owner != e.Owner && e.Owner.PID != 0 && !s.resumedBy(e) {
		return s
	}
	switch {
	case e.Kind == Quit:
		return s.vacate(Ended, e.At)
	case e.Kind == Farewell:
		s.Unclear = true
	case s.Phase == Live:
		s = s.vacate(Interrupted, e.At)
		s.Silent = false // it has spoken, and not of a quit
	}
	return s
}

// exited folds in the end of a process. Without a clear goodbye, only the
// user's typing shows that they meant it, and not if it is known to have been killed.
func (s Session) exited(e Event) Session {
	if s.Owner != e.Owner {
		return s.withoutOther(e.Owner)
	}
	if len(s.Others) > 0 {
		return s.vacate(Interrupted, e.At)
	}
	s.Gone = true
	switch {
	case s.Phase != Live:
		return s
	case e.Killed:
		s.Unclear = false
		return s.leave(Interrupted, e.At)
	case e.Typed && (s.Unclear || s.Silent):
		return s.leave(Ended, e.At)
	default:
		return s.leave(Interrupted, e.At)
	}
}
