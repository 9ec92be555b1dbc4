package firewall

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func (r rule) equals(other rule) bool {
	return r.verdict == other.verdict && r.chain == other.chain && r.set == other.set && r.narrow == other.narrow && r.partial == other.partial &&
		slices.Equal(r.ports, other.ports) && slices.EqualFunc(r.hosts, other.hosts, func(a, b shell.Word) bool { return a.Text == b.Text })
}

// remove reads `iptables -D`. A rule that may be deleted still allows, and no longer certainly drops.
func (s *Ruleset) remove(of family, chain string, removed rule) {
	rules := s.chains[of][chain]
	if !s.mayFollow(len(rules)) {
		return
	}
	switch i := slices.IndexFunc(rules, removed.equals); {
	case i < 0:
	case removed.Condition == "" || removed.Condition == rules[i].Condition:
		s.chains[of][chain] = slices.Delete(rules, i, i+1)
	default:
		rules[i].weaken("the command that deletes it does not run")
	}
}

func (r *rule) weaken(condition string) {
	if r.verdict != accept && r.Condition == "" {
		r.Condition = condition
	}
}

// notUndone is the condition of a rule that something unread may have removed.
const notUndone = "nothing that was left unread undoes it"

// doubt takes the credit from the rules so far of the chains whose name has a prefix.
func (s *Ruleset) doubt(of family, prefix string, by fact.Origin) {
	for name, rules := range s.chains[of] {
		if !s.mayFollow(1 + len(rules)) {
			break
		}
		if strings.HasPrefix(name, prefix) {
			for i := range rules {
				rules[i].weaken(notUndone)
			}
		}
	}
	s.removal = by
}

// removeNft reads a statement that deletes or flushes. Rules go by a handle that only the kernel knows.
func (n *nftReader) removeNft(words []shell.Word) {
	isHooked := slices.ContainsFunc(words[1:], func(word shell.Word) bool { return n.hookedTables[word.Text] || word.State == fact.Unresolved })
	if kind := wordAt(words, 1).Text; len(n.hookedTables) == 0 || kind != "ruleset" && (!isHooked || kind == "set" || kind == "element") {
		return
	}
	n.doubt(ipv4, nftChain(""), words[0].Origin)
	if wordAt(words, 1).Text != "rule" && n.mayFollow(len(n.policies)) {
		for i := range n.policies {
			n.policies[i].weaken(notUndone)
		}
	}
}

func (n *nftReader) include(file shell.Word) {
	if n.Include != nil && n.budget.Afford(file.At, includeSteps) {
		if text, found := n.Include(file); found {
			text.Condition = file.Condition
			n.read(text)
			return
		}
	}
	if n.included == nil {
		n.included = &file
	}
}

// nameUnread says why a filter that drops earns no credit.
func (s *Ruleset) nameUnread(subject *fact.Subject, denial *rule) {
	switch {
	case s.included != nil:
		container.UnreadConfinement(subject, s.included.Origin, flaw.UnreadFirewallRules.With(s.included.Text))
	case denial != nil && denial.Condition == notUndone:
		container.UnreadConfinement(subject, s.removal, flaw.UnknownRuleRemoval)
	}
}
