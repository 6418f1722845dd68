package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf16"
)

// A longer folder name is cut here and given a hash.
const claudeFolderLimit = 200

// folderName is how the name of a directory's transcript folder starts. Many directories share one.
func (claude) folderName(dir string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if !isAlnum(rune(unit)) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	return string(name[:min(len(name), claudeFolderLimit)])
}

func (claude) find(root, id string) (string, Presence) {
	projects := filepath.Join(root, "projects")
	folders, err := os.ReadDir(projects)
	presence := absence(err)
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), id+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path, Present
		} else if os.IsPermission(err) {
			presence = Unknown
		}
	}
	return filepath.Join(projects, "*", id+".jsonl"), presence
}

type claudeLine struct {
	Type, Cwd, Entrypoint            string
	CustomTitle, AiTitle, LastPrompt string
	IsMeta, IsSidechain              bool
	IsCompactSummary                 bool
	Timestamp                        stamp
	Message                          struct{ Content content }
}

func (l claudeLine) prompt() string {
	text := l.Message.Content.typed()
	if l.Type != "user" || l.IsMeta || l.IsSidechain || l.IsCompactSummary || strings.HasPrefix(text, "[Request interrupted") {
		return ""
	}
	return text
}

// opening reads up to the first prompt or answer. The result has the
// transcript's first directory and time, and the titles met on the way.
func (claude) opening(path string) (first claudeLine, prompt string, prompted bool) {
	for line := range head(path) {
		l := decodeIf[claudeLine](line.opens(`-title"`) || line.mentions(`"cwd"`) || line.mentions(`"user"`), line)
		l.CustomTitle, l.AiTitle = cmp.Or(l.CustomTitle, first.CustomTitle), cmp.Or(l.AiTitle, first.AiTitle)
		if first.Cwd == "" {
			first = l
		}
		first.CustomTitle, first.AiTitle = l.CustomTitle, l.AiTitle
		prompt = l.prompt()
		if prompt != "" || l.Type == "assistant" {
			return first, prompt, true
		}
	}
	return first, "", false
}

func (c claude) summarize(_, _, path string) Summary {
	first, prompt, prompted := c.opening(path)
	var last claudeLine
	for line := range tail(path, tailLimit) {
		wanted := line.opens(`-title"`) ||
			last.LastPrompt == "" && (line.opens(`"last-prompt"`) || line.mentions(`"user"`) && !line.mentions(`"tool_result"`))
		l := decodeIf[claudeLine](wanted, line)
		last.CustomTitle, last.AiTitle = cmp.Or(last.CustomTitle, l.CustomTitle), cmp.Or(last.AiTitle, l.AiTitle)
		last.LastPrompt = cmp.Or(last.LastPrompt, l.LastPrompt, l.prompt())
	}
	if !prompted && last.LastPrompt == "" {
		return Summary{} // a name alone, carried over by /clear
	}
	return Summary{
		Title:      cmp.Or(last.CustomTitle, first.CustomTitle, last.AiTitle, first.AiTitle, prompt, last.LastPrompt),
		LastPrompt: cmp.Or(last.LastPrompt, prompt),
	}
}

func (c claude) list(root, dir string, since time.Time) []Conversation {
	describe := func(found *Conversation) bool {
		first, _, prompted := c.opening(found.Path)
		if !prompted || first.Cwd != dir || first.IsSidechain || strings.HasPrefix(first.Entrypoint, "sdk") {
			return false
		}
		found.ID, found.Started = strings.TrimSuffix(filepath.Base(found.Path), ".jsonl"), first.Timestamp.Time
		found.Name = cmp.Or(firstOf(tail(found.Path, shortTail), func(line payload) string {
			return decodeIf[claudeLine](line.opens(`"custom-title"`), line).CustomTitle
		}), first.CustomTitle)
		return true
	}
	var found []Conversation
	for _, folder := range c.folders(root, dir) {
		found = append(found, gather(folder, since, describe)...)
	}
	return found
}

// folders are where the transcripts of a directory may be. The first need not exist.
func (c claude) folders(root, dir string) []string {
	projects, name := filepath.Join(root, "projects"), c.folderName(dir)
	folders := []string{filepath.Join(projects, name)}
	if len(name) == claudeFolderLimit {
		for _, folder := range orZero(os.ReadDir(projects)) {
			if strings.HasPrefix(folder.Name(), name+"-") {
				folders = append(folders, filepath.Join(projects, folder.Name()))
			}
		}
	}
	return folders
}

func (c claude) surroundings(at place) (others, folders []string) {
	return nil, c.folders(at.root, at.dir)
}

// isConversation counts a slash command that goes to the model, but not what /clear leaves in its new file.
func (claude) isConversation(line payload) bool {
	l := decodeIf[claudeLine](line.mentions(`"user"`) || line.mentions(`"assistant"`), line)
	text := strings.TrimSpace(string(l.Message.Content))
	local := strings.HasPrefix(text, "<command-name>") || strings.HasPrefix(text, "<local-command-")
	return l.Type == "assistant" || l.Type == "user" && !l.IsMeta && !local
}
