package amp

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Checked against a copy of Amp's permissions reference of January 2026.
var (
	product = agentconfig.Product{Agent: agentName, Dirs: []string{".amp"}, UserPaths: []string{".config/amp"}, ManagedPaths: []string{"etc/ampcode"}}
	actions = map[string]fact.Effect{"allow": fact.Allow, "ask": fact.Ask, "reject": fact.Deny}
)

// Keys lists the settings that Read reads.
func Keys() []agentconfig.Key {
	return agentconfig.Keys("amp.dangerouslyAllowAll amp.permissions amp.mcpServers amp.mcpPermissions amp.commands.allowlist")
}

func formats() []analyzers.Format {
	format := product.Format(agentconfig.Settings{
		Name: "amp-settings", Syntax: doc.JSONC,
		Paths: append(agentconfig.Under([]string{".amp", ".config/amp"}, "settings.json", "settings.jsonc"), "etc/ampcode/managed-settings.json"),
		Read: func(layer agentconfig.Layer, root *doc.Node) {
			layer.Defaults().OnlyAsks()
			Read(layer, root)
		},
	})
	format.Candidates = []string{"*.json", "*.jsonc"}
	format.Sniff = func(text string) bool {
		return strings.Contains(text, `"amp.`) && slices.ContainsFunc(agentconfig.Glance(text).Members(), func(member *doc.Node) bool {
			return slices.Contains(Keys(), agentconfig.Key(member.Key))
		})
	}
	return []analyzers.Format{format}
}

// Read states Amp's settings, which may stand in an editor's file too.
func Read(layer agentconfig.Layer, root *doc.Node) {
	layer.FlatKeys = true
	layer.Switches(root, agentconfig.Bypass("amp.dangerouslyAllowAll"))
	mcp.Dialect{}.Read(layer, root.Get("amp.mcpServers"))
	layer.Grants().Prefixes(root.Get("amp.commands.allowlist"), fact.Allow)
	for _, rule := range root.Get("amp.permissions").Items() {
		if rule.Get("action").Text() == "delegate" {
			layer.Runs().Command("permission delegate", rule.Get("to"), nil)
		} else if effect, known := actions[rule.Get("action").Text()]; known {
			readRule(layer, rule, effect)
		}
	}
	for _, rule := range root.Get("amp.mcpPermissions").Items() {
		matches := rule.Get("matches").Members()
		if rule.Get("action").Text() == "allow" && !slices.ContainsFunc(matches, func(match *doc.Node) bool { return match.Text() != "*" }) {
			layer.Loophole("amp.mcpPermissions", rule.Origin().WithFix(remedy.MatchEachServer), hole.AnyServerStarts)
		}
	}
}

func readRule(layer agentconfig.Layer, rule *doc.Node, effect fact.Effect) {
	tool, matches := rule.Get("tool"), rule.Get("matches")
	if name, isServer := strings.CutPrefix(tool.Text(), "mcp__"); isServer {
		server, serverTool, _ := strings.Cut(name, "__")
		layer.Grants().Tool(effect, server, serverTool, tool.Origin())
	}
	if tool.Text() != "Bash" && tool.Text() != "*" {
		return
	}
	if len(matches.Members()) == 0 {
		layer.Grants().Command(effect, fact.AnyCommand(), tool.Text(), tool.Origin())
	}
	for _, command := range matches.Get("cmd").OneOrMany() {
		if expression, isExpression := agentconfig.CutSlashes(command.Text()); isExpression {
			layer.Grants().Expression(effect, expression, command.Text(), command.Origin())
		} else {
			layer.Grants().Command(effect, agentconfig.GlobPattern(command.Text()), command.Text(), command.Origin())
		}
	}
}

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Shared: []string{"amp"}, Signs: "--dangerously-allow-all --execute --stream-json --mcp-config threads",
		Flags: map[string]agentconfig.Flag{"--execute -x": {}, "--dangerously-allow-all": agentconfig.TurnsOff(fact.Approvals)},
	})
}
