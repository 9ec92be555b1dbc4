package export

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A launcher is a POSIX shell script of one command, with a flag on each line.
type launcher struct{ lines []string }

// add takes words that are already quoted.
func (l *launcher) add(words ...string) { l.lines = append(l.lines, strings.Join(words, " ")) }

func (l *launcher) addIf(wanted bool, words ...string) {
	if wanted {
		l.add(words...)
	}
}

func (l *launcher) script(p *plan) string {
	return "#!/bin/sh\n" + p.header("Run it from the root of the checkout, with the guest's command as its arguments.") +
		"exec " + strings.Join(l.lines, " \\\n  ") + ` "$@"` + "\n"
}

func shellQuote(text string) string {
	if madeOf(text, letters+digits+"/._-=,:@", "") {
		return text
	}
	return shell.Quote(text)
}

var anchorVariables = map[fact.Path]string{fact.Checkout: `"$PWD"`, fact.Home: `"$HOME"`}

// shellPath leaves only the checkout or the home directory for the shell to expand.
func shellPath(source fact.Path) string {
	start, rest := anchor(source)
	if rest == "" {
		return anchorVariables[start]
	}
	return anchorVariables[start] + shellQuote(rest)
}
