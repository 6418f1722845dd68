package rcfiles

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/paneward/paneward/pane/posix"
)

// The test binary is also the command: it leaves, and reports how it finds itself.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "report" {
		os.Exit(m.Run())
	}
	Leave()
	dir, _ := os.Getwd()
	report := append(os.Environ(), "CWD="+dir, "ARG="+os.Args[2])
	if err := os.WriteFile(os.Getenv("HOME")+"/report", []byte(strings.Join(report, "\x00")), 0o600); err != nil {
		fmt.Println(err)
	}
	fmt.Println("reported")
}

const awkward = `it's "a" \ $word`

var (
	shells  = []string{"bash", "zsh", "fish", "sh"}
	rcFiles = map[string]string{"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish", "sh": ".shrc"}
)

// user has a home with an rc file for each shell, which exports FROM_<shell>.
type user struct {
	t             *testing.T
	home, project string
	env           []string
}

func newUser(t *testing.T, needs ...string) *user {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	u := &user{t: t, home: home, project: filepath.Join(home, "my project")}
	for _, name := range needs {
		if _, err := exec.LookPath(name); err != nil {
			t.Skipf("needs %s, which is not installed", name)
		}
	}
	u.env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "TERM=xterm", "ENV=" + home + "/.shrc", "GORACE=atexit_sleep_ms=0"}
	u.write("my project/.envrc", "export FROM_direnv=yes")
	u.write(".local/share/fish/generated_completions/none", "")
	u.write(".zshenv", "skip_global_compinit=1")
	for shell, rc := range rcFiles {
		u.write(rc, "export FROM_"+shell+"=yes")
	}
	return u
}

// write adds a line to a file.
func (u *user) write(name, line string) {
	u.t.Helper()
	path := filepath.Join(u.home, name)
	old, _ := os.ReadFile(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, append(old, line+"\n"...), 0o600); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) useDirenv(shell string) {
	u.write(".config/direnv/direnv.toml", "[whitelist]\nprefix = [\""+u.home+"\"]")
	if shell == "fish" {
		u.write(rcFiles[shell], "direnv hook fish | source")
	} else {
		u.write(rcFiles[shell], `eval "$(direnv hook `+shell+`)"`)
	}
}

// terminal is a shell that runs on a PTY.
type terminal struct {
	*user
	master *os.File
	mu     sync.Mutex
	shown  bytes.Buffer
}

func (u *user) enter(shell ...string) *terminal {
	u.t.Helper()
	self, _ := os.Executable()
	argv, env := Entry{Shell: shell, Env: u.env, Dir: u.project, Command: []string{self, "report", awkward}}.Prepare(filepath.Join(u.home, "state "+awkward))
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = env, u.project
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		u.t.Fatal(err)
	}
	term := &terminal{user: u, master: master}
	go func() { _, _ = io.Copy(term, master) }()
	u.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = master.Close()
	})
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	if bytes.Contains(p, []byte("\x1b[0c")) { // fish 4 waits for this answer
		_, _ = term.master.WriteString("\x1b[?62c")
	}
	return term.shown.Write(p)
}

func (term *terminal) expect(text string) {
	term.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		term.mu.Lock()
		shown := term.shown.String()
		term.mu.Unlock()
		if strings.Contains(shown, text) {
			return
		}
		if time.Now().After(deadline) {
			term.t.Fatalf("no %q in %q", text, shown)
		}
	}
}

// expectReport checks that the command ran in the project, with these variables and none of the entry's.
func (term *terminal) expectReport(variables ...string) {
	term.t.Helper()
	term.expect("reported")
	data, _ := os.ReadFile(filepath.Join(term.home, "report"))
	env := strings.Split(string(data), "\x00")
	for _, want := range append(variables, "CWD="+term.project, "ARG="+awkward) {
		if name, value, _ := strings.Cut(want, "="); posix.Getenv(env, name) != value {
			term.t.Errorf("%s is %q, want %q", name, posix.Getenv(env, name), value)
		}
	}
	for _, entry := range env {
		if name, _, _ := strings.Cut(entry, "="); !strings.HasPrefix(name, "DIRENV") && strings.Contains(entry, "/shell") || isOurs(entry) || name == "MAILCHECK" {
			term.t.Errorf("the command got %s", entry)
		}
	}
}

func forEachShell(t *testing.T, test func(u *user, shell string)) {
	for _, shell := range shells {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			test(newUser(t, shell), shell)
		})
	}
}

func TestTheCommandGetsWhatTheRcFileExportsAndNotWhatAProfileDoes(t *testing.T) {
	forEachShell(t, func(u *user, shell string) {
		for _, profile := range []string{".profile", ".bash_profile", ".zprofile"} {
			u.write(profile, "exit")
		}
		u.write(rcFiles[shell], "cd /")
		u.enter(shell).expectReport("FROM_"+shell+"=yes", "ENV="+u.home+"/.shrc", "ZDOTDIR=", "XDG_DATA_DIRS=")
	})
}

func TestALoginShellReadsItsProfile(t *testing.T) {
	forEachShell(t, func(u *user, shell string) {
		for _, profile := range []string{".profile", ".zprofile", rcFiles["fish"]} {
			u.write(profile, "export FROM_profile=yes")
		}
		u.enter(shell, "-l").expectReport("FROM_profile=yes")
	})
}

func TestDirenvLoadsTheProject(t *testing.T) {
	for _, shell := range shells[:3] {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, shell, "direnv")
			u.useDirenv(shell)
			u.write(rcFiles[shell], "cd /")
			u.enter(shell).expectReport("FROM_direnv=yes")
		})
	}
}

func TestAnRcFileThatAsksGetsTheUsersAnswer(t *testing.T) {
	forEachShell(t, func(u *user, shell string) {
		u.write(rcFiles[shell], `echo asking; read reply; export REPLY_WAS="$reply"`)
		term := u.enter(shell)
		term.expect(map[bool]string{false: "asking", true: "read"}[shell == "fish"])
		_, _ = term.master.WriteString("no thanks\r")
		term.expectReport("REPLY_WAS=no thanks")
	})
}

func TestAnRcFileMayReplaceItsShellWithAny(t *testing.T) {
	for _, first := range shells {
		for _, second := range shells {
			t.Run(first+" to "+second, func(t *testing.T) {
				t.Parallel()
				u := newUser(t, first, second, "direnv")
				u.write(".bashrc", "PROMPT_COMMAND='history -a'")
				u.write(".zshrc", "precmd_functions=(); exec {spare}>/dev/null; echo >&$spare")
				u.write(rcFiles[first], `test -z "$AGAIN$BASH_EXECUTION_STRING" && export AGAIN=yes && exec `+second)
				want := []string{"AGAIN=yes", "FROM_" + first + "=yes", "FROM_" + second + "=yes"}
				if second != "sh" {
					u.useDirenv(second)
					want = append(want, "FROM_direnv=yes")
				}
				u.enter(first).expectReport(want...)
			})
		}
	}
}

func TestTheUsersOwnStartUpVariablesAreKept(t *testing.T) {
	u := newUser(t, "zsh")
	u.write("dots/.zshrc", "export FROM_dots=yes XDG_DATA_DIRS=/first:$XDG_DATA_DIRS")
	u.env = append(slices.DeleteFunc(u.env, func(e string) bool { return strings.HasPrefix(e, "ENV=") }),
		"ZDOTDIR="+u.home+"/dots", "XDG_DATA_DIRS=/data", "ENV=production")
	u.enter("zsh").expectReport("FROM_dots=yes", "ZDOTDIR="+u.home+"/dots", "XDG_DATA_DIRS=/first:/data", "ENV=production")
}

func TestOfNestedShellsOnlyTheFirstToBeReadyRunsTheCommand(t *testing.T) {
	u := newUser(t, "zsh")
	u.write(".bashrc", "zsh; echo back-in-bash; PS1=bash-prompt")
	term := u.enter("bash")
	term.expectReport("FROM_zsh=yes")
	term.expect("bash-prompt")
}

func TestTheCommandRunsThoughNoScriptCanBeWritten(t *testing.T) {
	forEachShell(t, func(u *user, shell string) {
		u.write("state "+awkward, "a file in the folder's place")
		u.enter(shell).expectReport("FROM_" + shell + "=yes")
	})
}

func TestExportsTellsAnRcFilesValueFromOneGivenByHand(t *testing.T) {
	forEachShell(t, func(u *user, shell string) {
		exports := func(value string) (bool, error) {
			e := Entry{Shell: []string{shell}, Env: append(u.env, "FROM_"+shell+"="+value), Dir: u.project}
			return e.Exports(u.home, "FROM_"+shell)
		}
		for value, want := range map[string]bool{"yes": true, "by hand": false} {
			if got, err := exports(value); got != want || err != nil {
				u.t.Errorf("%s: got %v, %v", value, got, err)
			}
		}
		u.write(rcFiles[shell], "exec true")
		if _, err := exports("yes"); err == nil {
			u.t.Error("a shell that never got there gave an answer")
		}
	})
}
