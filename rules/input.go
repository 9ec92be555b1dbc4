package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var inputRules = []*Rule{
	{
		ID: "input/unreadable", Usual: high, anywhere: true,
		Summary: "A recognised file cannot be read or parsed; medium for a workflow unless under a policy, and info for a template or other file that shows no coding agent",
		Why:     "What was not examined is not clean. A broken file may hide any setting.",
		Bad:     "services:\n  agent:\n   volumes: [",
		Good:    "services:\n  agent:\n    volumes: []",
		Fix:     "Correct the file, so that it can be examined.",
		Check:   func(p *Pass) { p.reportProblems(fact.Unreadable, high, info) },
	},
	{
		ID: "input/too-large", Usual: high, anywhere: true,
		Summary: "Input past a documented limit",
		Why:     "Size is a way to keep a file from being audited, so bulkhead says what it gave up on.",
		Bad:     "a: &a [*a, *a, *a]",
		Good:    "a: [one, two]",
		Fix:     "Split or simplify the input, or review it by hand.",
		Check:   func(p *Pass) { p.reportProblems(fact.TooLarge, high, info) },
	},
	{
		ID: "input/not-understood", Usual: medium, anywhere: true,
		Summary: "A file starts or configures a coding agent in a language or form that is not read; high under a policy",
		Why:     "The agent that it starts may have any mount, credential or flag. What was not examined is not clean.",
		Bad:     `Command::new("claude").args(flags)`,
		Good:    `Command::new("./run-agent.sh")`,
		Fix:     "Review it by hand, or give the command line that it builds to `bulkhead launch`. Then accept it with an exception.",
		Check: func(p *Pass) {
			p.reportProblems(fact.NotUnderstood, pick(len(p.Policies) > 0, high, medium), low)
		},
	},
	{
		ID: "input/unresolved", Usual: low, anywhere: true,
		Summary: "A value depends on something unknown, or a file that is referred to is missing. Medium for a guest's mount source, flags or network, and high for those under a policy",
		Why:     "An unknown value could be anything, so bulkhead does not count it as safe.",
		Bad:     "volumes: [${DATA}:/data]",
		Good:    "volumes: [${DATA:-./data}:/data]",
		Fix:     "Give the value a default or add the file, or review it by hand.",
		Check:   checkUnresolved,
	},
	{
		ID: "input/stale-exception", Usual: low, anywhere: true,
		Summary: "An exception has expired, or matches nothing",
		Why:     "An exception that outlives its finding will silence the next one in that place.",
		Bad:     "{rule: egress/open, path: removed.yaml, reason: pilot}",
		Good:    "{rule: egress/open, path: compose.yaml, reason: pilot, expires: 2099-01-01}",
		Fix:     "Remove the exception, or renew it.",
		Check:   func(p *Pass) { p.reportProblems(fact.StaleException, low, low) },
	},
}

func checkUnresolved(p *Pass) {
	confining := low
	switch {
	case len(p.Policies) > 0 && !p.isPolicy():
		confining = high
	case p.Role == fact.Guest:
		confining = medium
	}
	if p.Role != fact.Bystander {
		p.reportUnknownValues(confining)
	}
	for _, each := range p.Facts {
		switch known := each.(type) {
		case *fact.Problem:
			if known.Kind == fact.Unknown {
				p.reportProblem(known, pick(known.Confining, confining, pick(known.Peripheral, info, low)))
			}
		case *fact.Link:
			switch known.Outcome {
			case fact.LinkLoops:
				p.Report(known, low, "loop", "The link is part of a loop, so nothing could be read through it.")
			case fact.LinkDangles:
				p.Report(known, low, known.Target, fmt.Sprintf("The link leads to `%s`, which is missing.", known.Target))
			default:
			}
		}
	}
}

// An unknown is an unresolved value that a rule would have judged.
type unknown struct {
	noun, name string
	severity   finding.Severity
}

// reportUnknownValues makes one finding of the forms that a value takes on one line, as a launcher's branches give them.
func (p *Pass) reportUnknownValues(confining finding.Severity) {
	type place struct {
		at   fact.Position
		noun string
	}
	forms := map[place][]string{}
	var firsts []fact.Fact
	for _, each := range p.Facts {
		if value := p.unknownIn(each, confining); value.noun != "" {
			key := place{each.Source().At.Start(), value.noun}
			if forms[key] == nil {
				firsts = append(firsts, each)
			}
			forms[key] = append(forms[key], value.name)
		}
	}
	for _, first := range firsts {
		value := p.unknownIn(first, confining)
		names := forms[place{first.Source().At.Start(), value.noun}]
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
		what := value.noun + " " + names[0]
		message := what + " depends on something unknown, so it could not be judged."
		if count := len(slices.Compact(names)); count > 1 {
			message += fmt.Sprintf(" It takes %d such forms here.", count)
		}
		p.Report(withoutFix(first), value.severity, what, message)
	}
}

func (p *Pass) unknownIn(each fact.Fact, confining finding.Severity) unknown {
	if mount, ok := each.(*fact.Mount); ok && p.exposure(mount).Class == knowledge.UnknownMount {
		return unknown{"The mount source", quoted(string(mount.From)), confining}
	}
	if each.Source().State != fact.Unresolved {
		return unknown{}
	}
	switch known := each.(type) {
	case *fact.Safeguard:
		return unknown{"The setting for", string(known.Name), confining}
	case *fact.Capability:
		return unknown{"The capability", quoted(known.Name), confining}
	case *fact.Destination:
		return unknown{"The destination", quoted(string(known.Host)), confining}
	case *fact.User:
		return unknown{"The user", quoted(known.Name), pick(confining == high, high, low)}
	case *fact.Image:
		return unknown{"The image", quoted(known.Reference), pick(confining == high, high, low)}
	case *fact.PathRule:
		return unknown{"The path", quoted(string(known.Path)), low}
	}
	return unknown{}
}
