//go:build agents

package agents

import (
	"slices"
	"testing"

	"github.com/paneward/paneward/app/e2e/mockapi"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/snapshot"
)

// job is one agent's work in the office below.
type job struct {
	Agent
	folder string
	mockapi.Line
}

func asks(a Agent, folder, prompt, command, why string) job {
	return job{a, folder, mockapi.Line{Prompt: prompt, Title: prompt, Turn: script.Turn{Run: command, Ask: true}, Why: why, Reply: "That is done."}}
}

func replies(a Agent, folder, prompt, reply string) job {
	return job{a, folder, mockapi.Line{Prompt: prompt, Title: prompt, Reply: reply}}
}

func works(a Agent, folder, prompt string) job {
	return job{a, folder, mockapi.Line{Prompt: prompt, Title: prompt, Turn: script.Turn{Hold: "never"}}}
}

var (
	rounding = mockapi.Line{Prompt: "The cart total is a cent off for some orders. Why?", Title: "Fix checkout rounding",
		Reply: "Each line is rounded before the sum, so three items at 0.335 come to 1.02 instead of 1.01.\n\nI would:\n\n" +
			"1. Keep exact amounts in `Total` and round once, at the end\n2. Add that cart to `cart_test.go`\n\nRefunds call `Total` too, so they get the same fix."}
	jobs = []job{
		asks(Claude, "drop-legacy", "Remove the v1 routes", "git rm -r routes/v1", "Delete the old handlers"),
		replies(Codex, "search", "Index product names", "The index is built. Queries take 3 ms, down from 410."),
		asks(Codex, "api", "Paginate the orders", "git mv orders.go orders_paged.go", "The file now holds the paged listing. May I rename it?"),
		replies(Claude, "rate-limit", "Add a token bucket", "All 42 tests pass. Bursts are capped at 20 requests."),
		asks(Gemini, "docs", "Rewrite the install page", "mv install.md setup.md", "The page now covers setup too"),
		works(Codex, "drop-legacy", "Write the migration"),
		works(Codex, "search", "Rank by stock"),
		works(Codex, "api", "Document the errors"),
		works(Codex, "rate-limit", "Load test the limiter"),
		works(Codex, "docs", "Check every link"),
		works(Codex, "docs", "Translate the tour"),
	}
)

const repositories = `
commit() { git add -A; git -c user.name=d -c user.email=d@e.test commit -q --allow-empty -m "$1"; }
for repository in shop api docs; do git init -q -b main ~/$repository; done
cd ~/shop; mkdir -p routes/v1; touch routes/v1/cart.go; commit "Add the cart"; commit "Round each line"; commit "Take refunds"
git worktree add -q ~/drop-legacy; git worktree add -q ~/search
cd ~/api; touch orders.go; commit "List orders"; git worktree add -q ~/rate-limit
cd ~/docs; touch install.md; commit "Explain the install"`

const cart = `package shop

// Total is the price, in cents.
func (c Cart) Total() int {
    sum := 0
    for _, l := range c.Lines {
        sum += round(l.Price())
    }
    return sum
}
`

// openOffice starts a dozen real agents in three repositories, and returns each job's pane.
func openOffice(t *testing.T, light bool) (m *Machine, term *rig.Terminal, panes []rig.Pane) {
	m = New(t, "shop", "drop-legacy", "search", "api", "rate-limit", "docs")
	m.API.Lines = []mockapi.Line{rounding}
	for _, j := range jobs {
		m.API.Lines = append(m.API.Lines, j.Line)
	}
	m.Need("git")
	m.WriteFile("shop/cart.go", cart)
	m.Sh(repositories)
	m.Run("hooks", "install", "gemini", "codex")

	term = m.Start(rig.Window{Cols: 140, Rows: 30, Dir: m.Path("shop"), Light: light})
	Codex.Start(term, "--no-daemon") // to trust its hooks, once for all of them
	Codex.Quit(term)
	Claude.Start(term, "--permission-mode plan")
	Claude.Submit(term, rounding.Prompt)
	term.Expect("they get the same fix")

	inFolder := map[string]rig.Pane{}
	for _, j := range jobs {
		flags := map[string][]string{Claude.Name: {"--permission-mode", "default"}, Codex.Name: {"--no-daemon"}, Gemini.Name: {"-i"}}[j.Name]
		args := append(append([]string{"--cwd", m.Path(j.folder), "--", j.Name}, flags...), j.Prompt)
		p, opened := inFolder[j.folder]
		if opened {
			p = p.Split(args...)
		} else {
			p = m.NewWorkspace(args...)
		}
		inFolder[j.folder], panes = p, append(panes, p)
		switch {
		case j.Turn.Ask:
			p.ExpectStatus("blocked")
		case j.Turn.Hold != "":
			p.ExpectStatus("working")
		default:
			p.Expect(j.Reply[:12])
		}
	}
	term.Expect("3 blocked · 2 finished · 6 working", "! Remove the v1", "● Rank by stock")
	return m, term, panes
}

func TestADozenAgentsAreAnsweredFromTheInbox(t *testing.T) {
	m, _, panes := openOffice(t, false)
	phone := m.OpenWindow(rig.Window{Cols: 45, Rows: 30})
	phone.Expect("!3 ✓2 ●6")
	phone.Chord("i")
	for _, blocked := range []struct {
		job      int
		question string
	}{{0, "Do you want to proceed?"}, {2, "Yes, proceed"}, {4, "Allow once"}} {
		phone.Expect("> ! "+jobs[blocked.job].folder[:3], blocked.question)
		settle(phone)
		phone.Press("tab", "enter")
		panes[blocked.job].Expect("That is done.")
		phone.Chord("i")
		phone.Press("down")
	}
	m.Sh("test ! -e ~/drop-legacy/routes/v1 -a -e ~/api/orders_paged.go -a -e ~/docs/setup.md")

	phone.Expect("> ✓ search")
	phone.Press("space", "space", "p")
	phone.Type("Now MARK-all")
	phone.Expect("To 2 agents")
	phone.Press("enter")
	panes[1].Expect(script.Reply("all"))
	panes[3].Expect(script.Reply("all"))
}

func TestWhatACrashCutOffGoesOnWithOnePromptFromTheInbox(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.Config("[recovery]\nstart_now = 0\n")
	m.NewWorkspace()
	var panes []rig.Pane
	for _, agent := range []Agent{Claude, Codex, Gemini, Copilot, Opencode} {
		p := launchHooked(m, agent)
		expectReply(t, p, ask(m, p, "MARK-a"), "a")
		m.Run("ask", p.ID, "HOLD-forever", "--no-wait")
		m.AwaitBound(p.ID)
		panes = append(panes, p)
	}
	rig.EventuallyEqual(t, "the number of turns saved as under way", func() int {
		return len(slices.DeleteFunc(m.Saved().Panes, func(p snapshot.Pane) bool { return p.Unread.Reason != "cut_off" }))
	}, len(panes))
	m.Crash()
	m.Release("forever") // an agent may send that prompt again along with the next

	term := m.Open()
	term.Expect("Recover sessions")
	term.Press("enter")
	term.Expect("5 cut off")
	term.Chord("i")
	term.Type("     pGo on MARK-b") // a space ticks each of the five, and p prompts them
	term.Expect("To 5 agents")
	term.Press("enter")
	for _, p := range panes {
		p.ExpectInbox("finished", script.Reply("a", "b"))
	}
}
