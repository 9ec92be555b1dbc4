package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

var policyRules = []*Rule{
	{
		ID: "policy/invalid", Usual: high, anywhere: true,
		Summary: "A policy fails its schema",
		Why:     "A misspelt field or value promises nothing, however much it looks as if it did.",
		Bad:     "egress: {dsn: managed}",
		Good:    "egress: {dns: managed}",
		Fix:     "Correct the policy. `bulkhead schema` prints what is legal.",
		Check:   func(p *Pass) { p.reportProblems(fact.InvalidPolicy, high, high) },
	},
	{
		ID: "policy/constraint", Usual: high, anywhere: true,
		Summary: "A policy fails the organisation's own CUE constraints",
		Why:     "The constraints hold what the organisation requires of every policy beyond the schema.",
		Bad:     "# with sandbox: runtime: \"vm\" in the constraints\nsandbox: {runtime: process}",
		Good:    "sandbox: {runtime: vm}",
		Fix:     "Change the policy to meet the constraint.",
		Check:   func(p *Pass) { p.reportProblems(fact.ViolatedConstraint, high, high) },
	},
	{
		ID: "policy/missing-boundary", Usual: medium,
		Summary: "A policy says nothing about one of the four boundaries",
		Why:     "An agent is contained only when execution, egress, identity and control all hold.",
		Bad:     "bulkhead: v1\nname: docs\nsandbox: {…}",
		Good:    "bulkhead: v1\nname: docs\nsandbox: {…}\negress: {…}\nidentity: {…}\ncontrol: {…}",
		Fix:     "Add the section, or name a baseline that has it under `within`.",
		Check: func(p *Pass) {
			for missing := range fact.Of[fact.MissingBoundary](p.Subject) {
				if section := pick(missing.Boundary == fact.Execution, "sandbox", string(missing.Boundary)); p.isGradedPolicy(true) {
					origin := missing.Origin
					origin.State = fact.Stated
					p.Report(&origin, medium, section, fmt.Sprintf("The policy has no `%s` section, so it promises nothing about %s.", section, missing.Boundary))
				}
			}
		},
	},
	{
		ID: "policy/unbound", Usual: medium, anywhere: true,
		Summary: "The policy that `--policy` names binds no guest; low for `--within`",
		Why:     "A policy that nothing was held to finds no drift, which says nothing about any agent.",
		Bad:     "bulkhead scan --policy bulkhead.yaml docs-site",
		Good:    "bulkhead scan --policy bulkhead.yaml agent-runner",
		Fix:     "Audit the place where the agent is started or configured. `--require-guest` makes this an error.",
		Check: func(p *Pass) {
			if header := fact.First[fact.PolicyHeader](p.Subject); header != nil && header.Idle && header.Binding != fact.InTarget {
				p.Report(withoutFix(header), lowIf(header.Binding == fact.FromWithin, medium), "", "The policy binds no guest here, so nothing was held to it.")
			}
		},
	},
	{
		ID: "policy/exceeds-baseline", Usual: high, anywhere: true,
		Summary: "A policy allows more than the one that it must stay within",
		Why:     "The baseline is what was reviewed. A team's policy may narrow it, never widen it.",
		Bad:     "# the baseline grants *.example.com\ngrants: [{host: a.b.example.com}]",
		Good:    "grants: [{host: docs.example.com}]",
		Fix:     "Narrow this to what the baseline allows, or have the baseline changed.",
		Check:   func(p *Pass) { p.reportExcess(fact.AgainstBaseline, "This allows %s, and %s does not.") },
	},
	{
		ID: "policy/drift", Usual: high, anywhere: true,
		Summary: "The real configuration, host or traffic allows more than the policy; one medium finding for all that an agent's defaults allow beyond `--within`",
		Why:     "A policy that the real settings exceed describes a sandbox that does not exist.",
		Bad:     "# the policy lists env: [LANG]\nenvironment: [LANG, CUSTOMER_REGION]",
		Good:    "environment: [LANG]",
		Fix:     "Narrow this to what the policy allows, or change the policy through review.",
		Check: func(p *Pass) {
			p.reportExcess(fact.AgainstPolicy, pick(p.Kind == fact.KindRecord, "The run got out by %s, which %s does not allow.", "This allows %s, and %s does not."))
			p.reportDefaults()
		},
	},
	{
		ID: "policy/widened", Usual: high, anywhere: true,
		Summary: "A change grants something new, or changes a file that cannot be read; medium if that file shows no agent, and low for one narrow command or within an unchanged policy",
		Why:     "Access grows one harmless-looking line at a time. Each step is a privilege transition that a reviewer should see.",
		Bad:     "-  paths: [/repos/acme/billing/pulls]\n+  paths: [\"/repos/acme/**\"]",
		Good:    "-  paths: [\"/repos/acme/**\"]\n+  paths: [/repos/acme/billing/pulls]",
		Fix:     "Have the new access approved, or narrow the change.",
		Check:   func(p *Pass) { p.reportExcess(fact.AgainstOld, "The change allows %s, which %s did not.") },
	},
}

func (p *Pass) reportExcess(comparison fact.Comparison, format string) {
	for excess := range fact.Of[fact.Excess](p.Subject) {
		if excess.Comparison != comparison || excess.ForManagement {
			continue
		}
		message := cmp.Or(wording.Flaw(excess.Unseen), fmt.Sprintf(format, excess.Witness, excess.Limit))
		if excess.Condition != "" {
			message += " It applies only when " + excess.Condition + "."
		}
		narrow := excess.Narrow
		if loophole, _ := allLoopholes.find(excess.Loophole); loophole.minor {
			narrow = "it opens nothing by itself"
		}
		if narrow != "" {
			message += " Lowered, because " + narrow + "."
		}
		lowered := pick(excess.Unseen.Code != "", medium, low)
		p.Report(excess, pick(narrow != "", lowered, high), excess.Witness+excess.Limit, message)
	}
}

// reportDefaults makes one finding, for each baseline, of all that the agent's defaults allow beyond it.
func (p *Pass) reportDefaults() {
	const named = 4
	excesses := slices.DeleteFunc(fact.All[fact.Excess](p.Subject), func(excess *fact.Excess) bool { return !excess.ForManagement })
	for len(excesses) > 0 {
		first := excesses[0]
		var witnesses, values []string
		excesses = slices.DeleteFunc(excesses, func(excess *fact.Excess) bool {
			if excess.Limit == first.Limit {
				witnesses, values = append(witnesses, excess.Witness), append(values, excess.Witness+excess.Limit)
			}
			return excess.Limit == first.Limit
		})
		if more := len(witnesses) - named; more > 1 {
			witnesses = append(witnesses[:named], fmt.Sprintf("and %d more", more))
		}
		p.Report(withFix(first, "Set these for everyone in the agent's managed settings, and audit with `--managed FILE`."), medium, "defaults"+first.Limit,
			fmt.Sprintf("Nobody chose it here, but the agent's own defaults allow what %s does not: %s.", first.Limit, strings.Join(witnesses, "; ")))
		found := &p.findings[len(p.findings)-1]
		found.WiderValues = values
		found.Share = finding.Share{In: cmp.Or(string(p.Agent), string(p.Kind)) + first.Limit, As: "the same defaults apply here", Across: true, Equal: true}
	}
}
