package tmuxkeys

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/snapshot/tomlfile"
	"github.com/paneward/paneward/ui/theme"
)

// setting is some lines of TOML for a table, which stand or fall together.
type setting struct{ table, lines string }

// quote gives a TOML string, which JSON's are but for a raw DEL.
func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.ReplaceAll(strings.TrimSuffix(quoted.String(), "\n"), "\x7f", `\u007f`)
}

// list gives a lone key without brackets.
func list(words []string) string {
	if len(words) == 1 {
		return quote(words[0])
	}
	return array(words)
}

func array(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func commandTable(c config.Command) string {
	text := "run = " + array(c.Run) + "\nin = " + quote(string(c.In)) + "\n"
	if c.Title != "" {
		text += "title = " + quote(c.Title) + "\n"
	}
	if c.Down {
		text += "split = \"down\"\n"
	}
	if c.Size > 0 {
		text += fmt.Sprintf("size = %d\n", c.Size)
	}
	if c.Confirm {
		text += "confirm = true\n"
	}
	return text
}

// String is a whole config file. What has no equivalent is in comments at its end.
func (r Result) String() string {
	text, _ := r.addTo("")
	for _, part := range []struct {
		title string
		lines []string
	}{{"No equivalent:", r.Unmatched}, {"Now only in the palette:", r.Displaced}} {
		if len(part.lines) > 0 {
			text += "\n# " + part.title + "\n"
		}
		for _, line := range part.lines {
			text += "#   " + theme.Plain(line) + "\n"
		}
	}
	if text == "" {
		return "# This tmux has the keys that paneward has anyway.\n"
	}
	return strings.TrimPrefix(text, "\n")
}

// Write adds the settings to a config file, and returns those that it left out since the file says otherwise.
func (r Result) Write(path string) (leftOut []string, err error) {
	if _, err := config.Load(path); err != nil {
		return nil, fmt.Errorf("nothing was written, as the config has a mistake: %w", err)
	}
	before, err := tomlfile.Read(path)
	mode := fs.FileMode(0o600)
	if err == nil {
		info, statErr := os.Stat(path)
		if path, err = filepath.EvalSymlinks(path); statErr == nil { // a dotfiles folder's link stays a link
			mode = info.Mode().Perm()
		}
	} else if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return nil, err
	}
	text, leftOut := r.addTo(string(tomlfile.Clean(before)))
	return leftOut, posix.Replace(path, path+".new", func(draft string) error { return os.WriteFile(draft, []byte(text), mode) })
}

// addTo takes each setting only if the config still loads with it, so whatever the user has set or bound wins.
func (r Result) addTo(text string) (_ string, leftOut []string) {
	for _, s := range r.settings {
		if with := s.addTo(text); config.Check([]byte(with)) == nil {
			text = with
		} else if !strings.Contains(text, s.lines) {
			leftOut = append(leftOut, strings.TrimPrefix(s.table+": ", ": ")+strings.TrimSpace(s.lines))
		}
	}
	return text, leftOut
}

// addTo puts the setting after the last one in its table, or starts that table at the end.
func (s setting) addTo(text string) string {
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(text, "\n") + "\n"))
	at := 0
	if s.table != "" {
		at = 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "["+s.table+"]") })
		if at == 0 {
			return strings.TrimPrefix(strings.Join(lines, ""), "\n") + "\n[" + s.table + "]\n" + s.lines
		}
	}
	for next := at; next < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[next]), "["); next++ {
		if line := strings.TrimSpace(lines[next]); line != "" && line[0] != '#' {
			at = next + 1
		}
	}
	return strings.TrimRight(strings.Join(slices.Insert(lines, at, s.lines), ""), "\n") + "\n"
}
