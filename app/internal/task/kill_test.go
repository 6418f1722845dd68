package task

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"testing"
)

var operations = map[string]func(*shop){
	"create": func(s *shop) {
		_, err := s.try(Request{Name: "fix", Copy: []string{".env"}})
		s.must(err)
	},
	"merge": func(s *shop) {
		_, err := s.Merge(s.find("fix"), Merge{Uncommitted: Commit})
		s.must(err)
	},
	"archive": func(s *shop) { s.archive(s.find("fix")) },
	"restore": func(s *shop) { s.restore(s.find("fix")) },
}

// victim stands in for the test in the process that gets killed.
type victim struct{ testing.TB }

func (victim) Helper()                           {}
func (victim) Fatal(args ...any)                 { log.Fatal(args...) }
func (victim) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }

// TestMain is also the process that gets killed.
func TestMain(m *testing.M) {
	if operation := operations[os.Getenv("PANEWARD_TEST_OPERATION")]; operation != nil {
		s := shopAt(victim{}, os.Getenv("HOME"))
		s.env = append(s.env, fmt.Sprint("VICTIM=", os.Getpid()))
		operation(s)
		return
	}
	m.Run()
}

// survives runs an operation in a process that is killed at its nth git command, and reports whether it had fewer.
func (s *shop) survives(operation string, n int) bool {
	s.wrapGit(fmt.Sprintf(`echo >>~/calls; [ $(wc -l <~/calls) -lt %d ] || { kill -9 $VICTIM; exit 9; }`, n))
	defer s.sh(s.home, "rm calls")
	defer s.unwrapGit()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append([]string{"PANEWARD_TEST_OPERATION=" + operation, "TMPDIR=" + s.home}, s.env...)
	out, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.Exited() {
		s.Fatalf("%s: %v: %s", operation, err, out)
	}
	return err == nil
}

func TestAKillAtAnyStepOfCreateIsMendedByTheSameCommand(t *testing.T) {
	t.Parallel()
	for n, survived := 1, false; !survived; n++ {
		s := newShop(t)
		s.sh(s.repo, "echo KEY=1 >.env")
		if survived = s.survives("create", n); !survived {
			operations["create"](s)
		}
		s.same(fmt.Sprint("step ", n), s.sh(s.find("fix").Path, "git status --porcelain --branch; cat .env; ls .."), "## fix\nKEY=1\nfix")
	}
}

func TestAKillInsideGitWorktreeAddIsMendedToo(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.sh(s.repo, `echo 'notes filter=die' >.git/info/attributes; git config filter.die.smudge 'kill -9 $PPID'`)
	_, err := s.try(Request{Name: "fix"})
	s.refused(err, "finishes the task")
	s.sh(s.repo, "rm .git/info/attributes")
	s.restore(s.find("fix"))
	s.same("the task", s.sh(s.find("fix").Path, "git status --porcelain --branch; cat notes"), "## fix\none")
}

func TestAKillAtAnyStepOfAMergeLeavesItUndoneOrDone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.sh(fix.Path, "echo two >notes; echo new >new")
	s.sh(s.repo, "echo later >>cart.py; git commit -qam later; echo mine >settings")
	for n := 1; !s.survives("merge", n); n++ {
		s.same(fmt.Sprint("step ", n), s.sh(s.repo, "git status --porcelain; cat '"+fix.Path+"'/notes; test ! -e .git/MERGE_HEAD"), "M settings\ntwo")
	}
	s.same("main", s.sh(s.repo, "cat notes new settings; git log --merges --format=%s"), "two\nnew\nmine\nMerge fix")
	s.same("the task", s.sh(fix.Path, "git status --porcelain"), "")
}

func TestAKillAtAnyStepOfAnArchiveOrARestoreLosesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.sh(fix.Path, "echo KEY=1 >.env; echo staged >notes; git add notes; echo edited >notes")
	want := s.picture(fix.Path)
	for n := 1; !s.survives("archive", n); n++ {
		s.restore(fix)
		s.same(fmt.Sprint("step ", n), s.picture(fix.Path), want)
	}
	for n := 1; !s.survives("restore", n); n++ {
		s.collectGarbage()
	}
	s.same("the task", s.picture(fix.Path), want)

	// No git runs between the renames, so the two records that a kill there can leave are made here.
	fix = s.find("fix")
	for _, cutShort := range []step{archiving, restoring} {
		s.must(s.setStep(&fix, cutShort))
		s.restore(fix)
		s.same(string(cutShort), s.picture(fix.Path), want)
	}
	s.must(s.setStep(&fix, restoring))
	s.must(os.RemoveAll(fix.Path)) // git's folder is in place, and the files are not yet
	s.same("notices", s.restore(fix), "")
	s.same("the task", s.picture(fix.Path), want)
}
