package cli

import (
	"errors"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
)

// listedMessage is one entry of `transcript --json`.
type listedMessage struct {
	Role hooks.Role `json:"role"`
	Text string     `json:"text"`
	Time *time.Time `json:"time"` // nil if the agent recorded none
	Tool string     `json:"tool,omitempty"`
}

func transcriptCommand() *cobra.Command {
	var last, asJSON bool
	cmd := command("transcript PANE|AGENT [ID] [--last] [--json]", "Print a conversation as Markdown", takes(1, 2), func(e *env, args []string) error {
		s, err := e.conversation(args)
		if err != nil {
			return err
		}
		source, err := transcript.Of(e.bareHost(), s)
		if err != nil {
			return err
		}
		messages, err := source.Messages()
		if err != nil {
			return err
		}
		if last {
			reply, found := transcript.LastReply(messages)
			if !found {
				return errors.New("the agent has not replied yet; `paneward wait PANE --status idle` waits for that")
			}
			messages = []hooks.Message{reply}
		}
		switch {
		case asJSON:
			return printJSON(e, listMessages(messages))
		case last:
			_, err = io.WriteString(e.out, printable(strings.TrimSpace(messages[0].Text))+"\n")
		default:
			_, err = io.WriteString(e.out, printable(transcript.Markdown(messages, source.Store.Agent.Title)))
		}
		return err
	})
	cmd.Long = "Prints the prompts, replies and tool calls of the conversation in a pane, or of an\n" +
		"agent's session by any unique start of its id. What the tools printed is left out."
	cmd.Flags().BoolVar(&last, "last", false, "print only the last reply")
	return jsonFlag(completing(cmd, anyPaneOrAgent, anySession), &asJSON)
}

func listMessages(messages []hooks.Message) []listedMessage {
	listed := make([]listedMessage, len(messages))
	for i, m := range messages {
		listed[i] = listedMessage{Role: m.Role, Text: m.Text, Tool: m.Tool}
		if !m.Time.IsZero() {
			listed[i].Time = new(m.Time.UTC().Truncate(time.Second))
		}
	}
	return listed
}
