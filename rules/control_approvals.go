package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var approvalRules = []*Rule{
	{
		ID: "control/approval-bypass", Usual: high,
		Summary: "Approvals switched off; low inside a guest with closed egress and no credentials",
		Why:     "With no prompt, any text that the agent reads can become a command. That is the intended design only where nothing is in reach.",
		Bad:     `"defaultMode": "bypassPermissions"`,
		Good:    `"defaultMode": "default"`,
		Fix:     "Run the agent in a guest that holds no credential and can reach only its model. Until then keep approvals on, though a prompt is no boundary.",
		Check: func(p *Pass) {
			if len(p.off(fact.Approvals)) > 0 {
				severity, context := p.bypassContext()
				message := "Approvals are off, so any text that the agent reads can become a command." + context
				if p.isToolless() {
					severity, message = min(severity, medium), "Approvals are off."+toollessNote
				}
				p.ReportOff(fact.Approvals, severity, message)
			}
			p.reportLoopholes(bypassOffers, low)
		},
	},
	{
		ID: "control/broad-allow", Usual: medium,
		Summary: "An allow rule that amounts to any code or an irreversible action; high when it is every command, low for project scripts",
		Why:     "An interpreter or runner with free arguments is every command under another name, so the other rules no longer bind.",
		Bad:     `"allow": ["Bash(python *)"]`,
		Good:    `"allow": ["Bash(python -m pytest)"]`,
		Fix:     "Allow the exact commands that the task needs, and let the rest ask.",
		Check:   checkBroadAllows,
	},
	{
		ID: "control/auto-trust", Usual: medium,
		Summary: "Servers, plugins or folders trusted unasked",
		Why:     "The trust prompt is the one moment at which a user sees that a repository wants to run code.",
		Bad:     `"enableAllProjectMcpServers": true`,
		Good:    `"enableAllProjectMcpServers": false`,
		Fix:     "Let each user approve servers, plugins and folders one by one.",
		Check:   func(p *Pass) { p.reportLoopholes(autoTrust, medium) },
	},
	{
		ID: "control/untrusted-trigger", Usual: high,
		Summary: "An outsider's text starts an agent that holds write authority or secrets; lower behind an actor check",
		Why:     "Whoever writes the issue or comment writes part of the prompt, and the agent acts on it with the job's token and secrets.",
		Bad:     `allowed_non_write_users: "*"`,
		Good:    "on: workflow_dispatch",
		Fix:     "Let only maintainers start the agent, or give its job a read-only token and no secrets.",
		Check:   checkTriggers,
	},
	{
		ID: "control/approval-gap", Usual: medium,
		Summary: "A privilege transition that needs no approval",
		Why:     "A run that can widen its own access is bounded by nothing that the policy says.",
		Bad:     "approvals: [new-destination]",
		Good:    "approvals: [new-destination, sensitive-identity, broader-write, policy-exception, irreversible-action]",
		Fix:     "List every transition under `approvals`, or set `attended` to false so that they are refused.",
		Check: func(p *Pass) {
			list, missing := p.missingFrom(fact.ApprovalPoints, "new-destination sensitive-identity broader-write policy-exception irreversible-action")
			if len(missing) > 0 && !p.Lacks(fact.Attended) {
				p.Report(list, medium, "approvals", "No approval is needed for "+quoted(missing...)+", so the agent can take that step alone.")
			}
		},
	},
	{
		ID: "control/approval-fatigue", Usual: low,
		Summary: "Approval asked for routine commands",
		Why:     "People who are asked about everything stop reading, and approve the one prompt that mattered.",
		Bad:     "approvals: [every-command]",
		Good:    "commands: {allow: [make test, git diff *]}",
		Fix:     "Let routine commands run inside the sandbox, and ask only when privilege changes.",
		Check: func(p *Pass) {
			if list := p.checklist(fact.ApprovalPoints); list != nil && slices.Contains(list.Items, "every-command") {
				p.Report(withoutFix(list), low, "every-command", "Every command asks, which trains reviewers to approve without reading.")
			}
			for rule := range p.commandRules(fact.Ask) {
				if knowledge.IsRoutine(rule.Pattern) {
					p.Report(withoutFix(rule), low, rule.Pattern.String(), fmt.Sprintf("`%s` asks about a routine command, which trains reviewers to approve without reading.", rule.Written))
				}
			}
		},
	},
	{
		ID: "control/model-approval", Usual: low,
		Summary: "A model answers the approval prompts",
		Why:     "The text that misleads the agent can mislead its reviewer too.",
		Bad:     `approvals_reviewer = "auto_review"`,
		Good:    `approvals_reviewer = "user"`,
		Fix:     "Have a person answer the prompts, or rely on a sandbox rather than on the reviewer.",
		Check: func(p *Pass) {
			for _, guard := range p.off(fact.HumanApprovals) {
				if guard.State != fact.Defaulted {
					p.Report(guard, low, "model", "A model answers the approval prompts, and the text that misleads the agent can mislead it too."+because(guard))
				}
			}
		},
	},
}

// bypassContext says what else stands in the way once approvals do not.
func (p *Pass) bypassContext() (finding.Severity, string) {
	isSandboxed := p.Holds(fact.AgentSandbox)
	switch {
	case p.Kind == fact.KindContainer && p.Lacks(fact.Isolated):
		return high, ""
	case p.Kind == fact.KindContainer && p.isClosed():
		return low, " The guest has closed egress and no credentials, which is the intended design."
	case p.Kind == fact.KindContainer && p.hasReach():
		return high, " The guest has the host or a credential in reach, and a way out."
	case p.Kind == fact.KindContainer:
		return medium, " The " + p.wall() + " stands in the way, but is not closed."
	case p.Kind == fact.KindJob:
		return medium, " The runner is disposable, but its secrets and token are in reach."
	case isSandboxed && p.Holds(fact.EgressDenied) && p.sandboxCovers(fact.ToolFiles):
		return low, " The sandbox still holds, with its network closed."
	case p.BuiltIn:
		return medium, builtInNote
	case isSandboxed:
		return medium, " The sandbox still covers shell commands."
	case p.House != nil:
		return p.houseContext()
	}
	return high, ""
}

func (p *Pass) sandboxCovers(tool fact.Tool) bool {
	return slices.ContainsFunc(fact.All[fact.ToolPath](p.Subject), func(path *fact.ToolPath) bool {
		return path.Tool == tool && path.Enforcer == fact.BySandbox
	})
}

func checkBroadAllows(p *Pass) {
	for rule := range p.commandRules(fact.Allow) {
		power, example := knowledge.PowerOf(rule.Pattern)
		if power == knowledge.NoPower || power == knowledge.ProjectCode && p.isPolicy() {
			continue
		}
		message := fmt.Sprintf("`%s` %s, with no prompt.", rule.Written, power)
		if len(example) > len(rule.Pattern)-1 {
			message = fmt.Sprintf("`%s` takes in `%s`, which %s, with no prompt.", rule.Written, example, power)
		}
		severity, context := lowIf(power == knowledge.ProjectCode, medium), ""
		if power == knowledge.EveryCommand {
			severity, context = p.everyCommandContext()
		}
		p.Report(rule, severity, rule.Pattern.String(), message+context)
	}
	for rule := range fact.Of[fact.ToolRule](p.Subject) {
		switch {
		case rule.Effect != fact.Allow:
		case rule.Server == "*" && rule.Tool == "*":
			p.Report(rule, medium, "*", "Every tool of every MCP server runs with no prompt.")
		case rule.Tool == "*":
			p.Report(rule, low, rule.Server, fmt.Sprintf("Every tool of the MCP server `%s` runs with no prompt, including those that it adds later.", rule.Server))
		case knowledge.IsMutatingTool(rule.Tool):
			p.Report(rule, low, rule.Server+rule.Tool, fmt.Sprintf("The MCP tool `%s` changes things, and runs with no prompt.", rule.Tool))
		}
	}
	p.reportLoopholes(wideApprovals, medium)
}

func checkTriggers(p *Pass) {
	p.ReportOff(fact.TrustedTriggers, high, "Anyone may start a run, so an outsider's text can steer the agent.")
	if fact.First[fact.Trigger](p.Subject) == nil {
		return
	}
	authority := p.authority()
	if p.Kind == fact.KindAgent {
		authority = "its user's files and logins"
	}
	if authority == "" {
		return
	}
	bound := p.triggerBound()
	for trigger := range fact.Of[fact.Trigger](p.Subject) {
		severity, message := high, fmt.Sprintf("Anyone can start the agent with `%s`, and their text steers it while it holds %s.", trigger.Event, authority)
		switch trigger.Gate {
		case fact.GateRelayed:
			severity, message = medium, fmt.Sprintf("A `%s` pipeline brings the agent somebody's text while it holds %s, and nothing here checks who wrote it.", trigger.Event, authority)
		case fact.GateListed:
			severity, message = low, fmt.Sprintf("Accounts without write access may start the agent with `%s` while it holds %s.", trigger.Event, authority)
		case fact.GateChecked:
			severity, message = low, fmt.Sprintf("Only maintainers start the agent with `%s`, but others may have written the text that it reads while it holds %s.", trigger.Event, authority)
		default:
		}
		if p.Kind != fact.KindJob {
			message = fmt.Sprintf("Any %s starts the agent while it holds %s, and this file shows no check of who sent it.", trigger.Event, authority)
			if !p.Lacks(fact.Approvals) {
				severity = medium
			}
		}
		if severity > medium && bound != "" && !trigger.ForeignCheckout {
			severity, message = medium, message+bound
		}
		if trigger.Spliced {
			severity, message = max(severity, medium), message+" That text is pasted into the prompt."
		}
		if trigger.ForeignCheckout {
			severity, message = min(severity+1, critical), message+" Their branch is checked out, and supplies the agent's settings."
		}
		p.Report(trigger, severity, trigger.Event, message)
	}
}

// triggerBound says what keeps an outsider's text from using what a job holds, or is empty.
func (p *Pass) triggerBound() string {
	switch {
	case p.isToolless():
		return toollessNote
	case p.Kind != fact.KindJob:
	case p.onlyLooks() && !slices.ContainsFunc(fact.All[fact.Credential](p.Subject), (*fact.Credential).MayWrite):
		return " Its token cannot write, and it may run only commands that read."
	case p.holdsOnlyProxiedKey():
		return " Its token cannot write, and a proxy keeps the model's key, so the agent can spend the key but not read it."
	}
	return ""
}

// holdsOnlyProxiedKey is false where sudo can read the proxy's memory, and where no sandbox keeps the agent from the job's later steps.
func (p *Pass) holdsOnlyProxiedKey() bool {
	isInReach := func(credential *fact.Credential) bool {
		return credential.MayWrite() || slices.Contains(credential.Actions, fact.MintIdentity) || credential.Purpose == fact.ModelInference && credential.Delivery != fact.AsBroker
	}
	return !p.holdsCredential() && !anyOf(p, isInReach) && !p.Lacks(fact.NoSudo) && !p.Lacks(fact.AgentSandbox) &&
		!anyOf(p, func(each *fact.Loophole) bool { return each.Opens.Code == hole.SudoKept.Code })
}

// authority names what a job could misuse, or is empty.
func (p *Pass) authority() string {
	var held []string
	if slices.ContainsFunc(fact.All[fact.Credential](p.Subject), (*fact.Credential).MayWrite) {
		held = append(held, "write access")
	}
	isKey := func(credential *fact.Credential) bool {
		return credential.Purpose == fact.ModelInference || slices.Contains(credential.Actions, fact.MintIdentity)
	}
	if p.holdsCredential() || slices.ContainsFunc(fact.All[fact.Credential](p.Subject), isKey) {
		held = append(held, "secrets")
	}
	return strings.Join(held, " and ")
}
