package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// commandLine stands for the path of a command that was given as arguments.
const commandLine = "<command>"

// ReadLaunch turns a command line into facts without running it. Whatever it starts is a guest.
func ReadLaunch(command []string) (fact.Set, error) {
	found := Analyze(Observed(func(ctx *analyzers.Context) {
		oneLine := strings.NewReplacer("\n", " ", "\r", " ")
		file := analyzers.NewFile(commandLine, []byte(oneLine.Replace(strings.Join(command, " "))))
		ctx.Sources.Examine(file, "command-line")
		setting := analyzers.Setting{Dir: ".", Phase: fact.PhaseManual}
		if len(command) == 1 {
			ctx.Shell(ctx.FileSubject(commandLine), analyzers.Script{Source: file.Source, Setting: setting})
			return
		}
		var words []shell.Word
		offset := 0
		for _, text := range command {
			words = append(words, shell.Word{Text: text, Origin: fact.StatedAt(file.At(offset))})
			offset += len(text) + 1
		}
		ctx.Exec(ctx.FileSubject(commandLine), analyzers.Invocation{Words: words, Setting: setting})
	}))
	if !slices.ContainsFunc(found.Subjects, startsSomething) {
		return found, fmt.Errorf("%q starts nothing that bulkhead can read; give a docker, podman or nerdctl run or create, a bwrap command, or an agent's command", command[0])
	}
	for _, subject := range found.Subjects {
		if subject.IsWorkload() {
			subject.Role = fact.Guest
		}
	}
	return found, nil
}

// startsSomething is also true of an agent that has no flags and runs behind a wrapper, of which only the wrapper is named.
func startsSomething(subject *fact.Subject) bool {
	return subject.Kind != fact.KindFile ||
		slices.ContainsFunc(fact.All[fact.Problem](subject), func(problem *fact.Problem) bool { return problem.Kind == fact.NotUnderstood })
}
