package wire

import (
	"time"

	"github.com/paneward/paneward/hooks"
)

// KindExamine is from a hook that a sandbox keeps from looking at processes: the server
// looks for it. It is a HookCall with the payload as its Data, answered by the same kind with an Examined.
const KindExamine Kind = "examine"

// HookCall is what a hook was run with. Which process that is, the socket tells.
type HookCall struct {
	Agent string    `json:"agent"`
	Env   Verbatim  `json:"env"`
	At    time.Time `json:"at"`
}

// Examined is the report for the hook to deliver, if Heard.
type Examined struct {
	Report hooks.Report `json:"report"`
	Heard  bool         `json:"heard"`
}
