package rules

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// ReachOf says what a guest has by default. A process of the host has its user's credentials under any profile.
func ReachOf(guest *fact.Subject) fact.Reach {
	p := &Pass{Subject: guest, exposures: map[*fact.Mount]knowledge.Exposure{}}
	if p.Kind == fact.KindProxy || p.Lacks(fact.Isolated) || p.hasReach() {
		return fact.OpenReach
	}
	for range p.mounts(knowledge.UnknownMount) {
		return fact.UnknownReach
	}
	return pick(slices.ContainsFunc(fact.All[fact.Problem](guest), func(unread *fact.Problem) bool { return unread.Confining }), fact.UnknownReach, fact.NoReach)
}

var reachNotes = map[fact.Reach]string{
	fact.NoReach:      ", which stands in the way.",
	fact.UnknownReach: ", which stands in the way, though not all that it is given is known.",
	fact.OpenReach:    ", which may have the host or a credential in reach, and a way out.",
}

// houseContext grades what is made for a guest, though no line was seen to run it there.
func (p *Pass) houseContext() (finding.Severity, string) {
	return pick(p.House.Reach == fact.OpenReach, high, medium), p.madeFor() + reachNotes[p.House.Reach]
}

func (p *Pass) madeFor() string {
	return " The " + pick(p.Scope == fact.ScopeFlag, "command", "file") + " is made for a guest such as the " + p.House.Guest.Label
}
