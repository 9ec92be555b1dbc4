package link

import (
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// joinHouses finds the agents' commands that are made for a guest, though no line was seen to run them there: those
// that are built into an image with their agent, and those that are run elsewhere in a target which starts guests.
// Which guest is not known, so the weakest stands for all.
func joinHouses(subjects []*fact.Subject, isOpen func(*fact.Subject) bool) {
	guests := slices.DeleteFunc(slices.Clone(subjects), func(subject *fact.Subject) bool {
		return subject.Role != fact.Guest || subject.ForEditor || subject.Kind != fact.KindContainer && (subject.Kind != fact.KindProxy || !subject.Launched)
	})
	// An image does not say what its containers are given.
	first := slices.IndexFunc(guests, func(guest *fact.Subject) bool { return !guest.OfImage })
	if first < 0 || isOpen == nil {
		return
	}
	launches, built := slices.ContainsFunc(guests, func(guest *fact.Subject) bool { return guest.Launched }), builtWithAgents(guests)
	var house *fact.House
	for _, agent := range subjects {
		if agent.Kind != fact.KindAgent || agent.Scope != fact.ScopeFlag {
			continue
		}
		uses := fact.All[fact.AgentUse](agent)
		isOnHost := func(use *fact.AgentUse) bool { return (!launches || !use.Unplaced) && !built.holds(agent.File, use) }
		if len(uses) == 0 || slices.ContainsFunc(uses, isOnHost) {
			continue
		}
		if house == nil {
			house = &fact.House{Guest: guests[first]}
			if open := slices.IndexFunc(guests, isOpen); open >= 0 {
				house = &fact.House{Guest: guests[open], IsOpen: true}
			}
		}
		agent.House = house
	}
}

// builtIn holds the agents that each file or folder of the target shares an image or a container with.
type builtIn map[string][]fact.AgentName

func builtWithAgents(guests []*fact.Subject) builtIn {
	built := builtIn{}
	for _, guest := range guests {
		agents := AgentsIn(guest)
		note := func(name string) {
			built[name] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(built[name], agents))))
		}
		for copied := range fact.Of[fact.CopiedFile](guest) {
			note(copied.Name)
		}
		for mount := range fact.Of[fact.Mount](guest) {
			// What a guest can only read is its program, not its work.
			if name, inCheckout := mount.From.InCheckout(); inCheckout && name != "." && mount.Access == fact.Read {
				note(name)
			}
		}
	}
	return built
}

// holds asks that a script be copied by its name, since a folder takes the host's scripts along.
func (b builtIn) holds(file string, use *fact.AgentUse) bool {
	for name := file; !slices.Contains(b[name], use.Agent); name = path.Dir(name) {
		if !use.InCode || name == path.Dir(name) {
			return false
		}
	}
	return true
}

// withoutFollowedGuesses drops what a file only offers to an agent, where another file was seen to take it and so says more of its use.
func withoutFollowedGuesses(subjects []*fact.Subject, fileOf func(fact.Position) string) []*fact.Subject {
	taken := map[fact.Position]bool{}
	for _, subject := range subjects {
		for guard := range fact.Of[fact.Safeguard](subject) {
			if isSwitchedOff(guard) && fileOf(guard.At) != subject.File {
				taken[guard.At.WholeLine()] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(subjects), func(subject *fact.Subject) bool {
		use := fact.First[fact.AgentUse](subject)
		return subject.Kind == fact.KindAgent && use != nil && use.Unplaced && use.State == fact.Implied && taken[use.At.WholeLine()]
	})
}
