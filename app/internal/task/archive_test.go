package task

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnArchiveBringsBackWhatGitWouldLose(t *testing.T) {
	for name, c := range map[string]struct{ before, work, nested, after string }{
		"an ignored file":             {work: "echo KEY=1 >.env; chmod 600 .env; mkdir node_modules; echo x >node_modules/small"},
		"a commit on a detached HEAD": {work: "git checkout -q --detach; echo two >notes; git commit -qam lone"},
		"a commit only in the reflog": {
			work:  "git checkout -q --detach; echo lone >notes; git commit -qam lone; git checkout -q fix",
			after: "git show 'HEAD@{1}:notes' | grep lone"},
		"a dirty worktree in an ignored folder": {nested: ".claude/worktrees/x", work: `git worktree add -q --detach .claude/worktrees/x
			cd .claude/worktrees/x; git worktree lock .; echo a >notes; git commit -qam lone; echo b >notes; git add notes; echo c >notes`},
		"another repository's worktree": {before: "git clone -q . ../other", nested: ".claude/other",
			work: `git -C ~/other worktree add -q "$PWD/.claude/other"; cd .claude/other; echo b >notes; git add notes; echo c >notes`},
		"a repository in an ignored folder": {nested: ".claude/r", work: "git init -q .claude/r; cd .claude/r; git commit -q --allow-empty -m own"},
		"an assume-unchanged edit":          {work: "git update-index --assume-unchanged settings; git update-index --skip-worktree notes; echo debug=1 | tee settings >notes"},
		"a new file that status hides":      {before: "git config status.showUntrackedFiles no", work: "echo idea >new"},
		"staged and unstaged edits":         {work: "echo staged >notes; git add notes; echo unstaged >notes; echo soon >new; git add -N new; git rm -q settings"},
		"a commit that was called off":      {work: "mkdir lib; echo x >lib/x; git add lib; ! GIT_EDITOR=false git commit", after: "git gc -q"},
		"a submodule": {before: "git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm lib", nested: "lib",
			work: "git submodule -q update --init; cd lib; echo a >notes; git commit -qam lone; echo b >notes"},
		"a rebase in progress": {
			work: `echo mine >notes; git commit -qam mine; echo more >more; git add more; git commit -qm more; echo dirty >settings
				(cd ~/"my shop"; echo theirs >notes; git commit -qam theirs); ! git rebase --autostash main`,
			after: "git checkout --conflict=merge notes; echo both >notes; git add notes; git rebase --continue; grep more more; grep dirty settings"},
		"odd files": {work: `ln -s /nowhere dangling; ln -s .. up; mkfifo .env; mkdir -p empty/too locked; echo x >locked/x; chmod 500 locked
			echo x >'-a b'; echo x >"$(printf 'new\nline')"; echo x >日本語; chmod +x notes`, after: "chmod 700 locked"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			s.sh(s.repo, c.before)
			fix := s.create("fix")
			s.sh(fix.Path, c.work)
			picture := func() string { return s.picture(fix.Path) + s.picture(filepath.Join(fix.Path, c.nested)) }
			want := picture()

			s.same("notices", strings.Join(s.archive(fix), ""), "")
			s.collectGarbage()
			s.sh(s.home, "[ ! -d other ] || git -C other gc -q --prune=now")
			s.sh(s.repo, "git worktree add -q --detach ../elsewhere/fix") // takes the name that git had for the task
			s.same("notices", s.restore(fix), "")

			s.same("the task", picture(), want)
			s.sh(fix.Path, "git fsck --no-dangling; git worktree prune; git status; "+c.after)
		})
	}
}

func TestRestoreCopesWithWhatBecameOfTheBranch(t *testing.T) {
	for name, c := range map[string]struct{ meanwhile, notice, branch string }{
		"deleted":     {"git branch -qD fix", "", "fix"},
		"moved":       {"git branch -f fix main", "has moved", ""},
		"checked out": {"git checkout -q fix", "is checked out in", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			fix := s.create("fix")
			const state = "git rev-parse HEAD; git status --porcelain"
			want := s.sh(fix.Path, "echo two >notes; git commit -qam two; echo three >notes; "+state)
			s.archive(fix)
			s.sh(s.repo, c.meanwhile)
			s.collectGarbage()
			if notice := s.restore(fix); !strings.Contains(notice, c.notice) || (notice == "") != (c.notice == "") {
				t.Errorf("the notice is %q", notice)
			}
			s.same("the task", s.sh(fix.Path, state), want)
			s.same("the branch", s.sh(fix.Path, "git branch --show-current"), c.branch)
		})
	}
}

func TestARestoreSparesACheckoutThatWasMovedOutOfItsWay(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.archive(fix)
	s.sh(s.repo, "git worktree add -q --detach '"+fix.Path+"'")
	s.sh(fix.Path, "echo lone >notes; git commit -qam lone; echo staged >notes; git add notes; echo edited >notes")
	_, _, err := s.Restore(fix)
	s.refused(err, "move it away")

	s.must(os.Rename(fix.Path, s.home+"/moved"))
	_, _, err = s.Restore(fix)
	s.same("the moved checkout", s.sh(s.home+"/moved", "git show HEAD:notes :notes"), "lone\nstaged")
	s.refused(err, "git worktree repair")
	s.sh(s.home+"/moved", "git worktree repair")
	s.same("notices", s.restore(fix), "")
}

func TestOnlyABulkyIgnoredFolderThatWasNamedIsLeftOut(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.sh(fix.Path, "mkdir -p node_modules web/node_modules .claude/r/.git data")
	big := []string{"node_modules/big", "web/node_modules/big", ".claude/big", "data/big.log"}
	for _, name := range big {
		s.sh(fix.Path, ": >"+name)
		s.must(os.Truncate(filepath.Join(fix.Path, name), bulkySize+1))
	}
	bulky, err := s.Bulky(fix)
	if err != nil || len(bulky) != 2 || bulky[0].String() != "node_modules/ (50 MB)" || bulky[1].Path != "web/node_modules" {
		t.Fatalf("got %v, %v", bulky, err)
	}
	s.sh(fix.Path, "rm .claude/big data/big.log") // they would only slow the test

	s.archive(fix, "node_modules", "data")
	s.same("notices", s.restore(fix), "not kept, so run the project's set-up again: node_modules")
	s.sh(fix.Path, "test ! -e node_modules; test -s web/node_modules/big; test -d data")
}

func TestAWriterStopsAnArchiveOrKeepsWhatItWrote(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.sh(fix.Path, "head -c 1000000 /dev/urandom >slow")
	log, err := os.Create(filepath.Join(fix.Path, "dev.log"))
	s.must(err)
	defer log.Close()
	done, lines := make(chan struct{}), make(chan int)
	go func() {
		for n := 0; ; n++ {
			select {
			case <-done:
				lines <- n
				return
			default:
				_, _ = log.WriteString("\n")
			}
		}
	}()
	_, err = s.Archive(fix, nil, nothingToStop)
	close(done)
	written := <-lines

	// Which of these happens is up to the scheduler.
	where := fix.Path
	if err != nil {
		s.refused(err, "dev.log changed while it was being saved")
	} else if s.restore(fix); exists(fix.Path + ".leftover") {
		where += ".leftover"
	}
	if info, err := os.Stat(filepath.Join(where, "dev.log")); err != nil || info.Size() != int64(written) && where != fix.Path {
		t.Errorf("of %d bytes, %s has %v (%v)", written, where, info, err)
	}
	s.sh(fix.Path, "test -s slow; git status")
}

func TestWhatIsWrittenAfterTheCheckIsNotRemoved(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	saved, err := s.saveFolder(fix, nil)
	s.must(err)
	s.sh(fix.Path, "echo late >>notes; mkdir new; echo late >new/file")
	fix.Archive = saved
	s.must(errors.Join(s.setStep(&fix, archiving), os.Rename(fix.Path, saved.Leftover))) // and here it is killed

	s.must(s.Settle())
	s.same("what is left", s.sh(saved.Leftover, "find . -type f | sort"), "./new/file\n./notes")
	s.sh(s.home, "mkdir '"+fix.Path+"'; echo stray >'"+fix.Path+"/dev.log'")
	s.same("notices", s.restore(fix), "what was at "+fix.Path+" is now in "+fix.Path+".leftover-2")
}

func TestAWorktreeThatAnotherToolRemovedComesBackFromGit(t *testing.T) {
	for remove, want := range map[string]string{
		`rm -r "$w"`:                                      "staged",
		`git worktree remove --force "$w"`:                "committed",
		`git worktree move "$w" ../moved`:                 "committed",
		`git worktree remove -f "$w"; git branch -qD fix`: "one",
	} {
		t.Run(remove, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			fix := s.create("fix")
			s.sh(fix.Path, "echo committed >notes; git commit -qam two; echo staged >notes; git add notes")
			s.sh(s.repo, "w='"+fix.Path+"'; "+remove)
			_, err := s.Diff(fix, false)
			s.refused(err, "is gone")
			notices, err := s.Archive(fix, nil, nothingToStop)
			if err != nil || len(notices) != 1 || !strings.Contains(notices[0], "had been removed") {
				t.Fatalf("got %q, %v", notices, err)
			}
			s.restore(fix)
			s.same("notes", s.sh(fix.Path, "cat notes"), want)
		})
	}
}

func TestAGitErrorNeverReadsAsClean(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.sh(fix.Path, `echo work >notes; echo garbage >"$(git rev-parse --git-dir)/index"`)
	_, err := s.Archive(fix, nil, func() error { return errors.New("the panes were stopped") })
	s.refused(err, "index")
	_, err = s.stat(fix)
	s.refused(err, "index")
	_, err = s.Diff(fix, false)
	s.refused(err, "index")
	_, err = s.Merge(fix, Merge{})
	s.refused(err, "index")
	s.same("notes", s.sh(fix.Path, "cat notes"), "work")
}

func TestADamagedArchiveIsRefusedAndStays(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fix := s.create("fix")
	s.archive(fix)
	file := s.tarball(s.find("fix"))
	whole, err := os.ReadFile(file)
	s.must(errors.Join(err, os.WriteFile(file, whole[:len(whole)-4], 0o600)))
	_, _, err = s.Restore(fix)
	s.refused(err, "is damaged")
	s.same("what was begun", s.sh(filepath.Dir(fix.Path), "ls -A"), "")
	s.must(os.WriteFile(file, whole, 0o600))
	s.restore(fix)
}

func TestOnlyDeleteDestroysAndNeverTheMainCheckout(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	main, err := s.Of(s.repo)
	s.must(err)
	_, err = s.Archive(main, nil, nothingToStop)
	s.refused(err, "is the main checkout")

	fix, kept := s.create("fix"), s.create("kept")
	_, err = s.Delete(fix)
	s.refused(err, "only an archived task")
	s.archive(fix)
	s.archive(kept)
	s.sh(s.repo, "git rev-parse fix; git commit -q --allow-empty -m later; git branch -f kept")
	for name, want := range map[string]string{"fix": "deleted the branch fix", "kept": "has moved"} {
		if notice, err := s.Delete(s.find(name)); err != nil || !strings.Contains(notice, want) {
			t.Errorf("%s: got %q, %v", name, notice, err)
		}
	}
	s.same("refs", s.sh(s.repo, "git for-each-ref --format='%(refname)'; ls '"+s.records()+"'"), "refs/heads/kept\nrefs/heads/main")
}

func TestAWorktreeThatSomeoneElseMadeIsATask(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.sh(s.repo, "git worktree add -q -b worktree-x .claude/worktrees/x; echo two >.claude/worktrees/x/notes")
	x := s.find("worktree-x")
	if byFolder := s.find("x"); x.Base != "main" || byFolder.Path != x.Path {
		t.Fatalf("got %+v and %+v", x, byFolder)
	}
	want := s.picture(x.Path)
	s.archive(x)
	s.restore(x)
	s.same("the task", s.picture(x.Path), want)
}
