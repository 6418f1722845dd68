package task

import (
	"fmt"
	"testing"
	"time"
)

// beside reports the time of ours over that of git's own way, taken in turns.
func beside(b *testing.B, ours, gits func(n int)) {
	var oursTook, gitsTook time.Duration
	for n := 0; b.Loop(); n++ {
		began := time.Now()
		gits(n)
		between := time.Now()
		ours(n)
		gitsTook, oursTook = gitsTook+between.Sub(began), oursTook+time.Since(between)
	}
	b.ReportMetric(float64(oursTook.Milliseconds())/float64(b.N), "ms")
	b.ReportMetric(float64(oursTook)/float64(gitsTook), "×git")
}

func BenchmarkCreate(b *testing.B) {
	for _, files := range []int{100, 5000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			s := newShop(b)
			s.sh(s.repo, fmt.Sprintf("seq %d | split -l 20 -a 4; git add .; git commit -qm more; git gc -q", 20*files))
			beside(b, func(n int) { s.create(fmt.Sprint("ours-", n)) },
				func(n int) { s.sh(s.repo, fmt.Sprintf("exec git worktree add -q ../gits-%d", n)) })
		})
	}
}
