package agentconfig

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Arity is how many values a flag takes.
type Arity int

// The arities.
const (
	NoValue Arity = iota
	OneValue
	ManyValues // every word up to the next flag
)

// Flags describes a program's options. A key holds the spellings of one
// between spaces, the usual one first: "--yolo -y". Any other flag takes no value.
type Flags map[string]Arity

// Option is one flag as it was given.
type Option struct {
	// Name is the usual spelling.
	Name   string
	Values []shell.Word
	fact.Origin
}

// Value returns the text of the first value, or "".
func (o Option) Value() string {
	if len(o.Values) == 0 {
		return ""
	}
	return o.Values[0].Text
}

// Read splits the words after a program's name into options and operands.
func (f Flags) Read(words []shell.Word) (options []Option, operands []shell.Word) {
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if word.Text == "--" {
			return options, append(operands, words...)
		}
		if !isFlag(word) {
			operands = append(operands, word)
			continue
		}
		spelling, attached, hasValue := strings.Cut(word.Text, "=")
		name, arity := f.lookUp(spelling)
		option := Option{Name: name, Origin: word.Origin}
		if hasValue {
			option.Values = []shell.Word{{Text: attached, Origin: word.Origin}}
		} else {
			taken := arity.taken(words)
			option.Values, words = words[:taken], words[taken:]
		}
		options = append(options, option)
	}
	return options, operands
}

func (f Flags) lookUp(spelling string) (string, Arity) {
	for key, arity := range f {
		if spellings := strings.Fields(key); slices.Contains(spellings, spelling) {
			return spellings[0], arity
		}
	}
	return spelling, NoValue
}

func (a Arity) taken(rest []shell.Word) int {
	if a != ManyValues {
		return min(int(a), len(rest))
	}
	if next := slices.IndexFunc(rest, isFlag); next >= 0 {
		return next
	}
	return len(rest)
}

func isFlag(word shell.Word) bool { return len(word.Text) > 1 && word.Text[0] == '-' }
