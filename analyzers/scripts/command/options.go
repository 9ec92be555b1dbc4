package command

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// An option is a flag of a command line, with its value if it takes one.
type option struct {
	name  string
	value shell.Word
}

type options []option

func isOption(word shell.Word) bool { return len(word.Text) > 1 && word.Text[0] == '-' }

func optionName(word shell.Word) string {
	name, _, _ := strings.Cut(word.Text, "=")
	return name
}

// leadingOptions reads options as getopt does, up to the first operand. valued lists those that take a value.
func leadingOptions(words []shell.Word, valued []string) (found options, rest []shell.Word) {
	for len(words) > 0 && isOption(words[0]) {
		word := words[0]
		if words = words[1:]; word.Text == "--" {
			break
		}
		read, wantsValue := readOption(word, valued)
		if wantsValue && len(words) > 0 {
			read[len(read)-1].value, words = words[0], words[1:]
		}
		found = append(found, read...)
	}
	return found, words
}

// allOptions reads a command line whose options and operands may be mixed.
func allOptions(words []shell.Word, valued []string) (found options, operands []shell.Word) {
	for len(words) > 0 {
		more, rest := leadingOptions(words, valued)
		if found, words = append(found, more...), rest; len(words) > 0 {
			operands, words = append(operands, words[0]), words[1:]
		}
	}
	return found, operands
}

// maxCluster bounds the letters read from one word such as "-fsSL".
const maxCluster = 16

func readOption(word shell.Word, valued []string) (read options, wantsValue bool) {
	if name := optionName(word); strings.HasPrefix(name, "--") || len(name) > 2 && slices.Contains(valued, name) {
		if name != word.Text {
			return options{{name: name, value: word.From(len(name) + 1)}}, false
		}
		return options{{name: name, value: shell.Word{Origin: word.Origin}}}, slices.Contains(valued, name)
	}
	for i := 1; i < min(len(word.Text), maxCluster); i++ {
		name := "-" + word.Text[i:i+1]
		if slices.Contains(valued, name) {
			return append(read, option{name: name, value: word.From(i + 1)}), i == len(word.Text)-1
		}
		read = append(read, option{name: name, value: shell.Word{Origin: word.Origin}})
	}
	return read, false
}

// values returns the values of the options with any of the names.
func (o options) values(names ...string) []shell.Word {
	var values []shell.Word
	for _, each := range o {
		if slices.Contains(names, each.name) {
			values = append(values, each.value)
		}
	}
	return values
}

func (o options) has(names ...string) bool {
	return slices.ContainsFunc(o, func(each option) bool { return slices.Contains(names, each.name) })
}
