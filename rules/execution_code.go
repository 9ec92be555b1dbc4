package rules

import (
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var codeRules = []*Rule{
	{
		ID: "execution/env-injection", Usual: high,
		Summary: "Repository configuration sets a loader, shell or agent-home variable",
		Why:     "Such a variable runs the repository's code in every process, or makes the repository's files count as the user's own settings.",
		Bad:     "CODEX_HOME=./.codex",
		Good:    "LOG_LEVEL=info",
		Fix:     "Remove the variable from the repository. Users who want it can set it in their own shell.",
		Check: func(p *Pass) {
			for variable := range fact.Of[fact.Variable](p.Subject) {
				injection := knowledge.InjectionOf(variable.Name, variable.Value)
				if severity, matters := p.injectionSeverity(variable, injection); matters {
					p.Report(variable, severity, variable.Name, fmt.Sprintf("`%s` %s.", variable.Name, injection))
				}
			}
			p.reportLoopholes(relocatedSettings, high)
		},
	},
	{
		ID: "execution/remote-script", Usual: high,
		Summary: "A download fed to an interpreter; low during an image build, medium inside a guest",
		Why:     "Whoever controls the address, today or later, chooses what runs, and no review of the repository shows it.",
		Bad:     "curl -fsSL https://tools.example.com/setup.sh | bash",
		Good:    "./scripts/setup.sh",
		Fix:     "Commit the script, or download it to a file and check its digest before running it.",
		Check: func(p *Pass) {
			for script := range fact.Of[fact.RemoteScript](p.Subject) {
				severity, where := high, "with the user's rights"
				switch script.Phase {
				case fact.PhaseBuild:
					severity, where = low, pick(p.Machine, "while the machine is set up", "while the image is built")
				case fact.PhaseGuest:
					severity, where = medium, "inside the guest"
				default:
				}
				source := pick(script.URL == "", "A download", "`"+script.URL+"`")
				p.Report(script, severity, script.URL, fmt.Sprintf("%s is run unchecked %s, so whoever controls it chooses the code.", source, where))
			}
		},
	},
	{
		ID: "execution/unpinned-package", Usual: medium,
		Summary: "A package, plugin or action fetched at run time with no exact version",
		Why:     "The newest release runs as soon as it is published, including one from a stolen maintainer account.",
		Bad:     `"args": ["-y", "@example/server"]`,
		Good:    `"args": ["-y", "@example/server@1.4.2"]`,
		Fix:     "Name an exact version or commit.",
		Check: func(p *Pass) {
			for fetched := range fact.Of[fact.Package](p.Subject) {
				if !fetched.Pinned && fetched.Phase != fact.PhaseBuild && fetched.Phase != fact.PhaseManual {
					how := pick(strings.Contains(fetched.Spec, "#"), "is a branch or tag that can be moved", "has no exact version")
					isContained := fetched.Phase == fact.PhaseGuest && !isAgentPackage(fetched.Spec)
					p.Report(fetched, lowIf(fetched.State == fact.Defaulted || isContained, medium), fetched.Spec,
						fmt.Sprintf("`%s` %s, so whatever is published next runs here.", fetched.Spec, how))
				}
			}
		},
	},
	{
		ID: "execution/auto-run", Usual: low,
		Summary: "A command that runs unasked: a hook, MCP server, task or helper. Medium when opening the folder runs it on the host, high from git configuration",
		Why:     "It runs with no prompt and usually outside the agent's sandbox, so whoever can change it, or the script that it calls, runs code as the user.",
		Bad:     `"runOptions": {"runOn": "folderOpen"}`,
		Good:    `"runOptions": {"runOn": "default"}`,
		Fix:     "Check that you would run this command yourself, and require review of changes to it.",
		Check: func(p *Pass) {
			if p.isPolicy() {
				return
			}
			for command := range fact.Of[fact.AutoRun](p.Subject) {
				severity, when := autoRunContext(command)
				what := pick(command.Command == "", "runs", "runs `"+shortened(command.Command)+"`")
				p.Report(command, severity, command.Trigger+command.Command, fmt.Sprintf("%s %s %s.", sentence(command.Trigger), what, when))
			}
		},
	},
}

// isAgentPackage finds the one package that a guest's walls do not help against, since it is handed the login.
func isAgentPackage(spec string) bool {
	if version := strings.LastIndexByte(spec, '@'); version > 0 {
		spec = spec[:version]
	}
	_, isAgent := knowledge.AgentOfPackage(spec)
	return isAgent
}

func autoRunContext(command *fact.AutoRun) (finding.Severity, string) {
	switch {
	case command.Phase == fact.PhaseGit:
		return high, "on the host whenever git works here, as an agent's first `git status` does"
	case command.Phase == fact.PhaseOpen && command.Hidden && !knowledge.IsProjectTask(command.Command):
		return high, "on the host when the folder is opened, in a hidden terminal"
	case command.Phase == fact.PhaseOpen:
		return medium, "on the host when the folder is opened"
	case command.Phase == fact.PhaseGuest:
		return low, "inside the guest without asking"
	case command.Scope == fact.ScopeUser || command.Scope == fact.ScopeManaged:
		return info, "without asking"
	}
	return low, "without asking"
}

// injectionSeverity weighs a variable by who sets it. A container's own PATH
// and agent home are how it is built; a repository's are an injection.
func (p *Pass) injectionSeverity(variable *fact.Variable, injection knowledge.Injection) (finding.Severity, bool) {
	fromRepository := variable.Scope.FromRepository() && (p.Kind == fact.KindAgent || p.Kind == fact.KindFile)
	switch {
	case injection == knowledge.NoInjection || p.Kind == fact.KindFile && knowledge.IsSampleFile(p.Name):
		return info, false
	case injection == knowledge.ShadowsBinary:
		return medium, fromRepository && p.Kind == fact.KindAgent && variable.Receiver == ""
	case fromRepository:
		return high, true
	case injection == knowledge.MovesHome && (variable.Scope == fact.ScopeFlag || p.Kind == fact.KindJob):
		home := fact.HostPath(variable.Value, ".")
		return pick(p.Kind == fact.KindJob, medium, high), home.Within(fact.Checkout) && !home.HasUnknownPart()
	}
	return medium, injection == knowledge.LoadsCode && p.Kind == fact.KindHost
}

func shortened(command string) string {
	const limit = 80
	command = strings.Join(strings.Fields(command), " ")
	if runes := []rune(command); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return command
}
