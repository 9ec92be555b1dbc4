package rules

import "github.com/bulkhead-lint/bulkhead/internal/fact"

const routeFix = "Take away what is in reach, or else narrow the way out. The report's cut lists the fixes that end all routes."

// RouteRules judge what is joined from the other rules' findings, and so run after them.
var RouteRules = []*Rule{
	{
		ID: "route/host-takeover", Usual: high, anywhere: true,
		Summary: "A way in that needs no approval, and control of the host in reach, in one run",
		Why:     "Text that the agent reads becomes a command, and that command can become root on the host.",
		Bad:     "command: claude --dangerously-skip-permissions\nvolumes: [/var/run/docker.sock:/var/run/docker.sock]",
		Good:    "command: claude --dangerously-skip-permissions\nvolumes: [./checkout:/workspace]",
		Fix:     routeFix,
		Check:   reportRoute(fact.HostTakeover, "Text that the agent reads can run commands unapproved, and those can take over the host."),
	},
	{
		ID: "route/credential-theft", Usual: high, anywhere: true,
		Summary: "A way in that needs no approval, a credential in reach, and a way out, in one run",
		Why:     "Each of the three is common alone. Together they let one injected sentence send a key to a stranger.",
		Bad:     "command: claude --dangerously-skip-permissions\nvolumes: [~/.aws:/home/agent/.aws:ro]",
		Good:    "command: claude --dangerously-skip-permissions\nvolumes: [./checkout:/workspace]",
		Fix:     routeFix,
		Check:   reportRoute(fact.CredentialTheft, "Text that the agent reads can run commands unapproved, which can read a credential and send it out."),
	},
	{
		ID: "route/unapproved-change", Usual: high, anywhere: true,
		Summary: "A way in that needs no approval, authority over something outside, and a way to use it, in one run",
		Why:     "The credential never has to leave. The agent can push, deploy or publish with it from where it is.",
		Bad:     "command: claude --dangerously-skip-permissions\nenvironment: [GITHUB_TOKEN]",
		Good:    "command: claude --dangerously-skip-permissions\nenvironment: [BROKER_URL]",
		Fix:     routeFix,
		Check:   reportRoute(fact.UnapprovedChange, "Text that the agent reads can change things outside, with authority that the run holds and no approval."),
	},
	{
		ID: "route/policy-tamper", Usual: high, anywhere: true,
		Summary: "A way in that needs no approval, and the run's own policy or a host-side script in reach",
		Why:     "A run that can rewrite what binds it is contained only until it next starts.",
		Bad:     "command: claude --dangerously-skip-permissions\nvolumes: [./policy:/etc/claude-code]",
		Good:    "command: claude --dangerously-skip-permissions\nvolumes: [./policy:/etc/claude-code:ro]",
		Fix:     routeFix,
		Check:   reportRoute(fact.PolicyTamper, "Text that the agent reads can rewrite, unapproved, the rules or scripts that the next start obeys."),
	},
}

func reportRoute(harm fact.Harm, message string) func(*Pass) {
	return func(p *Pass) {
		for route := range fact.Of[fact.Route](p.Subject) {
			if route.Harm == harm {
				p.Report(route, pick(route.Condition == "", high, medium), string(harm)+p.Label, message+onlyWhen(route.Condition))
			}
		}
	}
}
