package agentconfig

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Weaknesses runs read, and keeps of what it adds neither defaults nor protections.
func (l Layer) Weaknesses(read func()) {
	l.without(read, func(added fact.Fact) bool {
		return added.Source().State == fact.Defaulted || fact.ProtectionOf(added) == fact.Enforcement
	})
}

// Ignored runs read for settings that the product passes over, and keeps their weaknesses as having no effect.
func (l Layer) Ignored(reason string, read func()) { l.Inert(reason, func() { l.Weaknesses(read) }) }

// Unloaded runs read for a file that its program drops. It keeps what the file would open once it is corrected, and credits no denial.
func (l Layer) Unloaded(read func()) {
	l.without(func() { l.Weaknesses(read) }, func(added fact.Fact) bool { return fact.ProtectionOf(added) == fact.Denial })
}

// When runs read for settings that only some sessions use. The condition completes "only when ...".
func (l Layer) When(condition string, read func()) {
	for _, added := range l.Subject.Collect(func() { l.Weaknesses(read) }) {
		added.Source().Condition = cmp.Or(added.Source().Condition, condition)
	}
}

// partial runs read for settings or flags that join a subject which something
// else defines. They cannot speak for the whole of it, so defaults and
// protections are left out, but for a sandbox that a workload or command is given.
// A container's network is its own, whatever the agent in it may attempt.
func (l Layer) partial(read func()) {
	alone := l.isOneCommand()
	takesSandbox := (l.Subject.Kind != fact.KindAgent || alone) && !l.Subject.Lacks(fact.AgentSandbox)
	l.without(read, func(added fact.Fact) bool {
		guard, isGuard := added.(*fact.Safeguard)
		tool, isTool := added.(*fact.ToolPath)
		switch {
		case added.Source().State == fact.Defaulted:
			return true
		case isTool && tool.Enforcer == fact.BySandbox:
			return !alone
		case isGuard && guard.Name == fact.AgentSandbox:
			return guard.On && !takesSandbox
		case isGuard && guard.Name == fact.EgressDenied && l.Subject.Kind == fact.KindContainer:
			return true
		}
		return fact.ProtectionOf(added) == fact.Enforcement
	})
}

// isOneCommand reports whether the subject was made for a command line that has yet to be read.
func (l Layer) isOneCommand() bool {
	return l.Subject.Kind == fact.KindAgent && l.Subject.Scope == fact.ScopeFlag && len(l.Subject.Facts) == 0
}

func (l Layer) without(read func(), unwanted func(fact.Fact) bool) {
	before := len(l.Subject.Facts)
	kept := slices.DeleteFunc(l.Subject.Collect(read), unwanted)
	l.Subject.Facts = l.Subject.Facts[:before+len(kept)]
}
