package journal

import "testing"

func TestAProcessThatReturnsToAPlacedConversationTakesItBack(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	s.talk("b", 1, "p1")
	s.tell(from(Placed, "a", 0, "p2"), from(Quit, "b", 1, "p1"), from(Started, "a", 1, "p1"))
	s.expect("a", Live, "p1")
	if s.tell(from(Claimed, "a", 2, "p2")) {
		t.Error("a second process was given the conversation")
	}
}

func TestANewPaneDoesNotChangeWhenASessionRan(t *testing.T) {
	s := newStory(t)
	s.talk("a", 1, "p1")
	s.tell(from(Exited, "a", 1, ""))
	before := s.expect("a", Interrupted, "p1")
	s.tell(from(Placed, "a", 0, "p2"))
	if after := s.expect("a", Interrupted, "p2"); after.Seated != before.Seated || after.Left != before.Left {
		t.Errorf("it ran from %v to %v, and now from %v to %v", before.Seated, before.Left, after.Seated, after.Left)
	}
}
