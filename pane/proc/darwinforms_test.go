package proc

import (
	"encoding/binary"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestMacOSsListOfChildrenIsAskedForUntilItIsWhole(t *testing.T) {
	for _, count := range []int{0, 3, 64, 1000} {
		var want []int
		var answer []byte
		for pid := range count {
			want, answer = append(want, 500+pid), binary.NativeEndian.AppendUint32(answer, uint32(500+pid))
		}
		got, listed := listPIDs(func(buf []byte) (int, error) { return copy(buf, answer), nil })
		if !listed || !slices.Equal(got, want) {
			t.Errorf("of %d children, %d were listed (%v)", count, len(got), listed)
		}
	}
	if _, listed := listPIDs(func([]byte) (int, error) { return 0, syscall.EPERM }); listed {
		t.Error("a refusal passed for a list")
	}
}

func TestMacOSsArgumentsAreReadWithOrWithoutAnEnvironment(t *testing.T) {
	for text, want := range map[string]string{
		"/bin/node|||node|a b|HOME=/h|A=1||ptr_munge=|": "node,a b HOME=/h,A=1",
		"/bin/node|title|||||HOME=/h||":                 "title, HOME=/h",
		"/bin/sh||sh|wrap|":                             "sh,wrap ",
	} {
		argv, env, err := parseProcArgs(append(binary.NativeEndian.AppendUint32(nil, 2), strings.ReplaceAll(text, "|", "\x00")...))
		if got := strings.Join(argv, ",") + " " + strings.Join(env, ","); err != nil || got != want {
			t.Errorf("%s gives %q (%v), want %q", text, got, err, want)
		}
	}
}
