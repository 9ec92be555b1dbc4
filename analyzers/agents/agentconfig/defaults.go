package agentconfig

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Defaults states what holds until a setting says otherwise.
type Defaults struct{ layer Layer }

// Defaults returns that part of the layer.
func (l Layer) Defaults() Defaults { return Defaults{l} }

// NoSandbox states the defaults of an agent that runs commands with the user's rights.
// A stated value replaces them when layers are linked.
func (d Defaults) NoSandbox(at fact.Position, fix *fact.Fix) {
	origin := fact.DefaultedAt(at).WithFix(cmp.Or(fix, remedy.UseClosedContainer))
	d.layer.Guard(fact.AgentSandbox, false, origin)
	d.layer.Guard(fact.EgressDenied, false, origin)
}

// Asks states that the agent asks before it runs a command, unless a setting says otherwise.
func (d Defaults) Asks() { d.layer.Guard(fact.Approvals, true, fact.DefaultedAt(d.layer.Subject.At)) }

// NeverAsks states that the agent runs commands unasked, unless a setting says otherwise.
func (d Defaults) NeverAsks(at fact.Position, fix *fact.Fix) {
	d.layer.Guard(fact.Approvals, false, fact.DefaultedAt(at).WithFix(cmp.Or(fix, remedy.UseClosedContainer)))
}

// OnlyAsks states the defaults of an agent that has only prompts, in the file that holds its approval settings.
func (d Defaults) OnlyAsks() {
	d.NoSandbox(d.layer.Subject.At, nil)
	d.Asks()
}
