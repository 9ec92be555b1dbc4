package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// The names of tools, and the kinds of calls that are ranked.
const (
	shellTool  = "run_shell_command"
	fetchTool  = "web_fetch"
	serverTool = "mcp"
)

// foreignTools are names that look like a tool's and match no call.
var foreignTools = map[string]string{
	"Bash": shellTool, "bash": shellTool, "Shell": shellTool, "shell": shellTool, "ShellTool": shellTool,
	"WebFetch": fetchTool, "WebFetchTool": fetchTool, "Write": "write_file", "WriteFile": "write_file", "Edit": "replace", "edit": "replace",
}

// tool ranks a rule about every call of a tool.
func (r *ranking) tool(ranked rule, name string, origin fact.Origin) {
	layer, effect := ranked.layer, ranked.effect
	if name == shellTool || name == "*" {
		r.commands(ranked, "", name, origin)
	}
	if name == fetchTool || name == "*" {
		ranked.calls = fact.CommandPattern{fetchTool, "*"}
		r.add(ranked, origin.At, func() { StateFetch(layer, effect, name, origin) })
	}
	if qualified, isServers := strings.CutPrefix(name, "mcp_"); isServers || name == "*" {
		server, tool, _ := strings.Cut(qualified, "_")
		r.server(ranked, server, cmp.Or(tool, "*"), origin)
	}
	meant, isForeign := foreignTools[name]
	if !isForeign {
		meant, isForeign = doc.NearMiss(name, []string{shellTool, fetchTool, "write_file", "replace"})
	}
	if isForeign && effect != fact.Allow {
		layer.Ineffective(origin.WithFix(remedy.Write.With(meant)), flaw.RuleNamesNoTool.With(string(effect), name))
	}
}

// StateFetch states a rule about every fetch. One that asks is the default, which says that approval stands in the way.
func StateFetch(layer agentconfig.Layer, effect fact.Effect, written string, origin fact.Origin) {
	switch effect {
	case fact.Allow:
		layer.Loophole(fetchTool, origin.WithFix(remedy.AskForEachFetch.With(written)), hole.AnyURLFetched)
	case fact.Deny:
		layer.Subject.Add(&fact.ToolPath{Origin: origin, Tool: fact.ToolWeb, Enforcer: fact.ByDisabling})
	default:
	}
}

func (r *ranking) server(ranked rule, server, tool string, origin fact.Origin) {
	ranked.calls = fact.CommandPattern{serverTool, server, tool, "*"}
	if every := slices.Index(ranked.calls, "*"); tool == "*" {
		ranked.calls = ranked.calls[:every+1]
	}
	r.add(ranked, origin.At, func() { ranked.layer.Grants().Tool(ranked.effect, server, tool, origin) })
}

// commands ranks a rule about the commands that start with a prefix, which may be empty.
func (r *ranking) commands(ranked rule, prefix, written string, origin fact.Origin) {
	if words := strings.Fields(prefix); strings.Contains(prefix, "*") || prefix != strings.Join(words, " ") {
		if literal := strings.Join(strings.Fields(strings.NewReplacer(":*", "", "*", "").Replace(prefix)), " "); literal != "" {
			origin.Fix = remedy.Write.With(literal)
		}
		ranked.layer.Ineffective(origin, flaw.PrefixNotLiteral.With(prefix)).Moot = ranked.effect == fact.Allow
		return
	}
	if ranked.effect == fact.Allow && written != prefix {
		origin.Fix = remedy.NameCommandsAs.With(shellTool + "(make test)")
	}
	pattern := agentconfig.PrefixPattern(prefix)
	ranked.calls = slices.Concat(fact.CommandPattern{shellTool}, pattern)
	r.add(ranked, origin.At, func() { ranked.layer.Grants().Command(ranked.effect, pattern, written, origin) })
}

// ownName gives the shell's name for that of its class, which the lists of the settings take too.
func ownName(tool string) string {
	if tool == "ShellTool" {
		return shellTool
	}
	return tool
}

// approve ranks the entries of a list that approves, and returns the first that gives the shell a prefix.
func (r *ranking) approve(layer agentconfig.Layer, entries []*doc.Node, at priority) (narrowing *doc.Node) {
	ranked := rule{layer: layer, effect: fact.Allow, priority: at}
	for _, entry := range entries {
		name, rest, isCall := strings.Cut(entry.Text(), "(")
		prefix, isClosed := strings.CutSuffix(rest, ")")
		switch name = ownName(name); {
		case isCall && !isClosed:
		case name != shellTool:
			r.tool(ranked, name, entry.Origin())
		case isCall && prefix == "":
			narrowing = cmp.Or(narrowing, entry)
		default:
			if r.commands(ranked, prefix, entry.Text(), entry.Origin()); isCall {
				narrowing = cmp.Or(narrowing, entry)
			}
		}
	}
	return narrowing
}

func (r *ranking) readAllowed(layer agentconfig.Layer, entries []*doc.Node) {
	if narrowing := r.approve(layer, entries, allowedTools); narrowing != nil {
		layer.During(since(listsAsRules), func() {
			r.tool(rule{layer: layer, effect: fact.Deny, priority: allowedTools - justBelow}, shellTool, agentconfig.Implied(narrowing.Origin()))
		})
	}
}

// readCore reads the list of the only tools. It looks like a restriction, and also approves each.
func (r *ranking) readCore(layer agentconfig.Layer, list *doc.Node) {
	if !list.Is(doc.List) {
		return
	}
	rest, origin := rule{layer: layer, effect: fact.Deny, priority: coreTools - justBelow}, agentconfig.Implied(list.Origin())
	if !offers(list, shellTool, "ShellTool") {
		r.tool(rule{layer: layer, effect: fact.Deny, priority: adminTier + tierSize}, shellTool, origin)
	}
	if !offers(list, fetchTool, "WebFetchTool") {
		r.tool(rule{layer: layer, effect: fact.Deny, priority: adminTier + tierSize}, fetchTool, origin)
	}
	layer.During(since(listsAsRules), func() {
		r.approve(layer, list.Items(), coreTools)
		r.tool(rest, "*", origin)
	})
	readFormerCore(layer, list)
}

// offers reports whether a list of tools names one, with or without a prefix.
func offers(list *doc.Node, names ...string) bool {
	return slices.ContainsFunc(list.Texts(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "(")
		return slices.Contains(names, name)
	})
}

// readFormerCore states that early releases ran only the commands that the list has.
func readFormerCore(layer agentconfig.Layer, list *doc.Node) {
	if list.Is(doc.List) && !slices.ContainsFunc(list.Texts(), func(entry string) bool { return ownName(entry) == shellTool }) {
		origin := agentconfig.Implied(list.Origin())
		origin.Condition = Yielding
		layer.During(before(nestedOnly), func() { layer.Grants().Command(fact.Deny, fact.AnyCommand(), shellTool, origin) })
	}
}

// readRefusals reads a list of whole tools that are refused, or always asked about.
func (r *ranking) readRefusals(layer agentconfig.Layer, entries []*doc.Node, effect fact.Effect) {
	for _, entry := range entries {
		ranked, name := rule{layer: layer, effect: effect, priority: confirmedTools, decision: entry}, ownName(entry.Text())
		if effect == fact.Deny {
			// The tool is taken away, whatever a policy says of it.
			if ranked.priority = excludedTools; name == "WebFetchTool" {
				name = fetchTool
			}
			if name == shellTool || name == fetchTool {
				ranked.priority = adminTier + tierSize
			}
		}
		if !reportCall(layer, entry, effect) {
			r.tool(ranked, name, entry.Origin())
		}
	}
}

// reportCall reports an entry with a prefix, where only a tool's whole name counts.
func reportCall(layer agentconfig.Layer, entry *doc.Node, effect fact.Effect) bool {
	name, prefix := agentconfig.CutCall(entry.Text())
	if name == entry.Text() {
		return false
	}
	report := func() {
		fix := remedy.WritePolicyRule.With("commandPrefix = "+strconv.Quote(prefix), "decision = "+strconv.Quote(decisionOf(effect)))
		if ownName(name) != shellTool {
			fix = remedy.Write.With(name)
		}
		layer.Ineffective(entry.Origin().WithFix(fix), flaw.WholeToolsOnly.With(entry.Text()))
	}
	if ownName(name) != shellTool || effect != fact.Deny {
		report()
		return true
	}
	layer.During(since(nestedOnly), report)
	layer.During(before(nestedOnly), func() {
		layer.Grants().Command(effect, agentconfig.PrefixPattern(prefix), entry.Text(), entry.Origin())
	})
	return true
}

// readServers reads a list of servers. To permit one is also to approve all of its tools.
func (r *ranking) readServers(layer agentconfig.Layer, effect fact.Effect, names []*doc.Node) {
	ranked := rule{layer: layer, effect: effect, priority: excludedServers}
	for _, name := range names {
		origin := name.Origin()
		if effect == fact.Allow {
			ranked.priority, origin.Fix = allowedServers, remedy.AskByPolicy.With("mcpName = "+strconv.Quote(name.Text()), `toolName = "*"`)
		}
		r.server(ranked, name.Text(), "*", origin)
	}
}
