package claude

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	// wholeTools are the tool paths that a bare deny rule closes.
	wholeTools = map[string]fact.Tool{"Bash": fact.ToolShell, "WebFetch": fact.ToolWeb, "mcp__*": fact.ToolMCP}

	fileTools = map[string]fact.Access{
		"Read": fact.Read, "Glob": fact.Read, "Grep": fact.Read, "Edit": fact.Write, "Write": fact.Write, "MultiEdit": fact.Write, "NotebookEdit": fact.Write,
	}
	// consulted names the one tool whose path rules count for each access.
	consulted = map[fact.Access]string{fact.Read: "Read", fact.Write: "Edit"}

	// neverByPrefix are programs whose ways of running others still prompt under a wildcard rule.
	neverByPrefix = strings.Fields("find watch setsid ionice flock")
)

func (r ruleReader) stateCommands(parsed rule, origin fact.Origin) {
	pattern := agentconfig.GlobPattern(cmp.Or(parsed.specifier, "*"))
	if r.effect == fact.Allow {
		pattern = widened(pattern, parsed.specifier)
		if pattern.Open() && slices.Contains(neverByPrefix, pattern[0]) {
			return
		}
		origin.Fix = remedy.ReplaceWithCommandsOrAsk.With(parsed.tool+"(make test)", "ask")
	}
	// Beside another wildcard, a last " *" stands for at least one word.
	if stem, isOpen := strings.CutSuffix(parsed.specifier, " *"); isOpen && r.effect != fact.Allow && strings.Contains(stem, "*") {
		pattern = append(pattern, "*")
	}
	r.Grants().Command(r.effect, pattern, parsed.written, origin)
}

// widened opens a pattern at its first wildcard, which spans words, so that options and operands of any kind fit there.
// One that is broad as it stands is left alone, since its finding's fingerprint holds it.
func widened(pattern fact.CommandPattern, specifier string) fact.CommandPattern {
	star := strings.Index(specifier, "*")
	if power, _ := knowledge.PowerOf(pattern); star <= 0 || power != knowledge.NoPower {
		return pattern
	}
	pattern = agentconfig.GlobPattern(specifier[:star+1])
	// In a variable's value it makes room for a program.
	if len(pattern) == 2 && strings.Contains(pattern[0], "=") {
		pattern[0] = "*"
	}
	return pattern
}

func (r ruleReader) stateFiles(parsed rule, access fact.Access, origin fact.Origin) {
	if parsed.specifier != "" && parsed.tool != consulted[access] && origin.Inert == "" {
		origin.Inert = fmt.Sprintf("Claude Code %s consults only `Read` and `Edit` rules for paths", current)
	}
	if r.effect == fact.Allow {
		origin.Fix = remedy.NarrowRuleToCheckout.With(consulted[access] + "(./src/**)")
	}
	// A bare tool name is taken for the project, which is what people mean by it. It reaches further.
	if r.effect == fact.Allow && r.writesAnywhere && parsed.specifier == "" && access == fact.Write {
		r.Loophole("edits", origin, hole.EditsAnywhere)
	}
	glob := cmp.Or(parsed.specifier, ".")
	if strings.HasPrefix(glob, "/") && !strings.HasPrefix(glob, "//") {
		glob = string(r.base) + glob
	}
	r.Grants().Glob(glob, origin, r.effect, access)
}

func (r ruleReader) stateFetch(parsed rule, origin fact.Origin) {
	host, named := strings.CutPrefix(cmp.Or(parsed.specifier, "*"), "domain:")
	syntax := agentconfig.HostSyntax{Methods: []string{http.MethodGet}}
	switch {
	case !named && host != "*", r.effect == fact.Ask, r.effect == fact.Deny && host == "*":
		return
	case r.feedsSandbox && host != "*":
		syntax.Methods = nil
	}
	if r.effect == fact.Allow {
		origin.Fix = remedy.NameReadHostsAs.With("WebFetch(domain:docs.example.com)")
	}
	r.Grants().Host(host, origin, r.effect, syntax)
}

func (r ruleReader) stateServerTools(parsed rule, origin fact.Origin) {
	name, isServerRule := strings.CutPrefix(parsed.tool, "mcp__")
	server, tool, _ := strings.Cut(name, "__")
	// An allow rule must name its server.
	if !isServerRule || r.effect == fact.Allow && strings.Contains(server, "*") {
		return
	}
	if r.effect == fact.Allow {
		origin.Fix = remedy.NameEachToolAs.With("mcp__" + server + "__search")
	}
	r.Grants().Tool(r.effect, server, tool, origin)
}
