package hooks

import (
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

type copilot struct{}

func (copilot) archive(described files) archive { return copilotStore{described} }

// reopen leaves out the flags that no longer hold. Copilot restores the rest by itself.
func (copilot) reopen(a *Agent, launch journal.Launch, last Choices, kept options) Resume {
	if last.Mode != "" && last.Mode != "on" {
		kept = kept.drop("--yolo --allow-all --allow-all-tools --allow-all-paths --allow-all-urls")
	}
	if last.Mode == "off" {
		kept = kept.drop("--assisted-approval")
	}
	if last.Role != "" {
		kept = kept.without(func(o option) bool {
			return words("--plan --autopilot").has(o.name) && o.name != "--"+last.Role || o.name == "--mode" && o.value() != last.Role
		})
	}
	if asked := launch.Env["COPILOT_MODEL"]; last.Model != "" && asked != "" && asked != last.Model {
		kept = kept.set("--model", last.Model)
	}
	kept = kept.update("--model", last.Model).update("--reasoning-effort", last.Effort)
	if last.Dir != "" && last.Dir != launch.Dir {
		kept = append(kept, option{name: "-C", values: []string{launch.Dir}})
	}
	resume := Resume{Flags: kept.words(), Bypass: last.Mode == "on" || a.bypasses(kept)}
	if last.Mode == "off" {
		resume.Unset = []string{"COPILOT_ALLOW_ALL"} // an rc file may export it
	}
	return resume
}

// shownMode is for a launch with --allow-all-tools. `/allow-all off` withdraws that too, but then leaves no event.
func (copilot) shownMode(rows []string, _ bool) string {
	if slices.ContainsFunc(rows, func(row string) bool { return strings.HasPrefix(row, " ● Permission policy: Manual Approval") }) {
		return "off"
	}
	return ""
}
