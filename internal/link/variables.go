package link

import (
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// deriveFromVariables states what well-known variables mean, so that a setting
// is judged alike whether a key or a variable makes it.
func deriveFromVariables(subject *fact.Subject) {
	if subject.Kind == fact.KindFile && knowledge.IsSampleFile(subject.Name) {
		return
	}
	for variable := range fact.Of[fact.Variable](subject) {
		if variable.Value == "" {
			continue
		}
		origin := variable.WithFix(remedy.Remove.With(variable.Name))
		if guard, ok := knowledge.GuardSwitchedOff(variable.Name, variable.Value); ok {
			subject.Add(&fact.Safeguard{Origin: origin, Name: guard, Detail: "`" + variable.Name + "`"})
		}
		// A CI job has nobody to ask, so there it matters only whose branch is checked out.
		if knowledge.GrantsTrust(variable.Name, variable.Value) && subject.Kind != fact.KindJob {
			effect := hole.TrustByVariable.With(variable.Name)
			subject.Add(&fact.Loophole{Origin: origin, Setting: variable.Name, Opens: effect})
		}
		// An MCP server's own model is not the agent's.
		if use, ok := knowledge.RedirectionOf(variable.Name); ok && (variable.Receiver == "" || use != fact.ForModel) {
			subject.Add(&fact.Endpoint{Origin: origin, URL: variable.Value, Use: use})
		}
	}
}
