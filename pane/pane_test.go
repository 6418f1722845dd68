package pane

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
)

type testPane struct {
	*Pane
	t       *testing.T
	dir     string
	exits   chan Exit
	effects chan vt.Effects
}

func newPane(t *testing.T) *testPane {
	p := &testPane{t: t, dir: t.TempDir(), exits: make(chan Exit, 8), effects: make(chan vt.Effects, 8)}
	p.Pane = New(vt.New(80, 24, 30000), Callbacks{
		Exit:    func(_ Process, exit Exit) { p.exits <- exit },
		Effects: func(e vt.Effects) { p.effects <- e },
	})
	return p
}

func (p *testPane) run(script string) Process {
	p.t.Helper()
	process, err := Start(Spec{Argv: []string{"sh", "-c", script}, Dir: p.dir, Env: []string{"PATH=/usr/bin:/bin"}, Cols: 80, Rows: 24})
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { process.HangUp(); EndSessions(0, process.ID()) })
	p.Attach(process)
	return process
}

func (p *testPane) text() string { return strings.TrimSpace(p.Terminal().Text(true)) }

func (p *testPane) expect(text string) {
	p.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(p.text(), text); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("no %q in:\n%s", text, p.text())
		}
	}
}

func TestExitFollowsAllOutputThoughAGrandchildKeepsTheTerminal(t *testing.T) {
	p := newPane(t)
	p.run("trap '' HUP; sleep 600 & seq 3000; exit 3")
	if exit := <-p.exits; exit != (Exit{Code: 3}) || !strings.HasSuffix(p.text(), "2999\n3000") {
		t.Errorf("%v after:\n%s", exit, p.Terminal().Text(false))
	}
}

func TestTheScreenOutlivesAProcessAndInputWaitsForTheNext(t *testing.T) {
	p := newPane(t)
	p.run("echo first; kill -9 $$")
	if exit := <-p.exits; exit.Signal != syscall.SIGKILL {
		t.Errorf("exit = %v", exit)
	}
	fmt.Fprint(p, "early\r")
	second := p.run(`read word; echo "got $word on $PANEWARD_TTY"`)
	p.expect("got early on " + second.TTY())
	p.expect("first")
}

func TestAProcessMayCloseItsTerminalAndOpenItAgain(t *testing.T) {
	p := newPane(t)
	p.run("exec <&- >&- 2>&-; sleep 0.05; echo back >$PANEWARD_TTY; sleep 600")
	p.expect("back")
}

func TestAPasteIsQueuedInOrderForAProgramThatIsNotReading(t *testing.T) {
	p := newPane(t)
	var paste strings.Builder
	for i := range 100000 {
		fmt.Fprintln(&paste, i)
	}
	if err := syscall.Mkfifo(filepath.Join(p.dir, "go"), 0o600); err != nil {
		t.Fatal(err)
	}
	p.run(fmt.Sprintf("stty raw -echo; echo ready; cat go; head -c %d >got", paste.Len()))
	p.expect("ready")
	for line := range strings.Lines(paste.String()) {
		fmt.Fprint(p, line)
	}
	if _, err := p.Write(make([]byte, inputLimit)); !errors.Is(err, errInputFull) {
		t.Errorf("past the limit: %v", err)
	}
	_ = os.WriteFile(filepath.Join(p.dir, "go"), nil, 0o600)
	<-p.exits
	if got, _ := os.ReadFile(filepath.Join(p.dir, "got")); string(got) != paste.String() {
		t.Errorf("the program read %d bytes that differ from the %d pasted", len(got), paste.Len())
	}
}

func TestQueriesAreAnsweredAndEffectsPassedOn(t *testing.T) {
	p := newPane(t)
	p.run(`stty raw -echo; printf '\033[3;4H\033[6n\007'; head -c 6 | tr '\033' E`)
	p.expect("E[3;4R")
	if e := <-p.effects; !e.Bell || e.Reply != nil {
		t.Errorf("effects = %+v", e)
	}
}

func TestResizeAndNudgeReachTheProgram(t *testing.T) {
	p := newPane(t)
	process := p.run(`trap 'stty size' WINCH; echo ready; while :; do read line; done`)
	p.expect("ready")
	p.Resize(100, 30)
	p.expect("30 100")
	p.Nudge()
	p.expect("30 100\n30 ")
	for !strings.HasSuffix(p.text(), "\n30 100") || strings.Count(p.text(), "30 100") < 2 {
		time.Sleep(2 * time.Millisecond)
	}
	if pgid, err := p.Foreground(); pgid != process.ID().PID {
		t.Errorf("foreground = %d, %v", pgid, err)
	}
}

func TestReleasingAFloodLosesNothing(t *testing.T) {
	p := newPane(t)
	process := p.run("seq 20000; echo done; read line")
	for !strings.Contains(p.Terminal().Text(false), "done") {
		p.Release()
		p.Attach(process)
		time.Sleep(100 * time.Microsecond)
	}
	for i, line := range strings.Split(p.text(), "\n")[:20000] {
		if line != strconv.Itoa(i+1) {
			t.Fatalf("line %d is %q", i+1, line)
		}
	}
	p.Release()
	if !proc.Alive(process.ID()) {
		t.Error("Release ended the process")
	}
}

func TestHangUpEndsTheProcessUnreported(t *testing.T) {
	p := newPane(t)
	old := p.run("sleep 600")
	p.HangUp()
	<-old.Done()
	p.run("exit 7")
	if exit := <-p.exits; exit.Code != 7 {
		t.Errorf("first exit reported = %v", exit)
	}
}

func TestEndSessionsKillsWhatIgnoresTheHangUp(t *testing.T) {
	p := newPane(t)
	process := p.run("trap '' HUP; set -m; sleep 600 & echo ready; wait")
	p.expect("ready")
	members := sessionMembers([]proc.ID{process.ID()})
	EndSessions(time.Millisecond, process.ID())
	if len(members) != 2 || proc.Alive(members[0].ID) || proc.Alive(members[1].ID) {
		t.Errorf("of %+v, some still run", members)
	}
}

func TestStartSaysWhatIsMissing(t *testing.T) {
	for want, spec := range map[string]Spec{
		"no command":         {},
		"is not on PATH":     {Argv: []string{"sh"}, Env: []string{"PATH=/nowhere"}},
		`"/gone" is missing`: {Argv: []string{"sh"}, Dir: "/gone"},
		"permission denied":  {Argv: []string{"/etc/passwd"}},
	} {
		if _, err := Start(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkEcho(b *testing.B) {
	echoed := make(chan struct{}, 1)
	p := New(vt.New(200, 50, 100), Callbacks{Output: func() { echoed <- struct{}{} }})
	process, err := Start(Spec{Argv: []string{"sh", "-c", "stty raw -echo; printf .; exec cat"}})
	if err != nil {
		b.Fatal(err)
	}
	p.Attach(process)
	defer p.HangUp()
	<-echoed
	for b.Loop() {
		_, _ = p.Write([]byte{'x'})
		<-echoed
	}
}
