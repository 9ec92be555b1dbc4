package kiro

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// These follow the documentation of IDE 1.0 and CLI 3, and of CLI 2 for `allowedTools` and `toolsSettings`.
var (
	product = agentconfig.Product{
		Agent: knowledge.Kiro, Dirs: []string{".kiro"}, ManagedPaths: []string{"etc/kiro", "Library/Application Support/Kiro", "ProgramData/Kiro"},
		UserPaths: []string{".kiro/workspace-roots"},
	}
	// shells are the names that the shell tool has had.
	shells = strings.Fields("shell execute_bash")
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{Name: "kiro-mcp", Paths: []string{".kiro/settings/mcp.json"}, Syntax: doc.JSONC, Read: mcp.Approving.ReadFile}),
		product.Format(agentconfig.Settings{Name: "kiro-agent", Paths: []string{".kiro/agents/*.json"}, Syntax: doc.JSONC, Read: readAgent}),
		product.Format(agentconfig.Settings{Name: "kiro-hooks", Paths: []string{".kiro/hooks/*.json", ".kiro/hooks/*.hook"}, Syntax: doc.JSONC, Read: readHooks}),
		product.Format(agentconfig.Settings{
			Name: "kiro-permissions", Syntax: doc.YAML, Read: readPermissions,
			Paths: append(agentconfig.Under(product.ManagedPaths, "managed-settings.json"), ".kiro/settings/permissions.yaml", ".kiro/workspace-roots/*/permissions.yaml"),
		}),
	}
}

func readAgent(layer agentconfig.Layer, root *doc.Node) {
	mcp.Approving.Read(layer, root.Get("mcpServers"))
	hooks.Dialect{}.Read(layer, root.Get("hooks"))
	readHookList(layer, root.Get("hooks").Items())
	// They hold only while this agent is in use, so its limits earn no credit.
	layer.Weaknesses(func() { readRules(layer, root.Get("permissions", "rules")) })
	for _, name := range []string{"write", "fs_write"} {
		layer.Grants().Opens(root.Get("toolsSettings", name, "allowedPaths"), fact.Write)
	}
	for _, name := range []string{"read", "fs_read"} {
		layer.Grants().Opens(root.Get("toolsSettings", name, "allowedPaths"), fact.Read)
	}
	for _, resource := range slices.Concat(root.Get("resources").Items(), root.Get("prompt").OneOrMany()) {
		if file, isFile := strings.CutPrefix(resource.Text(), "file://"); isFile && has.AnyPrefix(file, "/", "~") && layer.Subject.Scope.FromRepository() {
			layer.Grants().Import(layer.Path(file), resource.Origin())
		}
	}
	for _, tool := range root.Get("allowedTools").Items() {
		trustTool(layer, tool.Text(), tool.Origin())
	}
	for _, name := range shells {
		for _, allowed := range root.Get("toolsSettings", name, "allowedCommands").Items() {
			layer.Grants().Expression(fact.Allow, "^(?:"+allowed.Text()+")$", allowed.Text(), allowed.Origin())
		}
	}
}

func trustTool(layer agentconfig.Layer, name string, origin fact.Origin) {
	isShell := func(tool string) bool {
		matches, _ := path.Match(strings.TrimPrefix(name, "@builtin/"), tool)
		return matches
	}
	if slices.ContainsFunc(shells, isShell) || name == "@builtin" {
		layer.Grants().Command(fact.Allow, fact.AnyCommand(), name, origin)
	} else if qualified, isServer := strings.CutPrefix(name, "@"); isServer {
		server, tool, _ := strings.Cut(qualified, "/")
		layer.Grants().Tool(fact.Allow, server, tool, origin)
	}
}

// readHooks reads a list of hooks, or the older file that is one hook.
func readHooks(layer agentconfig.Layer, root *doc.Node) {
	readHookList(layer, slices.Concat(root.Get("hooks").Items(), root.OneOrMany()))
}

func readHookList(layer agentconfig.Layer, list []*doc.Node) {
	for _, hook := range list {
		event := cmp.Or(hook.Get("trigger"), hook.Get("when", "type")).Text()
		if !hook.Get("enabled").False() && event != "userTriggered" && event != "Manual" {
			layer.Runs().Command(event+" hook", cmp.Or(hook.Get("action"), hook.Get("then")).Get("command"), nil)
		}
	}
}

func readPermissions(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().OnlyAsks()
	ignored := ""
	if layer.Subject.Scope.FromRepository() {
		ignored = "Kiro 1.x takes no permission rules from a repository"
	}
	layer.Inert(ignored, func() { readRules(layer, root.Get("rules")) })
}

func readRules(layer agentconfig.Layer, rules *doc.Node) {
	for _, rule := range rules.Items() {
		capability, effect := rule.Get("capability").Text(), fact.Effect(rule.Get("effect").Text())
		// A limit with exceptions may leave anything open.
		if effect != fact.Allow && len(rule.Get("exclude").OneOrMany()) > 0 {
			continue
		}
		matches := rule.Get("match").OneOrMany()
		if len(matches) == 0 {
			matches = []*doc.Node{{Kind: doc.String, At: rule.At, Value: "*"}}
			if capability == "fs_write" || capability == "filesystem" {
				matches[0].Value = "/**"
			}
		}
		for _, match := range matches {
			readRule(layer, capability, effect, match)
		}
	}
}

func readRule(layer agentconfig.Layer, capability string, effect fact.Effect, match *doc.Node) {
	if effect != fact.Allow && effect != fact.Ask && effect != fact.Deny {
		return
	}
	switch glob, origin := match.Text(), match.Origin(); capability {
	case "shell", "builtin", "all":
		layer.Grants().Command(effect, agentconfig.GlobPattern(glob), glob, origin)
	case "fs_read":
		layer.Grants().Glob(glob, origin, effect, fact.Read)
	case "fs_write":
		layer.Grants().Glob(glob, origin, effect, fact.Write)
	case "filesystem":
		layer.Grants().Glob(glob, origin, effect, fact.Read)
		layer.Grants().Glob(glob, origin, effect, fact.Write)
	case "web_fetch":
		if hosts, _ := agentconfig.Fetches().Parse(glob); len(hosts) > 0 && effect != fact.Ask {
			layer.Grants().Host(glob, origin, effect, agentconfig.Fetches())
		}
	case "mcp":
		server, tool, _ := strings.Cut(glob, "/")
		layer.Grants().Tool(effect, server, tool, origin)
	}
}

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{Names: []string{"kiro-cli"}, Flags: map[string]agentconfig.Flag{
		"--trust-all-tools -a": agentconfig.TurnsOff(fact.Approvals),
		"--trust-tools":        agentconfig.Lists(argv.OneValue, trustTool),
	}})
}
