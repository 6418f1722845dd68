package hooks

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/hooks/internal/manifest"
	"github.com/paneward/paneward/hooks/internal/record"

	"github.com/rogpeppe/go-internal/txtar"
)

// recordedScreens passes on what the real agents showed. Each is named for its status and its occasion, and starts with its title.
func recordedScreens(t *testing.T, use func(a *Agent, want Status, occasion, title, screen string)) {
	for _, name := range []string{"claude", "codex", "gemini", "copilot", "opencode", "qwen"} {
		archive, err := txtar.ParseFile("testdata/screens/" + name + ".txtar")
		must(t, err)
		for _, file := range archive.Files {
			want, occasion, _ := strings.Cut(file.Name, " ")
			title, screen, _ := strings.Cut(strings.TrimPrefix(string(file.Data), "title: "), "\n")
			use(agent(name), Status(strings.TrimPrefix(want, "unknown")), name+" "+occasion, title, screen)
		}
	}
}

func TestEachAgentsStatusAndQuestionAreReadOffItsScreen(t *testing.T) {
	questions := map[string]string{
		"codex blocked":    "touch one; sleep 9",
		"gemini blocked":   "Shell: touch one; sleep 9",
		"gemini choice":    "Which one",
		"copilot choice":   "Which one?",
		"opencode choice":  "Which one?",
		"opencode edit":    "Edit a.txt",
		"gemini trust":     "Do you trust the files in this folder?",
		"copilot blocked":  "touch one; sleep 9",
		"copilot trust":    "Do you trust the files in this folder?",
		"opencode blocked": "Shell command: touch one; sleep 9",
	}
	recordedScreens(t, func(a *Agent, want Status, occasion, title, screen string) {
		status, question := a.ShownStatus(title, screen)
		same(t, occasion, status, want)
		same(t, occasion, question, questions[strings.TrimSuffix(occasion, "-narrow")])
	})
}

func TestADialogOrASpinnerThatTheModelQuotesIsNoStatus(t *testing.T) {
	type shown struct{ title, screen string }
	idle := map[*Agent]shown{}
	recordedScreens(t, func(a *Agent, _ Status, occasion, title, screen string) {
		if occasion == a.Name+" idle" {
			idle[a] = shown{title, screen}
		}
	})
	recordedScreens(t, func(a *Agent, _ Status, occasion, _, screen string) {
		status, _ := a.ShownStatus(idle[a].title, screen+idle[a].screen)
		same(t, occasion, status, Idle)
	})
}

func TestAScreenThatAnAgentHasLeftToTheShellSaysNothing(t *testing.T) {
	recordedScreens(t, func(a *Agent, _ Status, occasion, _, screen string) {
		status, _ := a.ShownStatus("", screen+"[1]+  Stopped\ndev$ ls\ncart.py\ndev$")
		same(t, occasion, status, "")
	})
}

func TestHooksPassOnTheQuestionAndTheFailure(t *testing.T) {
	for file, want := range map[string]string{
		"claude/PermissionRequest":               "Bash: touch f1",
		"claude/Notification.permission_prompt":  "",
		"claude/StopFailure":                     "API Error: 400 mock failure",
		"codex/PermissionRequest":                "Bash: touch f1",
		"codex/Interrupt":                        Cancelled,
		"gemini/Notification.ToolPermission":     "Shell: env | grep GEMINI_CLI > /tmp/toolenv; gemini -p nested",
		"copilot/Notification.permission_prompt": "Run command: touch f9",
	} {
		name, _, _ := strings.Cut(file, "/")
		s := agent(name).signal(hookContext{input: record.Parse(sample(t, file))})
		same(t, file, s.question+s.failure, want)
	}
}

func TestAResumedClineHasLoadedOnceItCountsTokens(t *testing.T) {
	box := func(count string) string {
		return "────────\n❯ Ask anything...\n────────\n gpt-5 (high) " + count + " $0.00  ○ Plan ● Act (Tab)\n shop (main)\n Auto-approve all disabled (Shift+Tab)\n"
	}
	const talk = " ❯ hello\n * see (1)\n"
	for occasion, c := range map[string]struct {
		text string
		want bool
	}{
		"starting":                  {"", false},
		"loading":                   {box("(0)"), false},
		"loading, below a past run": {talk + box("(10)") + box("(0)"), false},
		"loaded":                    {talk + box("(10)"), true},
		"loaded, and long":          {talk + box("(120,500)"), true},
	} {
		same(t, occasion, agent("cline").ShowsConversation(c.text), c.want)
	}
}

func TestLoadedNeedsNoBanner(t *testing.T) {
	a := Agent{spec: &manifest.Manifest{Status: manifest.Status{Loaded: "Resumed"}}}
	same(t, "before", a.ShowsConversation("Loading\n> \n"), false)
	same(t, "after", a.ShowsConversation("Resumed\n> \n"), true)
}
