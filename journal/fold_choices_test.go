package journal

import "testing"

func TestASessionFollowsItsOwnProcessToANewFolderAndMode(t *testing.T) {
	key, owner, stranger := Key{Agent: "claude", ID: "a"}, Process{PID: 1}, Process{PID: 2}
	st := NewState(nil, nil)
	for _, c := range []struct {
		Event
		dir, checkout, mode string
	}{
		{Event{Kind: Prompted, Owner: owner, Launch: Launch{Dir: "/tree", Checkout: "/repo"}, Mode: "auto"}, "/tree", "/repo", "auto"},
		{Event{Kind: Active, Owner: owner, Launch: Launch{Dir: "/tree"}}, "/tree", "/repo", "auto"},
		{Event{Kind: Active, Owner: owner, Launch: Launch{Dir: "/renamed"}}, "/renamed", "", "auto"},
		{Event{Kind: Active, Launch: Launch{Dir: "/a/tools/cd"}}, "/renamed", "", "auto"},
		{Event{Kind: Switched, Owner: stranger, Mode: "plan"}, "/renamed", "", "auto"},
		{Event{Kind: Switched, Owner: owner, Mode: "plan"}, "/renamed", "", "plan"},
		{Event{Kind: Moved, Launch: Launch{}.MovedTo("/while/it/runs")}, "/renamed", "", "plan"},
		{Event{Kind: Exited, Owner: owner}, "/renamed", "", "plan"},
		{Event{Kind: Switched, Owner: owner, Mode: "auto"}, "/renamed", "", "plan"},
		{Event{Kind: Moved, Launch: Launch{}.MovedTo("/chosen")}, "/chosen", "", "plan"},
	} {
		c.Key = key
		st.Apply(c.Event)
		if s, _ := st.Session(key); s.Launch.Dir != c.dir || s.Launch.Checkout != c.checkout || s.Mode != c.mode {
			t.Fatalf("after %+v it is %+v", c.Event, s)
		}
	}
}
