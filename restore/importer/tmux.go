package importer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/snapshot"
)

const tmuxPatience = 5 * time.Second

var errNoServer = errors.New("no tmux server is running")

// tmux reads a running server, and looks at the processes in its panes.
type tmux struct{}

func (tmux) name() string { return "tmux" }

func (tmux) usual(host hooks.Host) string {
	if socket, _, _ := strings.Cut(posix.Getenv(host.Env, "TMUX"), ","); socket != "" {
		return socket
	}
	return TmuxSocket(host, "default")
}

// TmuxSocket is the path of the socket that `tmux -L name` uses.
func TmuxSocket(host hooks.Host, name string) string {
	return filepath.Join(cmp.Or(posix.Getenv(host.Env, "TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(os.Getuid()), name)
}

// tmuxRow is one pane's answer to each format variable.
type tmuxRow map[string]string

func (row tmuxRow) number(name string) int {
	number, _ := strconv.Atoi(row[name])
	return number
}

func (t tmux) read(b *builder, socket string) error {
	rows, err := t.listPanes(b.host, socket, "pid", "session_name", "session_activity", "window_id", "window_index",
		"window_name", "automatic-rename", "window_layout", "window_active", "window_zoomed_flag",
		"pane_id", "pane_index", "pane_active", "pane_pid", "pane_current_path")
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		b.explainEmpty("the tmux server at %s has no session", socket)
		return nil
	}
	server, err := proc.Lookup(rows[0].number("pid"))
	if err != nil {
		return fmt.Errorf("look at the tmux server's process: %w", err)
	}
	latest := 0
	for _, row := range rows {
		latest = max(latest, row.number("session_activity"))
	}
	var windows []*window
	byID := make(map[string]*window)
	seen := make(map[string]bool)
	for _, row := range rows {
		w := byID[row["window_id"]]
		if w == nil {
			w = &window{
				session: row["session_name"], index: row["window_index"], name: row["window_name"], layout: row["window_layout"],
				automatic: row["automatic-rename"] == "1", zoomed: row["window_zoomed_flag"] == "1",
			}
			byID[row["window_id"]], windows = w, append(windows, w)
		}
		w.current = w.current || row["window_active"] == "1" && row.number("session_activity") == latest
		// A linked window is listed once for each of its sessions.
		if !seen[row["pane_id"]] {
			seen[row["pane_id"]] = true
			w.panes = append(w.panes, t.pane(b.host, journal.Process(server.ID), row))
		}
	}
	return b.windows(windows)
}

func (t tmux) pane(host hooks.Host, server journal.Process, row tmuxRow) windowPane {
	pane := foreignPane{id: journal.TmuxPane(server, row["pane_id"]), dir: row["pane_current_path"]}
	if !exists(pane.dir) {
		pane.dir = strings.TrimSuffix(pane.dir, " (deleted)")
	}
	// A dead pane's pid may belong to another process by now.
	if first, err := proc.Lookup(row.number("pane_pid")); err == nil && first.Parent == server.PID {
		pane.process = journal.Process(first.ID)
		if seen, ok := host.Sight(first.ID.PID); ok {
			pane.record = t.record(host, seen)
		}
	}
	return windowPane{foreignPane: pane, tmuxID: row["pane_id"], index: row.number("pane_index"), active: row["pane_active"] == "1"}
}

func (tmux) record(host hooks.Host, seen hooks.Sighting) snapshot.Record {
	record := snapshot.Record{Key: journal.Key{Agent: seen.Agent.Name, ID: seen.ID}, Launch: seen.Launch, Owner: seen.Owner}
	if info, err := proc.Lookup(seen.Owner.PID); err == nil {
		record.Started = info.Started
	}
	if seen.ID == "" {
		return record
	}
	record.FromArgv = !seen.Live
	transcript, presence := seen.Agent.Store(host.Home, seen.Launch.Env).Find(seen.ID, "")
	if presence == hooks.Present {
		record.Transcript = transcript
	}
	record.Unprompted = seen.Live && presence == hooks.Missing && !seen.HasHistory
	return record
}

// program finds a tmux to ask the server with. The server's own comes first: a
// desktop's PATH may have none, and another version may not speak its protocol.
func (tmux) program(host hooks.Host, socket string) (string, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: socket})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) { // tmux leaves its socket behind
		return "", errNoServer
	}
	if err != nil {
		return "", fmt.Errorf("reach the tmux server: %w", err)
	}
	defer conn.Close()
	var own string
	if server, err := proc.Peer(conn); err == nil {
		own, _ = proc.Exe(server.ID.PID)
	}
	for _, name := range []string{own, "tmux"} {
		// Whatever else listens on a socket is not ours to run.
		if path, found := posix.LookPath(name, host.Env); found && strings.HasPrefix(filepath.Base(name), "tmux") {
			return path, nil
		}
	}
	return "", fmt.Errorf("the program behind %s is not a tmux that can be run, and there is none on PATH; add tmux's folder to PATH", socket)
}

// ask runs a command on the server at a socket.
func (t tmux) ask(host hooks.Host, socket string, args ...string) (string, error) {
	program, err := t.program(host, socket)
	var output string
	if err == nil {
		output, err = runTmux(host, program, socket, args...)
	}
	if errors.Is(err, errNoServer) {
		err = fmt.Errorf("%w at %s; name its socket with -L or -S", errNoServer, socket)
	}
	return output, err
}

func runTmux(host hooks.Host, program, socket string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxPatience)
	defer cancel()
	// Without -u, tmux prints underscores for whatever is not ASCII, unless the locale is UTF-8.
	command := exec.CommandContext(ctx, program, append([]string{"-u", "-S", socket}, args...)...)
	var complaint bytes.Buffer
	command.Env, command.Stderr, command.WaitDelay = append([]string{}, host.Env...), &complaint, time.Second
	output, err := command.Output()
	switch said := plain(complaint.String(), maxRemark); {
	case ctx.Err() != nil:
		return "", fmt.Errorf("the tmux server at %s did not answer within %v", socket, tmuxPatience)
	case strings.HasPrefix(said, "no server running") || said == "no current target":
		return "", errNoServer
	case err != nil:
		return "", fmt.Errorf("run tmux %s: %s", args[0], cmp.Or(said, err.Error()))
	}
	return string(output), nil
}

// listPanes asks the server for some format variables of every pane.
func (t tmux) listPanes(host hooks.Host, socket string, names ...string) ([]tmuxRow, error) {
	// A path can hold any character, tabs and newlines too, so fields are parted by a random mark.
	mark := "<" + rand.Text() + ">"
	format := mark + "#{" + strings.Join(names, "}"+mark+"#{") + "}"
	output, err := t.ask(host, socket, "list-panes", "-a", "-F", format+mark)
	if err != nil {
		return nil, err
	}
	var rows []tmuxRow
	// Each row is its values and then the line's end.
	for values := strings.Split(output, mark)[1:]; len(values) > len(names); values = values[len(names)+1:] {
		row := make(tmuxRow, len(names))
		for i, name := range names {
			row[name] = values[i]
		}
		rows = append(rows, row)
	}
	return rows, nil
}
