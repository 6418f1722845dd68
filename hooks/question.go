package hooks

import "cmp"

// toolCall is what an agent asks leave for, in the fields that Claude Code's hooks began.
type toolCall struct {
	Tool  string `json:"tool_name"`
	Input struct {
		Command, URL, Query, Plan, Description string
		Path                                   string `json:"file_path"`
		Questions                              []struct{ Question string }
	} `json:"tool_input"`
}

// question words the call for a list, as in "Bash: make test".
func (t toolCall) question() string {
	in := t.Input
	if len(in.Questions) > 0 {
		return in.Questions[0].Question
	}
	return labelled(t.Tool, cmp.Or(in.Command, in.Path, in.URL, in.Query, in.Plan, in.Description))
}

func labelled(label, text string) string {
	if label == "" || text == "" {
		return label + text
	}
	return label + ": " + text
}
