package link

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

type layerKey struct {
	agent fact.AgentName
	dir   string
	apart bool
}

// mergeLayers makes one subject of the layers of each agent and directory. A
// managed layer without a directory is the fleet's, and joins all of them.
func mergeLayers(subjects []*fact.Subject) []*fact.Subject {
	var merged []*fact.Subject
	agents := map[layerKey]*fact.Subject{}
	hasSettings := map[layerKey]bool{}
	for _, subject := range subjects {
		subject.Files = []string{subject.File}
		if subject.Kind != fact.KindAgent {
			merged = append(merged, subject)
			continue
		}
		key := layerKey{agent: subject.Agent, dir: subject.Dir, apart: subject.Apart}
		if whole := agents[key]; whole == nil {
			agents[key], merged = subject, append(merged, subject)
		} else {
			whole.Facts, whole.Files = append(whole.Facts, subject.Facts...), append(whole.Files, subject.File)
		}
		// The agent stands at the first layer that holds settings, rather than at a skill or a server list.
		if !hasSettings[key] && fact.First[fact.Safeguard](subject) != nil {
			hasSettings[key], agents[key].At, agents[key].File = true, subject.At, subject.File
		}
	}
	joined := map[*fact.Subject]bool{}
	for _, subject := range merged {
		if fleet := agents[layerKey{agent: subject.Agent}]; subject.Kind == fact.KindAgent && fleet != nil && fleet != subject {
			subject.Facts = append(subject.Facts, fleet.Facts...)
			joined[fleet] = true
		}
	}
	return slices.DeleteFunc(merged, func(subject *fact.Subject) bool { return joined[subject] })
}

var scopeOrder = []fact.Scope{fact.ScopeUser, fact.ScopeProject, fact.ScopeLocal, fact.ScopeFlag, fact.ScopeManaged}

// precedence compares two facts for one slot: anything chosen beats a default, and then the stronger scope wins.
func precedence(a, b *fact.Origin) int {
	chosen := func(origin *fact.Origin) int {
		if origin.State == fact.Defaulted {
			return 0
		}
		return 1
	}
	return cmp.Or(cmp.Compare(chosen(a), chosen(b)), cmp.Compare(slices.Index(scopeOrder, a.Scope), slices.Index(scopeOrder, b.Scope)))
}

// competes leaves out what may or may not apply: it stands beside the winner instead.
func competes(single fact.Single) bool {
	return single.Source().Condition == "" && single.Source().Inert == ""
}

// settle keeps, of the facts that share a slot, the one that takes effect.
func settle(subject *fact.Subject) {
	markRestatedDefault(subject)
	winners := map[string]fact.Single{}
	for _, each := range subject.Facts {
		if single, ok := each.(fact.Single); ok && competes(single) {
			if winner := winners[single.Slot()]; winner == nil || precedence(single.Source(), winner.Source()) >= 0 {
				winners[single.Slot()] = single
			}
		}
	}
	var kept []fact.Fact
	for _, each := range subject.Facts {
		single, ok := each.(fact.Single)
		if !ok || !competes(single) || winners[single.Slot()] == single {
			kept = append(kept, each)
		} else if loser := survivor(subject, single, winners[single.Slot()]); loser != nil {
			kept = append(kept, loser)
		}
	}
	subject.Facts = kept
}

// markRestatedDefault marks the settings that switch off an agent's sandbox which was never on.
func markRestatedDefault(subject *fact.Subject) {
	var isOffByDefault bool
	for guard := range fact.Of[fact.Safeguard](subject) {
		if guard.Name == fact.AgentSandbox && guard.On {
			return
		}
		isOffByDefault = isOffByDefault || guard.Name == fact.AgentSandbox && guard.State == fact.Defaulted
	}
	for guard := range fact.Of[fact.Safeguard](subject) {
		if guard.Name == fact.AgentSandbox && (guard.Scope.FromRepository() || guard.Scope == fact.ScopeUser) {
			guard.AsDefault = isOffByDefault
		}
	}
}

// survivor returns what remains of a fact that lost its slot. Every line that
// switches a safeguard off needs fixing, and an overridden one comes back when
// the overriding file is absent.
func survivor(subject *fact.Subject, loser, winner fact.Single) fact.Fact {
	off, isGuard := loser.(*fact.Safeguard)
	winning, _ := winner.(*fact.Safeguard)
	switch {
	case !isGuard || off.On || off.State == fact.Defaulted:
		return nil
	case !winning.On, subject.Kind == fact.KindJob:
		return off
	case off.Scope == winning.Scope || winning.Scope == "":
		return nil
	}
	overridden := *off
	overridden.Inert = "the " + string(winning.Scope) + " settings override it"
	overridden.Via = append(slices.Clone(off.Via), fact.Related{Position: winning.At, Label: "overridden here"})
	return &overridden
}
