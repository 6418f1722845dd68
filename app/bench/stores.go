//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// shape is how one agent writes a conversation. Each line is a template with fields such as $text.
type shape struct {
	path string
	// share is of every 20 conversations.
	share                        int
	opening, prompt, reply, call []string
	// noise is what the agent adds to each turn for its own use.
	noise []string
}

func shapes() []shape {
	const (
		claude  = `"uuid":"$line","parentUuid":"$line","isSidechain":false,"timestamp":"$time","userType":"external","entrypoint":"cli","cwd":"$dir","sessionId":"$id","version":"2.1.358","gitBranch":"$branch"}`
		claudes = `{"message":{"id":"msg_$line","model":"claude-opus-5-6","role":"assistant","type":"message","usage":{"input_tokens":4,"cache_creation_input_tokens":1200,"cache_read_input_tokens":48000,"output_tokens":310},"content":`
		codex   = `{"timestamp":"$time","ordinal":1,"type":`
		item    = codex + `"event_msg","payload":{"type":"item_completed","thread_id":"$id","turn_id":"$line","item":{"id":"$line","type":`
		copilot = `,"id":"$line","timestamp":"$time","parentId":"$line"}`
		gemini  = `{"id":"$line","timestamp":"$time","type":`
	)
	return []shape{{
		path: ".claude/projects/$folder/$id.jsonl", share: 12,
		opening: []string{`{"type":"permission-mode","permissionMode":"default","sessionId":"$id"}`},
		prompt:  []string{`{"type":"user","message":{"role":"user","content":$text},"origin":{"kind":"human"},` + claude},
		reply:   []string{claudes + `[{"type":"text","text":$text}]},"type":"assistant",` + claude},
		call: []string{claudes + `[{"type":"tool_use","id":"toolu_$line","name":"Bash","input":{"command":$text}}]},"type":"assistant",` + claude,
			`{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_$line","content":$output}]},"toolUseResult":{"stdout":$output},` + claude},
		noise: []string{`{"attachment":{"type":"skill_listing","content":$output},"type":"attachment",` + claude,
			`{"type":"api-request-blob","message":{"role":"user","content":$output},"sessionId":"$id"}`},
	}, {
		path: ".codex/sessions/$day/rollout-$stamp-$id.jsonl", share: 5,
		opening: []string{codex + `"session_meta","payload":{"id":"$id","cwd":"$dir","originator":"codex-tui","source":"cli","git":{"branch":"$branch"},"base_instructions":{"text":$output}}}`},
		prompt: []string{codex + `"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":$text}]}}`,
			item + `"UserMessage","content":[{"type":"text","text":$text}]}}}`},
		reply: []string{item + `"AgentMessage","content":[{"type":"Text","text":$text}]}}}`,
			codex + `"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":$text}]}}`},
		call: []string{codex + `"response_item","payload":{"type":"function_call","name":"exec_command","arguments":$arguments,"call_id":"$line"}}`,
			item + `"CommandExecution","command":["/bin/bash","-lc",$text],"aggregated_output":$output,"exit_code":0}}}`,
			codex + `"response_item","payload":{"type":"function_call_output","call_id":"$line","output":$output}}`},
		noise: []string{codex + `"world_state","payload":{"state":$output}}`, codex + `"turn_context","payload":{"cwd":"$dir","developer_instructions":$output}}`},
	}, {
		path: ".copilot/session-state/$id/events.jsonl", share: 2,
		opening: []string{`{"type":"session.start","data":{"sessionId":"$id","context":{"cwd":"$dir","branch":"$branch"}}` + copilot},
		prompt:  []string{`{"type":"user.message","data":{"content":$text,"transformedContent":$text}` + copilot},
		reply:   []string{`{"type":"assistant.message","data":{"content":$text,"toolRequests":[]}` + copilot},
		call: []string{`{"type":"tool.execution_start","data":{"toolCallId":"$line","toolName":"bash","arguments":{"command":$text}}` + copilot,
			`{"type":"tool.execution_complete","data":{"toolCallId":"$line","success":true,"result":{"content":$output,"detailedContent":$output}}` + copilot},
		noise: []string{`{"type":"system.message","data":{"content":$output}` + copilot, `{"type":"model.request","data":{"content":$output}` + copilot},
	}, {
		path: ".gemini/tmp/$project/chats/session-$minute-$short.jsonl", share: 1,
		opening: []string{`{"sessionId":"$id","projectHash":"0","startTime":"$time","lastUpdated":"$time","kind":"main"}`},
		prompt:  []string{gemini + `"user","content":[{"text":$text}]}`},
		reply:   []string{gemini + `"gemini","content":$text,"model":"gemini-2.5-flash"}`},
		call: []string{gemini + `"gemini","content":""}`,
			gemini + `"gemini","content":"","toolCalls":[{"id":"$line","name":"run_shell_command","args":{"command":$text},"result":[{"functionResponse":{"response":{"output":$output}}}],"resultDisplay":$output}]}`},
		noise: []string{`{"$$set":{"lastUpdated":"$time"}}`, gemini + `"user","content":[{"functionResponse":{"response":{"output":$output}}}]}`},
	}}
}

// stores is a home folder's worth of generated conversations.
type stores struct {
	home string
	book *phrasebook
	rand *rand.Rand
	// bytes is the size of the files, and text the part of it that is prompts, replies and commands.
	bytes, text int64
	newest      *conversation
}

// conversation is one that is being written.
type conversation struct {
	shape
	fields map[string]string
	path   string
	out    *bufio.Writer
	size   int64
}

// generate spreads count conversations over a year and forty projects. One has an eighth of all bytes.
func (st *stores) generate(count int, bytes int64) error {
	var drawn []shape
	for _, each := range shapes() {
		for range each.share {
			drawn = append(drawn, each)
		}
	}
	const huge = 20 // it is among the newest, where it is most in a search's way
	for n := range count {
		left := bytes - st.bytes
		if n < huge {
			left -= bytes / 8
		}
		size := int64(st.rand.ExpFloat64() * float64(left) / float64(count-n))
		if n == huge {
			size = bytes / 8
		}
		when := time.Now().Add(-time.Hour - time.Duration(n)*(365*24*time.Hour/time.Duration(count)))
		c := st.begin(drawn[n%len(drawn)], when)
		if n == 0 {
			st.newest = c
		}
		if err := errors.Join(st.extend(c, size), os.Chtimes(c.path, when, when)); err != nil {
			return err
		}
	}
	return nil
}

func (st *stores) uuid() string {
	return fmt.Sprintf("%08x-%04x-4000-8000-%012x", st.rand.Uint32(), st.rand.IntN(1<<16), st.rand.Int64N(1<<48))
}

func (st *stores) begin(s shape, when time.Time) *conversation {
	id, project := st.uuid(), fmt.Sprint("project", st.rand.IntN(40))
	dir := filepath.Join(st.home, project)
	c := &conversation{shape: s, fields: map[string]string{"$": "$", "id": id, "short": id[:8], "project": project, "dir": dir,
		"folder": notInFolderName.ReplaceAllString(dir, "-"), "branch": fmt.Sprint("fix-", st.rand.IntN(500)), "time": when.UTC().Format(time.RFC3339),
		"day": when.Format("2006/01/02"), "stamp": when.Format("2006-01-02T15-04-05"), "minute": when.Format("2006-01-02T15-04")}}
	c.path = filepath.Join(st.home, c.fill(s.path))
	return c
}

func (c *conversation) fill(template string) string {
	return os.Expand(template, func(name string) string { return c.fields[name] })
}

// extend adds turns, at least one, until the conversation has that size. A turn is a prompt, three calls and two replies.
func (st *stores) extend(c *conversation, size int64) error {
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if c.out = bufio.NewWriter(file); c.size == 0 {
		st.write(c, c.opening, "", 20<<10)
	}
	for first := true; first || c.size < size; first = false {
		st.write(c, c.prompt, st.book.say(st.rand, 120), 0)
		st.write(c, c.noise, "", 5<<10)
		st.write(c, c.reply, st.book.say(st.rand, 120), 0)
		for range 3 {
			st.write(c, c.call, st.book.command(st.rand), 2700)
		}
		st.write(c, c.reply, st.book.say(st.rand, 550), 0)
	}
	return errors.Join(c.out.Flush(), file.Close())
}

func (st *stores) write(c *conversation, templates []string, text string, outputSize int) {
	c.fields["line"], c.fields["text"], c.fields["output"] = st.uuid(), quote(text), quote(st.book.output(st.rand, outputSize))
	c.fields["arguments"] = quote(`{"cmd":` + quote(text) + `}`)
	written, _ := c.out.WriteString(c.fill(strings.Join(templates, "\n") + "\n")) // Flush has the error
	c.size, st.bytes, st.text = c.size+int64(written), st.bytes+int64(written), st.text+int64(len(text))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // any string can be
	return string(quoted)
}
