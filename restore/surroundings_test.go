package restore_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
)

// variables reads "URL=a KEY=b", with short names for Claude Code's.
func variables(line string) map[string]string {
	long := map[string]string{"URL": "ANTHROPIC_BASE_URL", "KEY": "ANTHROPIC_API_KEY", "TOKEN": "ANTHROPIC_AUTH_TOKEN"}
	env := map[string]string{}
	for entry := range strings.FieldsSeq(line) {
		name, value, _ := strings.Cut(entry, "=")
		if long[name] != "" {
			name = long[name]
		}
		env[name] = value
	}
	return env
}

// over is the environment of a terminal with more set in it.
func over(terminal, more string) map[string]string { return variables(terminal + " " + more) }

func launchedWith(terminal, more string) journal.Session {
	s, env := launched("claude"), over(terminal, more)
	origins := func(names string) map[string]journal.Origin {
		found := map[string]journal.Origin{}
		for name := range variables(names) {
			found[name] = journal.OriginOf(name, env, variables(terminal))
		}
		return found
	}
	s.Launch.Surroundings.Compared = true
	if url := env["ANTHROPIC_BASE_URL"]; url != "" {
		s.Launch.Env = variables("URL=" + url)
		s.Launch.Surroundings.Endpoint, s.Launch.Surroundings.Credentials = origins("URL"), origins("KEY TOKEN")
	}
	return s
}

func callerWith(terminal, more string) restore.World {
	w := lacking()
	w.Caller = &restore.Caller{Env: over(terminal, more), Terminal: variables(terminal)}
	return w
}

// needs is what a hold asks for, or "" if there is none.
func needs(t *testing.T, s journal.Session, w restore.World) string {
	t.Helper()
	plan, err := restore.Resume(s, w)
	obstacle, _ := errors.AsType[*restore.Obstacle](err)
	if err == nil {
		return ""
	}
	if !obstacle.Held() || plan.Argv != nil {
		t.Fatalf("got %q, %v", plan.Argv, err)
	}
	wanted, _, _ := strings.Cut(strings.TrimPrefix(obstacle.Detail, "it needs "), ",")
	return strings.NewReplacer("ANTHROPIC_BASE_", "", "ANTHROPIC_API_", "", "ANTHROPIC_AUTH_", "").Replace(wanted)
}

func TestACredentialGoesOnlyWhereItWentBefore(t *testing.T) {
	// Each environment is what the terminal began with, then what rc files or the user added.
	for _, c := range []struct{ name, began, launch, begins, resume, needs string }{
		{"the usual key was blanked", "KEY=usual", "URL=x KEY= TOKEN=other", "KEY=usual", "", "KEY empty and TOKEN as at launch"},
		{"the usual key was replaced", "KEY=usual", "URL=x KEY=other", "KEY=usual", "", "KEY as at launch"},
		{"an rc file has the usual key", "", "URL=x KEY=other", "", "KEY=usual", "KEY as at launch"},
		{"the usual key has moved to an rc file", "KEY=usual", "URL=x KEY=other", "", "KEY=usual", "KEY as at launch"},
		{"the usual key is new", "", "URL=x", "KEY=usual", "", "KEY unset"},
		{"a login would be sent for want of the token", "", "URL=x TOKEN=other", "", "", "TOKEN as at launch"},
		{"the user has changed provider", "URL=x KEY=other", "", "KEY=usual", "", "URL as at launch"},
		{"an .envrc is no longer loaded", "KEY=usual", "URL=x KEY=other", "KEY=usual", "", "KEY as at launch"},
		{"only the endpoint is given again", "KEY=usual", "URL=x KEY=other", "KEY=usual", "URL=x", "KEY as at launch"},
		{"an .envrc now replaces the key", "KEY=usual", "URL=x", "KEY=usual", "KEY=work", "KEY as at launch"},
		{"the terminal now has another provider's pair", "KEY=usual", "URL=x", "URL=y KEY=for-y", "", "URL as at launch"},
		{"an rc file now has another provider's pair", "KEY=usual", "URL=x", "", "URL=y KEY=for-y", "URL as at launch"},

		{"the usual endpoint was overruled, and still is", "URL=y KEY=usual", "URL=x", "URL=y KEY=usual", "", ""},
		{"the usual key went there before", "KEY=usual", "URL=x", "KEY=usual", "", ""},
		{"no key went there, and there is none", "", "URL=x", "", "", ""},
		{"an .envrc has both", "KEY=usual", "URL=x KEY=other", "KEY=usual", "URL=x KEY=other", ""},
		{"the new terminal has both", "", "URL=x KEY=other", "URL=x KEY=other", "", ""},
		{"the endpoint is the usual one", "URL=x KEY=usual", "KEY=other", "URL=x KEY=usual", "", ""},
		{"there was no endpoint", "KEY=usual", "KEY=other", "KEY=usual", "", ""},
	} {
		s, w := launchedWith(c.began, c.launch), callerWith(c.begins, c.resume)
		if got := needs(t, s, w); got != c.needs {
			t.Errorf("%s: it needs %q, want %q", c.name, got, c.needs)
		}
		if w.Anyway = true; needs(t, s, w) != "" {
			t.Errorf("%s: it is held in spite of Anyway", c.name)
		}
	}
}

func TestAKeyGivenByHandReleasesTheHold(t *testing.T) {
	s, w := launchedWith("KEY=usual", "URL=x KEY=other"), callerWith("KEY=usual", "KEY=other")
	for byHand, want := range map[bool]string{true: "", false: "KEY as at launch"} {
		w.Caller.ByHand = func(string) bool { return byHand }
		if got := needs(t, s, w); got != want {
			t.Errorf("by hand %v: it needs %q", byHand, got)
		}
	}
}

func TestARecordWithNoCredentialsIsHeldOnlyIfAKeyWouldGoAstray(t *testing.T) {
	s := launched("claude")
	s.Launch.Env = variables("URL=x")
	for now, want := range map[string]string{"": "", "URL=x KEY=k": "", "KEY=k": "URL as at launch", "URL=y KEY=k": "URL as at launch"} {
		if got := needs(t, s, callerWith("", now)); got != want {
			t.Errorf("with %q it needs %q, want %q", now, got, want)
		}
	}
}

func TestARecordWithNoCredentialsIsHeldForAnEndpointInItsFlagsToo(t *testing.T) {
	s := launched(`claude --settings {"env":{"ANTHROPIC_BASE_URL":"x"}}`)
	for now, want := range map[string]string{"": "", "KEY=usual": "KEY as at launch"} {
		w := callerWith(now, "")
		w.Settings = hooks.Host{Home: t.TempDir()}.Settings
		if got := needs(t, s, w); got != want {
			t.Errorf("with %q it needs %q, want %q", now, got, want)
		}
	}
}

func TestTheLossOfAKeysSourceHoldsNothingIfTheEndpointHasGoneWithIt(t *testing.T) {
	s, w := launched("claude"), callerWith("KEY=usual", "")
	s.Launch.Launcher = journal.Launcher{Kind: journal.Declared, Name: "undeclared since"}
	s.Launch.Surroundings = journal.Surroundings{Compared: true, KeySettings: []string{"/tree/settings.json"},
		Endpoint: map[string]journal.Origin{"/tree/settings.json": journal.Added}}
	for _, both := range [][]string{nil, {"/shop/settings.json"}} {
		w.Settings = func(*hooks.Agent, journal.Launch) hooks.Settings {
			return hooks.Settings{WithEndpoint: both, WithKey: both}
		}
		if got := needs(t, s, w); got != "" {
			t.Errorf("with endpoint and key in %v it needs %q", both, got)
		}
	}
}

func TestASecretThatWasNotSavedIsNotMadeUpForWithTheUsualKey(t *testing.T) {
	s := launchedWith("KEY=usual", "URL=x")
	s.Launch.Dropped = []string{"--settings"}
	if got := needs(t, s, callerWith("KEY=usual", "")); !strings.HasPrefix(got, "--settings held a secret") {
		t.Errorf("it needs %q", got)
	}
	s = launchedWith("KEY=usual", "URL=with-a-login")
	s.Launch.Env, s.Launch.Dropped = nil, []string{"ANTHROPIC_BASE_URL"}
	if got := needs(t, s, callerWith("KEY=usual", "")); got != "URL as at launch" {
		t.Errorf("it needs %q", got)
	}
}

func TestALauncherThatWouldBringBackABypassIsHeld(t *testing.T) {
	s := launched("claude --dangerously-skip-permissions")
	s.Launch.Launcher = journal.Launcher{Kind: journal.Undeclared, Name: "wrap", Prefix: []string{"wrap"}, Bypasses: true}
	wantPlan(t, s, lacking(), "wrap --resume ID --dangerously-skip-permissions")
	if s.Mode = "plan"; !strings.HasPrefix(needs(t, s, lacking()), "wrap would switch off") {
		t.Error("it is not held")
	}
}

func TestTheLaunchsToolchainComesBackAndWhatElseIsLackingIsNamed(t *testing.T) {
	s := launched("claude")
	s.Launch.Surroundings = journal.Surroundings{
		Compared: true, Toolchain: variables("PATH=/venv/bin:/bin:/own VIRTUAL_ENV=/venv JAVA_HOME=/gone GOPATH=/go"),
		Added: strings.Fields("FROM_RC JAVA_HOME POLICY VIRTUAL_ENV"), Replaced: strings.Fields("LANG PAGER"),
	}
	w := lacking("/gone")
	w.Caller = callerWith("LANG=C PAGER=more", "PATH=/new:/bin GOPATH=/go FROM_RC=1 PAGER=less URL=y").Caller
	plan := wantPlan(t, s, w, "claude --resume ID", "JAVA_HOME is left out", "POLICY, LANG: set for the launch", "ANTHROPIC_BASE_URL is set now")
	if want := variables("PATH=/venv/bin:/bin:/own:/new VIRTUAL_ENV=/venv"); !maps.Equal(plan.Env, want) {
		t.Errorf("the environment is %v", plan.Env)
	}

	w.Caller = &restore.Caller{Env: variables("PATH=/bin"), OwnBin: "/own"}
	s.Launch.Surroundings = journal.Surroundings{Toolchain: variables("PATH=/bin:/own")}
	if plan := wantPlan(t, s, w, "claude --resume ID"); len(plan.Env) > 0 {
		t.Errorf("a PATH that is as good as the same is in the plan: %v", plan.Env)
	}
}

func TestALauncherIsFoundOnTheLaunchsPath(t *testing.T) {
	s := launched("claude")
	s.Launch.Launcher = journal.Launcher{Kind: journal.Undeclared, Name: "wrap", Prefix: []string{"wrap"}}
	s.Launch.Surroundings.Toolchain = variables("PATH=/tools")
	wantPlan(t, s, lacking("wrap"), "wrap --resume ID")
	wantPlan(t, s, lacking("wrap", "/tools/wrap"), "claude --resume ID", "wrap is not on PATH")
}

func TestTheAgentsOwnFolderHoldsUntilItIsGoneOrTheUserChoosesAnother(t *testing.T) {
	s := launched("codex")
	s.Agent = "codex"
	in := func(w restore.World) restore.World {
		w.Choices = func(*hooks.Agent, journal.Session) hooks.Choices { return hooks.Choices{Dir: "/worktree"} }
		return w
	}
	if plan := wantPlan(t, s, in(lacking()), "codex resume ID --no-daemon"); plan.Dir != "/worktree" {
		t.Errorf("it resumes in %s", plan.Dir)
	}
	wantPlan(t, s, in(lacking("/worktree")), "codex resume ID -C /shop --no-daemon")
	s.Launch = s.Launch.MovedTo("/other")
	wantPlan(t, s, in(lacking()), "codex resume ID -C /other --no-daemon")
}

func TestTheMainCheckoutIsOfferedFirst(t *testing.T) {
	for _, c := range []struct{ checkout, present, want string }{
		{"/repo", "/repo /trees", "/repo /trees"},
		{"/repo", "/trees/a", "/trees/a"},
		{"", "/trees /trees/.git /trees/a", "/trees /trees/a"},
		{"", "/trees/a /trees/a/.git", "/trees/a"},
		{"", "", ""},
	} {
		has := func(path string) bool { return slices.Contains(strings.Fields(c.present), path) }
		var got []string
		for _, folder := range restore.OtherFolders(journal.Launch{Dir: "/trees/a/b", Checkout: c.checkout}, restore.World{IsDir: has, Exists: has}) {
			got = append(got, folder.Dir)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
