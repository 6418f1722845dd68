package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// acmeProgram is an agent that paneward has no code for. It has no hooks, and counts the prompts of its conversation.
const acmeProgram = `id=acme-$$
test "$1" = --open && id=$2
mkdir -p "$HOME/.acme/chats"
log=$HOME/.acme/chats/$id.jsonl
echo "{\"chat\":\"$id\"}" >"$HOME/.acme/$$.json"
echo "acme $id, started with: $*"
note() { echo "{\"at\":\"$(date -u +%Y-%m-%dT%H:%M:%S.999Z)\",\"dir\":\"$PWD\",\"$1\":\"$2\"}" >>"$log"; }
while printf '> ' && read -r line; do
	note asked "$line"
	echo thinking
	test "$line" != slowly || until test -e enough; do sleep 0.1; done
	note said "prompt $(grep -c asked "$log") was $line"
	echo "prompt $(grep -c asked "$log") was $line"
done`

const acmeManifest = `name = "acme"
title = "Acme Agent"
command = "acme"
resume = ["--open", "{id}"]
home = "~/.acme"

[live]
file = { path = "{pid}.json", id = "chat" }

[status]
working = { screen = '\nthinking$' }
idle = { screen = '\n>$' }

[store]
path = "chats/{id}.jsonl"
cwd = "dir"
time = "at"
user = { text = "asked" }
assistant = { when = { said = "*" }, text = "said" }
`

const acmeFile = ".config/paneward/agents/acme.toml"

func TestAnAgentInAUsersManifestAloneGetsEverything(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InstallScript("acme", acmeProgram)
	term := m.Open()
	m.WriteFile(acmeFile, acmeManifest)
	term.Expect("Config reloaded")

	p := m.Pane(strings.TrimSpace(m.Run("spawn", "helper", "--agent", "acme", "--", "--depth", "3")))
	if reply := m.Run("ask", "helper", "round the totals"); reply != "prompt 1 was round the totals" {
		t.Errorf("ask gave %q", reply)
	}
	m.Run("ask", "helper", "slowly", "--no-wait")
	p.ExpectStatus("working")
	m.WriteFile("project/enough", "")
	p.ExpectStatus("idle")
	id := p.Info().Agent.SessionID
	rig.EventuallyEqual(t, "the kept transcripts", m.KeptTranscripts, []string{m.Path(".acme/chats/" + id + ".jsonl")})
	if found := m.Run("search", "totals"); !strings.Contains(found, "acme "+id+" · live") {
		t.Errorf("search finds:\n%s", found)
	}
	if why := m.Run("doctor", p.ID); !strings.Contains(why, "is Acme Agent; its own files say that it has "+id+" open") {
		t.Errorf("doctor says:\n%s", why)
	}

	m.AwaitSaved(len(m.Ls().Panes()))
	m.Crash()
	term = m.Open()
	term.Expect(pickerTitle, "Acme Agent", "round the totals")
	term.Press("enter")
	p.Expect("started with: --open " + id + " --depth 3")
	if reply := m.Run("ask", "helper", "and the tax"); reply != "prompt 3 was and the tax" {
		t.Errorf("after the crash, ask gave %q", reply)
	}

	m.Crash()
	if err := os.Remove(m.Path(acmeFile)); err != nil {
		t.Fatal(err)
	}
	term = m.Open()
	term.Expect(pickerTitle, "unknown agent", "describe it in")
	if r := m.Try("restore", "acme", id); r.Code == 0 || !strings.Contains(r.Stderr, "describe it in "+m.Path(acmeFile)) {
		t.Errorf("with its manifest gone, restore gave %+v", r)
	}
	if m.Session(id).State != "interrupted" || len(m.KeptTranscripts()) != 1 {
		t.Errorf("with its manifest gone, there are %+v and %q", m.Sessions(), m.KeptTranscripts())
	}
	m.Run("forget", "acme", id)
	rig.EventuallyEqual(t, "what is left once it is forgotten", func() int { return len(m.Sessions()) + len(m.KeptTranscripts()) }, 0)
	m.WriteFile(acmeFile, acmeManifest)
	if found := m.Run("search", "totals"); found != "" {
		t.Errorf("with its manifest back, search finds:\n%s", found)
	}
}

func TestThreeLinesResumeAnAgentThatWasStartedOnAnID(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InstallScript("acme", acmeProgram)
	m.WriteFile(acmeFile, "name = 'acme'\ncommand = 'acme'\nresume = ['--open', '{id}']\n")
	term := m.Open()
	term.Expect(rig.Prompt)
	term.Enter("acme --open mine")
	m.ExpectSession("mine", "live")
	m.AwaitSaved(1)
	m.Crash()
	term = m.Open()
	term.Expect(pickerTitle)
	term.Press("enter")
	term.Expect("started with: --open mine")
	m.ExpectSession("mine", "live")
}

func TestAMistakeInAManifestCostsOnlyThatAgent(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.WriteFile(acmeFile, strings.Replace(acmeManifest, "working", "workng", 1))
	m.WriteFile("project/.config/paneward/agents/local.toml", "name = 'local'\ncommand = 'local'\nresume = ['{id}']\n")
	m.Config("[[launchers]]\nname = 'wrap'\nagent = 'acme'\nexecutables = ['wrap']\nresume_prefix = ['wrap']\n")
	const mistake = "acme.toml:11: status.workng is not a key; did you mean status.working?"
	term := m.Open()
	term.Expect(mistake)
	m.ExpectSession(term.Converse("claude", "a"), "live")

	listed := m.Try("agents")
	if listed.Code != 0 || !strings.Contains(listed.Stderr, mistake) || strings.Contains(listed.Stdout, "acme") || strings.Contains(listed.Stdout, "local") {
		t.Errorf("agents gave %+v", listed)
	}
	if r := m.Try("doctor"); r.Code != 1 || !strings.Contains(r.Stdout, mistake) || strings.Contains(r.Stdout, "config.toml") {
		t.Errorf("doctor gave %+v", r)
	}
	m.WriteFile(acmeFile, acmeManifest)
	term.ExpectGone(mistake)
	rows := strings.Split(m.Run("agents"), "\n")
	for _, want := range []string{
		"claude Claude Code yes 2.1.358 automatic status, transcript, fork built-in",
		"acme Acme Agent no untested automatic status, transcript ~/" + acmeFile,
		"goose goose no untested arguments - built-in",
	} {
		if !slices.ContainsFunc(rows, func(row string) bool { return strings.Join(strings.Fields(row), " ") == want }) {
			t.Errorf("%q is not among:\n%s", want, strings.Join(rows, "\n"))
		}
	}
}

func TestAManifestSavedWhileTheServerLaunchesIsRead(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Start(rig.Window{})
	m.Crash()
	m.RemoveState("plugins")
	release := m.HoldDatabase() // the launch reads the manifests, writes their plugins, and then waits
	term := m.OpenWindow(rig.Window{})
	rig.Eventually(t, "the plugins", func() bool { return exists(filepath.Join(m.State().Path, "plugins")) })
	m.WriteFile(acmeFile, strings.Replace(acmeManifest, "working", "workng", 1))
	release()
	term.Expect("status.workng is not a key")
}

func TestDoctorSaysWhyAProgramIsNoAgent(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InstallScript("pi", "echo 3.14159; read -r more")
	m.InstallScript("abacus", "pi; true")
	p := m.NewWorkspace("--", "abacus")
	p.Expect("3.14159")
	expectOutput(t, m.Run("doctor", p.ID),
		`no manifest has the command "abacus"`, "is called like pi, but so are other programs", "proof = []", "carries no session")
}
