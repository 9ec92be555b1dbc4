package command

import (
	"iter"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// upstream yields commands and, back to those at which stop says so, the
// commands that feed them through a pipe, a substitution or a file.
func (r reader) upstream(commands []*shell.Command, writers map[fact.Path]*shell.Command, stop func(*shell.Command) bool) iter.Seq[*shell.Command] {
	return func(yield func(*shell.Command) bool) {
		seen := map[*shell.Command]bool{}
		for queue := slices.Clone(commands); len(queue) > 0 && r.budget.Spend(wordCost); queue = queue[1:] {
			command := queue[0]
			if seen[command] {
				continue
			}
			seen[command] = true
			if !yield(command) {
				return
			}
			if !stop(command) {
				for _, line := range command.Lines {
					r.budget.Spend(len(line))
				}
				queue = append(queue, feeders(command, writers)...)
			}
		}
	}
}

func feeders(command *shell.Command, writers map[fact.Path]*shell.Command) []*shell.Command {
	found := command.Stdin().Producers()
	for _, words := range append(slices.Clip(command.Lines), command.Reads) {
		for _, word := range words {
			found = append(found, word.Producers()...)
			if writer := writers[shell.Resolve(fileIn(word.Text), command.Dir)]; writer != nil {
				found = append(found, writer)
			}
		}
	}
	return found
}

// fileIn returns the file that an argument such as "@file", "field=@file" or "--input=file" names.
func fileIn(argument string) string {
	if _, file, uploaded := strings.Cut(argument, "@"); uploaded {
		return file
	}
	if _, file, isValue := strings.Cut(argument, "="); isValue {
		return file
	}
	return argument
}

// sentOutputs finds the commands that send to the network, or whose output another one sends.
func (r reader) sentOutputs(commands []*shell.Command) map[*shell.Command]bool {
	if !r.onHost() {
		return nil
	}
	var senders []*shell.Command
	writers := map[fact.Path]*shell.Command{}
	for _, command := range commands {
		for _, file := range command.Writes {
			writers[shell.Resolve(file.Text, command.Dir)] = command
		}
		if sends(command) {
			senders = append(senders, command)
		}
	}
	sent := map[*shell.Command]bool{}
	for command := range r.upstream(senders, writers, func(*shell.Command) bool { return false }) {
		sent[command] = true
	}
	return sent
}

func sends(command *shell.Command) bool {
	toSocket := slices.ContainsFunc(command.Writes, func(file shell.Word) bool {
		return has.AnyPrefix(file.Text, "/dev/tcp/", "/dev/udp/")
	})
	return toSocket || slices.ContainsFunc(command.Lines, func(line []shell.Word) bool {
		inner, _ := unwrap(line)
		program := programOf(inner[0])
		_, isClient := clientOf(program)
		return isClient || slices.Contains(rawSenders, program)
	})
}
