// Package has tests a text against a list of strings.
package has

import (
	"slices"
	"strings"
)

// Any reports whether the text contains one of the parts.
func Any(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// AnyPrefix reports whether the text starts with one of the prefixes.
func AnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// AnySuffix reports whether the text ends with one of the suffixes.
func AnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// Field reports whether a word is in a list that is written with spaces.
func Field(list, wanted string) bool {
	for from := 0; wanted != "" && from < len(list); from++ {
		found := strings.Index(list[from:], wanted)
		if found < 0 {
			return false
		}
		from += found
		if end := from + len(wanted); (from == 0 || list[from-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(wanted, " \t\n")
		}
	}
	return false
}
