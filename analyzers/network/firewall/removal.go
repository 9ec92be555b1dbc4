package firewall

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

const (
	// notUndone is the condition of a rule that something unread may have removed.
	notUndone = "nothing that was left unread undoes it"
	// notDeleted is that of one which a conditional command removes.
	notDeleted = "the command that deletes it does not run"
)

func (d destination) equals(other destination) bool {
	return d.set == other.set && slices.EqualFunc(d.hosts, other.hosts, func(a, b shell.Word) bool { return a.Text == b.Text })
}

func (r rule) equals(other rule) bool {
	return r.verdict == other.verdict && r.chain == other.chain && r.misses == other.misses && r.uncertain == other.uncertain &&
		r.notTransports == other.notTransports && slices.Equal(r.ports, other.ports) && slices.Equal(r.owners, other.owners) &&
		r.destination.equals(other.destination) && r.except.equals(other.except)
}

// remove reads `iptables -D`. A rule that may be deleted still allows, and no longer certainly drops.
func (s *Ruleset) remove(from *chain, removed rule) {
	if !s.mayFollow(len(from.rules)) {
		return
	}
	switch i := slices.IndexFunc(from.rules, removed.equals); {
	case i < 0:
	case removed.uncertain || removed.misses:
		// Two such rules may differ in what was not understood.
		from.hasDoubtfulOrder = true
	case removed.Condition == "" || removed.Condition == from.rules[i].Condition:
		from.rules = slices.Delete(from.rules, i, i+1)
	default:
		from.hasDoubtfulOrder = true
		from.rules[i].weaken(notDeleted)
	}
}

// weaken takes the credit from some rules. What they accept still counts, and so does whatever follows them.
func (s *Ruleset) weaken(rules []rule, condition string) {
	if s.mayFollow(1 + len(rules)) {
		for i := range rules {
			rules[i].weaken(condition)
		}
	}
}

// doubt is for a command that removes a rule by a number or a handle, which only the kernel knows.
func (s *Ruleset) doubt(from *chain, by fact.Origin) {
	s.weaken(from.rules, notUndone)
	s.removal, from.hasDoubtfulOrder = by, true
}

// doubtAll is for a command that loads rules which were not read, and may replace any.
func (s *Ruleset) doubtAll(by fact.Origin) {
	for _, base := range s.hooks {
		s.doubt(base, by)
		s.weaken(base.policies, notUndone)
	}
}

func (s *Ruleset) flush(from *chain, condition string) {
	if condition == "" {
		from.rules, from.hasDoubtfulOrder = nil, false
	} else if len(from.rules) > 0 {
		from.hasDoubtfulOrder = true
		s.weaken(from.rules, notDeleted)
	}
}

func (s *Ruleset) flushTable(from *table, condition string) {
	if s.mayFollow(len(from.chains)) {
		for _, each := range from.chains {
			s.flush(each, condition)
		}
	}
}

func (s *Ruleset) deleteChain(from *table, name, condition string) {
	gone := from.chain(name)
	if s.flush(gone, condition); condition == "" {
		gone.isDeleted = true
		delete(from.chains, name)
	} else {
		s.weaken(gone.policies, notDeleted)
	}
}

func (s *Ruleset) deleteTable(gone *table, condition string) {
	if s.mayFollow(1 + len(gone.chains)) {
		for name := range gone.chains {
			s.deleteChain(gone, name, condition)
		}
		gone.isDormant = gone.isDormant && condition != ""
	}
}

// nameUnread says why a filter that drops earns no credit.
func (s *Ruleset) nameUnread(subject *fact.Subject, denial *rule) {
	switch {
	case s.included != nil:
		container.UnreadConfinement(subject, s.included.Origin, flaw.UnreadFirewallRules.With(s.included.Text))
	case denial != nil && denial.Condition == nftLoads:
		subject.Add(&fact.Problem{Origin: fact.StatedAt(s.refused.At), Kind: fact.Ineffective, Reason: flaw.RefusedByNft.With(s.refused.Text)})
	case denial != nil && denial.Condition == notUndone:
		container.UnreadConfinement(subject, s.removal, flaw.UnknownRuleRemoval)
	}
}
