package agentconfig

import "github.com/bulkhead-lint/bulkhead/internal/fact"

// Guard states a safeguard. The caller may amend it.
func (l Layer) Guard(name fact.GuardName, on bool, origin fact.Origin) *fact.Safeguard {
	guard := &fact.Safeguard{Origin: origin, Name: name, On: on}
	l.Subject.Add(guard)
	return guard
}

// Loophole states a weakening that only this product has.
func (l Layer) Loophole(setting string, origin fact.Origin, opens fact.Remark) {
	l.Subject.Add(&fact.Loophole{Origin: origin, Setting: setting, Opens: opens})
}

// Unknown reports something that could not be worked out.
func (l Layer) Unknown(origin fact.Origin, reason fact.Remark) {
	l.Subject.Add(&fact.Problem{Origin: origin.WithFix(nil), Kind: fact.Unknown, Reason: reason})
}

// Rejected reports a value that the product refuses.
func (l Layer) Rejected(origin fact.Origin, reason fact.Remark) {
	l.Subject.Add(&fact.Problem{Origin: origin, Kind: fact.Rejected, Reason: reason})
}

// Implied is the origin of what follows from a setting. What follows from a default is a default too.
func Implied(setting fact.Origin) fact.Origin {
	if setting.State == fact.Stated {
		setting.State = fact.Implied
	}
	return setting
}

// Covers states the tool paths, beyond the shell, that a sandbox encloses.
func (l Layer) Covers(sandbox fact.Origin, tools ...fact.Tool) {
	for _, tool := range tools {
		l.Subject.Add(&fact.ToolPath{Origin: Implied(sandbox), Tool: tool, Enforcer: fact.BySandbox})
	}
}
