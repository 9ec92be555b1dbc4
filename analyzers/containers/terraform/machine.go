package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/cloudinit"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// machineTypes make a machine, with user data or without.
var machineTypes = []string{
	"aws_instance", "aws_spot_instance_request", "aws_lightsail_instance", "google_compute_instance", "azurerm_linux_virtual_machine", "hcloud_server", "digitalocean_droplet",
	"linode_instance", "vultr_instance", "oci_core_instance", "openstack_compute_instance_v2", "scaleway_instance_server", "proxmox_virtual_environment_vm", "proxmox_vm_qemu",
}

// userDataPaths lead to the user data in the resources of any provider.
var userDataPaths = [][]string{
	{"user_data"}, {"user_data_base64"}, {"custom_data"}, {"metadata_startup_script"}, {"os_profile", "custom_data"},
	{"metadata", "startup-script"}, {"metadata", "user-data"}, {"metadata", "user_data"},
	{"config", "user.user-data"}, {"config", "cloud-init.user-data"}, {"source_raw", "data"},
}

// userData returns the texts that a resource hands to a machine.
func (s *stack) userData(r *plan.Resource) (texts []*plan.Value) {
	if r.Type == "module" && r.IsLocal() {
		return nil
	}
	for _, keys := range userDataPaths {
		data := r.Get(keys[0], keys[1:]...)
		if data.IsEmpty() {
			continue
		}
		configs := s.named(data, "data.cloudinit_config", "cloudinit_config", "data.template_cloudinit_config")
		for _, config := range configs {
			for _, part := range config.Get("part").Items() {
				texts = append(texts, part.Get("content"))
			}
		}
		if len(configs) == 0 {
			texts = append(texts, data.Decoded())
		}
	}
	return slices.DeleteFunc(texts, (*plan.Value).IsEmpty)
}

// provisioners returns the commands and scripts that Terraform runs on a machine over SSH.
func (s *stack) provisioners(r *plan.Resource) (texts []*plan.Value) {
	if !slices.Contains(machineTypes, r.Type) {
		return nil
	}
	for _, holder := range append(s.Of("null_resource", "terraform_data"), r) {
		for _, provisioner := range holder.Get("provisioner").Items() {
			if holder != r && !s.names(cmp.Or(provisioner.Get("connection"), holder.Get("connection")), r) {
				continue
			}
			texts = append(texts, plan.Lines(provisioner.Get("inline")), s.File(provisioner.Get("script")))
			if copied := provisioner.Get("source"); strings.HasSuffix(copied.Text(), ".sh") {
				texts = append(texts, s.File(copied))
			} else if strings.HasSuffix(provisioner.Get("destination").Text(), ".sh") {
				texts = append(texts, provisioner.Get("content"))
			}
		}
	}
	return slices.DeleteFunc(texts, (*plan.Value).IsEmpty)
}

// A machine is a resource that makes one, of any provider.
type machine struct {
	*stack
	container.Machine
	resource *plan.Resource
}

// readMachine passes over a machine that has nothing to do with an agent.
func (s *stack) readMachine(r *plan.Resource) {
	texts := slices.Concat(s.userData(r), s.provisioners(r))
	name := cmp.Or(r.Get("name"), r.Get("tags", "Name"))
	isNamed := knowledge.NamesAgentProduct(r.Name) || knowledge.NamesAgentProduct(name.Text())
	if !isNamed && !s.ctx.ChoosesGuests && !slices.ContainsFunc(texts, s.mayShowAgent) || !s.Afford(r.At, workloadSteps) {
		return
	}
	fixes := &container.Fixes{Guards: map[fact.GuardName]*fact.Fix{fact.EgressDenied: remedy.FenceMachine}}
	m := machine{stack: s, Machine: container.DeclareMachine(s.ctx, subjectOf(r), fixes), resource: r}
	s.keep(m.Subject, r)
	m.Machine.Dir = s.Dir
	if isNamed {
		m.NamedFor(name.Text(), name.Origin())
	}
	for _, text := range texts {
		switch {
		case strings.Contains(r.Type, "windows"), strings.Contains(text.At.Path, ".ps1"):
			s.namePowerShell(m.Workload, text)
		case len(text.Pieces) == 1 && text.IsUnknown():
			if !strings.Contains(text.Text(), "coder_agent_") {
				m.Subject.Add(&fact.Problem{Origin: text.Origin(), Kind: fact.Unknown, Reason: flaw.ComputedInput.With(text.Text())})
			}
		default:
			cloudinit.Read(s.ctx, m.Machine, s.script(text))
		}
		s.readWorkspace(m.Workload, text)
	}
	if s.mayBeGuest(m.Subject) {
		for _, text := range texts {
			handed(m.Subject, text)
		}
		m.readCloud()
	}
	s.Qualify(m.Subject)
	m.Defaults(r.At)
}

func (s *stack) mayShowAgent(text *plan.Value) bool {
	shows := func(written string) bool { return s.Afford(text.At, len(written)) && cloudinit.MayShowAgent(written) }
	return shows(text.Text()) || len(s.named(text, "coder_agent")) > 0 ||
		slices.ContainsFunc(s.filesIn(text), func(file *analyzers.File) bool { return shows(file.Text) })
}

func (m machine) readCloud() {
	switch r := m.resource; {
	case strings.HasPrefix(r.Type, "aws_"), r.Type == "module" && strings.Contains(r.Get("source").Text(), "/aws"):
		m.readFence(m.securityGroups())
		m.readInstanceProfile()
	case strings.HasPrefix(r.Type, "google_"):
		m.readFence(m.googleFirewalls())
		m.readGoogleAccount(m.Subject, r.Get("service_account", "email"), r.Get("service_account"))
	case strings.HasPrefix(r.Type, "azurerm_"):
		m.readFence(m.azureSecurityGroups())
		m.readManagedIdentity()
	case strings.HasPrefix(r.Type, "hcloud_"):
		m.readFence(m.hetznerFirewalls())
	case strings.HasPrefix(r.Type, "digitalocean_"):
		m.readFence(m.dropletFirewalls())
	}
}
