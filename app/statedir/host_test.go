package statedir

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// launchOn opens path as a host does that finds it on a network disk.
func launchOn(t *testing.T, h host, path string) string {
	t.Helper()
	d := Dir{Path: path}.on(h)
	if err := d.Create(); err != nil {
		t.Fatal(err)
	}
	return d.Path
}

func TestEachHostOfASharedHomeKeepsItsOwnFolderThroughANewNameOrID(t *testing.T) {
	top := t.TempDir()
	second := filepath.Join(top, "hosts", "desk-bbbbbb")
	for _, step := range []struct {
		what       string
		host       host
		path, want string
	}{
		{"the first host has the folder that was there", host{"aaaaaaaa", "laptop"}, top, top},
		{"another host", host{"bbbbbbbb", "desk.example"}, top, second},
		{"the first, on another network", host{"aaaaaaaa", "dhcp-7"}, top, top},
		{"the second, renamed", host{"bbbbbbbb", "build"}, top, second},
		{"the second, installed anew", host{"cccccccc", "build"}, top, second},
		{"and renamed again", host{"cccccccc", "localhost"}, top, second},
		{"a third with no name of its own", host{"dddddddd", "localhost"}, top, filepath.Join(top, "hosts", "localhost-dddddd")},
		{"a host with no id", host{"", "node1"}, top, filepath.Join(top, "hosts", "node1")},
		{"the first runs the second's hook script", host{"aaaaaaaa", "dhcp-7"}, second, top},
		{"a pane of the second", host{"cccccccc", "localhost"}, second, second},
	} {
		if got := launchOn(t, step.host, step.path); got != step.want {
			t.Errorf("%s: got %s, want %s", step.what, got, step.want)
		}
	}
}

func TestOfTwoHostsThatStartTogetherTheSlowerIsToldToTryAgain(t *testing.T) {
	top := t.TempDir()
	slower := Dir{Path: top}.on(host{"bbbbbbbb", "desk"})
	launchOn(t, host{"aaaaaaaa", "laptop"}, top)
	if err := slower.Create(); !strings.Contains(fmt.Sprint(err), "laptop has just taken") || hostOf(top).name != "laptop" {
		t.Errorf("got %v, and the folder is %s's", err, hostOf(top).name)
	}
}

func TestOnALocalDiskNoHostIsAskedFor(t *testing.T) {
	top := t.TempDir()
	launchOn(t, host{"aaaaaaaa", "the-old-laptop"}, top)
	for _, path := range []string{top, filepath.Join(top, "not", "made", "yet")} {
		d, err := Resolve(func(name string) string { return map[string]string{EnvVar: path}[name] })
		if err != nil || d.Path != path || d.Shared() {
			t.Errorf("%s resolves to %+v (%v)", path, d, err)
		}
	}
}
