package task

import (
	"regexp"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/internal/git"
)

func (s *shop) changedLines(t Task, sinceReview bool) (string, Diff) {
	s.Helper()
	diff, err := s.Diff(t, sinceReview)
	s.must(err)
	return strings.Join(regexp.MustCompile(`(?m)^[+-]\w+$`).FindAllString(diff.Patch, -1), " "), diff
}

func TestADiffHasAllOfTheTasksWorkAndNoneOfTheBases(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.sh(s.repo, "echo later >settings; git commit -qam later; git config status.showUntrackedFiles no; git config diff.external false; git config color.ui always")
	s.sh(fix.Path, `echo committed >>notes; git commit -qam two; echo staged >>notes; git add notes; echo edited >>notes
		printf 'new\nfile' >'a b'; printf '\0\n' >binary; echo secret >.env; git init -q inner; rm settings`)
	before := s.picture(fix.Path)

	lines, seen := s.changedLines(fix, true)
	s.same("the diff", lines, "+new +file +committed +staged +edited")
	if stat, err := s.stat(fix); stat != (git.Stat{Added: 5, Removed: 1}) || err != nil {
		t.Errorf("got %+v, %v", stat, err)
	}
	s.same("the task", s.picture(fix.Path), before)

	s.sh(fix.Path, "echo since >>notes")
	s.must(s.MarkReviewed(fix, seen.Tree))
	s.collectGarbage()
	lines, _ = s.changedLines(fix, true)
	s.same("since the review", lines, "+since")
}
