// Package environment states what a process's variables hand to an agent.
package environment

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Inspect reads the output of `env`, `env -0` or `export -p`, or a dotenv file.
// Nothing of the text is quoted, and a value is kept only if a rule needs it.
func Inspect(ctx *analyzers.Context, host *fact.Subject, file *analyzers.File) {
	ctx.Sources.Examine(file, "environment")
	ctx.Secrets.ExpectIn(file.Path)
	tokens := secret.Find(file.Text)
	entries, problem := parse(file, tokens)
	if problem != nil {
		host.Add(problem)
	}
	named := map[string]bool{}
	// The first variable past the limit has it reported.
	for _, entry := range entries[:min(len(entries), analyzers.MaxFacts+1)] {
		for _, added := range host.Collect(func() { state(ctx, host, entry.Name, entry.Value, entry.At) }) {
			if found, isSecret := added.(*fact.Secret); isSecret {
				named[found.Digest] = true
				found.Fix = remedy.UnsetAndRotate.With(entry.Name)
			}
		}
	}
	// A value may hold several tokens, or run over several lines.
	for _, token := range tokens {
		origin := fact.StatedAt(file.At(token.Start)).WithFix(remedy.UnsetHolderAndRotate)
		if found := token.In(file.Text).Fact(token.Name, origin); !named[found.Digest] {
			named[found.Digest] = true
			host.Add(found)
		}
	}
}

func state(ctx *analyzers.Context, host *fact.Subject, name, value string, at fact.Position) {
	variable := ctx.Secrets.Variable(host, name, value, fact.StatedAt(at).WithFix(remedy.Unset.With(name)))
	switch {
	case variable.Supply != fact.Literal:
	case isJudgedByValue(name, value):
		variable.Excerpt = secret.RedactLine(name+"="+variable.Value, nil)
	case variable.Value != value:
		variable.Value = fact.Mask
	default:
		variable.Value = ""
	}
}

func isJudgedByValue(name, value string) bool {
	_, isSocket := knowledge.SocketOfVariable(name)
	_, redirects := knowledge.RedirectionOf(name)
	_, weakens := knowledge.GuardSwitchedOff(name, value)
	// Every process has a PATH and a HOME, and the user chose them.
	injects := !slices.Contains([]knowledge.Injection{knowledge.NoInjection, knowledge.ShadowsBinary}, knowledge.InjectionOf(name, value))
	return isSocket || redirects || weakens || injects
}
