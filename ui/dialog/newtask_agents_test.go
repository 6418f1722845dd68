package dialog

import (
	"fmt"
	"strings"
	"testing"
)

func TestANewTaskShowsItsProblemAndItsCursorAmongTwentyAgents(t *testing.T) {
	var agents []Choice
	for i := range 20 {
		agents = append(agents, Choice{ID: fmt.Sprint(i), Label: fmt.Sprint("agent ", i)})
	}
	form := NewNewTask(testEnv(), "New task", agents)
	form.SetSize(80, 24)
	form.SetProblem("the name is taken")
	press(form, up)
	if view := form.View(); !strings.Contains(view, "> [ ] agent 19") || !strings.Contains(view, "the name is taken") || !strings.Contains(view, "Name") {
		t.Errorf("it shows:\n%s", view)
	}
}
