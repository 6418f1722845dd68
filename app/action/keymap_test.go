package action

import (
	"slices"
	"testing"

	"github.com/paneward/paneward/pane/input"
)

func TestNamesAndDefaultKeysAreUniqueAndWellSpelled(t *testing.T) {
	names, keys := map[Name]bool{}, map[string]bool{}
	for _, a := range All() {
		if names[a.Name] {
			t.Errorf("%s is listed twice", a.Name)
		}
		names[a.Name] = true
		for _, key := range a.Keys {
			if normal, err := input.NormalizeKey(key); err != nil || normal != key || keys[key] {
				t.Errorf("%s: %q is taken, or is really %q (%v)", a.Name, key, normal, err)
			}
			keys[key] = true
		}
	}
}

func TestOverridesReplaceKeysAndTakeThemFromDefaults(t *testing.T) {
	k := NewKeymap("ctrl+a", map[Name][]string{Zoom: {"x", "f1"}, Quit: nil})
	for key, want := range map[string]Name{
		"x": Zoom, "f1": Zoom, "z": "", "Q": "", "%": SplitRight, "3": Workspace(3), "ctrl+a": SendPrefix, "ctrl+b": "",
	} {
		if a, ok := k.Lookup(key); a.Name != want || ok != (want != "") {
			t.Errorf("%s runs %q, want %q", key, a.Name, want)
		}
	}
	if zoom, closePane := k.Chord(Zoom), k.Chord(ClosePane); zoom != "ctrl+a x" || closePane != "" {
		t.Errorf("chords are %q and %q", zoom, closePane)
	}
}

func TestThePrefixBeatsADefaultButNotAnOverride(t *testing.T) {
	if a, _ := NewKeymap("!", nil).Lookup("!"); a.Name != SendPrefix {
		t.Errorf("runs %s", a.Name)
	}
	if a, _ := NewKeymap("ctrl+a", map[Name][]string{LastWorkspace: {"ctrl+a"}}).Lookup("ctrl+a"); a.Name != LastWorkspace {
		t.Errorf("runs %s", a.Name)
	}
}

func TestHelpFoldsLikeActionsUntilOneIsRebound(t *testing.T) {
	folded := Line{"Panes", "arrows", "Focus by direction"}
	if help := NewKeymap(DefaultPrefix, nil).Help(); !slices.Contains(help, folded) {
		t.Errorf("got %v", help)
	}
	help := NewKeymap(DefaultPrefix, map[Name][]string{FocusLeft: {"h", "left"}}).Help()
	if slices.Contains(help, folded) || !slices.Contains(help, Line{"Panes", "h left", "Focus left"}) || !slices.Contains(help, Line{"Panes", "up", "Focus up"}) {
		t.Errorf("got %v", help)
	}
}

func TestHintsStartWithHelpAndFollowTheBindings(t *testing.T) {
	got := NewKeymap(DefaultPrefix, map[Name][]string{SplitRight: {"|"}, SplitDown: nil}).Hints()[:3]
	if want := []Line{{"General", "?", "help"}, {"Panes", "|", "split"}, {"Panes", "z", "zoom"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
