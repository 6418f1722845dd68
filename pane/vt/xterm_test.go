package vt

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/term"
)

var liveCases = flag.Int("xterm", 0, "compare this many cases with a real xterm, and record the first of them; needs an X display")

const (
	xtermFile            = "testdata/xterm.txt"
	xtermCols, xtermRows = 10, 5
	recordedCases        = 250
)

// xtermCases returns the same n outputs every time: known differences from tmux, and then random controls.
func xtermCases(n int) []string {
	cases := []string{
		"\x1b[2;3r\x1b[3;3H\x1b#8", "abc\r\ndef\x1b[L", "abc\r\ndef\x1b[A\x1b[M", "a\x1b[30b", "0123456789\b", "0123456789a\b\b", "\x1b[20ha\n",
		"a\x1b7\x1b[?47h\x1b[3;3H\x1b7\x1b[?47l\x1b8", "0123456789\x1b[K", "0123456789\x1b[P", "0123456789\x1b[@", "0123456789\n", "0123456789\x1b7\x1b[H\x1b8",
		"\x1b[?6h\x1b7\x1b[2;4r\x1b8", "\x1b[?6h\x1b7\x1b[2;4r\x1b8\x1b[2a",
	}
	pieces := []string{"a", "bc", "defg", "0123456789", "\x1b[9Gyz", "\x1b[9Gyz", "\r", "\n", "\b", "\t", "x\x1b[#b", "x\x1b[1#b"}
	for control := range strings.FieldsSeq(`7 8 D E H M [s [u [g [r [#;#r [2;4r [#;#H [J [1J [K [1K [2K [2J [4h [4l [20h [20l
		[#@ [#A [#B [#C [#D [#E [#F [#G [#I [#L [#M [#P [#S [#T [#X [#a [#d [#e [?6h [?6l [?7h [?7l [?1048h [?1048l [?1049h`) {
		pieces = append(pieces, "\x1b"+control)
	}
	// After a tab back or a soft reset xterm leaves a wrap due in the middle of a row, so these first cancel it.
	pieces = append(pieces, "\x1b[C\x1b[2Z", "\r\x1b[!p", "\x1b[?1049h\x1b[2;2H\x1b7\x1b[?1049l")
	for seed := len(cases); seed < n; seed++ {
		cases = append(cases, randomOutput(seeded(seed), 4+seed%16, pieces))
	}
	for i := range cases {
		cases[i] += "!" // which shows whether a wrap was due
	}
	return cases
}

// leaveMargins lets the cursor's report count from the top of the screen, even in origin mode.
const leaveMargins = "\x1b7\x1b[r\x1b8"

func TestControlsActAsInXterm(t *testing.T) {
	check := func(output, want string) {
		if got := picture(after(t, xtermCols, xtermRows, output+leaveMargins)); got != want {
			t.Errorf("after %q:\ngot   %s\nxterm %s", output, got, want)
		}
	}
	if *liveCases > 0 {
		var record []byte
		x := startXterm(t)
		for i, output := range xtermCases(max(*liveCases, recordedCases)) {
			if shown := x.picture(t, output); i < recordedCases {
				record = fmt.Appendf(record, "%s\t%s\n", strings.Trim(strconv.Quote(strings.ReplaceAll(output, "\x1b", "␛")), `"`), shown)
			} else {
				check(output, shown)
			}
		}
		if err := os.WriteFile(xtermFile, record, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	record, err := os.ReadFile(xtermFile)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(record)) {
		quoted, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		output, err := strconv.Unquote(`"` + quoted + `"`)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		check(strings.ReplaceAll(output, "␛", "\x1b"), want)
	}
}

// xterm is the terminal device of a real one.
type xterm struct {
	tty     *os.File
	replies *bufio.Reader
}

func startXterm(t *testing.T) xterm {
	t.Helper()
	link := t.TempDir() + "/tty"
	cmd := exec.Command("xterm", "-geometry", fmt.Sprintf("%dx%d", xtermCols, xtermRows), "-xrm", "*disallowedWindowOps:",
		"-e", "sh", "-c", `ln -s "$(tty)" "$0"; exec sleep 3600`, link)
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if tty, err := os.OpenFile(link, os.O_RDWR|syscall.O_NOCTTY, 0); err == nil {
			t.Cleanup(func() { _ = tty.Close() })
			if _, err := term.MakeRaw(int(tty.Fd())); err != nil {
				t.Fatal(err)
			}
			return xterm{tty, bufio.NewReader(tty)}
		}
	}
	t.Fatal("xterm did not start; run the test under xvfb-run")
	return xterm{}
}

var checksum = regexp.MustCompile(`!~(\w{4})`)

// picture reads the screen back as the checksum of each cell, which is its character negated, and then the cursor.
func (x xterm) picture(t *testing.T, output string) string {
	t.Helper()
	const reset = "\x1b[?1049h\x1b[H\x1b7\x1b[?1049l\x1bc" // a full reset spares the other screen's saved cursor
	// Whether this erase cancels a wrap depends on whether xterm has drawn its last scroll yet. Mode 4 has it do so.
	output = strings.ReplaceAll(output, "\x1b[1K", "\x1b[?4h\x1b[?4l\x1b[1K")
	var cells string
	for i := range xtermCols * xtermRows {
		cells += fmt.Sprintf("\x1b[1;1;%[1]d;%[2]d;%[1]d;%[2]d*y", i/xtermCols+1, i%xtermCols+1)
	}
	_, _ = x.tty.WriteString(reset + output + leaveMargins + "\x1b[6n\x1b[?6l" + cells + "\x1b[5n") // the read fails too
	reply, err := x.replies.ReadString('n')
	var row, col int
	if _, malformed := fmt.Sscanf(reply, "\x1b[%d;%dR", &row, &col); err != nil || malformed != nil {
		t.Fatalf("xterm answered %q: %v", reply, err)
	}
	rows := make([]string, xtermRows)
	for i, match := range checksum.FindAllStringSubmatch(reply, -1) {
		sum, _ := strconv.ParseUint(match[1], 16, 16)
		rows[i/xtermCols] += string(rune(max(-uint8(sum), ' ')))
	}
	for y := range rows {
		rows[y] = strings.TrimRight(rows[y], " ")
	}
	return fmt.Sprintf("%s@%d,%d", strings.Join(rows, "|"), col-1, row-1)
}
