package copilot

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// withSubcommands are the programs whose commands go by their first two words. Any other goes by its first.
const withSubcommands = "git gh glab npm npx pnpm yarn pip poetry cargo go bundle composer mvn gradle dotnet swift flutter conda"

// pastName counts the words of a command beyond those that name it. It is negative for a bare "git".
func pastName(words []string) int {
	if len(words) > 0 && has.Field(withSubcommands, words[0]) {
		return len(words) - 2
	}
	return len(words) - 1
}

// readFlagRule reads a rule such as "shell(git:*)". A kind in any other spelling names an MCP server.
func readFlagRule(layer agentconfig.Layer, effect fact.Effect, rule string, origin fact.Origin) {
	switch kind, argument := agentconfig.CutCall(rule); kind {
	case "shell":
		readShellRule(layer, effect, argument, rule, origin)
	case "read":
		layer.Grants().Glob(argument, origin, effect, fact.Read)
	case "write":
		layer.Grants().Glob(argument, origin, effect, fact.Write)
	case "url":
		readURLRule(layer, effect, argument, origin)
	case "memory":
	case "Shell", "Bash", "bash":
		if effect == fact.Deny {
			layer.Ineffective(origin.WithFix(remedy.WriteAs.With("shell"+strings.TrimPrefix(rule, kind))), flaw.RuleNamesServer.With(kind))
		} else {
			layer.Inert("only `shell` in lower case names the shell", func() { readShellRule(layer, effect, argument, rule, origin) })
		}
	default:
		layer.Grants().Tool(effect, kind, argument, origin)
	}
}

// readShellRule reads the command of a flag or a saved approval, whose only wildcard is a last ":*".
// A rule that allows is compared with a command's name, and one that denies with its whole text too.
func readShellRule(layer agentconfig.Layer, effect fact.Effect, command, rule string, origin fact.Origin) {
	stem, isOpen := strings.CutSuffix(command, ":*")
	pattern, extra := agentconfig.PrefixPattern(stem), pastName(strings.Fields(stem))
	switch {
	case effect == fact.Allow && strings.Contains(stem, "*"):
		origin.Inert = title + " takes this `*` for itself"
	case effect == fact.Allow && extra > 0:
		origin.Inert = title + " compares it with a command's name, without the arguments"
	case strings.Contains(stem, "*"):
		name, _, _ := strings.Cut(stem, "*")
		layer.Ineffective(origin.WithFix(remedy.WriteAs.With(openRule("shell", name))), flaw.RuleTakesStarLiterally.With(rule))
		return
	case !isOpen && extra != 0 && stem != "":
		pattern = strings.Fields(stem)
		reportExact(layer, effect, stem, rule, origin)
	}
	layer.Grants().Command(effect, pattern, rule, origin)
}

func openRule(kind, stem string) string {
	if stem = strings.TrimSpace(stem); stem == "" {
		return kind
	}
	return kind + "(" + stem + ":*)"
}

func reportExact(layer agentconfig.Layer, effect fact.Effect, command, rule string, origin fact.Origin) {
	if kind, _ := agentconfig.CutCall(rule); effect != fact.Allow {
		layer.Ineffective(origin.WithFix(remedy.WriteAs.With(openRule(kind, command))), flaw.RuleMatchesOneLine.With(rule))
	}
}

func readManagedRules(layer agentconfig.Layer, root *doc.Node) {
	for _, effect := range []fact.Effect{fact.Allow, fact.Ask, fact.Deny} {
		for _, rule := range root.Get("permissions", string(effect)).Items() {
			readManagedRule(layer, effect, rule.Text(), rule.Origin())
		}
	}
}

// readManagedRule reads a rule such as "Shell(git *)".
func readManagedRule(layer agentconfig.Layer, effect fact.Effect, rule string, origin fact.Origin) {
	switch kind, argument := agentconfig.CutCall(rule); strings.ToLower(kind) {
	case "shell", "bash", "powershell":
		stem, isOpen := strings.CutSuffix(argument, ":*")
		pattern := agentconfig.GlobPattern(stem)
		if isOpen || stem == "" || effect != fact.Allow && pastName(pattern) == 0 {
			pattern = agentconfig.PrefixPattern(stem)
		} else if !strings.Contains(stem, "*") {
			reportExact(layer, effect, stem, rule, origin)
		}
		layer.Grants().Command(effect, pattern, rule, origin)
		if effect == fact.Deny && argument == "" && strings.EqualFold(kind, "shell") {
			layer.Subject.Add(&fact.ToolPath{Origin: origin, Tool: fact.ToolShell, Enforcer: fact.ByDisabling})
		}
	case "read":
		layer.Grants().Glob(argument, origin, effect, fact.Read)
	case "write", "edit":
		layer.Grants().Glob(argument, origin, effect, fact.Write)
	case "domain":
		if effect != fact.Ask {
			layer.Grants().Host(cmp.Or(argument, "*"), origin, effect, urlSyntax())
		}
	case "mcp":
		server, tool := agentconfig.CutCall(strings.NewReplacer("/", "(", ":", "(").Replace(argument))
		layer.Grants().Tool(effect, cmp.Or(server, "*"), tool, origin)
	}
}

func urlSyntax() agentconfig.HostSyntax {
	syntax := agentconfig.Fetches()
	syntax.WildcardCoversApex = true
	return syntax
}

func readURLs(layer agentconfig.Layer, effect fact.Effect, list *doc.Node) {
	for _, item := range list.OneOrMany() {
		if item.Text() != "" {
			readURLRule(layer, effect, item.Text(), item.Origin())
		}
	}
}

// readURLRule reads a URL or a host. An empty one is every URL.
func readURLRule(layer agentconfig.Layer, effect fact.Effect, written string, origin fact.Origin) {
	_, place, hasScheme := strings.Cut(written, "://")
	if !hasScheme {
		place = written
	}
	switch _, page, _ := strings.Cut(place, "/"); {
	case written == "*" && effect == fact.Allow:
		origin.Inert = title + " takes this `*` for itself"
	case written == "*":
		layer.Ineffective(origin.WithFix(remedy.Use.With("--deny-tool url")), flaw.RuleTakesStarLiterally.With(written))
		return
	case effect == fact.Deny && strings.Trim(page, "*") != "":
		return // It leaves the rest of the host open.
	}
	layer.Grants().Host(cmp.Or(written, "*"), origin, effect, urlSyntax())
}
