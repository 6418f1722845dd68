package mockapi

import (
	"strings"

	"github.com/paneward/paneward/app/e2e/script"
)

// Line is a prompt in plain words with the model's part written out, for a test whose screens people will look at.
type Line struct {
	Prompt string // with nothing that JSON would escape
	Title  string // of the conversation, if an agent asks for one
	Turn   script.Turn
	Why    string // what the turn's command is for
	Reply  string
}

// line finds the conversation that a request belongs to, unless that has gone on to another prompt.
func (api *API) line(request, prompt string) (Line, bool) {
	for _, line := range api.Lines {
		if strings.Contains(request, line.Prompt) && (prompt == "" || strings.Contains(prompt, line.Prompt)) {
			return line, true
		}
	}
	return Line{}, false
}
