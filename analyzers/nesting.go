package analyzers

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A nesting is a line of code after those that it is indented under, which spares parsing every file of a target.
type nesting []indented

type indented struct {
	depth int
	text  string
}

// deepestNesting bounds the lines that are looked through for each name.
const deepestNesting = 16

func (n nesting) with(line string) nesting {
	next := indented{depth: len(line) - len(strings.TrimLeft(line, " \t")), text: strings.TrimSpace(line[:min(len(line), 2*longestValue)])}
	for len(n) > 0 && (n[len(n)-1].depth >= next.depth || len(n) == deepestNesting) {
		n = n[:len(n)-1]
	}
	return append(n, next)
}

// opener is the line that the last one is directly under.
func (n nesting) opener() string {
	if len(n) < 2 {
		return ""
	}
	return n[len(n)-2].text
}

// function returns the name and the first line of the innermost function that is declared with a keyword.
func (n nesting) function() (name, header string) {
	for _, line := range slices.Backward(n[:len(n)-1]) {
		keyword, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(line.text, "export "), "async "), " ")
		if has.Field("def func function get", keyword) {
			if strings.HasPrefix(rest, "(") {
				_, rest, _ = strings.Cut(rest, ") ")
			}
			name, _, _ = strings.Cut(rest, "(")
			return name, line.text
		}
	}
	return "", ""
}

// holdsDefaults recognises the inside of something like `DefaultConfig()` or `DEFAULTS = {`.
func (n nesting) holdsDefaults() bool {
	return slices.ContainsFunc(n[:len(n)-1], func(line indented) bool {
		name, _, _ := strings.Cut(strings.TrimPrefix(line.text, "export default "), "=")
		return has.Any(name, "default", "Default", "DEFAULT")
	})
}
