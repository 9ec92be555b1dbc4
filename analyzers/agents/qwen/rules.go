package qwen

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/gemini"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A tool is what the several names of one stand for.
type tool int

const (
	otherTool tool = iota
	shell
	fetch
	reader
	writer
)

var toolNames = [...]string{
	shell:  "run_shell_command Bash Shell ShellTool",
	fetch:  "web_fetch WebFetch WebFetchTool",
	reader: "read_file Read ReadFile ReadFileTool",
	writer: "edit Edit EditTool replace write_file Write WriteFile WriteFileTool",
}

func toolOf(name string) tool {
	return tool(max(0, slices.IndexFunc(toolNames[:], func(names string) bool { return has.Field(names, name) })))
}

var ruleLists = []struct {
	key    agentconfig.Key
	effect fact.Effect
}{
	{"permissions.allow", fact.Allow}, {"tools.allowed", fact.Allow}, {"permissions.ask", fact.Ask},
	{"permissions.deny", fact.Deny}, {"tools.exclude", fact.Deny},
}

func readRules(layer agentconfig.Layer, root *doc.Node) {
	for _, list := range ruleLists {
		for _, rule := range layer.Get(root, list.key).Items() {
			origin := rule.Origin()
			if list.effect == fact.Ask && modeOf(root.Get("tools", "approvalMode").Text()) == "yolo" {
				origin.Inert = "the mode `yolo` asks nothing"
			}
			readRule(layer, list.effect, rule.Text(), origin)
		}
	}
	for _, name := range root.Get("tools", "disabled").Items() {
		if text := name.Text(); has.Field("run_shell_command web_fetch", text) || strings.Count(text, "__") == 2 && !has.Any(text, "*", "(") {
			readRule(layer, fact.Deny, name.Text(), name.Origin())
		}
	}
	readCore(layer, root.Get("tools", "core"))
}

// readCore reads the list of the only tools. It approves none, and takes no notice of a prefix.
func readCore(layer agentconfig.Layer, list *doc.Node) {
	offered := map[tool]bool{}
	for _, entry := range list.Items() {
		name, prefix := agentconfig.CutCall(entry.Text())
		if toolOf(name) == shell && prefix != "" && !offered[shell] {
			layer.Ineffective(entry.Origin().WithFix(remedy.WriteAsRulesUnder.With("permissions")), flaw.PrefixOffersWholeShell.With(entry.Text()))
		}
		offered[toolOf(name)] = true
	}
	for _, absent := range []tool{shell, fetch} {
		if len(offered) > 0 && !offered[absent] {
			readRule(layer, fact.Deny, strings.Fields(toolNames[absent])[0], agentconfig.Implied(list.Origin()))
		}
	}
}

func readRule(layer agentconfig.Layer, effect fact.Effect, written string, origin fact.Origin) {
	name, specifier := agentconfig.CutCall(written)
	dead := func(fix *fact.Fix, reason fact.Remark) {
		layer.Ineffective(origin.WithFix(fix), reason.With(string(effect), written)).Moot = effect == fact.Allow
	}
	qualified, isServers := strings.CutPrefix(name, "mcp__")
	switch kind := toolOf(name); {
	case strings.Contains(written, "(") && !strings.HasSuffix(strings.TrimSpace(written), ")"), isServers && specifier != "":
		dead(remedy.WriteRuleAsCall, flaw.MalformedRule)
	case isServers:
		server, named, _ := strings.Cut(qualified, "__")
		layer.Grants().Tool(effect, server, named, origin)
	case kind == shell:
		if effect == fact.Allow {
			origin.Fix = remedy.NameCommandsAs.With("Bash(make test)")
		}
		layer.Grants().Command(effect, commandPattern(specifier), written, origin)
	case kind == fetch && specifier == "":
		gemini.StateFetch(layer, effect, written, origin)
	case kind == fetch && strings.ContainsAny(specifier, "*/"):
		layer.Ineffective(origin.WithFix(remedy.WriteAs.With("WebFetch(example.com)")), flaw.NotBareDomain.With(written)).Moot = effect == fact.Allow
	case kind == fetch:
		layer.Grants().Host("**."+strings.TrimSpace(strings.TrimPrefix(specifier, "domain:")), origin, effect, agentconfig.Fetches())
	case kind == otherTool:
		if meant, slipped := doc.NearMiss(name, strings.Fields(strings.Join(toolNames[:], " "))); slipped {
			dead(remedy.Write.With(meant), flaw.RuleNamesNoTool)
		}
	case effect != fact.Allow && has.AnyPrefix(specifier, "/home/", "/Users/", "/etc/", "/root/"):
		dead(remedy.Write.With(name+"(/"+specifier+")"), flaw.RuleFromProjectRoot)
	case specifier != "":
		readPathRule(layer, effect, kind, specifier, origin)
	}
}

// commandPattern reads a specifier, which without a star is a prefix.
func commandPattern(specifier string) fact.CommandPattern {
	if !strings.Contains(specifier, "*") {
		return agentconfig.PrefixPattern(specifier)
	}
	return agentconfig.GlobPattern(strings.ReplaceAll(specifier, ":*", " *"))
}

// readPathRule reads a path, which is absolute only with two slashes.
func readPathRule(layer agentconfig.Layer, effect fact.Effect, kind tool, specifier string, origin fact.Origin) {
	access := fact.Read
	if kind == writer {
		access = fact.Write
	}
	if effect == fact.Allow {
		origin.Fix = remedy.RemoveOrNarrowEntry
	}
	layer.Grants().Glob(strings.TrimPrefix(specifier, "/"), origin, effect, access)
}
