package terraform

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// hosted starts on a container of a cloud's service, which is not declared until it shows an agent.
func (s *stack) hosted(r *plan.Resource, entry *plan.Value, variables string) container.Workload {
	fixes := &container.Fixes{Guards: map[fact.GuardName]*fact.Fix{fact.EgressDenied: remedy.FenceMachine}}
	w := container.Workload{Subject: new(subjectOf(r)), Dir: s.Dir, Fixes: fixes}
	if name := entry.Get("name"); name.IsCertain() {
		w.Subject.Name = name.Text()
		w.Subject.Label += " " + name.Text()
	}
	if image := entry.Get("image"); image.Present() {
		w.Image(image.Text(), image.Origin())
	}
	for _, each := range append(entry.Get(variables).Items(), entry.Get("secrets").Items()...) {
		if name := each.Get("name").Text(); each.Get("value") != nil {
			s.variable(w.Subject, name, each.Get("value").Text(), each.Get("value"))
		} else {
			w.Subject.Add(&fact.Variable{Origin: each.Origin(), Name: name, Supply: fact.FromStore})
		}
	}
	s.readWorkspace(w, entry)
	return w
}

func (s *stack) declareHosted(w container.Workload, r *plan.Resource, except ...fact.GuardName) {
	s.Qualify(w.Subject)
	w.Defaults(r.At, except...)
	s.keep(s.ctx.Declare(*w.Subject), r)
}

// readTask reads the containers of an ECS task, with the security groups of the services that run it.
func (s *stack) readTask(r *plan.Resource) {
	for _, entry := range s.Parse(r.Get("container_definitions")).Items() {
		w := s.hosted(r, entry, "environment")
		w.Runner(s.ctx, fact.PhaseGuest).Start(words(entry.Get("entryPoint")), words(entry.Get("command")))
		if !s.Afford(entry.At, workloadSteps) || !s.mayBeGuest(w.Subject) {
			continue
		}
		w.User(entry.Get("user").Text(), entry.Get("user").Origin())
		readSwitch(w, entry.Get("privileged"), fact.Unprivileged, false)
		readSwitch(w, entry.Get("readonlyRootFilesystem"), fact.ReadOnlyRoot, true)
		w.Namespace(fact.PrivatePIDs, r.Get("pid_mode").Text(), r.Get("pid_mode").Origin())
		w.Namespace(fact.PrivateNetwork, r.Get("network_mode").Text(), r.Get("network_mode").Origin())
		for _, added := range entry.Get("linuxParameters", "capabilities", "add").Items() {
			w.AddCapabilities(added.Text(), added.Origin())
		}
		for _, dropped := range entry.Get("linuxParameters", "capabilities", "drop").Items() {
			w.DropCapabilities(dropped.Text(), dropped.Origin())
		}
		s.readHostPaths(w, r, entry)
		for _, service := range s.naming([]*plan.Resource{r}, "task_definition", "aws_ecs_service") {
			s.readFence(w, s.groupsIn(service.Get("network_configuration", "security_groups")))
		}
		if role := r.Get("task_role_arn"); !role.IsEmpty() {
			s.readRole(w.Subject, role, role)
		}
		s.declareHosted(w, r, fact.ResourceLimits, fact.NoNewPrivileges)
	}
}

func (s *stack) readHostPaths(w container.Workload, r *plan.Resource, entry *plan.Value) {
	for _, point := range entry.Get("mountPoints").Items() {
		for _, volume := range r.Get("volume").Items() {
			if host := volume.Get("host_path"); s.Afford(point.At, 4) && host.Present() && volume.Get("name").Text() == point.Get("sourceVolume").Text() {
				w.Mount(container.MountSpec{Kind: container.Bind, Source: host.Text(), Target: point.Get("containerPath").Text(), ReadOnly: point.Get("readOnly").True()}, host.Origin())
			}
		}
	}
}

// readCloudRun reads a service or a job, which can set nothing of its container's confinement.
func (s *stack) readCloudRun(r *plan.Resource) {
	template := cmp.Or(r.Get("template", "template"), r.Get("template", "spec"), r.Get("template"))
	for _, entry := range template.Get("containers").Items() {
		w := s.hosted(r, entry, "env")
		w.Runner(s.ctx, fact.PhaseGuest).Start(words(entry.Get("command")), words(entry.Get("args")))
		if !s.Afford(entry.At, workloadSteps) || !s.mayBeGuest(w.Subject) {
			continue
		}
		account := cmp.Or(template.Get("service_account"), template.Get("service_account_name"))
		s.readGoogleAccount(w.Subject, account, cmp.Or(account, template))
		s.declareHosted(w, r, append([]fact.GuardName{fact.ResourceLimits}, container.LinuxOnly...)...)
	}
}
