//go:build agents

package agents

import (
	"fmt"
	"os"
	"testing"

	"github.com/paneward/paneward/app/e2e/mockapi"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// job is one agent's work in the office below.
type job struct {
	Agent
	folder string
	mockapi.Line
}

func asks(a Agent, folder, prompt, command string) job {
	return job{a, folder, mockapi.Line{Prompt: prompt, Title: prompt, Turn: script.Turn{Run: command, Ask: true}, Reply: "That is done."}}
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
		asks(Claude, "drop-legacy", "Remove the v1 routes", "rm -r routes/v1"),
		asks(Codex, "api", "Paginate the orders", "mv orders.go orders_paged.go"),
		asks(Gemini, "docs", "Rewrite the install page", "mv install.md setup.md"),
		replies(Claude, "rate-limit", "Add a token bucket", "All 42 tests pass. Bursts are capped at 20 requests."),
		replies(Codex, "search", "Index product names", "The index is built. Queries take 3 ms, down from 410."),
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
func openOffice(t *testing.T) (m *Machine, term *rig.Terminal, panes []rig.Pane) {
	m = New(t, "shop", "drop-legacy", "search", "api", "rate-limit", "docs")
	m.API.Lines = []mockapi.Line{rounding}
	for _, j := range jobs {
		m.API.Lines = append(m.API.Lines, j.Line)
	}
	m.Need("git")
	m.WriteFile("shop/cart.go", cart)
	m.Sh(repositories)
	m.Run("hooks", "install", "gemini", "codex")

	term = m.Start(rig.Window{Cols: 140, Rows: 32, Dir: m.Path("shop")})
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
	return m, term, panes
}

// With PANEWARD_TEST_SHOTS set, this also takes the README's pictures.
func TestADozenAgentsAreAnsweredFromTheInbox(t *testing.T) {
	m, term, panes := openOffice(t)
	term.Expect("3 blocked · 2 finished · 6 working", "! Remove the v1", "● Rank by stock")
	if os.Getenv("PANEWARD_TEST_SHOTS") != "" {
		takePictures(m, term)
	}

	phone := m.OpenWindow(rig.Window{Cols: 45, Rows: 30})
	phone.Expect("!3 ✓2 ●6")
	phone.Chord("i")
	for i, question := range []string{"Do you want to proceed?", "Yes, proceed", "Allow once"} {
		phone.Expect("> ! "+jobs[i].folder[:3], question)
		settle(phone)
		phone.Press("tab", "enter")
		panes[i].Expect("That is done.")
		phone.Chord("i")
		phone.Press("down")
	}
	m.Sh("test ! -e ~/drop-legacy/routes/v1 -a -e ~/api/orders_paged.go -a -e ~/docs/setup.md")

	// PROMPT

	m.AwaitSaved(len(m.Ls().Panes()))
	m.Crash()
	term = m.OpenWindow(rig.Window{Cols: 120, Rows: 28})
	term.Expect("Recover sessions", "with 12 agent sessions", rounding.Title, "last prompt")
	term.Screenshot("recover")
}

func takePictures(m *Machine, term *rig.Terminal) {
	m.Need("vim")
	editor := m.Pane("p1").Split("--cwd", m.Path("shop"), "--", "vim", "-N", "-u", "NONE", "-c", "syntax on | set number bg=dark ls=0 noru shm+=F", "cart.go")
	editor.Split("--down", "--cwd", m.Path("shop")).Enter("git --no-pager log --oneline --no-decorate")
	m.Run("focus", "p1")
	term.Chord("alt+right", "alt+right", "ctrl+right", "ctrl+right", "ctrl+right")
	term.Expect("Take refunds", "func (c Cart)", "1m")
	settle(term)
	term.Screenshot("screen")
	term.Chord("r")
	term.Expect("Sessions", "Rank by stock")
	term.Screenshot("sessions")
	term.Chord("i")
	term.Expect("Inbox", "Do you want to proceed?")
	settle(term)
	term.Screenshot("inbox")
	term.Press("esc")

	for _, size := range [][2]int{{45, 30}, {80, 24}, {200, 50}} {
		for shade, light := range map[string]bool{"dark": false, "light": true} {
			other := m.OpenWindow(rig.Window{Cols: size[0], Rows: size[1], Light: light})
			look := func(what string, texts ...string) {
				other.Expect(texts...)
				settle(other)
				other.Screenshot(fmt.Sprintf("%s-%d-%s", what, size[0], shade))
			}
			look("screen", "inbox")
			other.Chord("i")
			other.Press("down")
			look("inbox", "Yes, proceed")
			other.Press("down", "down", "space", "space", "p")
			other.Type("Now open a pull request")
			look("prompt", "pull request")
			other.HangUp()
		}
	}
}
