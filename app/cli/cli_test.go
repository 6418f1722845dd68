package cli_test

import (
	"io"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type machineKey struct{}

// TestCommands runs each script in testdata on a machine of its own, which has
// the built program and the stand-in agents. Beside testscript's, the commands are:
//
//	paneward ARG...        run it, and expect success
//	exits CODE PROG ARG... run any program, and expect this exit code
//	shows PANE TEXT        wait until the pane shows the text
//	converse PANE COMMAND  start an agent and prompt it; its session's id is then $ID
//	crash                  cut the power
//	mask                   print the last output again, with N for pids and T for times
func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			tb, _ := env.T().(testing.TB)
			m := rig.New(tb)
			env.Values[machineKey{}] = m
			env.Setenv("HOME", m.Home)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"paneward": onMachine(func(ts *testscript.TestScript, m *rig.Machine, args []string) {
				exits(ts, m, append([]string{"0", "paneward"}, args...))
			}),
			"exits": onMachine(exits),
			"shows": onMachine(func(_ *testscript.TestScript, m *rig.Machine, args []string) { m.Pane(args[0]).Expect(args[1]) }),
			"converse": onMachine(func(ts *testscript.TestScript, m *rig.Machine, args []string) {
				ts.Setenv("ID", m.Pane(args[0]).Converse(args[1], "a"))
			}),
			"crash": onMachine(func(_ *testscript.TestScript, m *rig.Machine, _ []string) { m.Crash() }),
			"mask":  mask,
		},
	})
}

func onMachine(run func(*testscript.TestScript, *rig.Machine, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		m, _ := ts.Value(machineKey{}).(*rig.Machine)
		run(ts, m, args)
	}
}

func exits(ts *testscript.TestScript, m *rig.Machine, args []string) {
	r := m.Exec(rig.Command{Argv: args[1:]})
	show(ts, ts.Stdout(), r.Stdout)
	show(ts, ts.Stderr(), r.Stderr)
	if strconv.Itoa(r.Code) != args[0] {
		ts.Fatalf("exited with %d, want %s", r.Code, args[0])
	}
}

func mask(ts *testscript.TestScript, _ bool, _ []string) {
	text := regexp.MustCompile(`"pid": [1-9]\d*`).ReplaceAllString(ts.ReadFile("stdout"), `"pid": N`)
	show(ts, ts.Stdout(), regexp.MustCompile(`"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"`).ReplaceAllString(text, "T"))
}

func show(ts *testscript.TestScript, to io.Writer, text string) {
	_, err := io.WriteString(to, text)
	ts.Check(err)
}
