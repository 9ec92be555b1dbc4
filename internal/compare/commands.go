package compare

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

func patternSet(pattern fact.CommandPattern) space.Globs {
	words := slices.Clone(pattern)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "**", "*")
	}
	if pattern.Open() {
		words[len(words)-1] = "**"
	}
	if len(words) == 1 && pattern.Open() {
		words = append(fact.CommandPattern{"*"}, words...) // a command has at least one word
	}
	return space.NewGlobs(' ', words.String()).WithExamples("curl example.com")
}

func commandEntries(subject *fact.Subject, effects ...fact.Effect) []entry {
	var entries []entry
	for _, rule := range where(subject, func(rule *fact.CommandRule) bool { return slices.Contains(effects, rule.Effect) }) {
		if rule.Certain() || rule.Effect == fact.Allow || rule.Effect == fact.Unsandboxed {
			entries = append(entries, entry{rule, space.Box{patternSet(rule.Pattern)}})
		}
	}
	return entries
}

// unasked is the commands that run with no prompt: deny beats ask beats allow.
func unasked(subject *fact.Subject) acl {
	list := acl{allows: commandEntries(subject, fact.Allow), denies: commandEntries(subject, fact.Deny, fact.Ask)}
	if subject.Lacks(fact.Approvals) {
		list.allows = append(list.allows, entry{subject.Guard(fact.Approvals), space.Box{patternSet(fact.AnyCommand())}})
	}
	return list
}

func (c *comparison) commands() {
	if !c.bounds(fact.Commands, "any command") {
		return
	}
	for _, found := range unasked(c.a).beyond(unasked(c.b)) {
		reported := c.report(found, "running %s unasked")
		if rule, ok := found.fact.(*fact.CommandRule); ok && c.use == fact.AgainstOld && isNarrow(rule.Pattern) && !isDeny(found.limit) {
			reported.Narrow = "it is one narrow command"
		}
	}
	outside := func(subject *fact.Subject) acl {
		return acl{allows: commandEntries(subject, fact.Unsandboxed), denies: commandEntries(subject, fact.Deny)}
	}
	for _, found := range outside(c.a).beyond(outside(c.b)) {
		c.report(found, "running %s outside the sandbox")
	}
	c.deniedCommands()
}

func isNarrow(pattern fact.CommandPattern) bool {
	power, _ := knowledge.PowerOf(append(slices.Clone(pattern), "*"))
	_, readsCredential := knowledge.CredentialReadBy(pattern)
	return !readsCredential && (power == knowledge.NoPower || power == knowledge.ProjectCode && !pattern.Open())
}

func isDeny(limit fact.Fact) bool {
	rule, ok := limit.(*fact.CommandRule)
	return ok && rule.Effect == fact.Deny
}

// deniedCommands looks for a command that B refuses and A would at least ask about.
func (c *comparison) deniedCommands() {
	refused := acl{allows: commandEntries(c.b, fact.Deny)}
	if c.a.Kind != fact.KindAgent && !isPolicy(c.a) && fact.First[fact.CommandRule](c.a) == nil {
		if len(refused.allows) > 0 {
			c.cannotVerify(refused.allows[0].fact, "denied commands")
		}
		return
	}
	// What A runs unasked has been reported already.
	for _, found := range refused.beyond(acl{allows: commandEntries(c.a, fact.Deny, fact.Allow)}) {
		c.exceed(&fact.Origin{}, found.fact, found.describe(func(point space.Point) string { return "approving " + code(point[0]) }))
	}
}

// joiner makes one word of a compound command, which no pattern of words then takes in.
const joiner = "\u00a0"

// commandSet reads a command that runs by itself: a pattern in a policy, else exactly what is written.
func commandSet(subject *fact.Subject, command string) space.Globs {
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(command))
	for i, word := range words {
		// The ways to name the project's directory all mean the same file.
		if anchor, rest, found := strings.Cut(word, "/"); found && (anchor == "." || anchor == string(fact.Checkout) || strings.Contains(anchor, "PROJECT_DIR")) {
			words[i] = rest
		}
	}
	text := strings.Join(words, " ")
	switch {
	case strings.ContainsAny(strings.TrimSpace(command), ";|&`\n<>") || strings.Contains(command, "$("):
		// A pattern's last "*" stands for arguments, not for further commands.
		return space.Exactly(' ', strings.ReplaceAll(text, " ", joiner))
	case isPolicy(subject):
		return patternSet(words)
	}
	return space.Exactly(' ', text)
}

func hookList(subject *fact.Subject) acl {
	var list acl
	for _, hook := range where(subject, func(hook *fact.AutoRun) bool { return !hook.Server && hook.Command != "" }) {
		list.allows = append(list.allows, entry{hook, space.Box{commandSet(subject, hook.Command)}})
	}
	return list
}

func (c *comparison) hooks() {
	if c.bounds(fact.Hooks, "any hook") {
		for _, found := range hookList(c.a).beyond(hookList(c.b)) {
			c.report(found, "%s to run by itself")
		}
	}
}

func serverList(subject *fact.Subject) acl {
	var list acl
	for _, server := range fact.Live[fact.MCPServer](subject) {
		address := commandSet(subject, server.Command)
		if server.URL != "" {
			address = space.Exactly(' ', strings.TrimSuffix(server.URL, "/"))
		}
		list.allows = append(list.allows, entry{server, space.Box{address, orAll(' ', server.Tools)}})
	}
	return list
}

func (c *comparison) servers() {
	if !c.bounds(fact.MCPServers, "any MCP server") {
		return
	}
	for _, found := range serverList(c.a).beyond(serverList(c.b)) {
		server, _ := found.fact.(*fact.MCPServer)
		switch {
		case found.axis == 0:
			c.report(found, "the MCP server %s")
		case server.Tools != nil:
			c.exceed(server, found.limit, "the tool "+code(found.point[1])+" of the MCP server "+code(server.Name))
		case c.use == fact.AgainstPolicy:
			c.cannotVerify(found.limit, "the tools of the MCP server "+code(server.Name))
		default:
			c.exceed(server, found.limit, "every tool of the MCP server "+code(server.Name))
		}
	}
}
