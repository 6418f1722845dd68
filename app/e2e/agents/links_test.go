//go:build agents

package agents

import (
	"slices"
	"testing"

	"github.com/paneward/paneward/app/e2e/mockapi"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/vt"
)

func TestClaudesLinksReachTheUsersTerminal(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.API.Lines = []mockapi.Line{{Prompt: "Where is the manual", Reply: "It is [here](https://example.com/manual)."}}
	term := m.Open()
	term.Expect(rig.Prompt)
	Claude.Start(term)
	Claude.Submit(term, "Where is the manual")
	rig.Eventually(t, "a link", func() bool {
		return slices.ContainsFunc(term.Frame().Rows, func(row vt.Row) bool {
			return slices.ContainsFunc(row.Cells, func(c vt.Cell) bool { return c.Style.Link == "https://example.com/manual" })
		})
	})
}
