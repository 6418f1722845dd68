// Package mockapi is a model for real agents to talk to. It serves Anthropic's
// Messages, OpenAI's Responses and Chat Completions, and Gemini's API, and
// answers in the language of package script.
package mockapi

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/paneward/paneward/app/e2e/script"
)

// Request is one turn of a conversation, as it reached the model.
type Request struct {
	Model  string
	Header http.Header
	// Marks are those of every prompt in the history.
	Marks []string
	// Prompt is empty when the turn goes on after a tool's result.
	Prompt string
	// Body is the whole JSON, in which to look for the effect of a flag.
	Body string
}

// API is an http.Handler that remembers its requests. It is safe for
// concurrent use.
type API struct {
	// Home is where script.ReleaseFile is looked for.
	Home string
	// Lines are answered as they say. Set them before the first request.
	Lines []Line

	mu       sync.Mutex
	requests []Request
	served   int
}

// Requests returns the turns so far, oldest first. It leaves out what agents
// ask on the side, such as a title.
func (api *API) Requests() []Request {
	api.mu.Lock()
	defer api.mu.Unlock()
	return slices.Clone(api.requests)
}

// ServeHTTP answers one request, in the dialect that its path belongs to.
func (api *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := r.URL.Path
	if strings.HasSuffix(path, "count_tokens") || strings.HasSuffix(path, ":countTokens") {
		sendJSON(w, `{"input_tokens":10,"totalTokens":10}`)
		return
	}
	send := dialect(path)
	if send == nil {
		http.NotFound(w, r)
		return
	}
	var b body
	raw, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(raw, &b)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	marks, prompt := b.conversation()
	a := answer{model: b.Model, stream: b.Stream || strings.Contains(path, ":stream"), text: script.Reply(marks...)}
	api.mu.Lock()
	api.served++
	a.id = strconv.Itoa(api.served)
	if !b.isAside(path) {
		api.requests = append(api.requests, Request{Model: b.Model, Header: r.Header, Marks: marks, Prompt: prompt, Body: string(raw)})
	}
	api.mu.Unlock()

	line, written := api.line(string(raw), prompt)
	a.why = cmp.Or(line.Why, "mock")
	if b.isAside(path) {
		a.text = cmp.Or(line.Title, "Mock title")
		if strings.Contains(string(b.OutputConfig), `"title"`) || len(b.Text.Format) > 0 {
			a.text = `{"title":` + q(a.text) + `}`
		}
		send(w, a)
		return
	}
	turn := script.Parse(prompt)
	if written {
		a.text = line.Reply
	}
	if written && prompt != "" {
		turn = line.Turn
	}
	if turn.Hold != "" {
		script.AwaitRelease(r.Context(), api.Home, turn.Hold)
	}
	if turn.Fail {
		http.Error(w, `{"type":"error","error":{"type":"invalid_request_error","message":"mock failure"}}`, http.StatusBadRequest)
		return
	}
	a.text += turn.Extra
	a.command, a.ask, a.shell = turn.Run, turn.Ask, b.shellTool()
	send(w, a)
}

// body is what matters in a request of any of the four dialects.
type body struct {
	Model                     string
	Stream                    bool
	Messages, Input, Contents []block
	Tools                     []json.RawMessage
	OutputConfig              json.RawMessage `json:"output_config"`
	Text                      struct{ Format json.RawMessage }
}

// block is a message or a part of one.
type block struct {
	Role, Type, Text string
	Content, Parts   blocks
	FunctionResponse json.RawMessage
}

type blocks []block

// UnmarshalJSON takes a bare string as one block of text.
func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{{}}
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(b))
}

func (b block) isToolResult() bool {
	return b.Role == "tool" || b.Type == "tool_result" || strings.HasSuffix(b.Type, "_call_output") || b.FunctionResponse != nil
}

// isAside tells side requests by their lack of tools. Codex may send none with
// a turn either, but asks for a title in a fixed format.
func (b body) isAside(path string) bool {
	if strings.HasSuffix(path, "/responses") {
		return len(b.Text.Format) > 0
	}
	return len(b.Tools) == 0 || len(b.Tools) == 1 && strings.Contains(string(b.Tools[0]), "session_title") // Grok's
}

// shellTool finds the one among the request's tools that runs a command.
func (b body) shellTool() string {
	for _, raw := range b.Tools {
		var tool struct{ Function struct{ Name string } }
		if json.Unmarshal(raw, &tool) == nil && slices.Contains([]string{"Bash", "run_shell_command", "run_terminal_command", "run_commands"}, tool.Function.Name) {
			return tool.Function.Name
		}
	}
	return "bash"
}

// Some agents put what the user typed in a tag.
var userTag = regexp.MustCompile(`(?s)<user_(?:query|input)[^>]*>(.*)</user_(?:query|input)>`)

// Agents put tagged context of their own around what the user typed.
var agentContext = regexp.MustCompile(`(?s)^\s*<.*</[\w-]+>\s*$`)

// conversation returns the marks in all that the user said, and the prompt
// that still awaits an answer.
func (b body) conversation() (marks []string, prompt string) {
	var said []string
	for _, message := range slices.Concat(b.Messages, b.Input, b.Contents) {
		if message.isToolResult() || message.Role == "assistant" || message.Role == "model" {
			prompt = ""
		}
		if message.Role != "user" {
			continue
		}
		for _, part := range slices.Concat(message.Content, message.Parts) {
			if part.isToolResult() {
				prompt = ""
				continue
			}
			said = append(said, part.Text)
			if typed := userTag.FindStringSubmatch(part.Text); typed != nil {
				prompt = strings.TrimSpace(typed[1])
			} else if !agentContext.MatchString(part.Text) {
				prompt = part.Text
			}
		}
	}
	return script.Marks(strings.Join(said, "\n")), prompt
}
