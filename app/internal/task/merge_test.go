package task

import (
	"errors"
	"strings"
	"testing"
)

func TestAMergeLandsAndLeavesOtherWorkAlone(t *testing.T) {
	const diverge = "echo later >>cart.py; git commit -qam later; "
	for name, c := range map[string]struct {
		main       string
		how        Merge
		log, notes string
	}{
		"forward":         {"", Merge{Uncommitted: Leave}, "three two first", "three"},
		"diverged":        {diverge, Merge{Uncommitted: Leave}, "Merge fix later first", "three"},
		"squashed":        {diverge, Merge{Squash: true, Uncommitted: Commit}, "fix later first", "four"},
		"with a message":  {"", Merge{Uncommitted: Commit, Message: "-done"}, "-done three two first", "four"},
		"not checked out": {diverge + "git checkout -qb other; ", Merge{Uncommitted: Leave}, "Merge fix later first", "three"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			fix := s.create("fix")
			s.sh(fix.Path, "for n in two three; do echo $n >notes; git commit -qam $n; done; echo four >notes")
			s.sh(s.repo, c.main+"echo staged >settings; git add settings; echo mine >idea")
			_, err := s.Merge(fix, c.how)
			s.must(err)
			s.same("main", s.sh(s.repo, "echo $(git log --first-parent --format=%s main); git show main:notes"), c.log+"\n"+c.notes)
			s.same("the checkout", s.sh(s.repo, "git status --porcelain"), "M  settings\n?? idea")
			s.same("the task", s.sh(fix.Path, "git diff --cached; cat notes"), "four")
			if done, err := s.Merge(fix, c.how); err != nil || !strings.Contains(done, "already") {
				t.Errorf("a second merge gave %q, %v", done, err)
			}
		})
	}
}

func TestAMergeThatWouldLoseOrConflictChangesNothing(t *testing.T) {
	for name, c := range map[string]struct{ main, task, because string }{
		"a conflict":                   {"echo theirs >notes; git commit -qam theirs", "", "conflicts with main in notes"},
		"a conflict in what is edited": {"echo theirs >settings; git commit -qam theirs", "echo mine >settings", "conflicts with main in settings"},
		"an edit":                      {"echo mine >notes", "", "overwrite uncommitted work"},
		"an edit and autostash":        {"git config merge.autoStash true; echo mine >notes; git add notes", "", "overwrite uncommitted work"},
		"an assume-unchanged edit":     {"git update-index --assume-unchanged notes; echo mine >notes", "", "notes"},
		"a new file":                   {"echo mine >new", "", "overwrite uncommitted work"},
		"an ignored file":              {"echo KEY=1 >.env", "echo x >.env; git add -f .env", ".env"},
		"an ignored file for a folder": {"echo x >a.log", "mkdir a.log; echo x >a.log/x; git add -f a.log", "a.log"},
		"an ignored folder for a file": {"mkdir node_modules; echo mine >node_modules/x", "ln -s /x node_modules", "node_modules"},
		"a merge under way":            {"git checkout -qb b; git commit -q --allow-empty -m b; git checkout -q main; git merge -q --no-ff --no-commit b", "", "middle of a merge"},
		"a rebase under way":           {"", "git stash -q; ! git rebase --exec false HEAD~1", "middle of a rebase"},
		"a hook that refuses":          {"echo 'echo lint failed >&2; exit 1' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit", "", "lint failed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			fix := s.create("fix")
			s.sh(fix.Path, "echo two >notes; git commit -qam two; echo new >new; "+c.task)
			s.sh(s.repo, c.main)
			want := s.picture(s.repo) + s.picture(fix.Path)
			_, err := s.Merge(fix, Merge{Uncommitted: Commit})
			s.refused(err, c.because)
			s.same("the checkouts", s.picture(s.repo)+s.picture(fix.Path), want)
		})
	}
}

func TestAMergeAsksAboutUncommittedWork(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.sh(fix.Path, "git config status.showUntrackedFiles no; echo new >new")
	if _, err := s.Merge(fix, Merge{}); !errors.Is(err, ErrUncommitted) {
		t.Errorf("got %v", err)
	}
}
