//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// phrasebook is real text to make conversations of: Go's own source, whose comments are what
// people and models say, and whose code is what tools print. Made-up words would compress and index differently.
type phrasebook struct {
	prose, paths []string
	code         string
}

func readPhrasebook() (*phrasebook, error) {
	printed, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("find Go's source: %w", err)
	}
	root := strings.TrimSpace(string(printed))
	var book phrasebook
	var code strings.Builder
	said := map[string]bool{} // or the licence would come once for each file
	err = fs.WalkDir(os.DirFS(root), "src", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.Contains(path, "testdata") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(root, path))
		book.paths = append(book.paths, path)
		code.Write(text[:min(len(text), 8<<10)])
		for line := range strings.Lines(string(text)) {
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok && strings.Count(comment, " ") > 4 && !said[comment] {
				book.prose, said[comment] = append(book.prose, comment), true
			}
		}
		return err
	})
	if book.code = code.String(); err == nil && len(book.prose) < 1000 {
		err = errors.New("this Go has too little source to make conversations of")
	}
	return &book, err
}

// say returns consecutive lines of prose, of size bytes on average.
func (b *phrasebook) say(r *rand.Rand, size int) string {
	var text strings.Builder
	wanted := int(r.ExpFloat64() * float64(size))
	for at := r.IntN(len(b.prose)); text.Len() == 0 || text.Len() < wanted; at++ {
		text.WriteString(b.prose[at%len(b.prose)] + []string{" ", " ", "\n"}[r.IntN(3)])
	}
	if r.IntN(50) == 0 {
		text.WriteString([]string{"修复数据库连接超时的问题", "このサーバーを再起動してください", "แก้ไขการเชื่อมต่อฐานข้อมูล"}[r.IntN(3)])
	}
	return text.String()
}

func (b *phrasebook) command(r *rand.Rand) string {
	path := b.paths[r.IntN(len(b.paths))]
	return []string{
		fmt.Sprintf("sed -n %d,%dp %s", r.IntN(300), 300+r.IntN(300), path),
		fmt.Sprintf("go test ./%s 2>&1 | tail -%d", filepath.Dir(path), r.IntN(60)),
		fmt.Sprintf("git show %08x -- %s", r.Uint32(), path),
	}[r.IntN(3)]
}

// output returns code, of size bytes on average.
func (b *phrasebook) output(r *rand.Rand, size int) string {
	length := min(int(r.ExpFloat64()*float64(size)), len(b.code)/2)
	at := r.IntN(len(b.code) - length)
	return b.code[at : at+length]
}
