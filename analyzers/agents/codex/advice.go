package codex

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// useSandbox stands in for a flag that sets the sandbox among other things.
var useSandbox = remedy.RemoveFlagAndUse.With("--sandbox workspace-write")

// program reads the flags of the codex command into the subject that runs it, and advises only what Codex takes in their place.
var program = analyzers.Program{Names: commandLine.Names, Read: func(ctx *analyzers.Context, subject *fact.Subject, command analyzers.Invocation) {
	words := command.Words[1:]
	stated := subject.Collect(func() { commandLine.Read(ctx, subject, command) })
	refused := named(after(words, "exec e"), "--ask-for-approval -a")
	for _, each := range stated {
		switch origin := each.Source(); {
		case len(refused) > 0 && origin.At.Start() == refused[0].At.Start():
			origin.Fix = remedy.Remove.With(nameOf(refused[0]))
			if guard, isGuard := each.(*fact.Safeguard); isGuard && !guard.On {
				origin.Fix = origin.Fix.And(remedy.UseSandboxMode.With(workspaceWrite))
			}
		case origin.Fix == useSandbox:
			origin.Fix = replacement(words, origin.At)
		}
	}
	for _, flag := range refused {
		origin := fact.Origin{At: flag.At, Condition: flag.Condition, Scope: fact.ScopeFlag, Fix: remedy.Remove.With(nameOf(flag))}
		subject.Add(&fact.Problem{Origin: origin, Kind: fact.Ineffective, Moot: true, Reason: flaw.FlagRefusedByExec.With(nameOf(flag))})
	}
}}

// replacement avoids `--sandbox` where Codex refuses it: a second time, beside `--approve-for-me`, and after a subcommand of `exec`.
func replacement(words []shell.Word, at fact.Position) *fact.Fix {
	isReplaced := func(word shell.Word) bool { return word.At.Start() == at.Start() }
	presets := named(words, bypassFlag+" --yolo --not-so-yolo "+reviewFlag+" "+fullAuto)
	switch own := slices.IndexFunc(presets, isReplaced); {
	case own >= 0 && len(named(words, "--sandbox -s")) > 0:
		return remedy.Remove.With(presets[own].Text)
	case len(presets) > 1, slices.ContainsFunc(after(after(words, "exec e"), "resume fork review"), isReplaced):
		return remedy.RemoveFlagAndUse.With("-c sandbox_mode=workspace-write")
	}
	return useSandbox
}

// after returns the words that follow one of some subcommands.
func after(words []shell.Word, subcommands string) []shell.Word {
	if i := slices.IndexFunc(words, func(word shell.Word) bool { return has.Field(subcommands, word.Text) }); i >= 0 {
		return words[i+1:]
	}
	return nil
}

func named(words []shell.Word, flags string) []shell.Word {
	return slices.DeleteFunc(slices.Clone(words), func(word shell.Word) bool { return !has.Field(flags, nameOf(word)) })
}

func nameOf(flag shell.Word) string {
	name, _, _ := strings.Cut(flag.Text, "=")
	return name
}
