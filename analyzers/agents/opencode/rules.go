package opencode

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var actions = map[string]fact.Effect{"allow": fact.Allow, "ask": fact.Ask, "deny": fact.Deny, "true": fact.Allow, "false": fact.Deny}

// A rule is one action for a tool and a pattern. Both may hold wildcards, and the last rule that matches wins.
type rule struct {
	tool, pattern string
	effect        fact.Effect
	node          *doc.Node
}

// merged lays one value over another as the program does: mappings join, and a key stays where it first stood.
func merged(under, over *doc.Node) *doc.Node {
	if over == nil {
		return under
	} else if !under.Is(doc.Map) || !over.Is(doc.Map) {
		return over
	}
	joined, places := *over, map[string]int{}
	joined.Children = slices.Clone(under.Children)
	for i, member := range under.Children {
		places[member.Key] = i
	}
	for _, member := range over.Children {
		if i, isThere := places[member.Key]; isThere {
			joined.Children[i] = merged(joined.Children[i], member)
		} else {
			joined.Children = append(joined.Children, member)
		}
	}
	return &joined
}

func renamed(node *doc.Node, key string) *doc.Node {
	named := *node
	named.Key = key
	return &named
}

func mappingOf(member *doc.Node) *doc.Node {
	return &doc.Node{Kind: doc.Map, Children: []*doc.Node{member}}
}

// rulesOf lists the rules of some files or agents, the weakest first. The older `tools` lie under `permission`.
func rulesOf(blocks ...*doc.Node) []rule {
	var tools, permission *doc.Node
	for _, block := range blocks {
		tools = merged(tools, block.Get("tools"))
		if own := block.Get("permission"); own.Is(doc.String) {
			permission = merged(permission, mappingOf(renamed(own, "*")))
		} else if own.Present() {
			permission = merged(permission, own)
		}
	}
	switches := &doc.Node{Kind: doc.Map}
	for _, tool := range tools.Members() {
		if tool.Key == "write" || tool.Key == "patch" {
			tool = renamed(tool, "edit")
		}
		switches.Children = append(switches.Children, tool)
	}
	var rules []rule
	add := func(tool, pattern string, node *doc.Node) {
		if pattern != "" && strings.Trim(pattern, "*") == "" {
			pattern = "*"
		}
		if effect, known := actions[node.Text()]; known {
			rules = append(rules, rule{tool: tool, pattern: pattern, effect: effect, node: node})
		}
	}
	for _, tool := range merged(switches, permission).Members() {
		add(tool.Key, "*", tool)
		for _, pattern := range tool.Members() {
			add(tool.Key, pattern.Key, pattern)
		}
	}
	return rules
}

func (r rule) isFor(tool string) bool {
	matches, _ := path.Match(r.tool, tool)
	return matches || r.tool == tool
}

// isSwitch reports whether the rule is one of `tools`.
func (r rule) isSwitch() bool { return r.node.Is(doc.Bool) }

// stem is the pattern up to its first wildcard.
func (r rule) stem() string {
	if end := strings.IndexAny(r.pattern, "*?"); end >= 0 {
		return r.pattern[:end]
	}
	return r.pattern
}

// covers reports whether the rule surely matches all that another does. A last " *" also matches nothing.
func (r rule) covers(other rule) bool {
	stem := r.stem()
	return r.pattern == other.pattern ||
		r.pattern != stem && strings.Trim(r.pattern[len(stem):], "*") == "" && (strings.HasPrefix(other.pattern, stem) || other.pattern+" " == stem)
}

// mayOverlap is false only if nothing matches both rules.
func (r rule) mayOverlap(other rule) bool {
	own, others := strings.TrimSuffix(r.stem(), " "), strings.TrimSuffix(other.stem(), " ")
	return strings.HasPrefix(own, others) && other.pattern != others || strings.HasPrefix(others, own) && r.pattern != own
}

// catchAll returns the rule that decides what no narrower one matches, or nil.
func catchAll(rules []rule, tool string) *rule {
	for i, each := range slices.Backward(rules) {
		if each.pattern == "*" && each.isFor(tool) {
			return &rules[i]
		}
	}
	return nil
}
