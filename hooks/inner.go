package hooks

import (
	"context"
	"os/exec"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
)

// An inner terminal is one that a program in a pane has made: an editor's, tmux's, or a wrapper's.

// placement is where an agent shows on the user's screen.
type placement struct {
	// pane is empty if the agent's processes do not tell; the server may still know tty.
	pane  string
	tty   uint64
	inner bool
}

// place follows an agent's terminal outwards. It costs a tmux command to learn
// where that is attached, so a caller that only has a status to report passes askTmux false.
func (h Host) place(r *run, askTmux bool) placement {
	own := placement{pane: h.pane(r), tty: r.inner().TTY}
	paneTTY, ours := h.processes().device(r.env[ttyVar]), r.env[paneVar] != "" && sameFolder(r.env[stateVar], h.StateDir)
	socket, server := tmuxServer(r.env)
	if own.tty == 0 || len(r.above) == 0 || server == 0 && (!ours || paneTTY == 0 || paneTTY == own.tty) {
		return own
	}
	p, ok := r.above[len(r.above)-1], true
	for i := 0; ok && i < deepestAncestry; i++ {
		switch {
		case p.ID.PID == server:
			// The server outlives the pane that it was started in, and may be attached in any other.
			in := placement{inner: true}
			if !ours {
				in.pane = own.pane
			}
			if askTmux {
				in.tty = h.tmuxViewer(server, socket, r.env["TMUX_PANE"])
			}
			return in
		case ours && paneTTY != 0 && p.TTY == paneTTY:
			return placement{pane: r.env[paneVar], tty: paneTTY, inner: paneTTY != own.tty}
		}
		p, ok = h.processes().lookup(p.Parent)
	}
	return own
}

// tmuxServer reads TMUX, which is "socket,server pid,session". The socket's path may hold commas.
func tmuxServer(env vars) (socket string, pid int) {
	fields := strings.Split(env["TMUX"], ",")
	if len(fields) < 3 {
		return "", 0
	}
	pid, _ = strconv.Atoi(fields[len(fields)-2])
	return strings.Join(fields[:len(fields)-2], ","), pid
}

// tmuxViewer is the terminal on which the session of a tmux pane was last used, or 0.
func (h Host) tmuxViewer(server int, socket, pane string) uint64 {
	var latest, tty string
	for line := range strings.Lines(h.processes().tmux(server, "-S", socket, "list-clients", "-t", pane, "-F", "#{client_activity} #{client_tty}")) {
		if used, path, _ := strings.Cut(strings.TrimSpace(line), " "); used >= latest {
			latest, tty = used, path
		}
	}
	return h.processes().device(tty)
}

// inside lists what may run an agent for a process: its children that have a
// terminal, the newest first, or for a tmux client the pane that it shows.
func (h Host) inside(parent process) []process {
	var pids []int
	for _, child := range slices.Backward(h.processes().children(parent.ID.PID)) {
		if child.TTY == parent.TTY || child.TTY != 0 {
			pids = append(pids, child.ID.PID)
		}
	}
	if parent.name() == "tmux" && parent.TTY != 0 {
		pids = append(pids, h.tmuxShows(parent))
	}
	var found []process
	for _, pid := range pids {
		if p, ok := h.processes().lookup(pid); ok {
			found = append(found, p)
		}
	}
	// Of two jobs, the older has likely been stopped.
	sort.SliceStable(found, func(i, j int) bool { return found[i].ID.Start > found[j].ID.Start })
	return found
}

// tmuxShows is the first process of the pane that a tmux client has the focus on, or 0.
func (h Host) tmuxShows(client process) int {
	args := append(socketFlags(client.args), "list-clients", "-F", "#{client_pid} #{pane_pid}")
	for line := range strings.Lines(h.processes().tmux(client.ID.PID, args...)) {
		if pane, ok := strings.CutPrefix(strings.TrimSpace(line), strconv.Itoa(client.ID.PID)+" "); ok {
			pid, _ := strconv.Atoi(pane)
			return pid
		}
	}
	return 0
}

// socketFlags picks -L and -S from the options before a tmux command.
func socketFlags(args []string) (flags []string) {
	for i := 0; i < len(args) && isFlag(args[i]); i++ {
		at := strings.IndexAny(args[i], "LScfT") // the options that take a value
		if at < 0 {
			continue
		}
		option, value := args[i][at:at+1], args[i][at+1:]
		if value == "" && i+1 < len(args) {
			i++
			value = args[i]
		}
		if option == "L" || option == "S" {
			flags = append(flags, "-"+option, value)
		}
	}
	return flags
}

// tmuxPatience keeps a frozen tmux from using up a hook's second.
const tmuxPatience = 250 * time.Millisecond

func (s system) tmux(like int, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.exe(like), args...)
	cmd.Env, cmd.Dir = s.environ(like), s.cwd(like)
	cmd.WaitDelay = tmuxPatience / 5 // the server has been handed the client's stdout
	out, _ := cmd.Output()           // with no answer, nothing is known
	return string(out)
}
