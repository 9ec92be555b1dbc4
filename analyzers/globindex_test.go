package analyzers

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"
)

func TestTheIndexAgreesWithMatchingEachGlob(t *testing.T) {
	globs := []string{
		NoExtension, "*.json", "a.json", "/a.json", ".a", ".a/*.json", ".a/**", "*.{json,yaml}", "*[_-]b", "b[._-]*", "b/*/a.*", "b/.a/b", "?.yaml",
	}
	var index globIndex
	for owner, glob := range globs {
		index.add([]string{glob}, owner)
	}
	segment := rapid.SampledFrom([]string{"a.json", "b", ".a", "a-b", "b.yaml", "b_", ".a.json", "A.Json", ".A"})
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(segment, 1, 4).Draw(t, "segments"), "/")
		var want []int
		for owner, glob := range globs {
			_, matches := MatchEnd(glob, name)
			if anchored, isAnchored := strings.CutPrefix(glob, "/"); isAnchored {
				matches = doublestar.MatchUnvalidated(anchored, Fold(name))
			}
			if matches || glob == NoExtension && path.Ext(name) == "" {
				want = append(want, owner)
			}
		}
		if got := index.match(name); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", name, got, want)
		}
	})
}
