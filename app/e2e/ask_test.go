package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestAScriptAsksANamedAgentThroughACrashOfTheServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.Pane(m.Run("spawn", "reviewer"))
	if r := m.Exec(rig.Command{Argv: []string{"paneward", "ask", "reviewer", "-"}, Stdin: "two lines\nMARK-a\n"}); r.Stdout != script.Reply("a")+"\n" {
		t.Fatalf("ask gave %+v", r)
	}

	replied := make(chan rig.Result)
	go func() { replied <- m.Try("ask", "reviewer", "MARK-b HOLD-b") }()
	p.Expect("holding b")
	m.AwaitNewServer(m.KillServer())
	m.Release("b")
	if r := <-replied; r.Stdout != script.Reply("a", "b")+"\n" {
		t.Fatalf("over a crash, ask gave %+v", r)
	}

	if r := m.Try("ask", "reviewer", "MARK-c ASK"); r.Code != 3 || r.Stdout != "" || !strings.Contains(r.Stderr, "has the prompt") {
		t.Fatalf("with a question, ask gave %+v", r)
	}
	m.Run("send", "reviewer", "--key", "y")
	if status := m.Run("wait", "reviewer", "--status", "idle,working"); status != "idle" && status != "working" {
		t.Errorf("wait printed %q", status)
	}
	if line := m.Run("wait", "reviewer", "--match", "REPLY3"); line != script.Reply("a", "b", "c") {
		t.Errorf("wait printed %q", line)
	}
	if prompts := m.Sh(`grep -c '"type":"user"' "$HOME"/.claude/projects/*/*.jsonl`); prompts != "3" {
		t.Errorf("the agent got %s prompts", prompts)
	}

	id := p.Info().Agent.SessionID
	m.Run("quit")
	for _, session := range [][]string{{"claude", id[:4]}, {"--pane", "reviewer"}} {
		if plan := m.Run(append([]string{"restore", "--dry-run"}, session...)...); !strings.Contains(plan, id) {
			t.Errorf("%q gave the plan %q", session, plan)
		}
	}
}

func TestNoPromptReplyOrQuestionReachesTheStateFolder(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Config("[recovery]\nkeep_transcripts = false\n")
	p := m.NewWorkspace("--", "claude")
	m.Run("ask", p.ID, "MARK-private1")
	m.Try("ask", p.ID, "ASK RUN: echo private2")
	p.Enter("private3")
	m.Run("restart")
	m.Run("send", p.ID, "n")
	p.Expect("> private3")
	m.Run("quit")
	if r := m.Exec(rig.Command{Argv: []string{"grep", "-rlE", "private[123]", m.State().Path}}); r.Code != 1 {
		t.Errorf("grep gave %+v", r)
	}
}

func TestAScriptFollowsEventsAndGetsAPanesExitCode(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	reader := m.NewWorkspace("--", "sh", "-c", "paneward events --since 0 >events")
	failing := m.NewWorkspace("--", "sh", "-c", "exit 7")
	if r := m.Try("wait", failing.ID, "--exit"); r != (rig.Result{Code: 7}) {
		t.Errorf("wait gave %+v", r)
	}
	expectEvent := func(fields string) {
		rig.Eventually(t, "an event with "+fields, func() bool { return strings.Contains(m.ReadFile("project/events"), fields) })
	}
	expectEvent(`"kind":"exited","pane":"p2","exit_code":7}`)
	m.Run("restart")
	expectEvent(`"kind":"missed"}`)
	m.Run("close", failing.ID)
	expectEvent(`"kind":"closed","pane":"p2"}`)
	reader.ExpectState("running")
}
