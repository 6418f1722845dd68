package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/input"
)

// exitBlocked is the code of an `ask` whose agent needs an answer.
const exitBlocked = 3

func askCommand() *cobra.Command {
	var noWait bool
	var timeout span
	cmd := command("ask PANE TEXT|- [--timeout D] [--no-wait]", "Give an agent a prompt, and print its reply", exactly(2),
		func(e *env, args []string) error {
			text, err := promptOf(args[1])
			if err != nil {
				return err
			}
			return e.ask(wire.Ask{Pane: args[0], Text: text, NoWait: noWait, From: e.ownPane()}, time.Duration(timeout))
		})
	cmd.Long = "Waits until the agent can take a prompt, submits it once, and prints the reply to it.\n" +
		"With - the prompt is read from stdin. If the agent asks a question, before or after,\n" +
		"that goes to stderr and the exit code is 3."
	cmd.Flags().BoolVar(&noWait, "no-wait", false, "return as soon as the agent has the prompt")
	timeoutFlag(cmd, &timeout)
	return completing(cmd, anyPane)
}

func promptOf(arg string) (string, error) {
	if arg == "-" {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, wire.LongestPrompt+1)) // the server refuses one that is too long
		return string(text), err
	}
	return arg, nil
}

func (e *env) ask(ask wire.Ask, timeout time.Duration) error {
	pane, outcome, err := e.server.Ask(ask, timeout)
	switch {
	case errors.Is(err, remote.ErrNotTyped):
		return fmt.Errorf("timed out: within %v the agent was never idle with an empty input box, so the prompt was not sent; `paneward capture %s` shows why", timeout, ask.Pane)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("timed out after %v; the prompt has been typed, so do not ask again: `paneward wait %s --status idle,blocked` waits on", timeout, ask.Pane)
	case err != nil:
		return err
	case outcome.Blocked:
		return exit{exitBlocked, blockedError(pane, outcome)}
	case outcome.Reply == "":
		return nil
	}
	_, err = fmt.Fprintln(e.out, printable(outcome.Reply))
	return err
}

func blockedError(pane string, outcome wire.Outcome) error {
	text := "the prompt was not sent, because the agent in pane " + pane + " is blocked"
	if outcome.Delivered {
		text = "the agent in pane " + pane + " has the prompt, and is blocked"
	}
	if outcome.Question == "" {
		return fmt.Errorf("%s; `paneward capture %s` shows its question", text, pane)
	}
	return fmt.Errorf("%s:\n%s", text, outcome.Question)
}

// printable keeps a model's text from steering the terminal that it is printed on. Unlike theme.Plain, it spares line breaks and tabs.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return unicode.ReplacementChar
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func sendCommand() *cobra.Command {
	var send wire.Send
	var keys []string
	args := func(cmd *cobra.Command, args []string) error {
		switch {
		case len(keys) == 0:
			return exactly(2)(cmd, args)
		case len(args) > 1:
			return errors.New("give either TEXT or --key")
		}
		return exactly(1)(cmd, args)
	}
	cmd := command("send PANE TEXT [--enter] [--raw] | PANE --key NAME...", "Type text or press keys in a pane", args, func(e *env, args []string) error {
		if len(keys) > 0 {
			return e.press(args[0], keys, send.Enter)
		}
		send.Pane, send.Text = args[0], []byte(args[1])
		return noticesOf(e.server.Send(send))
	})
	cmd.Long = "Types text, or presses keys. An agent gets text with --enter as one paste. If it is\n" +
		"asking a question, the text waits to be its next prompt; a single key, --key and --raw\n" +
		"go to the question."
	cmd.Flags().BoolVar(&send.Enter, "enter", false, "press Enter afterwards")
	cmd.Flags().BoolVar(&send.Raw, "raw", false, "type the bytes now, even into an agent's question")
	cmd.Flags().StringArrayVar(&keys, "key", nil, "press a key, such as esc, down or ctrl+c; repeat it for more")
	return completing(cmd, anyPane)
}

func (e *env) press(pane string, names []string, enter bool) error {
	if enter {
		names = append(names, "enter")
	}
	press := wire.Press{Pane: pane}
	for _, name := range names {
		key, err := input.NormalizeKey(name)
		if err != nil {
			return exit{2, err}
		}
		press.Keys = append(press.Keys, key)
	}
	return e.server.Press(press)
}
