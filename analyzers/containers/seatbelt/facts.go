package seatbelt

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var credentialStores = []fact.Path{"~/.ssh/id_ed25519", "~/.aws/credentials"}

// allowing returns the rule that allows an operation on a place, or nil. Within a rank, the last rule that matches decides.
func (p *profile) allowing(operation string, place fact.Path) *rule {
	for asked := range fallback + 1 {
		for _, each := range slices.Backward(p.rules) {
			if each.rank != asked || each.operation != operation || !each.matches(place) {
				continue
			}
			if !each.allows {
				return nil
			}
			return &each
		}
	}
	return nil
}

// matches takes the root for any file at all, and a path in the home for one in any user's.
func (r *rule) matches(place fact.Path) bool {
	own := r.place
	if inHome, isInHome := knowledge.InHome(own); isInHome {
		own = fact.HostPath("~/"+inHome, ".")
	}
	switch {
	case r.pattern != nil:
		return r.pattern.MatchString(strings.Replace(string(place), string(fact.Home), "/Users/user", 1))
	case r.isLiteral:
		return place == own
	}
	return own == fact.Root || place.Within(own) || own == "/Users" && place.Within(fact.Home)
}

// state gives only weaknesses: the agent behind the profile earns no credit from it.
func (p *profile) state() {
	p.opens(connect, fact.Root, fact.EgressDenied, remedy.DenyOutboundButProxy)
	for _, store := range credentialStores {
		if p.opens(read, store, fact.HiddenCredentials, remedy.DenyHomeReads) {
			break
		}
	}
	if p.opens(write, fact.Root, fact.ConfinedWrites, remedy.DenyWritesButCheckout) {
		return
	}
	reported := map[fact.Path]bool{fact.Root: true}
	for _, file := range knowledge.UserSettings() {
		if allowed := p.allowing(write, file); allowed != nil {
			reported[allowed.place] = true
			p.subject.Add(&fact.Loophole{
				Origin:  fact.StatedAt(allowed.at).WithFix(remedy.DenyWritesAfterRule.With(string(file))),
				Setting: string(allowed.place),
				Opens:   hole.WritableNextStart.With(string(file)),
			})
		}
	}
	for _, each := range p.rules {
		if each.operation == write && each.allows && !reported[each.place] {
			origin := fact.StatedAt(each.at).WithFix(remedy.NarrowRule)
			p.subject.Add(&fact.PathRule{Origin: origin, Effect: fact.Allow, Access: fact.Write, Path: each.place})
		}
	}
}

func (p *profile) opens(operation string, place fact.Path, guard fact.GuardName, fix *fact.Fix) bool {
	allowed := p.allowing(operation, place)
	if at, mayBeDenied := p.unreadDenials[operation]; allowed != nil && mayBeDenied {
		p.leaveUnread(at)
	} else if allowed != nil {
		p.subject.Add(&fact.Safeguard{Origin: fact.StatedAt(allowed.at).WithFix(fix), Name: guard})
	}
	return allowed != nil
}
