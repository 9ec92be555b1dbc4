package firewall

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A passage follows the agent's packets of one family through the chains of a table.
type passage struct {
	*Ruleset
	table  *table
	family family
	agent  *account
	within map[*chain]bool
}

// An outcome is the rules that accept or drop, last first, and what follows where none of them matches.
type outcome struct {
	reversed  []rule
	otherwise *outcome
}

// outbound returns, in order, the rules that decide a packet in a base chain. The last is its policy or a rule for all.
func (p *passage) outbound(base *chain) []rule {
	var end outcome
	for _, policy := range base.policies {
		if policy.Condition == "" {
			end.reversed = nil
		}
		end.reversed = append(end.reversed, policy)
	}
	met := p.through(base, &end)
	if met.otherwise != nil {
		met.reversed = slices.Concat(end.reversed, met.reversed)
	}
	slices.Reverse(met.reversed)
	return met.reversed
}

// through works a chain out from its end, since what a RETURN lets out depends on all that follows the jump.
func (p *passage) through(own *chain, onReturn *outcome) outcome {
	rest := outcome{otherwise: onReturn}
	if own == nil {
		return rest
	}
	p.within[own] = true
	defer delete(p.within, own)
	for _, written := range slices.Backward(own.rules) {
		each, matches := p.applied(written)
		if !p.mayFollow(1) {
			break
		} else if !matches {
			continue
		}
		if each.verdict == leave || each.verdict == goTo {
			if each.decidesAll() {
				rest = outcome{otherwise: onReturn}
			} else {
				rest.reversed = append(rest.reversed, p.acceptedOf(each, onReturn)...)
			}
		}
		switch each.verdict {
		case accept, drop:
			// What a rule for everything accepts is reported on that rule, so the denial behind it stays.
			rest.precede(each.verdict == drop && each.decidesAll(), each)
			if each.verdict == drop && each.except.isNamed() {
				// What it spares goes on, and may get out.
				rest.precede(false, rule{Origin: each.Origin, verdict: accept, destination: each.except, notTransports: each.notTransports})
			}
		case jump, goTo:
			if next := p.table.chains[each.chain]; !p.within[next] {
				inner := p.through(next, new(rest))
				rest.precede(inner.otherwise == nil && each.decidesAll(), p.narrowed(inner.reversed, each)...)
			}
		case carryOn, leave:
		}
	}
	return rest
}

func (o *outcome) precede(decidesAll bool, reversed ...rule) {
	if decidesAll {
		*o = outcome{}
	}
	o.reversed = append(o.reversed, reversed...)
}

// applied settles what a rule's match means for these packets.
func (p *passage) applied(written rule) (each rule, matches bool) {
	each = written
	for _, owner := range each.owners {
		p.namesOwner = p.namesOwner || !has.Field(serviceAccounts, owner.name)
		if is, known := owner.isAgent(p.agent); !known {
			each.uncertain = true
		} else if is == owner.negated {
			return each, false
		}
	}
	if each.except.isNamed() && (each.verdict != drop || !each.isGeneral()) {
		each.except, each.uncertain = destination{}, true
	}
	return each, !each.misses && each.notFamilies&p.family == 0 && each.notTransports != tcp|udp
}

// acceptedOf returns what gets out of the packets that leave a chain early.
func (p *passage) acceptedOf(leaving rule, after *outcome) (reversed []rule) {
	for ; after != nil && p.mayFollow(len(after.reversed)+len(reversed)); after = after.otherwise {
		accepting := slices.DeleteFunc(slices.Clone(after.reversed), func(each rule) bool { return each.verdict != accept })
		for i, each := range accepting {
			if each.isGeneral() {
				// The rule that lets them leave is the one to narrow.
				accepting[i].At, accepting[i].byDefault = leaving.At, false
			}
		}
		reversed = slices.Concat(p.narrowed(accepting, leaving), reversed)
	}
	return reversed
}

func (p *passage) narrowed(rules []rule, entry rule) (kept []rule) {
	if !p.mayFollow(len(rules)) {
		return nil
	}
	for _, each := range rules {
		if each = each.within(entry); each.notTransports != tcp|udp {
			kept = append(kept, each)
		}
	}
	return kept
}

// A filter is what one base chain does to the agent's packets.
type filter struct {
	// denial drops whatever no earlier rule accepts. It is nil for a filter that is open by default.
	denial *rule
	// before are the rules ahead of it.
	before []rule
}

// filterOf finds the denial, which may be one rule for TCP and one for UDP. A certain one is preferred.
func filterOf(met []rule) (found filter) {
	var dropped transport
	for i, each := range met {
		if each.verdict != drop || !each.isGeneral() {
			continue
		}
		if each.Condition == "" {
			if dropped |= ^each.notTransports; dropped&(tcp|udp) == tcp|udp {
				return filter{denial: &met[i], before: met[:i]}
			}
		} else if found.denial == nil && each.notTransports == 0 {
			found = filter{denial: &met[i], before: met}
		}
	}
	return found
}

// strictest returns the filter that says most of a family. A packet must pass every base chain, so any one of them bounds what gets out.
func (s *Ruleset) strictest(of family, agent *account) (best filter) {
	rank := func(each filter) int {
		switch {
		case each.denial == nil:
			return 0
		case each.denial.Condition != "":
			return 1
		case slices.ContainsFunc(each.before, rule.opensAll):
			return 2
		}
		return 3
	}
	for _, base := range s.hooks {
		if base.table.families&of != 0 && !base.table.isDormant && !base.isDeleted && s.mayFollow(1) {
			p := passage{Ruleset: s, table: base.table, family: of, agent: agent, within: map[*chain]bool{}}
			if each := filterOf(p.outbound(base)); rank(each) > rank(best) {
				best = each
			}
		}
	}
	if best.denial != nil && s.included != nil {
		best.denial.weaken(notUndone)
	}
	return best
}

func (r rule) opensAll() bool { return r.verdict == accept && !r.isNamed() && len(r.ports) == 0 }
