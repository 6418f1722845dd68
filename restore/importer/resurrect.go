package importer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/split"
)

// resurrect reads what the tmux-resurrect plugin saves: tab-separated lines, in
// which a field that may be empty starts with a colon.
type resurrect struct{}

func (resurrect) name() string { return "resurrect" }

func (resurrect) usual(host hooks.Host) string {
	dir := filepath.Join(host.Home, ".tmux", "resurrect")
	if !exists(dir) {
		dir = filepath.Join(cmp.Or(posix.Getenv(host.Env, "XDG_DATA_HOME"), filepath.Join(host.Home, ".local", "share")), "tmux", "resurrect")
	}
	return filepath.Join(dir, "last")
}

func (r resurrect) read(b *builder, path string) error {
	if dir := r.configured(b.host); dir != "" && !b.named {
		path = dir
	}
	if posix.IsDir(path) {
		path = filepath.Join(path, "last")
	}
	b.result.Origin = path
	untouched := *b
	err := r.readSave(b, path)
	if err == nil || filepath.Base(path) != "last" {
		return err
	}
	// A save during shutdown leaves "last" pointing at an empty file.
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range slices.Backward(entries) {
		if isSave, _ := filepath.Match("tmux_resurrect_*.txt", entry.Name()); !isSave {
			continue
		}
		*b = untouched
		if r.readSave(b, filepath.Join(filepath.Dir(path), entry.Name())) == nil {
			b.note("%v, so %s was read instead", err, entry.Name())
			return nil
		}
	}
	return err
}

// configured is the @resurrect-dir that the user's tmux.conf sets, if any.
func (resurrect) configured(host hooks.Host) (dir string) {
	config := cmp.Or(posix.Getenv(host.Env, "XDG_CONFIG_HOME"), filepath.Join(host.Home, ".config"))
	for _, file := range []string{filepath.Join(host.Home, ".tmux.conf"), filepath.Join(config, "tmux", "tmux.conf")} {
		text, _ := readText(file)
		for line := range strings.Lines(string(text)) {
			command, value, found := strings.Cut(strings.TrimSpace(line), "@resurrect-dir")
			value = strings.TrimSpace(value)
			if !found || value == "" || !strings.HasPrefix(command, "set") {
				continue
			}
			if quote := value[:1]; quote == `"` || quote == `'` {
				dir, _, _ = strings.Cut(value[1:], quote)
			} else {
				dir = strings.Fields(value)[0]
			}
		}
	}
	if rest, ok := strings.CutPrefix(dir, "~"); ok {
		dir = "$HOME" + rest
	}
	return os.Expand(dir, func(name string) string {
		switch name {
		case "HOME":
			return host.Home
		case "HOSTNAME":
			hostname, _ := os.Hostname()
			return hostname
		}
		return posix.Getenv(host.Env, name)
	})
}

// save is a file as far as it has been read.
type save struct {
	windows []*window
	byName  map[[2]string]*window
	panes   int
	session string // the one that was attached
}

func (resurrect) readSave(b *builder, path string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	s := save{byName: make(map[[2]string]*window)}
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		number++
		if !s.readLine(b, strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 11)) {
			b.skip("line %d: it is cut short, or its fields are out of place", number)
		}
		if max(s.panes, len(s.windows)) > split.MaxPanes {
			return fmt.Errorf("%s has more than %d panes, which is the limit", path, split.MaxPanes)
		}
	}
	if s.panes == 0 {
		return fmt.Errorf("%s is not a tmux-resurrect save: it has no pane lines with tabs between their fields", path)
	}
	windows := slices.DeleteFunc(s.windows, func(w *window) bool { return len(w.panes) == 0 })
	for _, w := range windows {
		w.current = w.current && (s.session == "" || w.session == s.session)
	}
	return b.windows(windows)
}

// readLine reports whether the line was sound. One of an unknown type is, since
// a command with several children spills onto more lines.
func (s *save) readLine(b *builder, fields []string) bool {
	switch fields[0] {
	case "pane":
		return len(fields) >= 9 && s.readPane(b, append(fields, "", ""))
	case "window":
		if len(fields) < 6 {
			return false
		}
		s.readWindow(append(fields, "", ""))
	case "state":
		s.session = append(fields, "")[1]
	}
	return true
}

func (s *save) window(session, index string) *window {
	name := [2]string{session, index}
	if s.byName[name] == nil {
		s.byName[name] = &window{session: session, index: index}
		s.windows = append(s.windows, s.byName[name])
	}
	return s.byName[name]
}

func (s *save) readWindow(f []string) {
	w := s.window(f[1], f[2])
	// Older files have no name here.
	if name, ok := strings.CutPrefix(f[3], ":"); ok {
		w.name, w.automatic, f = name, strings.TrimSpace(f[7]) == "on", f[1:]
	}
	w.current, w.zoomed, w.layout = f[3] == "1", strings.Contains(f[4], "Z"), f[5]
}

func (s *save) readPane(b *builder, f []string) bool {
	w := s.window(f[1], f[2])
	index, rest := f[5], f[7:] // rest is :cwd, active, command name, :full command
	if name, old := strings.CutPrefix(f[3], ":"); old {
		w.name, index = name, f[6]
	} else if !strings.HasPrefix(f[7], ":") {
		// An empty title moved the fields up, and what follows the name may be another pane's.
		rest = []string{f[6], f[7], f[8], ""}
	}
	number, err := strconv.Atoi(index)
	dir, ok := strings.CutPrefix(rest[0], ":")
	if err != nil || !ok {
		return false
	}
	dir = strings.ReplaceAll(dir, `\ `, " ")
	// A save has no ids, and every file has a window 0. With its folder, a pane
	// is the same from one save to the next, and unlike those of another server.
	pane := foreignPane{id: b.foreignID(w.session, w.index, index, dir), dir: dir}
	argv := strings.Fields(strings.TrimPrefix(rest[3], ":"))
	label := w.session + ":" + w.index + "." + index
	if agent := hooks.Recognize(argv); agent != nil {
		pane.record = b.record(label, rawRecord{agent: agent.Name, argv: argv, dir: dir})
	} else if name := strings.TrimSpace(rest[2]); agentNamed(name) != nil && hooks.Recognize([]string{agentNamed(name).Executable}) != nil { // a name such as pi proves nothing
		pane.record = b.record(label, rawRecord{agent: name, dir: dir})
	} else if isViewer(argv) {
		pane.command = argv
	}
	w.panes = append(w.panes, windowPane{foreignPane: pane, index: number, active: rest[1] == "1"})
	s.panes++
	return true
}

// isViewer picks the commands that are worth offering again. Any other may hold
// a secret, and has lost its quoting.
func isViewer(argv []string) bool {
	viewers := []string{"vi", "vim", "view", "nvim", "emacs", "nano", "man", "less", "more", "tail", "top", "htop"}
	return len(argv) > 0 && slices.Contains(viewers, argv[0]) && !slices.ContainsFunc(argv, hasEscapes)
}
