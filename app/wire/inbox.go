package wire

import "time"

// KindInbox asks what needs the user. It has no body.
const KindInbox Kind = "inbox"

// InboxItem is one entry of `inbox --json`.
type InboxItem struct {
	Pane      string    `json:"pane"`
	Workspace string    `json:"workspace"`
	Reason    string    `json:"reason"`
	Agent     string    `json:"agent"`
	Title     string    `json:"title"`
	Detail    string    `json:"detail"`
	Since     time.Time `json:"since"`
}
