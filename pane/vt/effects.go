package vt

// Effects is what one Write asks of the world outside the screen. The caller owns all of it.
type Effects struct {
	Reply         []byte // to be written back to the program
	Bell          bool
	TitleChanged  bool // see Title
	DirChanged    bool // see Dir
	ModesChanged  bool // see Modes
	Clipboard     []byte
	Statuses      []Status // oldest first
	Notifications []Notification
	Err           error // the emulator panicked, and carries on with a blank screen
}

// Status is an agent's OSC 7501 report. Its fields hold no control characters.
type Status struct {
	State   string // idle, working, blocked, done, error or clear
	App     string
	Kind    string
	Message string
}

// Notification is an OSC 9, 99 or 777 request. Its fields hold no control characters.
type Notification struct{ Title, Body string }
