package firewall

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A table holds chains that may jump to one another: iptables' filter table of one family, or a table of nftables.
type table struct {
	families  family
	chains    map[string]*chain
	isDormant bool
}

type chain struct {
	table *table
	rules []rule
	// policies are a base chain's, in the order in which they are set.
	policies  []rule
	isDeleted bool
	// hasDoubtfulOrder says that a rule's number depends on something unknown.
	hasDoubtfulOrder bool
}

func (s *Ruleset) table(name string, of family) *table {
	if s.tables[name] == nil {
		s.tables[name] = &table{families: of, chains: map[string]*chain{}}
	}
	return s.tables[name]
}

func (t *table) chain(name string) *chain {
	if t.chains[name] == nil {
		t.chains[name] = &chain{table: t}
	}
	return t.chains[name]
}

// hook has outgoing packets pass a chain.
func (s *Ruleset) hook(base *chain, at fact.Origin) {
	if base.policies == nil {
		base.policies, s.hooks = []rule{{Origin: fact.StatedAt(at.At), verdict: accept, byDefault: true}}, append(s.hooks, base)
	}
}

// unknownPlace is the index of a rule that goes by a number or a handle which is not known.
const unknownPlace = -1

// insert puts a rule before an index. At an unknown one, it takes the place that lets most out.
func (s *Ruleset) insert(into *chain, index int, added rule) {
	if index == unknownPlace || into.hasDoubtfulOrder && index > 0 && index < len(into.rules) {
		into.hasDoubtfulOrder, index = true, 0
		if added.verdict == drop {
			index = len(into.rules)
		}
		added.uncertain = added.uncertain || added.verdict != drop
	}
	// The command fails past the end.
	if index <= len(into.rules) && s.budget.Afford(added.At, (len(into.rules)-index)/movesPerStep) {
		into.rules, into.hasDoubtfulOrder = slices.Insert(into.rules, index, added), into.hasDoubtfulOrder || added.Condition != ""
	}
}
