package dockerrun

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/argv"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A flag has its long name without dashes, and the origin of its value.
type flag struct {
	name, value string
	fact.Origin
}

func (f flag) isOn() bool {
	enabled, _ := strconv.ParseBool(f.value)
	return enabled
}

// A commandLine is the words after a verb.
type commandLine struct {
	flags []flag
	// unread are words among the flags that are unknown, or are no known flag.
	unread []shell.Word
	// operands start at the first word that is not a flag.
	operands []shell.Word
}

// value returns the last value of a flag.
func (c commandLine) value(name string) (flag, bool) {
	for _, given := range slices.Backward(c.flags) {
		if given.name == name {
			return given, true
		}
	}
	return flag{}, false
}

// parse reads flags as the engines do. standsForFlags decides about a word that starts with an unknown part.
func parse(grammar argv.Grammar, words []shell.Word, standsForFlags func([]shell.Word) bool) (line commandLine) {
	grammar.Clusters, grammar.Closed = true, true
	grammar.StandsForFlags = func(rest []shell.Word) bool { return rest[0].Text[0] == '$' && standsForFlags(rest) }
	var options argv.Options
	options, line.operands = grammar.Parse(words)
	afterUnknown := false
	for _, given := range options {
		_, arity, _ := grammar.Flags.Lookup(given.Name)
		value := given.Value()
		switch {
		// After an unknown word, which is reported and may be the image, it is the command's own flag.
		case given.Unknown && afterUnknown && strings.HasPrefix(given.Name, "--"):
		case given.Unknown:
			line.unread, afterUnknown = append(line.unread, shell.Word{Text: given.Name, Origin: given.Origin}), afterUnknown || given.Name[0] == '$'
		case len(given.Values) > 0:
			value.Condition = cmp.Or(value.Condition, given.Condition)
			line.flags = append(line.flags, flag{given.Name[len("--"):], value.Text, value.Origin})
		case arity == argv.NoValue:
			line.flags = append(line.flags, flag{given.Name[len("--"):], "true", given.Origin})
		}
	}
	return line
}

var (
	flagHints  = strings.Fields("ARG FLAG OPT MOUNT VOL ENV PARAM EXTRA PORTS TTY INTERACTIVE ${@ ${*")
	imageHints = strings.Fields("IMAGE IMG TAG _URI DIGEST")
)

// precedesImage reports whether an unknown word stands for flags rather than
// for the image, by its variable's name and failing that by what follows it.
func precedesImage(words []shell.Word) bool {
	text := strings.ToUpper(words[0].Text)
	switch {
	case strings.ContainsAny(text, "/:"):
		return false
	case has.Any(text, flagHints...) && !strings.HasSuffix(text, "IMAGE}"):
		return true
	case has.Any(text, imageHints...), len(words) == 1:
		return false
	}
	return !startsCommand(words[1].Text)
}

func startsCommand(word string) bool {
	_, isAgent := knowledge.AgentOfProgram(word)
	return isAgent || has.AnyPrefix(word, "/", "./") || slices.Contains([]string{"sh", "bash", "zsh", "sleep", "tail", "-c", "-lc", "-ec", "${@}"}, word)
}

// runFlagNames are the long names, without their dashes.
var runFlagNames = sync.OnceValue(func() (names []string) {
	for spellings := range strings.FieldsSeq(runFlags[argv.NoValue] + " " + runFlags[argv.OneValue]) {
		name, _, _ := strings.Cut(spellings[len("--"):], ",")
		names = append(names, name)
	}
	return names
})
