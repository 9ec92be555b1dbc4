// Package rules is bulkhead's judgement. A rule is one value that holds its
// id, severity, explanation and check, and it sees nothing but facts.
package rules

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

// The severities, for brevity in rule bodies.
const (
	info     = finding.Info
	low      = finding.Low
	medium   = finding.Medium
	high     = finding.High
	critical = finding.Critical
)

// A Rule is one way in which containment fails.
type Rule struct {
	ID finding.RuleID
	// Usual is the severity before context moves it.
	Usual finding.Severity
	// Summary says what it fires on, in a line.
	Summary string
	Why     string
	// Bad and Good are short examples.
	Bad, Good string
	// Fix serves where the fact brings no remedy in its own syntax.
	Fix   string
	Check func(*Pass)

	// anywhere exempts a rule from grading by role: a leaked secret or an unread file is the same in any workload.
	anywhere bool
	// requires is the constraint of an own rule.
	requires string
}

// All returns every rule, in the order of the reference.
func All() []*Rule {
	return slices.Concat(
		containerRules, mountRules, sandboxRules, codeRules,
		destinationRules, networkRules,
		secretRules, credentialRules,
		approvalRules, settingRules, oversightRules,
		policyRules, RouteRules, eventRules, verifyRules, inputRules,
	)
}

// IDs lists every rule's id.
func IDs() []string {
	var ids []string
	for _, rule := range All() {
		ids = append(ids, string(rule.ID))
	}
	return ids
}

// Find returns the rule with an id, or nil.
func Find(id finding.RuleID) *Rule { return FindWith(nil, id) }

// Judge runs rules over a subject.
func Judge(subject *fact.Subject, rules []*Rule) []finding.Finding {
	pass := &Pass{Subject: subject, exposures: map[*fact.Mount]knowledge.Exposure{}}
	for _, pass.rule = range rules {
		pass.rule.Check(pass)
	}
	markShares(subject, pass.findings)
	joinFullAccess(pass.findings)
	markGrants(subject, pass.findings)
	spareFirewall(subject, pass.findings)
	putWallsFirst(subject, pass.findings)
	if subject.Dating != nil {
		namePin(pass.findings, Judge(subject.Dating.Current, rules), subject.Dating.Pin)
	}
	return pass.findings
}

// A Pass is one rule looking at one subject.
type Pass struct {
	*fact.Subject
	rule      *Rule
	findings  []finding.Finding
	exposures map[*fact.Mount]knowledge.Exposure
	promises  *promises
	// surroundings is filled on first use.
	surroundings *surroundings
}

// Report makes a finding of a fact. value tells it apart from the rule's other
// findings on the subject, and message says what the agent could do because of it.
func (p *Pass) Report(about fact.Fact, severity finding.Severity, value, message string) {
	origin := about.Source()
	verdict, stands := p.grade(origin, severity)
	if !stands {
		return
	}
	fix := wording.Fix(origin.Fix)
	if own, isAdvised := about.(advised); isAdvised {
		fix = own.fix
	}
	p.findings = append(p.findings, finding.Finding{
		Rule: p.rule.ID, Severity: verdict.severity, Confidence: p.confidenceIn(about), Subject: p.Label,
		Message: secret.RedactDoubtful(secret.RedactAddresses(message)) + verdict.reasons, Fix: cmp.Or(fix, p.rule.Fix),
		Location: origin.At, Excerpt: origin.Excerpt, Related: origin.Via,
		Value: value, OptIn: pick(p.isOptIn(origin), origin.Condition, ""), About: p.Subject, Cause: origin,
	})
}

// ReportOff reports each fact that switches a safeguard off.
func (p *Pass) ReportOff(name fact.GuardName, severity finding.Severity, message string) {
	for _, guard := range p.off(name) {
		p.Report(guard, severity, string(name)+guard.Detail, message+because(guard))
	}
}

// reportProblems reports each problem of a kind, one that is peripheral or moot at the lesser level.
func (p *Pass) reportProblems(kind fact.ProblemKind, severity, lesser finding.Severity) {
	for problem := range fact.Of[fact.Problem](p.Subject) {
		if problem.Kind == kind {
			// The same file in a language that is not read is no higher.
			usual := pick(problem.Mild && len(p.Policies) == 0, medium, severity)
			p.reportProblem(problem, pick(problem.Peripheral || problem.Moot, lesser, usual))
		}
	}
}

func (p *Pass) reportProblem(problem *fact.Problem, severity finding.Severity) {
	reported := len(p.findings)
	p.Report(problem, severity, wording.Identity(problem.Reason), wording.Flaw(problem.Reason))
	if problem.Formerly.Code != "" && len(p.findings) > reported {
		p.findings[reported].WiderValues = []string{wording.Identity(problem.Formerly)}
	}
}

func (p *Pass) off(name fact.GuardName) []*fact.Safeguard {
	return slices.DeleteFunc(fact.All[fact.Safeguard](p.Subject), func(guard *fact.Safeguard) bool {
		return guard.Name != name || guard.On || guard.State == fact.Unresolved
	})
}

func (p *Pass) isPolicy() bool { return p.Kind == fact.KindPolicy }

func because(guard *fact.Safeguard) string {
	if guard.Detail == "" {
		return ""
	}
	return " This comes from " + guard.Detail + "."
}

func pick[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

func lowIf(condition bool, severity finding.Severity) finding.Severity {
	return pick(condition, low, severity)
}
