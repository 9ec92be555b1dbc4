// Package argv splits a command line into options and operands, for any program.
package argv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A Grammar says how a program reads its options.
type Grammar struct {
	Flags Flags
	// Clusters reads "-it" as "-i -t", and "-eNAME" as "-e NAME".
	Clusters bool
	// Mixed lets options follow operands.
	Mixed bool
	// Closed says that Flags lists every flag, so that any other is Unknown. Otherwise it takes no value.
	Closed bool
	// StandsForFlags, if set, takes a word that could not be resolved for Unknown options, where it would be an operand.
	StandsForFlags func(rest []shell.Word) bool
}

// An Option is one flag as it was given.
type Option struct {
	// Name is the usual spelling, or the whole word of an Unknown option.
	Name    string
	Values  []shell.Word
	Unknown bool
	// Origin is that of the flag, under the condition of its values too.
	fact.Origin
}

// Value returns the first value. Where there is none, that is an empty word at the flag.
func (o Option) Value() shell.Word {
	if len(o.Values) == 0 {
		return shell.Word{Origin: o.Origin}
	}
	return o.Values[0]
}

// Options are in the order of the command line.
type Options []Option

// Values returns the value of each option that has any of the names.
func (o Options) Values(names ...string) (values []shell.Word) {
	for _, each := range o {
		if slices.Contains(names, each.Name) {
			values = append(values, each.Value())
		}
	}
	return values
}

// Has reports whether an option has any of the names.
func (o Options) Has(names ...string) bool {
	return slices.ContainsFunc(o, func(each Option) bool { return slices.Contains(names, each.Name) })
}

// IsFlag reports whether a word looks like an option.
func IsFlag(word shell.Word) bool { return len(word.Text) > 1 && word.Text[0] == '-' }

// Parse takes the words after a program's name.
func (g Grammar) Parse(words []shell.Word) (options Options, operands []shell.Word) {
	for len(words) > 0 {
		used := 1
		switch word := words[0]; {
		case word.Text == "--":
			return options, append(operands, words[1:]...)
		case word.Text == "" && g.Closed: // a variable that was meant to hold flags
		case IsFlag(word):
			options, used = g.read(options, words)
		case g.StandsForFlags != nil && g.StandsForFlags(words):
			options = append(options, unknown(word))
		case g.Mixed:
			operands = append(operands, word)
		default:
			return options, words
		}
		words = words[used:]
	}
	return options, operands
}

func unknown(word shell.Word) Option {
	return Option{Name: word.Text, Unknown: true, Origin: word.Origin}
}

// read takes the first word, which is a flag, and says how many words that used.
func (g Grammar) read(options Options, words []shell.Word) (Options, int) {
	spelling, _, isAttached := strings.Cut(words[0].Text, "=")
	name, arity, isKnown := g.Flags.Lookup(spelling)
	switch {
	case g.Clusters && spelling[min(1, len(spelling)-1)] != '-' && (!isKnown || len(spelling) == len("-x")):
		return g.readCluster(options, words)
	case g.Closed && !isKnown:
		// Only a word that more flags follow is surely its value, and not the operand.
		if !isAttached && len(words) > 2 && !strings.HasPrefix(words[1].Text, "-") && strings.HasPrefix(words[2].Text, "-") {
			return append(options, unknown(words[0])), 2
		}
		return append(options, unknown(words[0])), 1
	case isAttached:
		return append(options, withValues(name, words[0], words[0].From(len(spelling)+1))), 1
	}
	taken := arity.taken(words[1:])
	return append(options, withValues(name, words[0], words[1:1+taken:1+taken]...)), 1 + taken
}

// maxCluster bounds the letters read from one word such as "-fsSL".
const maxCluster = 16

func (g Grammar) readCluster(options Options, words []shell.Word) (Options, int) {
	word := words[0]
	for i := 1; i < min(len(word.Text), maxCluster); i++ {
		name, arity, isKnown := g.Flags.Lookup("-" + word.Text[i:i+1])
		switch rest := word.Text[i+1:]; {
		case g.Closed && !isKnown:
			return append(options, unknown(word)), 1
		case g.Closed && strings.HasPrefix(rest, "="):
			return append(options, withValues(name, word, word.From(i+2))), 1
		case arity == NoValue:
			options = append(options, withValues(name, word))
		case rest != "":
			return append(options, withValues(name, word, word.From(i+1))), 1
		default:
			taken := arity.taken(words[1:])
			return append(options, withValues(name, word, words[1:1+taken:1+taken]...)), 1 + taken
		}
	}
	return options, 1
}

func withValues(name string, flag shell.Word, values ...shell.Word) Option {
	option := Option{Name: name, Values: values, Origin: flag.Origin}
	for _, value := range values {
		option.Condition = cmp.Or(option.Condition, value.Condition)
	}
	return option
}
