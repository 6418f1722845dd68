package hooks

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paneward/paneward/journal"
)

// Resume is what follows the executable, or a launcher's prefix, to reopen a conversation.
type Resume struct {
	Selector []string // picks the conversation: --resume ID
	Flags    []string // the launch flags worth replaying
	Notices  []string
	Bypass   bool // permission prompts will be off
	// Withdrawn means that the launch had them off, and the user has switched them on since.
	Withdrawn bool
	// Unset lists the variables that would hide the conversation, or bring back a permission.
	Unset []string
}

// Args is the selector followed by the flags.
func (r Resume) Args() []string { return slices.Concat(r.Selector, r.Flags) }

// Resume plans the arguments that reopen id, given its launch and the last
// permission mode seen. Its only I/O is exists, which is given absolute paths.
func (a *Agent) Resume(id string, launch journal.Launch, mode string, exists func(path string) bool) (Resume, error) {
	return a.ResumeWith(id, launch, Choices{Mode: mode}, exists)
}

// ResumeWith is Resume given all that the user last chose.
func (a *Agent) ResumeWith(id string, launch journal.Launch, last Choices, exists func(path string) bool) (Resume, error) {
	return a.open(fill(a.spec.Resume, id, ""), id, launch, last, exists)
}

// ErrNoFork is the error of an agent whose command line has no way to copy a conversation.
var ErrNoFork = errors.New("the agent cannot fork a conversation from its command line")

// Fork is ResumeWith for a copy of the conversation, whose transcript is at the given path.
func (a *Agent) Fork(id, transcript string, launch journal.Launch, last Choices, exists func(path string) bool) (Resume, error) {
	if len(a.spec.Fork) == 0 {
		return Resume{}, ErrNoFork
	}
	if strings.Contains(strings.Join(a.spec.Fork, " "), transcriptMark) && (!filepath.IsAbs(transcript) || hasNUL(transcript)) {
		return Resume{}, fmt.Errorf("%s forks from the transcript's file, and %q is none", a.Title, transcript)
	}
	return a.open(fill(a.spec.Fork, id, transcript), id, launch, last, exists)
}

const transcriptMark = "{transcript}"

// fill puts a conversation into a manifest's arguments.
func fill(template []string, id, transcript string) (args []string) {
	marks := strings.NewReplacer(idMark, id, transcriptMark, transcript)
	for _, word := range template {
		args = append(args, marks.Replace(word))
	}
	return args
}

// open plans what follows a selector.
func (a *Agent) open(selector []string, id string, launch journal.Launch, last Choices, exists func(path string) bool) (Resume, error) {
	if !a.ValidID(id) {
		return Resume{}, fmt.Errorf("%q is not a %s session id: `paneward sessions` lists the known ones", id, a.Title)
	}
	kept, dropped := a.grammar().parse(argsOf(launch)).kept()
	var notices []string
	for _, name := range slices.Concat(launch.Dropped, dropped) {
		notices = append(notices, name+" held a secret, so it was not saved and is left out")
	}

	var usable options
	for _, o := range kept {
		if o.fate == replayFile {
			o.values = slices.DeleteFunc(slices.Clone(o.values), func(file string) bool {
				inline := strings.HasPrefix(strings.TrimSpace(file), "{")
				gone := !inline && !exists(filepath.Clean(absolute(launch.Dir, file)))
				if gone {
					notices = append(notices, fmt.Sprintf("%s is left out: %s no longer exists", o.name, file))
				}
				return gone
			})
			if len(o.values) == 0 {
				continue
			}
		}
		usable = append(usable, o)
	}
	resume := a.reopen(launch, last, usable)
	resume.Selector, resume.Notices = selector, append(notices, resume.Notices...)
	resume.Withdrawn = a.bypasses(usable) && !resume.Bypass
	if added := a.grammar().parse(launch.ScriptBypass).options; len(added) > 0 {
		resume.Bypass, resume.Withdrawn = true, !a.reopen(launch, last, slices.Concat(usable, added)).Bypass
	}
	resume.Unset = append(resume.Unset, a.unset(launch)...)
	return resume, nil
}

// reopen bends a launch's flags to what the user last chose.
func (a *Agent) reopen(launch journal.Launch, last Choices, kept options) Resume {
	for _, mode := range a.spec.Modes {
		if name, value, ok := strings.Cut(mode.Flag, "="); ok && mode.Name == last.Mode {
			kept = kept.without(func(o option) bool { return a.bypasses(options{o}) }).set(words(name), value)
		}
	}
	if code, ok := a.dialect.(reopener); ok {
		return code.reopen(a, launch, last, kept)
	}
	return Resume{Flags: kept.words(), Bypass: a.bypasses(kept)}
}

// unset lists the store's variables that a launch is known to have been without.
func (a *Agent) unset(launch journal.Launch) []string {
	return slices.DeleteFunc(a.StoreEnvNames(), func(name string) bool {
		// Nothing is known of a launch that nobody saw. A record with no Toolchain may be from a version
		// that stored only homeEnv, so its lack of another, such as OPENCODE_DB, proves nothing.
		unseen := len(launch.Argv) == 0 || !a.homeEnv().Has(name) && launch.Surroundings.Toolchain == nil
		return unseen || launch.Env[name] != ""
	})
}
