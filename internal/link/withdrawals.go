package link

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
)

// joinWithdrawals states what each run loses of its project's protections. Where the project has none, a flag that skips them is harmless.
func joinWithdrawals(subjects []*fact.Subject) {
	projects := map[layerKey]*fact.Subject{}
	for _, subject := range subjects {
		if subject.Kind == fact.KindAgent && !subject.Apart {
			projects[layerKey{agent: subject.Agent, dir: subject.Dir}] = subject
		}
	}
	for _, run := range subjects {
		for _, flag := range fact.Live[fact.Withdrawal](run) {
			project := projects[layerKey{agent: flag.Agent, dir: flag.Dir}]
			if project != nil && (run.Kind == fact.KindAgent && !isUnplaced(run) || slices.Contains(run.Inside, project)) {
				stateLoss(run, flag, project)
			}
		}
	}
}

func isUnplaced(run *fact.Subject) bool {
	return slices.ContainsFunc(fact.All[fact.AgentUse](run), func(use *fact.AgentUse) bool { return use.Unplaced })
}

func stateLoss(run *fact.Subject, flag *fact.Withdrawal, project *fact.Subject) {
	first := slices.IndexFunc(project.Facts, func(each fact.Fact) bool { return withdraws(flag, project, each) && each.Source().Certain() })
	if first < 0 {
		return
	}
	origin, lost, opens := flag.Origin, project.Facts[first], hole.ProjectGuardsSkipped
	hasShell := !slices.ContainsFunc(fact.All[fact.ToolPath](run), func(path *fact.ToolPath) bool {
		return path.Tool == fact.ToolShell && path.Enforcer == fact.ByDisabling
	})
	if sandbox := project.Guard(fact.AgentSandbox); sandbox != nil && withdraws(flag, project, sandbox) && hasShell && !run.Holds(fact.AgentSandbox) {
		lost, opens = sandbox, hole.ProjectSandboxSkipped
	}
	origin.State, origin.Via = fact.Implied, []fact.Related{{Position: lost.Source().At, Label: "does not hold in this run"}}
	if flag.Of != fact.ClosedNetwork {
		run.Add(&fact.Loophole{Origin: origin, Setting: flag.Flag, Opens: opens})
	} else if run.Kind == fact.KindAgent && run.Guard(fact.EgressDenied) == nil {
		// A workload's network is its own.
		run.Add(&fact.Safeguard{Origin: origin, Name: fact.EgressDenied, Detail: "`" + flag.Flag + "`, which opens the sandbox's network"})
	}
}

// withdraws reports whether a fact of a project is a protection that a flag leaves out.
func withdraws(flag *fact.Withdrawal, project *fact.Subject, each fact.Fact) bool {
	origin := each.Source()
	if project.Agent != flag.Agent || !origin.Scope.FromRepository() || slices.Contains(flag.Keeps, origin.Scope) {
		return false
	}
	if flag.Of == fact.ClosedNetwork {
		guard, isGuard := each.(*fact.Safeguard)
		return isGuard && guard.Name == fact.EgressDenied && guard.On && guard.State == fact.Defaulted
	}
	if hook, isHook := each.(*fact.AutoRun); isHook {
		return strings.HasPrefix(hook.Trigger, flag.GuardEvent)
	}
	// Without its settings an agent asks before it acts, as it does by default.
	guard, isGuard := each.(*fact.Safeguard)
	isDefault := origin.State == fact.Defaulted || isGuard && guard.Name != fact.AgentSandbox
	return flag.Of == fact.AllSettings && !isDefault && fact.ProtectionOf(each) != fact.NoProtection
}
