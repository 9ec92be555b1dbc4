package rules

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const toollessNote = " The agent has no shell and no tool that writes, so text cannot become a command."

// anyOf reports whether the subject, or the project settings that apply within it, have a fact that may be in force.
func anyOf[T any, P fact.PointerTo[T]](p *Pass, holds func(P) bool) bool {
	return slices.ContainsFunc(append([]*fact.Subject{p.Subject}, p.Inside...), func(member *fact.Subject) bool {
		return slices.ContainsFunc(fact.Live[T, P](member), holds)
	})
}

// isOneRun is false where one start of an agent could vouch for another.
func (p *Pass) isOneRun() bool {
	return len(slices.DeleteFunc(fact.All[fact.AgentUse](p.Subject), func(use *fact.AgentUse) bool { return !use.Starts })) <= 1
}

// isSure takes a condition that the start of the agent shares for none.
func (p *Pass) isSure(origin *fact.Origin) bool {
	return origin.Certain() || origin.Inert == "" && origin.State != fact.Unresolved &&
		slices.ContainsFunc(fact.All[fact.AgentUse](p.Subject), func(use *fact.AgentUse) bool { return use.Starts && use.Condition == origin.Condition })
}

func (p *Pass) isDisabled(tool fact.Tool) bool {
	return slices.ContainsFunc(fact.All[fact.ToolPath](p.Subject), func(path *fact.ToolPath) bool {
		return path.Tool == tool && path.Enforcer == fact.ByDisabling && p.isSure(&path.Origin)
	})
}

// hasServerTools reports whether an MCP server may give the agent what its own tools do not.
func (p *Pass) hasServerTools() bool {
	return !p.isDisabled(fact.ToolMCP) && (anyOf(p, func(*fact.MCPServer) bool { return true }) ||
		anyOf(p, func(rule *fact.ToolRule) bool { return rule.Effect == fact.Allow }))
}

// isToolless reports whether the agent can run nothing, write nothing, and send no file.
func (p *Pass) isToolless() bool {
	return slices.ContainsFunc(fact.All[fact.NoEdits](p.Subject), func(none *fact.NoEdits) bool { return p.isSure(&none.Origin) }) &&
		p.isDisabled(fact.ToolShell) && (p.isDisabled(fact.ToolWeb) || p.isDisabled(fact.ToolFiles)) && !p.hasServerTools() && p.isOneRun()
}

// onlyLooks reports whether all that an unattended agent is allowed is a list of commands that read.
func (p *Pass) onlyLooks() bool {
	// Claude Code takes a project's allow rules only in a folder that someone has trusted, which a job's is not. A skill's last only while it is used.
	run := *p.Subject
	run.Inside = slices.DeleteFunc(slices.Clone(run.Inside), func(project *fact.Subject) bool {
		return project.Agent == knowledge.ClaudeCode || project.Agent == knowledge.AnyAgent
	})
	p = &Pass{Subject: &run}
	isAllowed := func(rule *fact.CommandRule) bool { return rule.Effect == fact.Allow }
	return slices.ContainsFunc(fact.Live[fact.CommandRule](p.Subject), isAllowed) && p.isOneRun() && !p.Lacks(fact.Approvals) && !p.Lacks(fact.HumanApprovals) &&
		!p.hasServerTools() && !anyOf(p, func(unread *fact.Problem) bool { return unread.Kind == fact.Unknown && !unread.Peripheral }) &&
		!anyOf(p, func(rule *fact.CommandRule) bool {
			return isAllowed(rule) && !knowledge.OnlyReads(rule.Pattern)
		}) &&
		!anyOf(p, func(rule *fact.PathRule) bool {
			return rule.Effect == fact.Allow && rule.Access == fact.Write
		}) &&
		!anyOf(p, func(grant *fact.Destination) bool { return grant.Effect == fact.Allow && grant.Host == fact.AnyHost })
}

// hasReach reports whether a guest has by default the host, or a credential and a way out.
// The key to its model, which every agent needs, is left to the route that steals it.
func (p *Pass) hasReach() bool {
	subject, plain := *p.Subject, *p
	subject.Facts = slices.DeleteFunc(slices.Clone(p.Facts), func(each fact.Fact) bool {
		variable, isVariable := each.(*fact.Variable)
		return p.isOptIn(each.Source()) || isVariable && knowledge.EndsInModelKey(variable.Name) && !knowledge.IsCloudKey(variable.From)
	})
	plain.Subject = &subject
	return plain.Lacks(fact.Unprivileged) || plain.holdsCredential() && !plain.Holds(fact.EgressDenied)
}

// everyCommandContext grades a rule that allows every command as it does approvals that are off: behind a wall, and in a job that no outsider starts.
func (p *Pass) everyCommandContext() (finding.Severity, string) {
	isOpen := func(trigger *fact.Trigger) bool {
		return trigger.Gate == fact.GateNone || trigger.Gate == fact.GateOpened || trigger.ForeignCheckout
	}
	if p.Kind != fact.KindJob && p.neverAsks() && p.isOneRun() {
		severity, _ := p.bypassContext()
		return min(severity, medium), " Approvals are off anyway, so it matters only once they are back on."
	}
	if p.BuiltIn || p.House != nil || p.Kind == fact.KindAgent && p.confinesEveryCommand() || p.Kind == fact.KindJob && !anyOf(p, isOpen) ||
		p.Kind == fact.KindContainer && !p.Lacks(fact.Unprivileged) {
		return p.bypassContext()
	}
	return high, ""
}

func (p *Pass) neverAsks() bool {
	return slices.ContainsFunc(p.off(fact.Approvals), func(guard *fact.Safeguard) bool { return p.isSure(&guard.Origin) })
}

// reachesAllByShell reports whether any command runs unasked with nothing to filter its network, which has a finding of its own.
// In a job that finding may be medium, and a looser list must not pass where a tighter one fails.
func (p *Pass) reachesAllByShell() bool {
	runsAll := p.neverAsks()
	for rule := range p.commandRules(fact.Allow) {
		power, _ := knowledge.PowerOf(rule.Pattern)
		runsAll = runsAll || power == knowledge.EveryCommand && p.isSure(&rule.Origin)
	}
	return runsAll && p.Kind != fact.KindJob && p.isOneRun() && !p.isDisabled(fact.ToolShell) && !p.Holds(fact.AgentSandbox) && !p.Holds(fact.EgressDenied)
}

// confinesEveryCommand is false where a command can leave the agent's sandbox, since an allow rule approves that too.
func (p *Pass) confinesEveryCommand() bool {
	for rule := range p.commandRules(fact.Unsandboxed) {
		if !knowledge.IsHarmless(rule.Pattern) {
			return false
		}
	}
	return p.Holds(fact.AgentSandbox) && p.Holds(fact.NoUnsandboxedRetry)
}
