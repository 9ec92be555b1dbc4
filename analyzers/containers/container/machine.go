package container

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A Machine is a virtual machine: a guest as a container is, with a kernel of
// its own, so that capabilities, filters and namespaces mean nothing for it.
type Machine struct{ Workload }

// DeclareMachine adds a virtual machine to the audit. The subject needs no Kind.
func DeclareMachine(ctx *analyzers.Context, subject fact.Subject, fixes *Fixes) Machine {
	subject.Kind, subject.Machine = fact.KindContainer, true
	return Machine{Workload{Subject: ctx.Declare(subject), Dir: ".", Fixes: fixes}}
}

// Defaults states that the machine is a wall, and that its way out is open unless something closed it. Call it last.
func (m Machine) Defaults(at fact.Position) {
	m.Guard(fact.Isolated, true, fact.DefaultedAt(at))
	if m.Subject.Guard(fact.EgressDenied) == nil {
		m.Guard(fact.EgressDenied, false, fact.DefaultedAt(at))
	}
}

// CopyLogin states that the machine gets a copy of a file of the host if that is a credential.
func (m Machine) CopyLogin(from fact.Path, target string, origin fact.Origin) {
	if _, isStore := knowledge.CredentialStoreAt(from); isStore {
		m.Subject.Add(&fact.Mount{Origin: Decided(origin, string(from)), From: from, Target: target, Access: fact.Read, Copied: true})
		m.HomeOf(string(from), origin)
	}
}

// JoinGroups states those of a user's groups, parted by commas, that make it root in a machine.
func JoinGroups(machine *fact.Subject, groups string, origin fact.Origin) {
	for group := range strings.SplitSeq(groups, ",") {
		if group = strings.TrimSpace(group); group == "docker" || group == "lxd" || group == "incus-admin" {
			machine.Add(&fact.Loophole{
				Origin: origin.WithFix(remedy.RemoveFromList.With(group)), Setting: "group " + group,
				Opens: hole.PowerfulGroup.With(group, "start a privileged container and become root"),
			})
		}
	}
}
