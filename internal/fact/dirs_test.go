package fact

import (
	"slices"
	"strings"
	"testing"
)

func FuzzDirsAgreeWithWithin(f *testing.F) {
	f.Add("/a/b /a /", "/a/b/c")
	f.Add("/a /ab", "/abc")
	f.Add("$CHECKOUT $CHECKOUT/..", "$CHECKOUT/../beside")
	f.Add("/ volume:cache", "volume:cache")
	f.Add("~/.aws /", "")
	f.Fuzz(func(t *testing.T, listed, path string) {
		var dirs Dirs[int]
		for i, dir := range strings.Fields(listed) {
			dirs.Add(Path(dir), i)
		}
		want := slices.IndexFunc(strings.Fields(listed), func(dir string) bool { return Path(path).Within(Path(dir)) })
		if got, found := dirs.Around(Path(path)); found != (want >= 0) || found && got != want {
			t.Errorf("got %d, %v; want %d", got, found, want)
		}
	})
}
