package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/paneward/paneward/journal"
)

// Launcher is a wrapper declared in the config.
type Launcher struct {
	Name, Agent  string
	Executables  []string
	ResumePrefix []string
}

// StorablePrefix is ResumePrefix unless that may hold a secret. A resume then has it from the config alone.
func (l Launcher) StorablePrefix() []string {
	if LooksSecret(l.ResumePrefix) {
		return nil
	}
	return l.ResumePrefix
}

// notLaunchers start an agent without being the way to start it again.
const notLaunchers words = `paneward tmux tmux: screen SCREEN zellij sudo doas su login env
	make npm npx pnpm yarn bunx xargs watch git vi vim nvim emacs`

// launcher finds the wrapper that started an agent, and its process if it
// still has one. It removes from cmd what was the wrapper's private business.
func (h Host) launcher(r *run, cmd *command, dir string) (journal.Launcher, process) {
	if code, ok := r.agent.dialect.(router); ok {
		if routed, settings, ok := code.route(r.agent, cmd, r.env); ok {
			var wrapper process
			wrapper, routed.Account = code.account(r, absolute(dir, settings))
			return routed, wrapper
		}
	}
	for _, l := range h.Launchers {
		p, ok := r.wrapper(func(p process) bool {
			return slices.ContainsFunc(l.Executables, func(e string) bool {
				return filepath.Base(e) == filepath.Base(p.path) || e == p.name()
			})
		})
		if ok && l.Agent == r.agent.Name {
			return journal.Launcher{Kind: journal.Declared, Name: l.Name, Prefix: l.StorablePrefix()}, p
		}
	}
	if prefix := h.undeclared(r, *cmd); prefix != nil {
		return journal.Launcher{Kind: journal.Undeclared, Name: r.above[0].name(), Prefix: prefix}, r.above[0]
	}
	return journal.Launcher{}, process{}
}

// wrapper finds a match among the agent's nearest ancestors in the same job.
// An interactive shell ends the search: what is above it did not start the agent.
func (r *run) wrapper(match func(process) bool) (process, bool) {
	const farthest = 4
	for _, p := range r.above[:min(farthest, len(r.above))] {
		if match(p) {
			return p, true
		}
		if p.isShell() && p.Group != r.outer().Group {
			break
		}
	}
	return process{}, false
}

// undeclared returns the argv of the agent's parent less the tail that it
// passed on, or nil if running that again would be wrong or unsafe.
func (h Host) undeclared(r *run, cmd command) []string {
	agent := r.outer()
	if len(r.above) == 0 || agent.TTY == 0 {
		return nil
	}
	parent := r.above[0]
	// Some programs retitle themselves, as in "tmux: server" and "npm exec". The dot gives a blank name a first word.
	if parent.TTY != agent.TTY || parent.path == "" || shells.has(parent.name()) ||
		notLaunchers.has(strings.Fields(parent.name() + " .")[0]) || strings.HasPrefix(parent.path, "npm ") {
		return nil
	}
	own := wrapperArgs(parent.args, agent.args)
	// Many a shell script merely ends by running an agent. It would ignore the
	// id and start afresh, so a script must show that it passes its words on.
	dir := h.processes().cwd(parent.ID.PID)
	script := absolute(dir, parent.path)
	forwards := len(own) < len(parent.args) || len(own) > 0 && r.agent.isCalled(programOf(own[len(own)-1:]))
	if parent.isShell() && !forwards && !r.agent.getsArgumentsOf(script) ||
		slices.ContainsFunc(own, func(w string) bool { return r.agent.spoilsPrefix(w, cmd) }) {
		return nil
	}

	if parent.interpreter != "" {
		if info, err := os.Stat(script); err != nil || info.Mode()&0o111 == 0 {
			return slices.Concat([]string{parent.argv[0], script}, own)
		}
	}
	env := h.envOf(parent, r)
	return append([]string{parent.spelling(filepath.Base(parent.path), dir, env)}, own...)
}

// wrapperArgs returns a wrapper's arguments less the tail that it passed on, even
// if it put more after them.
func wrapperArgs(args, passed []string) []string {
	own, rest := args, passed
	for len(own) > 0 && len(rest) > 0 && own[len(own)-1] == rest[len(rest)-1] {
		own, rest = own[:len(own)-1], rest[:len(rest)-1]
	}
	for i, word := range own {
		// A bare word could be there by chance.
		if at := slices.Index(passed, word); isFlag(word) && at >= 0 && slices.Equal(args[i:], passed[at:min(at+len(args)-i, len(passed))]) {
			return args[:i]
		}
	}
	return own
}

// getsArgumentsOf reports whether a shell script runs the agent with "$@".
func (a *Agent) getsArgumentsOf(script string) bool {
	for line := range strings.Lines(strings.ReplaceAll(string(readSmall(script)), "\\\n", " ")) {
		before, _, found := strings.Cut(line, ` "$@"`)
		if found && !strings.Contains(before, "#") && slices.ContainsFunc(strings.Fields(before), func(word string) bool {
			return filepath.Base(strings.Trim(word, `"'`)) == a.Executable
		}) {
			return true
		}
	}
	return false
}

// spoilsPrefix reports whether a wrapper's own word selects a session, or may be a secret or a prompt.
func (a *Agent) spoilsPrefix(word string, cmd command) bool {
	name, _, _ := strings.Cut(word, "=")
	group, known := a.grammar().find(name)
	return a.grammar().isVerb(word) || words("resume --resume --continue --last").has(name) || a.spec.ID != "" && a.madeID(word) ||
		known && (group.fate == selects || group.fate == forks || group.fate == confidential) ||
		holdsSecret(word) || strings.ContainsFunc(word, unicode.IsSpace) || slices.Contains(cmd.operands, word)
}

// addsBypass reports whether running a launcher's prefix again would switch
// permission prompts off, whatever flags follow it.
func (a *Agent) addsBypass(wrapper process, prefix []string, cmd command) bool {
	if wrapper.path == "" || !a.bypasses(cmd.options) {
		return false
	}
	return a.bypasses(a.grammar().parse(prefix).options) || !a.bypasses(cmd.options.without(func(o option) bool {
		return !slices.Contains(wrapper.args, o.words()[0])
	}))
}
