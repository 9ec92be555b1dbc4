package code

import "github.com/bulkhead-lint/bulkhead/internal/code/syntax"

// Parse reads a file's syntax, and evaluates nothing.
func (l Language) Parse(text string, afford func(steps int) bool) ([]syntax.Node, *syntax.Error) {
	return l.parse(text, afford)
}
