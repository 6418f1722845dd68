package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/paneward/paneward/hooks/internal/manifest"
	"github.com/paneward/paneward/hooks/internal/record"
	"github.com/paneward/paneward/journal"
)

// payload is one JSON object: a hook's input, or a line of a transcript.
type payload []byte

// into fills v. A field of an unexpected type is left empty and spoils no other.
func (p payload) into(v any) bool {
	var mismatch *json.UnmarshalTypeError
	err := json.Unmarshal(p, v)
	return err == nil || errors.As(err, &mismatch)
}

// hookContext is a hook's call, as a dialect sees it.
type hookContext struct {
	input record.Record
	env   vars // the hook's own
	store Store
	run   *run // nil if the agent's process was not found
}

// signal is a payload in agent-neutral terms. The zero value means "not ours to journal".
type signal struct {
	kind                      journal.Kind
	status                    Status
	id, dir, mode, transcript string
	model, effort             string
	question, failure, reply  string
	// args are the agent's own, from one that hides them.
	args            []string
	history, silent bool
	// shared means that a daemon speaks, whose argv and terminal say nothing of the session.
	shared bool
	// inherited means that the environment marks a nested run. Marks leak into
	// terminals that an agent opened, so a pane's own agent is believed anyway.
	inherited bool
}

// effects is what each meaning is to the journal and to the status.
var effects = [...]struct {
	kind   journal.Kind
	status Status
}{
	manifest.Active:    {journal.Active, ""},
	manifest.Started:   {journal.Started, ""},
	manifest.Ready:     {journal.Started, Idle},
	manifest.Prompted:  {journal.Prompted, Working},
	manifest.Answered:  {journal.Prompted, Idle},
	manifest.Working:   {journal.Active, Working},
	manifest.Blocked:   {journal.Active, Blocked},
	manifest.Idle:      {journal.Active, Idle},
	manifest.Failed:    {journal.Active, Idle},
	manifest.Cancelled: {journal.Active, Idle},
	manifest.Quit:      {journal.Quit, ""},
	manifest.Killed:    {journal.Gasp, ""},
	manifest.Ended:     {journal.Farewell, ""},
}

// signal translates a hook's payload.
func (a *Agent) signal(c hookContext) signal {
	hooks, in := &a.spec.Hooks, c.input
	if !in.Valid() || in.IsAny(hooks.Subagent) {
		return signal{}
	}
	meaning, at := meaningOf(hooks, in), &hooks.Fields
	s := signal{
		kind: effects[meaning].kind, status: effects[meaning].status,
		id: in.First(at.ID...), dir: in.First(at.Cwd...), transcript: in.First(at.Transcript...), args: in.Texts(at.Argv...),
		mode: in.First(at.Mode...), model: in.First(at.Model...), effort: in.First(at.Effort...),
		inherited: c.env[hooks.Nested] != "",
	}
	switch meaning {
	case manifest.Started, manifest.Ready:
		s.history = words("resume fork load").has(in.First("source"))
	case manifest.Blocked:
		s.question = cmp.Or(in.First(at.Question...), in.First("tool_input.questions[].question"), labelled(in.First("tool_name"), in.Input("tool_input")))
	case manifest.Idle:
		s.reply = in.First(at.Reply...)
	case manifest.Failed:
		s.failure = in.First(at.Failure...)
	case manifest.Cancelled:
		s.failure = Cancelled
	default:
	}
	if code, ok := a.dialect.(interpreter); ok && s.kind != "" {
		return code.interpret(s, c)
	}
	return s
}

// meaningOf asks the manifest's own rules first.
func meaningOf(hooks *manifest.Hooks, in record.Record) manifest.Meaning {
	event := in.First(hooks.Fields.Event...)
	fails := func(test record.Test) bool {
		if test.Path == manifest.EventPath {
			return !test.Accepts(event)
		}
		return !in.Is(record.Condition{test})
	}
	for meaning, conditions := range hooks.Means {
		if slices.ContainsFunc(conditions, func(c record.Condition) bool { return !slices.ContainsFunc(c, fails) }) {
			return manifest.Meaning(meaning)
		}
	}
	return usualMeaning(hooks, event, in)
}

// usualMeaning knows the events that most agents have in common.
func usualMeaning(hooks *manifest.Hooks, event string, in record.Record) manifest.Meaning {
	switch notice := in.First("notification_type"); {
	case event == "SessionStart" && in.First("source") == "compact":
		return manifest.Active
	case event == "SessionStart" && hooks.Greets:
		return manifest.Ready
	case event == "SessionStart": // it has waited for the first prompt
		return manifest.Started
	case event == "UserPromptSubmit":
		return manifest.Prompted
	case words("PreToolUse PostToolUse PostToolUseFailure").has(event):
		return manifest.Working
	case event == "PermissionRequest", event == "Notification" && words("permission_prompt elicitation_dialog").has(notice):
		return manifest.Blocked
	case event == "Stop", event == "Notification" && notice == "idle_prompt":
		return manifest.Idle
	case event == "StopFailure":
		return manifest.Failed
	case event == "SessionEnd" && hooks.Quit.Has(in.First("reason")):
		return manifest.Quit
	case event == "SessionEnd":
		return manifest.Ended
	default:
		return manifest.Active
	}
}

// labelled words a question for a list, as in "Bash: make test".
func labelled(label, text string) string {
	if label == "" || text == "" {
		return label + text
	}
	return label + ": " + text
}
