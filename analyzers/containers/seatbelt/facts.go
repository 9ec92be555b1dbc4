package seatbelt

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var credentialStores = []fact.Path{"~/.ssh/id_ed25519", "~/.aws/credentials"}

// allowing returns the rule that allows an operation on a place, or nil. The last rule that matches decides.
func (p *profile) allowing(operation string, place fact.Path) *rule {
	for _, byDefault := range []bool{false, true} {
		for _, each := range slices.Backward(p.rules) {
			if each.isDefault != byDefault || each.operation != operation || each.place != fact.Root && !place.Within(each.place) {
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

// state gives only weaknesses: the agent behind the profile earns no credit from it.
func (p *profile) state() {
	p.opens(connect, fact.Root, fact.EgressDenied, "Add `(deny network-outbound)`, and allow only the port of a proxy on `localhost`.")
	for _, store := range credentialStores {
		if p.opens(read, store, fact.HiddenCredentials, "Deny `file-read*` for the home directory, and allow only what the task needs.") {
			break
		}
	}
	if p.opens(write, fact.Root, fact.ConfinedWrites, "Add `(deny file-write*)`, and allow only the checkout.") {
		return
	}
	reported := map[fact.Path]bool{fact.Root: true}
	for _, file := range knowledge.UserSettings() {
		if allowed := p.allowing(write, file); allowed != nil {
			reported[allowed.place] = true
			p.subject.Add(&fact.Loophole{
				Origin: fact.StatedAt(allowed.at).WithFix(fmt.Sprintf("Deny `file-write*` for `%s` after this rule.", file)),
				Kind:   fact.WritablePolicy, Setting: string(allowed.place),
				Effect: fmt.Sprintf("`%s` is writable, so the agent can change the rules and hooks of its next start.", file),
			})
		}
	}
	for _, each := range p.rules {
		if each.operation == write && each.allows && !reported[each.place] {
			origin := fact.StatedAt(each.at).WithFix("Narrow this rule to what the task needs.")
			p.subject.Add(&fact.PathRule{Origin: origin, Effect: fact.Allow, Access: fact.Write, Path: each.place})
		}
	}
}

func (p *profile) opens(operation string, place fact.Path, guard fact.GuardName, fix string) bool {
	allowed := p.allowing(operation, place)
	if at, mayBeDenied := p.unreadDenials[operation]; allowed != nil && mayBeDenied {
		p.leaveUnread(at)
	} else if allowed != nil {
		p.subject.Add(&fact.Safeguard{Origin: fact.StatedAt(allowed.at).WithFix(fix), Name: guard})
	}
	return allowed != nil
}
