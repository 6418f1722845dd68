package hooks

import (
	"strings"
	"testing"
)

func TestKimisConfigIsAsItWasAfterAnUninstall(t *testing.T) {
	const own = "# mine\ndefault_model = \"k\"\n\n[[hooks]]\nevent = \"Stop\"\ncommand = \"ring\" # a bell\n"
	for _, before := range []string{own, strings.ReplaceAll(own, "\n", "\r\n"), bom + own, ""} {
		w := newWorld(t)
		path := w.write(".kimi-code/config.toml", before)
		w.install("kimi")
		same(t, "hooks", strings.Count(text(path), quoteJSON(w.command("kimi"))), len(agent("kimi").spec.Hooks.Events))
		w.uninstall("kimi")
		same(t, "afterwards", text(path), before)
	}
}

func TestAKimiConfigThatCannotTakeHooksIsLeftAlone(t *testing.T) {
	for before, want := range map[string]string{"hooks = []\n": "[[hooks]] tables", "model = \n": "line 1 is not valid TOML", "\xff\xfea\x00=\x001\x00": "[[hooks]] tables"} {
		w := newWorld(t)
		path := w.write(".kimi-code/config.toml", before)
		if _, err := w.Install(agent("kimi")); err == nil || !strings.Contains(err.Error(), want) || text(path) != before {
			t.Errorf("%q gave %v, and became %q", before, err, text(path))
		}
	}
}
