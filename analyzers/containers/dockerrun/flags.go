package dockerrun

import (
	"cmp"
	"slices"
	"strings"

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

// A commandLine is the words after a verb.
type commandLine struct {
	flags []flag
	// unread are words among the flags that are unknown, or are no known flag.
	unread []shell.Word
	// hasUnknown is set when one of them is unknown.
	hasUnknown bool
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

// parse reads flags up to the first operand. standsForFlags decides about a word that starts with an unknown part.
func (g grammar) parse(words []shell.Word, standsForFlags func([]shell.Word) bool) commandLine {
	var line commandLine
	for len(words) > 0 {
		used := 1
		switch text := words[0].Text; {
		case text == "--":
			line.operands = words[1:]
			return line
		case text == "":
		case strings.HasPrefix(text, "--"):
			used = g.long(&line, words)
		case text[0] == '-' && len(text) > 1:
			used = g.cluster(&line, words)
		case text[0] == '$' && standsForFlags(words):
			line.unread, line.hasUnknown = append(line.unread, words[0]), true
		default:
			line.operands = words
			return line
		}
		words = words[used:]
	}
	return line
}

// parseMixed reads flags that may stand on either side of an operand.
func (g grammar) parseMixed(words []shell.Word, standsForFlags func([]shell.Word) bool) commandLine {
	var all commandLine
	for len(words) > 0 {
		line := g.parse(words, standsForFlags)
		all.flags, all.unread = append(all.flags, line.flags...), append(all.unread, line.unread...)
		if words = line.operands; len(words) > 0 {
			all.operands, words = append(all.operands, words[0]), words[1:]
		}
	}
	return all
}

// long reads "--name", "--name=value" or "--name value", and returns how many words it used.
func (g grammar) long(line *commandLine, words []shell.Word) int {
	name, value, isAttached := strings.Cut(words[0].Text[2:], "=")
	switch {
	case !g.knows(name):
		// After an unknown word, which is reported and may be the image, it is the command's own flag.
		if !line.hasUnknown {
			line.unread = append(line.unread, words[0])
		}
		// Only a word that more flags follow is surely not the operand.
		if !isAttached && len(words) > 2 && !strings.HasPrefix(words[1].Text, "-") && strings.HasPrefix(words[2].Text, "-") {
			return 2
		}
	case isAttached:
		line.flags = append(line.flags, flag{name, value, words[0].Origin})
	case slices.Contains(g.switches, name):
		line.flags = append(line.flags, flag{name, "true", words[0].Origin})
	default:
		return line.takeValue(name, words)
	}
	return 1
}

// cluster reads "-it", "-eNAME" or "-itv value".
func (g grammar) cluster(line *commandLine, words []shell.Word) int {
	for letters := words[0].Text[1:]; letters != ""; letters = letters[1:] {
		name, known := g.short[letters[0]]
		switch rest := letters[1:]; {
		case !known:
			line.unread = append(line.unread, words[0])
			return 1
		case slices.Contains(g.switches, name) && !strings.HasPrefix(rest, "="):
			line.flags = append(line.flags, flag{name, "true", words[0].Origin})
		case rest == "":
			return line.takeValue(name, words)
		default:
			line.flags = append(line.flags, flag{name, strings.TrimPrefix(rest, "="), words[0].Origin})
			return 1
		}
	}
	return 1
}

func (c *commandLine) takeValue(name string, words []shell.Word) int {
	if len(words) == 1 {
		return 1
	}
	origin := words[1].Origin
	origin.Condition = cmp.Or(origin.Condition, words[0].Condition)
	c.flags = append(c.flags, flag{name, words[1].Text, origin})
	return 2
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
