package firewall

import (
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

func (s *Ruleset) state(subject *fact.Subject, found filter) {
	denied := &fact.Safeguard{Origin: found.denial.Origin, Name: fact.EgressDenied, On: true}
	pinned := &fact.Safeguard{Origin: found.denial.Origin, Name: fact.PinnedDNS, On: true}
	subject.Add(denied, pinned)
	s.stateRules(subject, found.before)
	if s.budget.Exhausted() {
		denied.Condition, pinned.Condition = notUndone, notUndone
	}
}

func (s *Ruleset) stateRules(subject *fact.Subject, rules []rule) {
	listed := map[string]bool{}
	// Once a rule accepts every host, a later one keeps none out for certain.
	acceptsAnyHost := false
	for _, each := range rules {
		switch {
		case each.byDefault, each.verdict == drop && (!each.isNamed() || each.uncertain || each.notTransports&tcp != 0 || acceptsAnyHost):
		case !s.mayFollow(len(each.ports)):
			return
		case each.isNamed():
			s.destinations(subject, each, listed)
		case len(each.ports) == 0:
			origin := each.WithFix(remedy.RemoveRuleOrNameDestinations)
			subject.Add(&fact.Safeguard{Origin: origin, Name: fact.EgressDenied})
		default:
			anyHost(subject, each)
		}
		acceptsAnyHost = acceptsAnyHost || each.verdict == accept && !each.isNamed() && !slices.Equal(each.ports, []fact.PortRange{fact.Port(dnsPort)})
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

// destinations states the hosts of a rule. The members of a set are listed once for each effect and ports.
func (s *Ruleset) destinations(subject *fact.Subject, from rule, listed map[string]bool) {
	effect := fact.Allow
	if from.verdict == drop {
		effect = fact.Deny
	} else if slices.Equal(from.ports, []fact.PortRange{fact.Port(dnsPort)}) {
		// Naming the resolver is what pins DNS.
		return
	}
	hosts := from.hosts
	if use := fmt.Sprint(from.set, effect, from.ports); !listed[use] {
		listed[use], hosts = true, slices.Concat(hosts, s.sets[from.set])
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
