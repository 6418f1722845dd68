package mockapi

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/paneward/paneward/app/e2e/script"
)

// answer is the model's turn: a call of the shell tool if command is set, else text.
type answer struct {
	id, model     string
	stream        bool
	text, command string
	shell         string // the name of the agent's shell tool, in Chat Completions
	why           string // what the model says that the command is for
	ask           bool   // the command is to need permission
}

var q = script.Quote

func (a answer) toolInput() string {
	if a.shell == "run_commands" {
		return `{"commands":[` + q(a.command) + `]}`
	}
	return fmt.Sprintf(`{"command":%s,"description":%s}`, q(a.command), q(a.why))
}

// dialect returns what writes an answer for this path, or nil.
func dialect(path string) func(http.ResponseWriter, answer) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return sendMessage
	case strings.HasSuffix(path, "/responses"):
		return sendResponse
	case strings.HasSuffix(path, "/completions"):
		return sendCompletion
	case strings.HasSuffix(path, ":generateContent"), strings.HasSuffix(path, ":streamGenerateContent"):
		return sendCandidate
	}
	return nil
}

func sendMessage(w http.ResponseWriter, a answer) {
	const usage = `"usage":{"input_tokens":10,"output_tokens":5}`
	head := fmt.Sprintf(`"id":"msg_%s","type":"message","role":"assistant","model":%s,%s`, a.id, q(a.model), usage)
	if !a.stream {
		sendJSON(w, fmt.Sprintf(`{%s,"content":[{"type":"text","text":%s}],"stop_reason":"end_turn"}`, head, q(a.text)))
		return
	}
	block, delta, stop := `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%s}`, q(a.text)), "end_turn"
	if a.command != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":"Bash","input":{}}`, a.id)
		delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, q(a.toolInput())), "tool_use"
	}
	sendEvent(w, "message_start", `"message":{`+head+`,"content":[]}`)
	sendEvent(w, "content_block_start", `"index":0,"content_block":`+block)
	sendEvent(w, "content_block_delta", `"index":0,"delta":`+delta)
	sendEvent(w, "content_block_stop", `"index":0`)
	sendEvent(w, "message_delta", `"delta":{"stop_reason":`+q(stop)+`},`+usage)
	sendEvent(w, "message_stop", usage)
}

func sendResponse(w http.ResponseWriter, a answer) {
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%s","content":[{"type":"output_text","text":%s}]}`, a.id, q(a.text))
	if a.command != "" {
		arguments := `"cmd":` + q(a.command)
		if a.ask { // Codex asks only if the model wants to leave the sandbox
			arguments += `,"sandbox_permissions":"require_escalated","justification":` + q(a.why)
		}
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%s","name":"exec_command","arguments":%s}`, a.id, q("{"+arguments+"}"))
	}
	sendEvent(w, "response.created", fmt.Sprintf(`"response":{"id":"resp_%s"}`, a.id))
	sendEvent(w, "response.output_item.done", `"item":`+item)
	sendEvent(w, "response.completed", fmt.Sprintf(`"response":{"id":"resp_%s","usage":{"input_tokens":10,"output_tokens":5,"total_tokens":15}}`, a.id))
}

func sendCompletion(w http.ResponseWriter, a answer) {
	message, stop := `"content":`+q(a.text), "stop"
	if a.command != "" {
		message = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%s,"arguments":%s}}]`, a.id, q(a.shell), q(a.toolInput()))
		stop = "tool_calls"
	}
	completion := func(object, field string) string {
		return fmt.Sprintf(`{"object":%s,"created":1,"id":%s,"model":%s,"choices":[{"index":0,%s:{"role":"assistant",%s},"finish_reason":%s}],`+
			`"usage":{"prompt_tokens":10,"completion_tokens":5,"total_tokens":15}}`, q(object), q(a.id), q(a.model), q(field), message, q(stop))
	}
	if !a.stream {
		sendJSON(w, completion("chat.completion", "message"))
		return
	}
	sendData(w, completion("chat.completion.chunk", "delta"))
	sendData(w, "[DONE]")
}

func sendCandidate(w http.ResponseWriter, a answer) {
	part := `"text":` + q(a.text)
	if a.command != "" {
		part = `"functionCall":{"name":"run_shell_command","args":` + a.toolInput() + `}`
	}
	send := sendJSON
	if a.stream {
		send = sendData
	}
	send(w, `{"candidates":[{"content":{"role":"model","parts":[{`+part+`}]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":5,"totalTokenCount":15}}`)
}

func sendJSON(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, text)
}

func sendData(w http.ResponseWriter, data string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\n", data)
}

func sendEvent(w http.ResponseWriter, name, fields string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s,%s}\n\n", name, q(name), fields)
}
