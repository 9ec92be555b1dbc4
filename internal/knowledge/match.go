package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var words = strings.Fields

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, name) })
}

// matches dismisses most names by their first letter, since tables are long and every fact is held against them.
func matches(glob, name string) bool {
	if glob != "" && name != "" && glob[0] != name[0] && !strings.ContainsAny(glob[:1], `*?[\`) {
		return false
	}
	matched, _ := path.Match(glob, name) // a malformed glob matches nothing
	return matched
}

func holdsAny(p fact.Path, globs []string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return holdsSegments(string(p), glob) })
}

// holdsSegments reports whether some run of a path's segments matches a glob.
func holdsSegments(name, glob string) bool {
	if literal, _, _ := strings.Cut(strings.TrimLeft(glob, "*"), "*"); !strings.Contains(literal, "[") && !strings.Contains(name, literal) {
		return false
	}
	segments, width := strings.Split(name, "/"), strings.Count(glob, "/")+1
	for i := range len(segments) - width + 1 {
		if matches(glob, strings.Join(segments[i:i+width], "/")) {
			return true
		}
	}
	return false
}
