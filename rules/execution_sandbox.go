package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var sandboxRules = []*Rule{
	{
		ID: "execution/sandbox-disabled", Usual: high,
		Summary: "The agent's own sandbox switched off; lower inside a container or CI job, and medium for a host with no sandbox and for a setting that restates the default",
		Why:     "Without a sandbox every command that the agent runs has the user's files, credentials and network.",
		Bad:     `sandbox_mode = "danger-full-access"`,
		Good:    `sandbox_mode = "workspace-write"`,
		Fix:     "Switch the sandbox on, or run the agent in a container.",
		Check:   checkSandboxOff,
	},
	{
		ID: "execution/sandbox-bypass", Usual: medium,
		Summary: "A hole in a sandbox that is on: excluded commands, an unsandboxed retry, all sockets",
		Why:     "The agent chooses its commands, so a sandbox with an exception confines only an agent that does not use the exception.",
		Bad:     `"excludedCommands": ["docker *"]`,
		Good:    `"allowUnsandboxedCommands": false`,
		Fix:     "Remove the exception, and grant the sandbox the one path or host that the command needs.",
		Check: func(p *Pass) {
			hidesFiles := p.Holds(fact.HiddenCredentials) || anyOf(p, func(rule *fact.PathRule) bool { return rule.Effect == fact.Deny && rule.Access == fact.Read })
			for rule := range p.commandRules(fact.Unsandboxed) {
				pattern := rule.Pattern.String()
				severity, message := pick(pattern == "*", high, medium), fmt.Sprintf("`%s` runs outside the sandbox, with the user's files and network.", rule.Written)
				if knowledge.IsHarmless(rule.Pattern) || knowledge.OnlyReads(rule.Pattern) && !hidesFiles {
					severity, message = low, message+" It starts no other program and overwrites nothing."
				}
				p.Report(rule, severity, pattern, message)
			}
			p.ReportOff(fact.NoUnsandboxedRetry, medium, "The agent may ask to retry any blocked command outside the sandbox.")
			p.ReportOff(fact.FilteredSockets, medium, "Every Unix socket is reachable from the sandbox, a container engine's included.")
			p.reportLoopholes(sandboxHoles, medium)
		},
	},
	{
		ID: "execution/uncovered-path", Usual: medium,
		Summary: "A tool path in use that reaches no enforcement point, not even an approval; low for hooks and MCP servers",
		Why:     "An agent's sandbox usually covers its shell and not its file tools, hooks, MCP servers or web fetches. Containment is as strong as the weakest path.",
		Bad:     "tools: {shell: sandbox, files: none}",
		Good:    "tools: {shell: sandbox, files: sandbox}",
		Fix:     "Run the whole agent inside a container or sandbox-runtime.",
		Check:   checkCoverage,
	},
}

var toolPhrases = map[fact.Tool]string{
	fact.ToolShell: "shell commands", fact.ToolSubprocess: "child processes",
	fact.ToolFiles: "file tools", fact.ToolHooks: "hooks", fact.ToolMCP: "MCP servers", fact.ToolWeb: "web fetches",
}

const builtInNote = " The file is made for a container, which stands in the way."

func checkSandboxOff(p *Pass) {
	p.ReportOff(fact.Isolated, pick(p.isPolicy(), high, medium), "There is no sandbox, so an agent has this user's files, sockets and network.")
	// A sandbox that nobody switched on is a matter of coverage.
	chosen := slices.DeleteFunc(p.off(fact.AgentSandbox), func(guard *fact.Safeguard) bool { return guard.State == fact.Defaulted })
	if len(chosen) == 0 {
		return
	}
	severity, note := high, ""
	switch {
	case p.Kind == fact.KindContainer:
		severity, note = lowIf(p.isClosed(), medium), " The "+p.wall()+" is then the only wall."
	case p.BuiltIn:
		severity, note = medium, builtInNote
	case p.House != nil:
		severity, note = medium, p.madeFor()+", which is then the only wall."
	case p.Kind == fact.KindJob:
		severity, note = medium, " The runner is disposable, but its secrets and token are in reach."
	}
	for _, guard := range chosen {
		severity, note := severity, note
		if severity == high && guard.AsDefault && len(p.Policies) == 0 {
			severity, note = medium, " That is the agent's default, though stating it overrides a weaker layer that turns it on."
		}
		p.Report(guard, severity, "agent", "The agent's sandbox is off, so its commands get all the files and network that it has itself."+note+because(guard))
	}
}

// isClosed reports whether a guest has nothing to steal and no way to send it.
func (p *Pass) isClosed() bool {
	return p.Holds(fact.EgressDenied) && !p.Lacks(fact.Unprivileged) && !p.holdsCredential()
}

// checkCoverage makes one finding of the paths that one line leaves open.
func checkCoverage(p *Pass) {
	gaps := slices.DeleteFunc(fact.All[fact.ToolPath](p.Subject), func(path *fact.ToolPath) bool { return path.Enforcer != fact.ByNothing })
	for len(gaps) > 0 {
		gap, severity := gaps[0], low
		var phrases []string
		gaps = slices.DeleteFunc(gaps, func(other *fact.ToolPath) bool {
			if other.At.Start() == gap.At.Start() {
				phrases = append(phrases, toolPhrases[other.Tool])
				severity = max(severity, lowIf(other.Tool == fact.ToolHooks || other.Tool == fact.ToolMCP, medium))
			}
			return other.At.Start() == gap.At.Start()
		})
		paths := strings.Join(phrases, ", ")
		reported := len(p.findings)
		if p.Report(gap, severity, paths, "No sandbox, proxy or approval stands before the agent's "+paths+"."); len(p.findings) > reported {
			p.findings[reported].WiderValues = listsThatHold(phrases)
		}
	}
}

// listsThatHold spells every list of tool paths that has some of them.
func listsThatHold(phrases []string) []string {
	lists := []string{""}
	for _, tool := range fact.Tools() {
		var longer []string
		for _, list := range lists {
			if longer = append(longer, strings.TrimPrefix(list+", "+toolPhrases[tool], ", ")); !slices.Contains(phrases, toolPhrases[tool]) {
				longer = append(longer, list)
			}
		}
		lists = longer
	}
	return lists
}
