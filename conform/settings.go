package conform

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Nested returns JSON in which each key, with dots between its levels, has a value that is JSON already.
func Nested(values map[string]string) string {
	inner := map[string]map[string]string{}
	var members []string
	for key, value := range values {
		if outer, rest, isNested := strings.Cut(key, "."); !isNested {
			members = append(members, strconv.Quote(key)+":"+value)
		} else if inner[outer] == nil {
			inner[outer] = map[string]string{rest: value}
		} else {
			inner[outer][rest] = value
		}
	}
	for outer, below := range inner {
		members = append(members, strconv.Quote(outer)+":"+Nested(below))
	}
	slices.Sort(members)
	return "{" + strings.Join(members, ",") + "}"
}

// Matches reports whether a pattern takes in a command, as comparison reads it.
func Matches(pattern fact.CommandPattern, command string) bool {
	words := strings.Fields(strings.ReplaceAll(pattern.String(), "**", "*"))
	if pattern.Open() {
		words[len(words)-1] = "**"
	}
	return space.NewGlobs(' ', strings.Join(words, " ")).Has(command)
}

// Ignored returns the names that TOPIC.ignored lists.
func Ignored(t *testing.T, topic Topic) (names []string) {
	t.Helper()
	for line := range readTable(t, topic.file(".ignored")) {
		names = append(names, strings.Fields(line)...)
	}
	return sortedSet(names)
}

// Advised returns what stands in backticks in the first fix for a machine that holds some text.
func Advised(t *testing.T, files Files, about string) (quoted []string) {
	t.Helper()
	for _, found := range files.Findings() {
		if strings.Contains(found.Fix, about) {
			for i, part := range strings.Split(found.Fix, "`") {
				if i%2 == 1 {
					quoted = append(quoted, part)
				}
			}
			return quoted
		}
	}
	t.Fatalf("no fix for %v holds %q", files, about)
	return nil
}
