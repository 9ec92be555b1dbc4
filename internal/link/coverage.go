package link

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Path is what enforces one tool path.
type Path struct {
	// EnforcedBy holds only ByNothing for a gap.
	EnforcedBy []fact.Enforcer
	InUse      bool
	// Origin is the setting that puts the path in use or leaves it open.
	Origin *fact.Origin
}

// Coverage says what enforces each tool path of a guest or an agent. It is empty for other subjects.
func Coverage(subject *fact.Subject) map[fact.Tool]Path {
	isAgent := subject.Kind == fact.KindAgent && subject.Agent != knowledge.AnyAgent
	if !isAgent && (!subject.IsWorkload() || subject.Role != fact.Guest) {
		return nil
	}
	// A host audit that saw only variables or homes says nothing about confinement.
	if subject.Kind == fact.KindHost && subject.Guard(fact.Isolated) == nil {
		return nil
	}
	run, flags := &fact.Subject{}, fact.Live[fact.Withdrawal](subject)
	for _, member := range append([]*fact.Subject{subject}, subject.Inside...) {
		for _, each := range member.Facts {
			isWithdrawn := func(flag *fact.Withdrawal) bool {
				return fact.ProtectionOf(each) != fact.NoProtection && withdraws(flag, member, each)
			}
			if bearsOnCoverage(each) && !slices.ContainsFunc(flags, isWithdrawn) {
				run.Facts = append(run.Facts, each)
			}
		}
	}
	coverage := map[fact.Tool]Path{}
	for _, tool := range fact.Tools() {
		path := ownEnforcement(run, tool)
		if path.Origin == nil {
			path.Origin = &fact.Origin{At: subject.At, State: fact.Defaulted}
		}
		if outer := outerEnforcer(subject, tool); outer != "" {
			path.EnforcedBy = append(path.EnforcedBy, outer)
		}
		if len(path.EnforcedBy) == 0 {
			path.EnforcedBy = []fact.Enforcer{fact.ByNothing}
		}
		coverage[tool] = path
	}
	return coverage
}

// bearsOnCoverage leaves out the long lists of rules, which would be gone through again for each tool.
func bearsOnCoverage(each fact.Fact) bool {
	switch known := each.(type) {
	case *fact.ToolPath, *fact.Safeguard, *fact.MCPServer, *fact.AutoRun:
		return true
	case *fact.CommandRule:
		return known.Effect == fact.Allow && slices.Equal(known.Pattern, fact.AnyCommand())
	case *fact.Destination:
		return known.Effect == fact.Allow && known.Host == fact.AnyHost
	}
	return false
}

// ownEnforcement is what the agent itself puts in a tool path.
func ownEnforcement(run *fact.Subject, tool fact.Tool) Path {
	path := Path{InUse: true}
	for stated := range fact.Of[fact.ToolPath](run) {
		if stated.Tool == tool && stated.Certain() && stated.Enforcer != fact.ByNothing {
			path.EnforcedBy = []fact.Enforcer{stated.Enforcer}
		}
	}
	if slices.Contains(path.EnforcedBy, fact.ByDisabling) {
		return Path{EnforcedBy: path.EnforcedBy}
	}
	isShell := tool == fact.ToolShell || tool == fact.ToolSubprocess
	if isShell && run.Holds(fact.AgentSandbox) && len(path.EnforcedBy) == 0 {
		path.EnforcedBy = []fact.Enforcer{fact.BySandbox}
	}
	unasked := unaskedBy(run, tool)
	switch tool {
	case fact.ToolHooks:
		path.InUse = unasked != nil
	case fact.ToolMCP:
		path.InUse = fact.First[fact.MCPServer](run) != nil
	default:
	}
	if path.Origin = unasked; unasked == nil && tool != fact.ToolHooks {
		path.EnforcedBy = append(path.EnforcedBy, fact.ByApproval)
	}
	return path
}

// unaskedBy returns the setting by which a tool acts with no prompt, or nil. Of its rules, the run holds only those that allow everything.
func unaskedBy(run *fact.Subject, tool fact.Tool) *fact.Origin {
	for _, each := range run.Facts {
		opens := false
		switch known := each.(type) {
		case *fact.AutoRun:
			opens = known.Phase == fact.PhaseSession && (tool == fact.ToolMCP && known.Server || tool == fact.ToolHooks && !known.Server)
		case *fact.CommandRule:
			opens = tool == fact.ToolShell || tool == fact.ToolSubprocess
		case *fact.Destination:
			opens = tool == fact.ToolWeb
		}
		if opens && each.Source().Inert == "" && (each.Source().Condition == "" || tool == fact.ToolHooks) {
			return each.Source()
		}
	}
	if run.Lacks(fact.Approvals) && tool != fact.ToolHooks {
		return &run.Guard(fact.Approvals).Origin
	}
	return nil
}

// outerEnforcer is what a guest puts around every tool inside it.
func outerEnforcer(guest *fact.Subject, tool fact.Tool) fact.Enforcer {
	switch {
	case !guest.IsWorkload() || guest.Lacks(fact.Isolated):
		return ""
	case tool == fact.ToolWeb && !guest.Holds(fact.EgressDenied):
		return ""
	case tool == fact.ToolWeb && fact.First[fact.Destination](guest) != nil:
		return fact.ByProxy
	case guest.Lacks(fact.Unprivileged):
		return ""
	}
	return fact.ByContainer
}

// stateGaps adds a fact for each path of an agent that nothing enforces. A
// container's gaps are its open egress or privilege, which have rules of their own.
func stateGaps(subject *fact.Subject) {
	if subject.Kind != fact.KindAgent || slices.ContainsFunc(subject.Outside, func(guest *fact.Subject) bool { return guest.Kind == fact.KindContainer }) {
		return
	}
	coverage := Coverage(subject)
	for _, tool := range fact.Tools() {
		if path := coverage[tool]; path.InUse && path.EnforcedBy[0] == fact.ByNothing {
			subject.Add(&fact.ToolPath{Origin: path.Origin.WithFix(nil), Tool: tool, Enforcer: fact.ByNothing})
		}
	}
}
