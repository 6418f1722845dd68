//go:build linux

package main

// shape is how one agent writes a conversation. Each line is a template with fields such as $text.
type shape struct {
	path string
	// share is how many of every 20 conversations are this agent's.
	share                        int
	opening, prompt, reply, call []string
	// noise is what the agent adds to each turn for its own use.
	noise []string
}

func shapes() []shape {
	const (
		claude     = `"uuid":"$line","parentUuid":"$line","isSidechain":false,"timestamp":"$time","userType":"external","entrypoint":"cli","cwd":"$dir","sessionId":"$id","version":"2.1.358","gitBranch":"$branch"}`
		claudeSays = `{"message":{"id":"msg_$line","model":"claude-opus-5-6","role":"assistant","type":"message","usage":{"input_tokens":4,"cache_creation_input_tokens":1200,"cache_read_input_tokens":48000,"output_tokens":310},"content":`
		codex      = `{"timestamp":"$time","ordinal":1,"type":`
		item       = codex + `"event_msg","payload":{"type":"item_completed","thread_id":"$id","turn_id":"$line","item":{"id":"$line","type":`
		copilot    = `,"id":"$line","timestamp":"$time","parentId":"$line"}`
		gemini     = `{"id":"$line","timestamp":"$time","type":`
	)
	return []shape{{
		path: ".claude/projects/$folder/$id.jsonl", share: 12,
		opening: []string{`{"type":"permission-mode","permissionMode":"default","sessionId":"$id"}`},
		prompt:  []string{`{"type":"user","message":{"role":"user","content":$text},"origin":{"kind":"human"},` + claude},
		reply:   []string{claudeSays + `[{"type":"text","text":$text}]},"type":"assistant",` + claude},
		call: []string{claudeSays + `[{"type":"tool_use","id":"toolu_$line","name":"Bash","input":{"command":$text}}]},"type":"assistant",` + claude,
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
