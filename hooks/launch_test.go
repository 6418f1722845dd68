package hooks

import (
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/journal"
	"pgregory.net/rapid"
)

func unlessGone(path string) bool { return !strings.Contains(path, "gone") }

// resume is what a crash and a recovery make of a command line.
func resume(line []string, mode string) Resume {
	a := Namesake(line)
	launch, _, _ := a.Sanitize(line, project, nil)
	return orZero(a.Resume("ID", launch, mode, unlessGone))
}

func TestFlagsAreReplayedByArity(t *testing.T) {
	for _, c := range []struct{ line, mode, want string }{
		{"claude fix·it --model opus --add-dir a b --verbose", "", "--resume ID --model opus --add-dir a b --verbose"},
		{"claude --verbose hello", "", "--resume ID --verbose"},
		{"claude --model=opus hello", "", "--resume ID --model=opus"},
		{"claude -c -w tree --fork-session -n me --session-id x -r", "", "--resume ID"},
		{"claude --system-prompt -p", "", "--resume ID --system-prompt -p"},
		{"claude --new value --newer --newest=1 --last a·prompt", "", "--resume ID --new value --newer --newest=1 --last"},
		{"claude -- --model x", "", "--resume ID"},
		{"claude --settings gone.json --mcp-config gone a.json {}", "", "--resume ID --mcp-config a.json {}"},
		{"claude --effort low", "plan", "--resume ID --effort low --permission-mode plan"},
		{"claude --permission-mode default", "acceptEdits", "--resume ID --permission-mode acceptEdits"},
		{"claude --dangerously-skip-permissions", "plan", "--resume ID --permission-mode plan"},
		{"claude", "unheardOf", "--resume ID"},
		{"codex -mo3 -c a=b -i x.png y.png", "default", "resume ID -m o3 -c a=b --no-daemon"},
		{"codex -p work fork old hello --no-daemon", "", "resume ID -p work --no-daemon"},
		{"codex --new resume --last", "bypassPermissions", "resume ID --new --no-daemon"},
		{"codex --remote ws://h", "", "resume ID --remote ws://h"},
		{"gemini -m pro -i hello -r latest -y", "", "--resume ID -m pro -y"},
		{"gemini --include-directories a,b explain·this", "", "--resume ID --include-directories a,b"},
		{"copilot --resume=old --allow-tool a b -i hi", "", "--resume=ID --allow-tool a b"},
		{"cursor-agent --api-key k -H a:b --model m --continue", "", "--resume ID --model m"},
		{"opencode -s ses_1 --fork --prompt hi -m a/b", "", "--session ID -m a/b"},
	} {
		same(t, c.line, resume(argv(c.line), c.mode).Args(), argv(c.want))
	}
}

func TestABypassIsMarked(t *testing.T) {
	for line, want := range map[string]bool{
		"claude --dangerously-skip-permissions": true, "claude --allow-dangerously-skip-permissions": false,
		"claude --permission-mode=bypassPermissions": true, "codex -s danger-full-access": true, "codex -s read-only": false,
		"gemini --approval-mode yolo": true, "copilot --allow-all": true, "cursor-agent -f": true, "opencode --auto": true,
	} {
		same(t, line, resume(argv(line), "").Bypass, want)
	}
	same(t, "chosen in the session", resume(argv("claude"), "bypassPermissions").Bypass, true)
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	same(t, "notices", resume(argv(`claude --settings gone.json --api-token abc`), "").Notices, []string{
		"--api-token held a secret, so it was not saved and is left out",
		"--settings is left out: gone.json no longer exists",
	})
}

func TestRepeatedCrashesChangeNothing(t *testing.T) {
	vocabulary := argv(`--model opus --resume -r -c --add-dir x --new --new=1 a·prompt hi -- resume fork -m -d -y -dy
		--settings gone {} --permission-mode plan --no-daemon -s --session-id --token`)
	rapid.Check(t, func(t *rapid.T) {
		a := All()[rapid.IntRange(0, len(All())-1).Draw(t, "agent")]
		line := append([]string{a.Executable}, rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 8).Draw(t, "args")...)
		first := resume(line, "plan").Args()
		if again := resume(append(line[:1:1], first...), "plan").Args(); !slices.Equal(first, again) {
			t.Fatalf("%q resumed as %q, then as %q", line, first, again)
		}
	})
}

func TestSanitizeFindsTheIdAndTellsSessionsFromOtherRuns(t *testing.T) {
	for _, c := range []struct {
		line, id string
		session  bool
	}{
		{"claude --resume " + idA, idA, true},
		{"codex resume review", "", true},
		{"qwen fix·it", "", false},
		{"qwen -i fix·it", "", true},
		{"cline -i fix·it", "", true},
		{"cline --cline-hub-daemon", "", false},
		{"goose session list", "", false},
		{"goose session -r --session-id 20260213_9", "20260213_9", true},
		{"amp threads continue T-" + idA, "T-" + idA, true},
		{"node /n/codex.js -m x resume " + idA, idA, true},
		{"env A=b opencode -s ses_abc", "ses_abc", true},
		{"claude --resume my-name", "", true},
		{"claude --resume " + idA + " --fork-session", "", true},
		{"codex fork " + idA, "", true},
		{"claude -p hi", "", false},
		{"claude --verbose mcp list", "", false},
		{"codex -m x exec hi", "", false},
		{"gemini -p hi", "", false},
	} {
		line := argv(c.line)
		a := Namesake(line)
		if a == nil {
			a = agent("opencode")
		}
		_, id, session := a.Sanitize(line, project, nil)
		same(t, c.line, id, c.id)
		same(t, c.line, session, c.session)
	}
}

func TestSanitizeTrustsNeitherExecutableNorEnvironment(t *testing.T) {
	launch, _, _ := agent("codex").Sanitize(argv("/tmp/x/codex -C sub -m a\x00b --search"), project,
		map[string]string{"CODEX_HOME": "/c", "LD_PRELOAD": "/x.so", "OPENAI_API_KEY": "made-up"})
	same(t, "launch", launch, journal.Launch{
		Argv: argv("codex --search"), Dir: project + "/sub", Env: map[string]string{"CODEX_HOME": "/c"},
	})
}

func TestAnInvalidIdNeverEntersAnArgv(t *testing.T) {
	for _, id := range []string{"", "-x", "../x", "a b", "a\x1b", "latest", strings.Repeat("a", 129)} {
		if r, err := agent("gemini").Resume(id, journal.Launch{}, "", unlessGone); err == nil {
			t.Errorf("%q gave %q", id, r.Args())
		}
	}
}

func TestAFreshStartIsNamedUnlessTheUserNamesIt(t *testing.T) {
	same(t, "claude", agent("claude").Fresh("ada", argv("--model opus")), argv("--name ada --model opus"))
	same(t, "named", agent("claude").Fresh("ada", argv("-n bob")), argv("-n bob"))
	same(t, "codex", agent("codex").Fresh("ada", argv("-m x")), argv("-m x"))
}

func TestSecretsAreSpottedInAnySyntax(t *testing.T) {
	for text, want := range map[string]bool{
		`{"env": {"ANTHROPIC_API_KEY": "x"}}`:             true,
		`{"mcpServers":{"a":{"headers":{"X":"y"}}}}`:      true,
		`{"args":["--access-token","x"]}`:                 true,
		`{"clientSecret" : "x"}`:                          true,
		`model_providers.a.experimental_bearer_token="x"`: true,
		`postgres://me:pw@db/x`:                           true,
		`https://h/mcp?token=x`:                           true,
		`use sk-` + strings.Repeat("0", 20):               true,
		`Bearer x`:                                        true,
		`{"model":"opus","env":{"DEBUG":"1"}}`:            false,
		`model_auto_compact_token_limit=5`:                false,
		`model_providers.a.env_key="MY_KEY"`:              false,
		`https://h/users/@me`:                             false,
		`Never print a password or a token`:               false,
		`Bash(git log:*)`:                                 false,
	} {
		same(t, text, holdsSecret(text), want)
	}
}

func TestACommandsPasswordIsSpottedByItsVariableOrItsProgramsFlag(t *testing.T) {
	for line, want := range map[string]bool{
		"env PGPASSWORD=x psql":                       true,
		"env SSHPASS=x sshpass -e ssh h":              true,
		"env NPMTOKEN=x npm publish":                  true,
		"/usr/bin/mysql -uroot -pSECRET":              true,
		"sudo sshpass -p x ssh h":                     true,
		"curl -u bob:secret https://h":                true,
		"curl -fsSubob:x https://h":                   true,
		"curl --user=bob:x https://h":                 true,
		"sh -c cd·/srv;curl·https://h·-u·bob:x":       true,
		"ssh h 'redis-cli·-a·x'":                      true,
		"docker login -u bob -p x":                    true,
		"mysql -uphil -p -P3306 shop":                 false,
		"curl -fsSL --url https://h/u -H Accept:text": false,
		"ssh -p 2222 h curl https://h":                false,
		"env SSH_ASKPASS=/bin/ask PGPASSFILE=/p psql": false,
		"tool --bypass --passes=3 --max-tokens=5":     false,
	} {
		same(t, line, LooksSecret(argv(line)), want)
	}
}

func TestRecognizeIsNotFooledByAMention(t *testing.T) {
	for _, line := range []string{"", "vim claude", "sh -c claude", "bash -lc codex", "node server.js claude", "sh /s/bin/hook claude", "claude-monitor"} {
		if a := Recognize(argv(line)); a != nil {
			t.Errorf("%q is taken for %s", line, a.Name)
		}
	}
}

func TestAPhraseMayBeAPromptUnlessItIsCodeForAShell(t *testing.T) {
	for line, want := range map[string]bool{
		"": false, "npm run dev": false, "sh -c make;·sleep·9": false,
		"wrap fix·the·bug": true, "bash wrap.sh fix·the·bug": true, `sh -c wrap·"$0" fix·the·bug`: true,
	} {
		same(t, line, MayHoldPrompt(argv(line)), want)
	}
}

func TestAPermissionRuleIsNoSecret(t *testing.T) {
	line := argv("claude --disallowedTools Bash(gh·auth:*) Bash(pass:*) --allowedTools Bash(pwd:*)")
	same(t, "argv", newWorld(t).shell.job(line...).prompt("claude").Event.Launch.Argv, line)
}
