package container

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Variable states "NAME=VALUE", or a bare name, which is taken from outside.
func (w Workload) Variable(ctx *analyzers.Context, given shell.Word) {
	name, value, hasValue := strings.Cut(given.Text, "=")
	if IsUnknown(name) {
		return
	}
	if !hasValue || strings.HasPrefix(value, "$(") {
		value = "${" + name + "}"
	}
	ctx.Secrets.Variable(w.Subject, name, value, Decided(given.Origin, ""))
}

// A Visit is a command that a script of the host runs in a machine.
type Visit struct {
	Words []shell.Word
	By    analyzers.Invocation
}

// Enter reads the commands that a script runs in a machine, as one script of the guest. made is the condition under which the machine is made.
func (m Machine) Enter(ctx *analyzers.Context, visits []Visit, made string) {
	runner := m.Runner(ctx, fact.PhaseGuest)
	var commands [][]shell.Word
	for _, visit := range visits {
		words := m.withoutVariables(ctx, slices.Clone(visit.Words))
		switch input := visit.By.Stdin; {
		case !readsCommands(words):
		case len(visit.By.Reads) > 0:
			words = []shell.Word{{Text: "sh", Origin: fact.StatedAt(input.At)}, visit.By.Reads[0]}
		case strings.ContainsAny(input.Text, " \n"):
			words = []shell.Word{{Text: "sh", Origin: fact.StatedAt(input.At)}, {Text: "-c", Origin: fact.StatedAt(input.At)}, input}
		}
		for i := range words {
			if name, found := runner.script(words[i].Text); found {
				words[i].Text = name
			}
			if visit.By.Condition != made {
				words[i].Condition = cmp.Or(words[i].Condition, visit.By.Condition)
			}
		}
		if len(words) > 0 {
			commands = append(commands, words)
		}
	}
	if len(commands) > 0 {
		ctx.Exec(m.Subject, analyzers.Invocation{Words: commands[0], Then: commands[1:], Setting: runner.setting()})
		runner.AccountForRest()
	}
}

// withoutVariables states the variables that `env` sets before a command, which is how a host hands them over.
func (m Machine) withoutVariables(ctx *analyzers.Context, words []shell.Word) []shell.Word {
	for i, word := range words {
		if name, _, assigns := strings.Cut(word.Text, "="); assigns && syntax.ValidName(name) {
			m.Variable(ctx, word)
		} else if word.Text != "--" && (word.Text != "env" || i+1 == len(words) || !strings.Contains(words[i+1].Text, "=")) {
			return words[i:]
		}
	}
	return nil
}

// readsCommands reports whether a command is a shell that takes its script from its input.
func readsCommands(words []shell.Word) bool {
	isShell := func(word shell.Word) bool {
		return slices.Contains([]string{"sh", "bash", "zsh"}, path.Base(word.Text))
	}
	at := slices.IndexFunc(words, isShell)
	return len(words) == 0 || at >= 0 && (slices.Contains(shell.Texts(words[at:]), "-s") ||
		!slices.ContainsFunc(words[at+1:], func(word shell.Word) bool { return !strings.HasPrefix(word.Text, "-") }))
}

// IsWalled reports whether commands already run in a workload, in which a sandbox of the system can only narrow what there is.
func IsWalled(runner *fact.Subject) bool { return runner.IsWorkload() && !runner.Lacks(fact.Isolated) }
