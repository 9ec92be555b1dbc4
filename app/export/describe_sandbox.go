package export

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/compare"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
)

func (r *run) sandbox() *sandboxSection {
	section := &sandboxSection{
		Runtime: r.runtime(), Workspace: r.wordFor(fact.FreshWorkspace, "per-run", "shared"),
		Mounts: r.mounts(), Env: r.variables(), Commands: r.commands(), Tools: r.tools(),
		Hooks: closedList[string]{}, Servers: closedList[serverEntry]{},
	}
	if guard := r.Guard(fact.NoNewPrivileges); guard != nil {
		section.NoNewPrivileges = &guard.On
	}
	if section.Runtime == fact.RuntimeContainer || section.Runtime == fact.RuntimeVM {
		r.container(section)
	}
	r.pathRules(section)
	for _, hook := range fact.Live[fact.AutoRun](r.Subject) {
		if !hook.Server && hook.Command != "" {
			section.Hooks = appendNew(section.Hooks, hook.Command)
		}
	}
	for _, server := range fact.Live[fact.MCPServer](r.Subject) {
		section.Servers = append(section.Servers, serverEntry{Name: server.Name, URL: server.URL, Command: server.Command, Tools: server.Tools})
	}
	return section
}

func (r *run) runtime() fact.Runtime {
	isolation := fact.First[fact.Isolation](r.Subject)
	switch {
	case r.Lacks(fact.Isolated), !r.Holds(fact.Isolated) && !r.Holds(fact.AgentSandbox):
		return fact.RuntimeNone
	case r.Kind == fact.KindAgent, slices.ContainsFunc(compare.ContainerGuards, r.Lacks):
		return fact.RuntimeProcess
	case isolation != nil:
		return isolation.Runtime
	}
	return fact.RuntimeContainer
}

func (r *run) container(section *sandboxSection) {
	var images, users []string
	for _, image := range fact.Live[fact.Image](r.Subject) {
		if !image.Base && image.State != fact.Unresolved {
			images = appendNew(images, image.Reference)
		}
	}
	if len(images) == 1 {
		section.Image = images[0]
	}
	for _, user := range fact.Live[fact.User](r.Subject) {
		users = appendNew(users, user.Name)
	}
	switch {
	case slices.ContainsFunc(fact.Live[fact.User](r.Subject), (*fact.User).IsRoot):
		section.User = "root"
	case len(users) == 1:
		section.User = users[0]
	case len(users) > 1:
		section.User = fact.NonRoot
	}
	section.Rootfs = r.wordFor(fact.ReadOnlyRoot, "read-only", "writable")
	if r.Holds(fact.DroppedCapabilities) {
		section.Capabilities = closedList[string]{}
		for _, capability := range fact.Live[fact.Capability](r.Subject) {
			section.Capabilities = appendNew(section.Capabilities, capability.Name)
		}
	}
}

func (r *run) mounts() closedList[mountEntry] {
	if r.Lacks(fact.ConfinedWrites) || r.Lacks(fact.FilteredSockets) {
		return nil
	}
	entries := closedList[mountEntry]{}
	for _, mount := range fact.Live[fact.Mount](r.Subject) {
		entry := mountEntry{Source: relative(mount.From), Access: mount.Access}
		if path.IsAbs(mount.Target) {
			entry.Target = mount.Target
		}
		// A socket takes connections however it is mounted.
		if _, isSocket := knowledge.SocketAt(mount.From); isSocket {
			entry.Access = fact.Write
		}
		if mount.From == "" {
			entry.Role = fact.RoleScratch
		} else if knowledge.IsCheckoutMount(mount) {
			entry.Role = fact.RoleCheckout
		}
		entries = appendNew(entries, entry)
	}
	if r.Kind == fact.KindAgent {
		entries = append(entries, mountEntry{Role: fact.RoleCheckout, Source: relative(fact.HostPath(".", r.Dir)), Access: fact.Write})
	}
	for _, rule := range fact.Live[fact.PathRule](r.Subject) {
		if rule.Effect == fact.Allow && rule.Access == fact.Write && !rule.Path.Within(fact.Checkout) {
			entries = appendNew(entries, mountEntry{Source: relative(rule.Path), Access: fact.Write})
		}
	}
	for _, socket := range fact.Live[fact.Socket](r.Subject) {
		if !socket.Denied {
			entries = appendNew(entries, mountEntry{Source: relative(socket.Path), Access: fact.Write})
		}
	}
	return entries
}

func (r *run) pathRules(section *sandboxSection) {
	rules := fact.Live[fact.PathRule](r.Subject)
	for _, rule := range rules {
		// A policy has no way to open a part of what it denies writing to.
		reopened := func(other *fact.PathRule) bool {
			return other.Effect == fact.Allow && other.Access == fact.Write && (isGlob(string(rule.Path+other.Path)) || other.Path.Within(rule.Path))
		}
		switch {
		case rule.Effect == fact.Allow && rule.Access == fact.Read:
			section.AllowRead = appendNew(section.AllowRead, relative(rule.Path))
		case rule.Effect != fact.Deny || !rule.Certain() || r.several:
		case rule.Access == fact.Read:
			section.DenyRead = appendNew(section.DenyRead, relative(rule.Path))
		case !slices.ContainsFunc(rules, reopened):
			section.DenyWrite = appendNew(section.DenyWrite, relative(rule.Path))
		}
	}
}

// variables leaves the list open for an agent, which has its user's whole environment.
func (r *run) variables() closedList[string] {
	if r.Kind == fact.KindAgent {
		return nil
	}
	names := closedList[string]{}
	for _, variable := range fact.Live[fact.Variable](r.Subject) {
		switch {
		case variable.Supply == fact.Literal || variable.Supply == fact.Withheld:
		case variable.Supply == fact.Inherited && variable.Name != fact.AllVariables:
			names = appendNew(names, cmp.Or(variable.From, variable.Name))
		default:
			names = appendNew(names, variable.Name)
		}
	}
	return names
}

func (r *run) commands() *map[fact.Effect][]string {
	rules := fact.Live[fact.CommandRule](r.Subject)
	if r.Lacks(fact.Approvals) || len(rules) == 0 && r.Kind != fact.KindAgent {
		return nil
	}
	patterns := map[fact.Effect][]string{}
	for _, rule := range rules {
		if opens := rule.Effect == fact.Allow || rule.Effect == fact.Unsandboxed; opens || rule.Certain() && !r.several {
			patterns[rule.Effect] = appendNew(patterns[rule.Effect], strings.Join(rule.Pattern, " "))
		}
	}
	return &patterns
}

func (r *run) tools() map[fact.Tool]fact.Enforcer {
	enforcers := map[fact.Tool]fact.Enforcer{}
	for tool, covered := range link.Coverage(r.Subject) {
		switch {
		case r.several || len(covered.EnforcedBy) == 0:
		case covered.EnforcedBy[0] == fact.ByContainer:
			enforcers[tool] = fact.BySandbox
		default:
			enforcers[tool] = covered.EnforcedBy[0]
		}
	}
	return enforcers
}
