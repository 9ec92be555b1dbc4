package rules

import (
	"path"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// verdict is a severity after context, with the sentences that say why it moved.
type verdict struct {
	severity finding.Severity
	reasons  string
}

func (v *verdict) limit(ceiling finding.Severity, reason string) {
	if v.severity > ceiling {
		v.severity = ceiling
		v.reasons += reason
	}
}

// grade applies what holds for every rule: who the subject is, whether anyone
// chose the value, and whether it takes effect.
func (p *Pass) grade(origin *fact.Origin, severity finding.Severity) (verdict, bool) {
	graded := verdict{severity: severity}
	if p.rule.anywhere {
		return graded, true
	}
	absent := origin.State == fact.Defaulted
	switch {
	case p.isPolicy():
		if !p.isGradedPolicy(absent) {
			return graded, false
		}
		graded.severity = max(severity, medium)
		if absent {
			graded.severity = min(severity, medium)
			graded.reasons += " The policy leaves this out, which means its weakest value."
		}
	case p.Kind == fact.KindAgent && absent:
		graded.limit(low, " This is the agent's own default.")
	case p.Kind == fact.KindFile, p.Kind == fact.KindAgent, p.Kind == fact.KindRecord, p.Role == fact.Guest:
	case absent:
		return graded, false
	case p.Role == fact.Bystander:
		p.limitBystander(&graded)
	}
	if graded.severity > medium && p.around().onlyHides {
		graded.limit(medium, " The sandbox only hides folders and the agent still asks, so this is no more than the agent has without it.")
	}
	if origin.Inert != "" {
		graded.severity = min(graded.severity.Lower(), medium)
		graded.reasons += " It has no effect for now: " + origin.Inert + "."
	}
	if origin.Condition != "" {
		graded.reasons += onlyWhen(pick(p.isOptIn(origin), origin.Condition, fact.WithoutOptIn(origin.Condition)))
		// A launcher's condition is mostly true, but a skill's grant lasts only while it is in use.
		if p.Kind == fact.KindAgent && origin.Scope != fact.ScopeFlag {
			graded.severity = min(graded.severity, medium)
		} else if p.isOptIn(origin) && graded.severity > low {
			graded.severity = graded.severity.Lower()
		}
	}
	return graded, true
}

func onlyWhen(condition string) string {
	return pick(condition == "", "", finding.OnlyWhen+condition+".")
}

// hostRules report what gives control of the host, at the level from which they do.
var hostRules = map[finding.RuleID]finding.Severity{
	"execution/privileged": high, "execution/host-socket": high, "execution/host-mount": critical, "execution/added-capability": high, "execution/host-namespace": high,
}

// limitBystander leaves to a container linter what has no bearing on an agent.
func (p *Pass) limitBystander(graded *verdict) {
	const reason = " Lowered, because nothing shows a coding agent in this workload"
	floor, isListed := hostRules[p.rule.ID]
	switch {
	case p.Kind == fact.KindProxy:
		graded.limit(min(graded.severity.Lower(), medium), reason+".")
	case isListed && graded.severity >= floor:
		graded.limit(medium, reason+".")
	case p.BesideGuest && graded.severity > medium:
		graded.limit(medium, reason+", though a guest may reach it.")
	default:
		graded.limit(low, reason+".")
	}
}

// isGradedPolicy spares a baseline what it leaves out, and a policy from outside the target everything.
func (p *Pass) isGradedPolicy(absent bool) bool {
	header := fact.First[fact.PolicyHeader](p.Subject)
	isBaseline := header != nil && header.Baseline
	return !path.IsAbs(p.File) && (!absent || !isBaseline)
}
