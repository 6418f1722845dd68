//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// stores is a home folder's worth of generated conversations.
type stores struct {
	home string
	book *phrasebook
	rand *rand.Rand
	// bytes is the size of the files, and text the part of it that is prompts, replies and commands.
	bytes, text int64
	newest      *conversation
}

// conversation is one that is being written.
type conversation struct {
	shape
	fields map[string]string
	path   string
	out    *bufio.Writer
	size   int64
}

// generate spreads count conversations over a year and forty projects. One has an eighth of all bytes.
func (st *stores) generate(count int, bytes int64) error {
	var drawn []shape
	for _, each := range shapes() {
		for range each.share {
			drawn = append(drawn, each)
		}
	}
	const huge = 20 // the number of that one: among the newest, it is most in a search's way
	for n := range count {
		left := bytes - st.bytes
		if n < huge {
			left -= bytes / 8
		}
		size := int64(st.rand.ExpFloat64() * float64(left) / float64(count-n))
		if n == huge {
			size = bytes / 8
		}
		when := time.Now().Add(-time.Hour - time.Duration(n)*(365*24*time.Hour/time.Duration(count)))
		c := st.begin(drawn[n%len(drawn)], when)
		if n == 0 {
			st.newest = c
		}
		if err := errors.Join(st.extend(c, size), os.Chtimes(c.path, when, when)); err != nil {
			return err
		}
	}
	return nil
}

func (st *stores) uuid() string {
	return fmt.Sprintf("%08x-%04x-4000-8000-%012x", st.rand.Uint32(), st.rand.IntN(1<<16), st.rand.Int64N(1<<48))
}

func (st *stores) begin(s shape, when time.Time) *conversation {
	id, project := st.uuid(), fmt.Sprint("project", st.rand.IntN(40))
	dir := filepath.Join(st.home, project)
	c := &conversation{shape: s, fields: map[string]string{"$": "$", "id": id, "short": id[:8], "project": project, "dir": dir,
		"folder": notInFolderName.ReplaceAllString(dir, "-"), "branch": fmt.Sprint("fix-", st.rand.IntN(500)), "time": when.UTC().Format(time.RFC3339),
		"day": when.Format("2006/01/02"), "stamp": when.Format("2006-01-02T15-04-05"), "minute": when.Format("2006-01-02T15-04")}}
	c.path = filepath.Join(st.home, c.fill(s.path))
	return c
}

func (c *conversation) fill(template string) string {
	return os.Expand(template, func(name string) string { return c.fields[name] })
}

// extend adds turns, at least one, until the conversation has that size. A turn is a prompt, three calls and two replies.
func (st *stores) extend(c *conversation, size int64) error {
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if c.out = bufio.NewWriter(file); c.size == 0 {
		st.write(c, c.opening, "", 20<<10)
	}
	for first := true; first || c.size < size; first = false {
		st.write(c, c.prompt, st.book.say(st.rand, 120), 0)
		st.write(c, c.noise, "", 5<<10)
		st.write(c, c.reply, st.book.say(st.rand, 120), 0)
		for range 3 {
			st.write(c, c.call, st.book.command(st.rand), 2700)
		}
		st.write(c, c.reply, st.book.say(st.rand, 550), 0)
	}
	return errors.Join(c.out.Flush(), file.Close())
}

func (st *stores) write(c *conversation, templates []string, text string, outputSize int) {
	c.fields["line"], c.fields["text"], c.fields["output"] = st.uuid(), quote(text), quote(st.book.output(st.rand, outputSize))
	c.fields["arguments"] = quote(`{"cmd":` + quote(text) + `}`)
	written, _ := c.out.WriteString(c.fill(strings.Join(templates, "\n") + "\n")) // Flush has the error
	c.size, st.bytes, st.text = c.size+int64(written), st.bytes+int64(written), st.text+int64(len(text))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // it never fails on a string
	return string(quoted)
}
