package cli

import (
	"bytes"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
)

// hookLimit is when a hook gives up, as the agent is waiting for it.
const hookLimit = 900 * time.Millisecond

// hookCommand is only for the help: Main runs hooks without parsing.
func hookCommand() *cobra.Command {
	cmd := command("hook AGENT", "Record an agent's event, with its payload on stdin", nil, func(*env, []string) error { return nil })
	cmd.Long = "What an agent's hook runs. It prints nothing and always exits 0, within a second."
	return cmd
}

// runHook returns within hookLimit and prints nothing, whatever happens: an
// agent shows a hook's output to the model, and takes its failure for a veto.
func runHook(args []string) {
	began, finished := time.Now(), make(chan struct{})
	go func() {
		defer close(finished)
		defer func() { _ = recover() }()
		capture(args, began)
	}()
	select {
	case <-finished:
	case <-time.After(hookLimit):
	}
}

func capture(args []string, began time.Time) {
	if len(args) <= 1 {
		// An agent whose payload is left unread gets a broken pipe.
		defer func() { _, _ = io.Copy(io.Discard, os.Stdin) }()
	}
	e, err := newEnv()
	if err != nil || len(args) == 0 {
		return
	}
	agent, err := hooks.Lookup(args[0])
	if err != nil {
		return
	}
	if report, ok := e.makeReport(agent, hooks.Call{Stdin: os.Stdin, Args: args[1:], Parent: os.Getppid(), At: began}); ok {
		e.server.Hook(report, began)
	}
}

// makeReport leaves the work to the server if the hook may not look at processes, as under `gemini -s` on macOS.
func (e *env) makeReport(agent *hooks.Agent, call hooks.Call) (hooks.Report, bool) {
	if os.Getenv("SANDBOX") == "sandbox-exec" && len(call.Args) == 0 {
		const enough = 32 << 20 // more than Capture takes
		payload, _ := io.ReadAll(io.LimitReader(call.Stdin, enough))
		if examined, err := e.server.Examine(wire.HookCall{Agent: agent.Name, Env: os.Environ(), At: call.At}, payload); err == nil {
			return examined.Report, examined.Heard
		}
		call.Stdin = bytes.NewReader(payload)
	}
	return e.host().Capture(agent, call)
}
