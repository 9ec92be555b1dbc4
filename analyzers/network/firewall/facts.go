package firewall

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

const dnsPort = 53

// outbound lists the rules that an outgoing packet meets, up to one that decides them all.
func (s *Ruleset) outbound(of family) []rule {
	var met []rule
	within := map[string]bool{}
	var walk func(chain string) (decided bool)
	walk = func(chain string) bool {
		within[chain] = true
		defer delete(within, chain)
		for _, each := range s.chains[of][chain] {
			if !s.mayFollow(1) {
				return false
			}
			decidesAll := each.matchesAll() && each.Condition == ""
			if each.verdict == jump && !each.narrow && !within[each.chain] {
				before := len(met)
				if walk(each.chain) && decidesAll {
					return true
				}
				if !s.mayFollow(len(met) - before) {
					// Unnarrowed, they would seem to decide more than they do.
					met = met[:before]
				}
				narrowTo(met[before:], each)
			} else if each.verdict == accept || each.verdict == drop {
				if met = append(met, each); decidesAll {
					return true
				}
			}
		}
		return false
	}
	walk(outputChain)
	return met
}

// narrowTo limits the rules of a chain to the packets that a jump sends there.
func narrowTo(rules []rule, entry rule) {
	for i := range rules {
		if !rules[i].hasDestination() {
			rules[i].hosts, rules[i].set = entry.hosts, entry.set
		}
		if len(rules[i].ports) == 0 {
			rules[i].ports = entry.ports
		}
		rules[i].partial = rules[i].partial || entry.partial
		rules[i].Condition = cmp.Or(rules[i].Condition, entry.Condition)
	}
}

// denial returns the rule or policy that drops what nothing allows, or nil. A certain one is preferred.
func (s *Ruleset) denial() *rule {
	var found *rule
	for _, policy := range s.policies {
		switch {
		case policy.verdict == drop && (found == nil || policy.Condition == ""):
			found = &policy
		case policy.verdict == accept && policy.Condition == "":
			found = nil
		}
	}
	for _, each := range s.outbound(ipv4) {
		if each.verdict == drop && each.matchesAll() && (found == nil || found.Condition != "") {
			found = &each
		}
	}
	if found != nil && s.included != nil {
		found.weaken(notUndone)
	}
	return found
}

func (s *Ruleset) state(subject *fact.Subject, denial *rule) {
	denied := &fact.Safeguard{Origin: denial.Origin, Name: fact.EgressDenied, On: true}
	pinned := &fact.Safeguard{Origin: denial.Origin, Name: fact.PinnedDNS, On: true}
	subject.Add(denied, pinned)
	s.stateRules(subject)
	if s.budget.Exhausted() {
		denied.Condition, pinned.Condition = notUndone, notUndone
	}
}

func (s *Ruleset) stateRules(subject *fact.Subject) {
	listed := map[string]bool{}
	for _, each := range slices.Concat(s.outbound(ipv4), s.outbound(ipv6)) {
		switch {
		case each.narrow, each.verdict == drop && !each.hasDestination():
		case !s.mayFollow(len(each.ports)):
			return
		case each.hasDestination():
			s.destinations(subject, each, listed)
		case len(each.ports) == 0:
			origin := each.WithFix(remedy.RemoveRuleOrNameDestinations)
			subject.Add(&fact.Safeguard{Origin: origin, Name: fact.EgressDenied})
		default:
			anyHost(subject, each)
		}
	}
}

func anyHost(subject *fact.Subject, open rule) {
	ports := slices.DeleteFunc(slices.Clone(open.ports), func(r fact.PortRange) bool { return r == fact.Port(dnsPort) })
	if slices.ContainsFunc(open.ports, func(r fact.PortRange) bool { return r.From <= dnsPort && dnsPort <= r.To }) {
		origin := open.WithFix(remedy.NameResolver)
		subject.Add(&fact.Safeguard{Origin: origin, Name: fact.PinnedDNS})
	}
	origin := open.WithFix(remedy.NameDestinations)
	switch {
	case len(ports) == 1 && ports[0].From == ports[0].To && ports[0].From != 80 && ports[0].From != 443:
		// One port of another protocol is a side channel, and does not open the web.
		subject.Add(&fact.Loophole{
			Origin: origin, Setting: fmt.Sprintf("port %d", ports[0].From),
			Opens: hole.PortOpenToAll.With(strconv.Itoa(ports[0].From)),
		})
	case len(ports) > 0:
		subject.Add(&fact.Destination{Origin: origin, Effect: fact.Allow, Host: fact.AnyHost, Ports: ports, HostOnly: true})
	}
}

// destinations states the hosts of a rule. The members of a set are listed for the first rule that uses it.
func (s *Ruleset) destinations(subject *fact.Subject, from rule, listed map[string]bool) {
	effect := fact.Allow
	if from.verdict == drop {
		effect = fact.Deny
	} else if slices.Equal(from.ports, []fact.PortRange{fact.Port(dnsPort)}) {
		// Naming the resolver is what pins DNS.
		return
	}
	hosts := from.hosts
	if !listed[from.set] {
		listed[from.set], hosts = true, slices.Concat(hosts, s.sets[from.set])
	}
	for _, written := range hosts {
		if !s.mayFollow(destinationRules + len(from.ports) + len(written.Text)/bytesPerStep/stepsPerRule) {
			return
		}
		host := resolvedName(written)
		origin := host.Origin
		if len(origin.Via) > 0 && origin.State != fact.Unresolved {
			// The list that a loop goes through is where a name is allowed.
			origin.At, origin.Via = origin.Via[0].Position, []fact.Related{{Position: from.At, Label: "the rule"}}
		}
		origin.Condition = from.Condition
		pattern := fact.HostPattern(strings.TrimSuffix(host.Text, "/32"))
		if origin.State != fact.Unresolved {
			pattern = fact.HostPattern(strings.ToLower(string(pattern)))
		}
		subject.Add(&fact.Destination{Origin: origin, Effect: effect, Host: pattern, Ports: from.ports, HostOnly: true})
	}
}

// maxFilters bounds the commands between a lookup and the address that it gives.
const maxFilters = 16

// resolvedName returns the name whose lookup gave an address, or else the address.
func resolvedName(address shell.Word) shell.Word {
	queue := address.Producers()
	for steps := 0; len(queue) > 0 && steps < maxFilters; steps++ {
		line := queue[0].Lines[0]
		if slices.Contains([]string{"dig", "getent", "host", "nslookup", "drill"}, path.Base(line[0].Text)) {
			if name := slices.IndexFunc(line[1:], isHostName); name >= 0 {
				return line[1+name]
			}
		}
		queue = append(queue[1:], queue[0].Stdin().Producers()...)
	}
	return address
}

func isHostName(word shell.Word) bool {
	return strings.Contains(word.Text, ".") && strings.IndexAny(word.Text, "@+-$") != 0
}
