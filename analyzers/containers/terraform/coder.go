package terraform

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// readWorkspace adds to a workload what Coder runs there, if its settings take the token or the start script of a coder_agent.
func (s *stack) readWorkspace(w container.Workload, settings *plan.Value) {
	for _, agent := range s.named(settings, "coder_agent") {
		s.readCoderAgent(w, agent)
	}
}

// readUnplacedAgents reads the workspaces whose machine is of no kind that is read.
func (s *stack) readUnplacedAgents() {
	for _, agent := range s.Of("coder_agent") {
		if s.isRead[agent] || !s.Afford(agent.At, workloadSteps) {
			continue
		}
		w := container.Workload{Subject: s.ctx.Declare(subjectOf(agent)), Dir: s.Dir, Fixes: &container.Fixes{}}
		s.keep(w.Subject)
		s.readCoderAgent(w, agent)
		if s.Qualify(w.Subject); container.ShowsAgent(w.Subject) {
			w.Unknown(flaw.UnplacedWorkspace, fact.StatedAt(agent.At))
		}
	}
}

func (s *stack) readCoderAgent(w container.Workload, agent *plan.Resource) {
	s.isRead[agent] = true
	for _, entry := range agent.Get("env").Members() {
		s.variable(w.Subject, entry.Key, entry.Text(), entry)
	}
	run := s.runInWorkspace
	if agent.Get("os").Text() == "windows" {
		run = s.namePowerShell
	}
	run(w, agent.Get("startup_script"))
	run(w, agent.Get("shutdown_script"))
	for _, each := range s.naming([]*plan.Resource{agent}, "agent_id", "coder_env", "coder_script", "coder_app", "module") {
		s.isRead[each] = true
		added := w.Subject.Collect(func() {
			switch each.Type {
			case "coder_env":
				s.variable(w.Subject, each.Get("name").Text(), each.Get("value").Text(), each.Get("value"))
			case "module":
				s.readRegistryModule(w, each)
			default:
				run(w, cmp.Or(each.Get("script"), each.Get("command")))
			}
		})
		for _, stated := range added {
			stated.Source().Condition = cmp.Or(stated.Source().Condition, each.Condition())
		}
	}
}

func (s *stack) runInWorkspace(w container.Workload, script *plan.Value) {
	if script.IsEmpty() {
		return
	}
	handed(w.Subject, script)
	s.ctx.Shell(w.Subject, analyzers.Script{Source: s.script(script), Setting: analyzers.Setting{Dir: s.Dir, Phase: fact.PhaseGuest}})
}

func (s *stack) namePowerShell(_ container.Workload, script *plan.Value) {
	if !script.IsEmpty() {
		s.ctx.NameUnreadPart(s.Source(script), "script.ps1")
	}
}

// readSharedVolume says so if the volume that was just mounted has one name for several of a Coder template's workspaces.
func (s *stack) readSharedVolume(w container.Workload, name *plan.Value, origin fact.Origin) {
	if name.IsEmpty() || len(s.Of("coder_agent")) == 0 {
		return
	}
	isOwners := func(from *plan.Resource) bool { return from.Type == "data.coder_workspace_owner" }
	isWorkspaces := func(from *plan.Resource) bool { return from.Type == "data.coder_workspace" }
	isShared := !slices.ContainsFunc(name.Refs, isWorkspaces) && (name.IsCertain() || slices.ContainsFunc(name.Refs, isOwners))
	if mount, _ := w.Subject.Facts[len(w.Subject.Facts)-1].(*fact.Mount); isShared && knowledge.ClassifyMount(mount).Class != knowledge.CacheMount {
		w.Guard(fact.FreshWorkspace, false, origin.WithFix(remedy.NameVolumeForWorkspace))
	}
}
