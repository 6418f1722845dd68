package task

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/internal/git"
)

func TestEachNewTaskGetsABranchAWorktreeItsFilesAndItsPorts(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.sh(s.repo, `mkdir -p node_modules/x certs; echo KEY=1 | tee .env node_modules/x/.env >certs/dev.log; chmod 600 .env; echo no >other.log
		printf '\357\273\277certs/\r\n' >.worktreeinclude; echo edited >notes`)
	made, err := s.try(Request{Name: "fix/日本", Count: 2, Copy: []string{".env", "notes", "missing"}})
	s.must(err)
	for i, task := range made {
		s.same("the task", s.sh(task.Path, "git branch --show-current; git status --porcelain --ignored; cat notes; ls -l .env | cut -c-10"),
			fmt.Sprintf("fix/日本-%d\n!! .env\n!! certs/\none\n-rw-------", i+1))
		s.same("its port", fmt.Sprint(s.Port(task.Path+"/certs")), fmt.Sprint(task.Port))
		if within(s.repo, task.Path) || task.Base != "main" || len(s.Siblings(task)) != 2 {
			t.Errorf("got %+v", task)
		}
	}
	if made[1].Port < made[0].Port+portsEach || s.Port(s.repo) != sharedPort {
		t.Errorf("the ports are %d and %d", made[0].Port, made[1].Port)
	}
}

func TestABlockWithAPortInUseIsPassedOver(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if !anyInUse(listener.Addr().(*net.TCPAddr).Port - portsEach + 1) {
		t.Error("the block counts as free")
	}
}

func TestTheBaseSaysWhatToCompareWithAndMergeInto(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := s.sh(s.repo, "git branch release; git tag v1; git update-ref refs/remotes/origin/release HEAD; git rev-parse HEAD; git commit -q --allow-empty -m two")
	for base, want := range map[string]string{"release": "release release", "origin/release": "origin/release release", "v1": "v1 main", "HEAD~1": first + " main"} {
		made, err := s.try(Request{Name: "from-" + id(base), Base: base})
		s.must(err)
		s.same(base, made[0].Base+" "+made[0].Into+" "+s.sh(made[0].Path, "git rev-parse HEAD"), want+" "+first)
	}
}

func TestABadRequestMakesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.create("fix")
	s.sh(s.repo, "git branch pair-2")
	const state = "git for-each-ref; git worktree list; ls ../.local/share/paneward/*"
	want := s.sh(s.repo, state)
	for _, name := range []string{"a b", "../up", "a..b", "-f", "--force", "HEAD", "@", "a\nb", "x.lock", "/abs", ".", "@{-1}", "a\x1b[2J"} {
		_, err := s.try(Request{Name: name})
		s.refused(err, "git allows no branch")
	}
	for because, r := range map[string]Request{
		"needs a name": {}, "up to 100": {Name: strings.Repeat("x", 101)}, "not UTF-8": {Name: "\xff"}, "at most 10": {Name: "x", Count: 11},
		"fix is taken": {Name: "fix"}, "main is taken": {Name: "main"}, "pair-2 is taken": {Name: "pair", Count: 2}, "refs/heads/fix": {Name: "fix/more"},
		`commit "nope"`: {Name: "x", Base: "nope"}, `commit "--help"`: {Name: "x", Base: "--help"},
	} {
		_, err := s.try(r)
		s.refused(err, because)
	}
	s.same("the repository", s.sh(s.repo, state), want)

	_, err := git.Open(s.home, s.env)
	s.refused(err, "git init")
	_, err = git.Open(s.repo, []string{"PATH=/nowhere"})
	s.refused(err, "git is not on PATH")
	s.sh(s.repo, "git checkout -q --orphan unborn")
	_, err = s.try(Request{Name: "x"})
	s.refused(err, "has no commit")
}

func TestANameInTwoRepositoriesMeansTheNearer(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := s.create("fix")
	s.sh(s.home, "git clone -q 'my shop' 'fork/my shop'")
	s.repo = s.home + "/fork/my shop"
	second := s.create("fix")
	if first.Path == second.Path || s.find("fix").Path != second.Path || s.find(first.Path).Path != first.Path {
		t.Errorf("got %+v and %+v", first, second)
	}
	_, err := s.Find("fix", s.home)
	s.refused(err, "2 tasks are called")
}
