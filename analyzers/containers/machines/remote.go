package machines

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// remoteOptions hold the options that take a value, of each program that reaches a machine by its address.
var remoteOptions = map[string]string{
	"ssh": "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w", "scp": "-c -D -F -i -J -l -o -P -S -X",
	"rsync": "-e -f --rsh --filter --exclude --include --exclude-from --chmod --chown",
}

// maxFilters bounds the commands between a manager and the address that they cut from its answer.
const maxFilters = 6

// IsRemote reports whether a command of ssh, scp or rsync goes to an address that a manager gave.
func IsRemote(words []shell.Word) bool {
	if _, isClient := remoteOptions[path.Base(words[0].Text)]; !isClient {
		return false
	}
	_, address, _ := parseRemote(words)
	producers := address.Producers()
	for range maxFilters {
		if len(producers) == 0 {
			break
		}
		if slices.ContainsFunc(producers, func(each *shell.Command) bool {
			return len(each.Lines) > 0 && IsManager(path.Base(each.Lines[0][0].Text))
		}) {
			return true
		}
		producers = producers[0].Stdin().Producers()
	}
	return false
}

// parseRemote returns the word that holds the address, and the command that runs there or the files that go there.
func parseRemote(words []shell.Word) (options argv.Options, address shell.Word, rest []shell.Word) {
	program := path.Base(words[0].Text)
	if program != "ssh" {
		if options, rest = argv.Anywhere(words[1:], remoteOptions[program]); len(rest) > 0 {
			return options, rest[len(rest)-1], rest[:len(rest)-1]
		}
	} else if options, rest = argv.Leading(words[1:], remoteOptions[program]); len(rest) > 0 {
		// Options may follow the address too.
		more, command := argv.Leading(rest[1:], remoteOptions[program])
		return append(options, more...), rest[0], command
	}
	return nil, shell.Word{}, nil
}

func (i *instance) readRemote(c command) {
	options, address, rest := parseRemote(c.Words)
	if c.program != "ssh" {
		_, target, _ := strings.Cut(address.Text, ":")
		i.copyIn(rest, target, c)
		return
	}
	for _, given := range options {
		if given.Name == "-A" || strings.EqualFold(given.Value().Text, "ForwardAgent=yes") {
			origin := i.origin(given.Value(), c).WithFix(remedy.Remove.With(strings.TrimSpace(given.Name + " " + given.Value().Text)))
			i.later(func(m container.Machine) { m.Subject.Add(&fact.Socket{Origin: origin, Path: "${SSH_AUTH_SOCK}"}) })
		}
	}
	if len(rest) > 0 {
		origin := fact.StatedAt(c.Words[0].At)
		rest = []shell.Word{{Text: "sh", Origin: origin}, {Text: "-c", Origin: origin}, shell.Join(rest)}
	}
	i.visit(rest, c)
}
