package amp

import (
	"cmp"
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

// Checked against Amp's release of 2026-09-23.
var (
	product = agentconfig.Product{
		Agent: agentName, Dirs: []string{".amp", ".agents"}, UserPaths: []string{".config/amp", ".config/agents"},
		ManagedPaths: []string{"etc/ampcode", "Library/Application Support/ampcode", "ProgramData/ampcode"},
	}
	// Without the key Amp does not ask either, so to remove it is no remedy.
	turnPromptsOn = remedy.Set.With(`"amp.dangerouslyAllowAll": false`)
	actions       = map[string]fact.Effect{"allow": fact.Allow, "ask": fact.Ask, "reject": fact.Deny}
)

// Keys lists the settings that Read reads.
func Keys() []agentconfig.Key {
	return agentconfig.Keys("amp.dangerouslyAllowAll amp.permissions amp.mcpServers amp.mcpPermissions amp.commands.allowlist amp.guardedFiles.allowlist")
}

func formats() []analyzers.Format {
	format := product.Format(agentconfig.Settings{
		Name: "amp-settings", Syntax: doc.JSONC,
		Paths: append(agentconfig.Under([]string{".amp", ".config/amp"}, "settings.json", "settings.jsonc"), agentconfig.Under(product.ManagedPaths, "managed-settings.json")...),
		Read: func(layer agentconfig.Layer, root *doc.Node) {
			stateDefaults(layer, root)
			Read(layer, root)
		},
	})
	format.Candidates, format.Cues = []string{"*.json", "*.jsonc"}, []string{`"amp.`}
	format.Sniff = func(text string) bool {
		return strings.Contains(text, `"amp.`) && slices.ContainsFunc(agentconfig.Glance(text).Members(), func(member *doc.Node) bool {
			return slices.Contains(Keys(), agentconfig.Key(member.Key))
		})
	}
	return []analyzers.Format{
		format,
		product.Format(agentconfig.Settings{
			Name: "amp-mcp", Paths: agentconfig.Under([]string{".agents", ".config/agents", ".config/amp"}, "skills/*/mcp.json"), Syntax: doc.JSON, Read: mcp.Dialect{}.ReadFile,
		}),
		product.Modules("amp-plugin", ".amp/plugins", ".config/amp/plugins"),
	}
}

// stateDefaults says whether Amp asks, which it does only once one of three keys is written.
func stateDefaults(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.Subject.At, nil)
	if cmp.Or(root.Get("amp.permissions"), root.Get("amp.guardedFiles.allowlist"), root.Get("amp.dangerouslyAllowAll")) == nil {
		layer.Defaults().NeverAsks(layer.Subject.At, turnPromptsOn)
	} else {
		layer.Defaults().Asks()
	}
}

// Read states Amp's settings, which may stand in an editor's file too.
func Read(layer agentconfig.Layer, root *doc.Node) {
	layer.FlatKeys = true
	layer.Switches(root, agentconfig.Switch{Key: "amp.dangerouslyAllowAll", Weak: "true", Guard: fact.Approvals, OnlyWeak: true, Fix: turnPromptsOn})
	layer.Values().Endpoint(root.Get("amp.url"), fact.ForModel)
	layer.Values().Endpoint(root.Get("amp.proxy"), fact.ForProxy)
	layer.Grants().Opens(root.Get("amp.guardedFiles.allowlist"), fact.Write)
	mcp.Dialect{}.Read(layer, root.Get("amp.mcpServers"))
	layer.Inert("Amp no longer reads this key", func() { layer.Grants().Prefixes(root.Get("amp.commands.allowlist"), fact.Allow) })
	readRules(layer, root.Get("amp.permissions").Items())
	for _, rule := range root.Get("amp.mcpPermissions").Items() {
		matches := rule.Get("matches").Members()
		if rule.Get("action").Text() == "allow" && !slices.ContainsFunc(matches, func(match *doc.Node) bool { return match.Text() != "*" }) {
			layer.Loophole("amp.mcpPermissions", rule.Origin().WithFix(remedy.MatchEachServer), hole.AnyServerStarts)
		}
	}
}

// readRules reads a list in which the first match wins.
func readRules(layer agentconfig.Layer, rules []*doc.Node) {
	shadowed := map[string]string{}
	for _, rule := range rules {
		tool, action, context := rule.Get("tool").Text(), rule.Get("action").Text(), rule.Get("context")
		layer.Inert(cmp.Or(shadowed["*"], shadowed[tool]), func() {
			if action == "delegate" {
				layer.Runs().Command("permission delegate", rule.Get("to"), nil)
			} else if effect, known := actions[action]; known && (effect == fact.Allow || context == nil) {
				readRule(layer, rule, effect)
			}
		})
		if len(rule.Get("matches").Members()) == 0 && context == nil && actions[action] != "" {
			shadowed[tool] = "an earlier rule decides every call of the tool"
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
		Shared: []string{"amp"}, Signs: "--dangerously-allow-all --execute --stream-json --mcp-config --settings-file --no-tui threads",
		Flags: map[string]agentconfig.Flag{
			"--execute -x": {}, "--dangerously-allow-all": agentconfig.TurnsOff(fact.Approvals),
			"--mcp-config": agentconfig.Loads("amp-mcp"), "--settings-file": agentconfig.Loads("amp-settings"),
			"--visibility": agentconfig.Sets(agentconfig.Switch{Key: "--visibility", Weak: "unlisted public", Guard: fact.PrivateSessions, OnlyWeak: true}),
		},
	})
}
