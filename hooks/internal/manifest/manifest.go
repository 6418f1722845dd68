// Package manifest reads the TOML file that describes an agent. It knows what
// each key may hold and nothing of what is done with it: docs/manifests.md says that.
package manifest

import (
	"slices"

	"github.com/paneward/paneward/hooks/internal/record"
)

// Manifest is one agent. The fields are named for their keys.
type Manifest struct {
	Name, Title, Command string
	// Tested is the version that the tests run, and Code names the Go that says the rest.
	Tested, Code string
	// Rank orders the agents, lowest first. 0 is after all others.
	Rank         int
	Match, Proof List
	Resume, Fork List
	// ID is a regular expression for the ids that the agent makes.
	ID                        string
	Home                      Place
	Env                       List
	Respawns, Retitles, Roams bool

	Variables Variables
	Flags     Flags
	Provider  Provider
	Modes     []Mode
	Live      Live
	Hooks     Hooks
	Status    Status
	Store     Store
}

// List is a key that takes several words, or one.
type List []string

// Has reports whether the word is in the list.
func (l List) Has(word string) bool { return slices.Contains(l, word) }

// Some reports whether any word matches.
func (l List) Some(match func(string) bool) bool { return slices.ContainsFunc(l, match) }

// Variables is what the agent has to do with the environment, besides Env.
type Variables struct {
	// Store move its files, as do those that Home and Store.Path name.
	Store List
	// Marks are set for the agent's children, and must not reach a new pane.
	Marks List
	// Pane are given to every pane that lacks them, as NAME=value.
	Pane List
}

// Flags lists the agent's flags by what a resume does with them. A flag that
// takes a value ends in "=", or in "?" if that is optional, or "..." for a list.
type Flags struct {
	Replay, Files, Forget, Selects, Forks, Folder, Secret, Batch List
	// Operand is what a bare word is: "prompt", "folder", or "batch" unless one of Interactive is given.
	Operand     string
	Interactive List
	// Bypass switch permission prompts off: --flag, or --flag=value.
	Bypass List
	// Name title a new conversation.
	Name List
}

// Provider is how a launch can choose where an agent's requests go, and what goes with them.
type Provider struct {
	// EndpointEnv name an address; CredentialEnv are sent to it.
	EndpointEnv, CredentialEnv List
	// EndpointFlags always choose an address.
	EndpointFlags List
	// SettingFlags do so if their value, or the file that it names, mentions one of EndpointKeys.
	SettingFlags, EndpointKeys List
	// CredentialFlags may hold a credential, and are then never stored.
	CredentialFlags List
	// KeyMark comes before the name of a credential's variable in a setting.
	KeyMark string
}

// Mode is a permission mode that the user can switch to. Flag, as --flag=value, brings it back.
type Mode struct{ Name, Flag, Screen string }

// Live is where the id of a running agent is: in the name of a file that it holds open, or in a file named for its pid.
type Live struct {
	Open string
	File PIDFile
}

// PIDFile is a JSON file that a running agent keeps about itself.
type PIDFile struct {
	Path Place
	// Started and Ticks are paths to when its process began, by the clock and by the kernel's count.
	ID, Started, Ticks string
	// Removed means that only a kill leaves the file behind.
	Removed bool
}

// Hooks is how the agent's hooks are set up, and what they say.
type Hooks struct {
	File Place
	// Env is a variable that loads a settings file in place of those in Shadows.
	Env     string
	Shadows List
	Events  List
	// Entry is the JSON of one hook, with {command} in it. Versioned files must have "version".
	Entry     string
	Versioned bool
	Note      string
	// Off are the flags that turn hooks off.
	Off List
	// Greets means that the first hook fires at launch, and Silent that none does at a quit.
	Greets, Silent bool
	// Mark is a variable that the agent sets for its hooks, and Nested one that it sets for its tools.
	Mark, Nested string
	// Quit are the reasons for a SessionEnd that prove a quit.
	Quit     List
	Subagent []record.Condition
	Fields   Fields
	Means    [meanings][]record.Condition
}

// Fields are paths in a hook's payload. Of several, the first that has a value counts.
type Fields struct{ Event, ID, Cwd, Transcript, Mode, Model, Effort, Reply, Failure, Question, Argv List }

// Meaning is what a hook's call says.
type Meaning int

// The meanings, in the order in which they are tried.
const (
	Ignored   Meaning = iota
	Active            // says nothing of the status
	Started           // a conversation is open
	Ready             // and the agent waits for a prompt
	Prompted          // a turn has begun
	Answered          // a turn has ended, whose beginning may have been missed
	Working           // the turn goes on
	Blocked           // it asks the user
	Idle              // it has ended
	Failed            // in an error
	Cancelled         // because the user stopped it
	Quit              // the user has left the conversation
	Killed            // a signal is ending the agent
	Ended             // one of those two
	meanings
)

// EventPath stands, in a condition on a payload, for Fields.Event.
const EventPath = "event"

// Status is how the agent's state shows on its terminal.
type Status struct {
	// The first sign that matches holds, in this order. Unclear says nothing.
	Blocked, Unclear, Working, Idle []Sign
	// Reports means that it sends OSC 7501 at every change.
	Reports bool
	// Banner and Loaded are for an agent that takes prompts before it has loaded a resumed
	// conversation. It has loaded one once Loaded matches after the last Banner.
	Banner, Loaded string
	// Hints are what it writes in an empty input box without dimming it.
	Hints List
	// HintColor is words that it draws in the colour of its hints, for an agent that makes those up.
	HintColor string
	// Unmarked means that its input box has no mark such as ">".
	Unmarked bool
}

// Sign has two regular expressions, which must both match; an empty one always does.
// Screen should end in $: an agent draws its prompt and dialogs last, and its
// model may write anything above them. For Blocked, its groups are the question.
type Sign struct{ Title, Screen string }

// Store is where the agent's transcripts are, and how they read.
type Store struct {
	Path Place
	// Optional means that the agent can resume without the transcript.
	Optional bool
	// Meta is a JSON file that describes the conversation, and Files are the rest that a resume reads. Both are relative to the transcript.
	Meta  string
	Files List
	// Elsewhere are those that are not beside it, each written as a Place.
	Elsewhere List
	// Records are paths to the messages of a transcript that is one document, or of a line that holds several.
	Records List
	// These are paths in a record, or in Meta. Name is the title that the user gave.
	ID, Cwd, Branch, Name, Title, LastPrompt, Time, Started, MessageID, Parent, ParentBytes List
	// Aside is true of the first record with a Cwd, or of Meta, if the conversation is a sub-agent's or print mode's.
	Aside []record.Condition
	// Holds is true of a record that shows, though it is no message, that there is a conversation.
	Holds []record.Condition
	// Skip are how the texts start that the agent adds to the user's; Strip matches what it wraps them in.
	Skip  List
	Strip string

	User, Assistant, Tool, Result []Rule
	// Woken begins a turn that has no prompt. The others end one.
	Woken, Ended, Failed, Cancelled []Rule
}

// Rule finds one kind of thing in a transcript's records.
type Rule struct {
	When record.Condition
	// Each, if set, is a path to the parts of the record that Text and Name are read from.
	Each, Text, Name List
}

// New is a manifest before its file is read: hooks as Claude Code has them, which most agents copied.
func New() Manifest {
	return Manifest{
		Home: Place{"~"},
		Hooks: Hooks{
			Events:   List{"SessionStart", "UserPromptSubmit", "PostToolUse", "Notification", "Stop", "SessionEnd"},
			Entry:    `{"hooks": [{"type": "command", "command": {command}}]}`,
			Subagent: []record.Condition{{{Path: "agent_id", Values: []string{"*"}}}},
			Fields: Fields{
				Event: List{"hook_event_name"}, ID: List{"session_id"}, Cwd: List{"cwd"}, Transcript: List{"transcript_path"},
				Mode: List{"permission_mode"}, Reply: List{"last_assistant_message"}, Failure: List{"last_assistant_message"},
			},
		},
		Store: Store{Time: List{"timestamp"}},
	}
}
