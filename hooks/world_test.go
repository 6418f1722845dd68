package hooks

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/paneward/paneward/pane/proc"
)

const (
	idA     = "11111111-2222-4333-8444-555555555555"
	idB     = "66666666-7777-4888-9999-000000000000"
	paneTTY = 7
	project = "/home/dev/project"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// world is a home folder and a made-up process table, with one pane.
type world struct {
	Host
	t     *testing.T
	procs []*fake
	shell *fake
	// tmuxSays is the output of each tmux command.
	tmuxSays map[string]string
	// lineMode means that no program has taken over the terminal's keys.
	lineMode bool
}

type fake struct {
	proc.Info
	w         *world
	argv, env []string
	dir       string
	files     []string
}

func newWorld(t *testing.T) *world {
	home := resolved(t.TempDir())
	w := &world{t: t}
	state := filepath.Join(home, "the state")
	w.Host = Host{Home: home, StateDir: state, Script: filepath.Join(state, "bin", "hook"), table: w}
	w.shell = w.daemon("paneward", "keeper").run("-bash").on(paneTTY).
		with("PANEWARD_PANE=p1", "PANEWARD_TTY=/dev/pts/7", "PANEWARD_STATE_DIR="+state)
	return w
}

func (w *world) daemon(argv ...string) *fake { return (&fake{w: w, dir: project}).job(argv...) }

// run starts a child in the same process group.
func (f *fake) run(argv ...string) *fake {
	child := &fake{Info: f.Info, w: f.w, argv: argv, env: slices.Clone(f.env), dir: f.dir}
	pid := 100 + len(f.w.procs)
	child.ID, child.Parent, child.Started = proc.ID{PID: pid, Start: uint64(pid * 10), Boot: "boot"}, f.ID.PID, noon
	f.w.procs = append(f.w.procs, child)
	return child
}

// job starts a child as an interactive shell does, in a group of its own.
func (f *fake) job(argv ...string) *fake {
	child := f.run(argv...)
	child.Group = child.ID.PID
	return child
}

func (f *fake) on(tty uint64) *fake      { f.TTY = tty; return f }
func (f *fake) with(env ...string) *fake { f.env = append(f.env, env...); return f }

// hook runs an agent's hook the way agents do: through a shell with no terminal.
func (f *fake) hook(name string, payload []byte) (Report, bool) {
	h := f.w.Host
	h.Env = f.env
	sh := f.job("/bin/sh", "-c", h.command(name)).on(0)
	return h.Capture(agent(name), Call{Stdin: bytes.NewReader(payload), Parent: sh.ID.PID, At: noon})
}

// prompt is the report of a prompt, which must be heard.
func (f *fake) prompt(name string) Report {
	f.w.t.Helper()
	event := map[string]string{"gemini": "BeforeAgent", "cursor": "beforeSubmitPrompt"}[name]
	if event == "" {
		event = "UserPromptSubmit"
	}
	report, ok := f.hook(name, sample(f.w.t, name+"/"+event))
	if !ok {
		f.w.t.Fatalf("the prompt of %q was not heard", f.argv)
	}
	return report
}

func (w *world) find(pid int) *fake {
	if i := slices.IndexFunc(w.procs, func(f *fake) bool { return f.ID.PID == pid }); i >= 0 {
		return w.procs[i]
	}
	return &fake{}
}

func (w *world) lookup(pid int) (process, bool) {
	f := w.find(pid)
	return process{Info: f.Info, argv: f.argv, program: programOf(f.argv)}, f.w != nil
}

func (w *world) children(pid int) (children []proc.Info) {
	for _, f := range w.procs {
		if f.Parent == pid {
			children = append(children, f.Info)
		}
	}
	return children
}

func (w *world) environ(pid int) []string   { return w.find(pid).env }
func (w *world) cwd(pid int) string         { return w.find(pid).dir }
func (w *world) exe(pid int) string         { return w.find(pid).argv[0] }
func (w *world) openFiles(pid int) []string { return w.find(pid).files }
func (w *world) device(tty string) uint64   { return map[string]uint64{"/dev/pts/7": paneTTY}[tty] }

// write makes an executable file under the home folder, of the given lines.
func (w *world) write(name string, lines ...string) string {
	w.t.Helper()
	path := absolute(w.Home, name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w.t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o700))
	return path
}

func agent(name string) *Agent { return orZero(Lookup(name)) }

func sample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	must(t, err)
	return data
}

// argv splits at spaces; "·" stands for a space within a word.
func argv(line string) []string {
	all := strings.Fields(line)
	for i := range all {
		all[i] = strings.ReplaceAll(all[i], "·", " ")
	}
	return all
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (w *world) tmux(_ int, args ...string) string { return w.tmuxSays[strings.Join(args, " ")] }

func (w *world) readsLines(string) bool { return w.lineMode }
