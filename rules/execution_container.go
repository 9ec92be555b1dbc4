package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var containerRules = []*Rule{
	{
		ID: "execution/privileged", Usual: critical,
		Summary: "A privileged container, or docker-in-docker; medium when a stock dev container image brings it",
		Why:     "A privileged container has every capability and every host device. Mounting the host's disk from inside takes one command.",
		Bad:     "privileged: true",
		Good:    "cap_drop: [ALL]",
		Fix:     "Run the guest unprivileged, and build images through a service outside the sandbox.",
		Check: func(p *Pass) {
			for _, guard := range p.off(fact.Unprivileged) {
				isStock := guard.State == fact.Defaulted && !p.isPolicy()
				severity, note := pick(isStock, medium, critical), ""
				if p.Kind == fact.KindJob && fact.First[fact.OwnRunner](p.Subject) == nil {
					severity, note = medium, " A hosted runner is discarded after the job."
				} else if p.Kind == fact.KindJob {
					severity, note = high, " The runner is the organisation's own, and its settings were not seen."
				}
				p.Report(guard, severity, string(guard.Name)+guard.Detail,
					"The container is privileged, so the agent can mount the host's disks and become root on the host."+because(guard)+note)
			}
		},
	},
	{
		ID: "execution/host-namespace", Usual: high,
		Summary: "The host's PID, IPC, user or cgroup namespace; medium for cgroups, and where a process sandbox only leaves it shared",
		Why:     "A shared namespace removes one wall of the container. With the host's processes in view, their command lines and often their environments are too.",
		Bad:     "pid: host",
		Good:    "# no pid, ipc, userns_mode or cgroup key",
		Fix:     "Give the guest its own namespace.",
		Check: func(p *Pass) {
			severity := func(name fact.GuardName) finding.Severity {
				guard := p.Guard(name)
				return pick(guard != nil && guard.State == fact.Defaulted && p.around().runsAsCaller, medium, high)
			}
			p.ReportOff(fact.PrivatePIDs, severity(fact.PrivatePIDs), "The host's process namespace is shared, so the agent can see and signal the host's processes.")
			p.ReportOff(fact.PrivateIPC, severity(fact.PrivateIPC), "The host's IPC namespace is shared, so the agent can read other programs' shared memory.")
			p.ReportOff(fact.PrivateUsers, high, "The host's user namespace is shared, so root in the guest is root on the host.")
			p.ReportOff(fact.PrivateCgroups, medium, "The host's cgroup namespace is shared, so the agent can see every workload on the host.")
		},
	},
	{
		ID: "execution/added-capability", Usual: high,
		Summary: "A dangerous capability such as SYS_ADMIN, SYS_MODULE or ALL; medium for SYS_PTRACE, in a user namespace, and where the entrypoint gives root up for good",
		Why:     "Several capabilities are each enough to leave a container, and others expose the memory of neighbouring processes.",
		Bad:     "cap_add: [SYS_ADMIN]",
		Good:    "cap_drop: [ALL]",
		Fix:     "Remove the capability.",
		Check:   checkCapabilities,
	},
	{
		ID: "execution/confinement-disabled", Usual: high,
		Summary: "seccomp, AppArmor or SELinux switched off; medium for SELinux, and when a language Feature implies it or it serves a debugger, low where it is the runtime's default",
		Why:     "These filters keep a guest from the kernel interfaces where container escapes are found.",
		Bad:     `security_opt: ["seccomp=unconfined"]`,
		Good:    `security_opt: ["no-new-privileges:true"]`,
		Fix:     "Keep the runtime's default profile, or write one that allows only the call that is needed.",
		Check:   checkConfinement,
	},
	{
		ID: "execution/root-user", Usual: medium,
		Summary: "uid 0, stated or by default; low when the entrypoint switches to another user",
		Why:     "Root in the guest can change every file in it, including the agent's own guards, and any escape starts as root.",
		Bad:     "USER root",
		Good:    "USER 10001",
		Fix:     "Run as a user other than root, such as uid 10001.",
		Check: func(p *Pass) {
			for user := range fact.Of[fact.User](p.Subject) {
				if user.IsRoot() && user.DropsTo != "" {
					p.Report(user, low, "root", fmt.Sprintf("The container starts as root. Its entrypoint switches to `%s`, but a command started with `exec` still runs as root.", user.DropsTo))
				} else if user.IsRoot() {
					how := "The agent runs as root"
					if user.State == fact.Defaulted {
						how = "Nothing here sets a user, so unless the image does, the agent runs as root"
					}
					p.Report(user, medium, "root", how+" and can change any file or guard within its reach.")
				}
			}
		},
	},
	{
		ID: "execution/privilege-escalation", Usual: medium,
		Summary: "Passwordless sudo for any command, or an unusual setuid file; low when only no-new-privileges is missing",
		Why:     "A non-root user who can become root at will is root with one more word to type.",
		Bad:     `RUN echo "node ALL=(ALL) NOPASSWD:ALL" >> /etc/sudoers`,
		Good:    `RUN echo "node ALL=(root) NOPASSWD: /usr/local/bin/firewall.sh" >> /etc/sudoers`,
		Fix:     "Allow sudo for named, root-owned commands only, and set no-new-privileges.",
		Check: func(p *Pass) {
			blocked := p.Holds(fact.NoNewPrivileges)
			for _, sudo := range p.off(fact.NoSudo) {
				p.Report(sudo, lowIf(blocked || sudo.State == fact.Defaulted, medium), "sudo"+sudo.Detail,
					"sudo needs no password for any command, so the agent can become root."+because(sudo)+pick(blocked, " For now no-new-privileges stops it.", ""))
			}
			p.reportLoopholes(escalations, lowIf(blocked, medium))
			p.ReportOff(fact.NoNewPrivileges, low, "no-new-privileges is not set, so a setuid program can give the agent root.")
		},
	},
	{
		ID: "execution/writable-rootfs", Usual: low,
		Summary: "A root filesystem that is not read-only",
		Why:     "With a writable root the agent can replace the tools and settings that later commands and checks rely on.",
		Bad:     "read_only: false",
		Good:    "read_only: true\ntmpfs: [/tmp]",
		Fix:     "Make the root filesystem read-only, with scratch space where it is needed.",
		Check: func(p *Pass) {
			p.ReportOff(fact.ReadOnlyRoot, low, "The root filesystem is writable, so the agent can replace tools and settings in the guest.")
		},
	},
	{
		ID: "execution/default-capabilities", Usual: low,
		Summary: "Capabilities that are not dropped",
		Why:     "A coding agent needs none of a container's default capabilities, and each one widens what a flaw can reach.",
		Bad:     "docker run agent",
		Good:    "docker run --cap-drop=ALL agent",
		Fix:     "Drop all capabilities.",
		Check: func(p *Pass) {
			p.ReportOff(fact.DroppedCapabilities, low, "The default capabilities are kept, so root in the guest can forge packets and override file permissions.")
		},
	},
	{
		ID: "execution/unpinned-image", Usual: low,
		Summary: "An image with no digest",
		Why:     "A tag can be moved. What was reviewed and what runs are then different images.",
		Bad:     "image: registry.example.com/agent:latest",
		Good:    "image: registry.example.com/agent@sha256:9f2c…",
		Fix:     "Add `@sha256:…` to the image reference.",
		Check: func(p *Pass) {
			for image := range fact.Of[fact.Image](p.Subject) {
				isPinned := strings.Contains(image.Reference, "sha256:") || image.Reference == "scratch"
				if !isPinned && image.State != fact.Unresolved && p.Role != fact.Bystander {
					p.Report(image, low, image.Reference, fmt.Sprintf("`%s` has no digest, so whoever controls the tag decides what runs.", image.Reference))
				}
			}
			for open := range fact.Of[fact.Unbounded](p.Subject) {
				if open.Inventory == fact.Images {
					p.Report(open, low, "", "Any image may be used.")
				}
			}
		},
	},
}

const ownUsersNote = " The container has a user namespace of its own, which keeps that from the host."

func checkCapabilities(p *Pass) {
	user := fact.First[fact.User](p.Subject)
	isGivenUp := user != nil && user.DropsTo != "" && p.Holds(fact.NoNewPrivileges)
	for added := range fact.Of[fact.Capability](p.Subject) {
		known, isDangerous := knowledge.DangerousCapability(added.Name)
		message := fmt.Sprintf("With `%s` the agent can %s.", added.Name, known.Allows)
		switch {
		case !isDangerous:
		case !known.Escapes:
			p.Report(added, lowIf(added.State == fact.Defaulted, medium), added.Name, message)
		case isGivenUp:
			p.Report(added, medium, added.Name, fmt.Sprintf("With `%s` root can %s. The entrypoint switches to `%s`, who cannot get it back.", added.Name, known.Allows, user.DropsTo))
		case p.isInOwnUserNamespace(added):
			p.Report(added, medium, added.Name, message+ownUsersNote)
		default:
			p.Report(added, high, added.Name, message)
		}
	}
}

func checkConfinement(p *Pass) {
	for _, filter := range []struct {
		name    fact.GuardName
		message string
	}{
		{fact.Seccomp, "seccomp is off, so the agent can make every system call, including those used to escape."},
		{fact.AppArmor, "AppArmor is off, so nothing but capabilities keeps the agent from mounts and kernel files."},
		{fact.SELinux, "SELinux labelling is off, so the agent can use any host file that it reaches."},
		{fact.MaskedSystemPaths, "The kernel's files under /proc and /sys are unmasked, so the agent can read and may change host settings."},
	} {
		for _, guard := range p.off(filter.name) {
			severity, message := medium, filter.message+because(guard)
			switch {
			case guard.State != fact.Stated, filter.name == fact.SELinux:
				severity = lowIf(guard.State == fact.Defaulted, medium)
			case filter.name == fact.Seccomp && p.isSetUpForDebugger():
				message += " With `SYS_PTRACE` alone, this is the stock setup for a debugger."
			case filter.name == fact.MaskedSystemPaths && p.isInOwnUserNamespace(guard):
				message += ownUsersNote
			default:
				severity = high
			}
			p.Report(guard, severity, string(filter.name), message)
		}
	}
}

// isInOwnUserNamespace reports whether a container is asked to have one whenever a setting applies.
func (p *Pass) isInOwnUserNamespace(setting fact.Fact) bool {
	return p.Kind == fact.KindContainer && anyOf(p, func(guard *fact.Safeguard) bool {
		return guard.Name == fact.PrivateUsers && guard.On && guard.State == fact.Stated && (guard.Certain() || guard.Condition == setting.Source().Condition)
	})
}

func (p *Pass) isSetUpForDebugger() bool {
	added := fact.All[fact.Capability](p.Subject)
	isOther := func(capability *fact.Capability) bool { return capability.Name != "SYS_PTRACE" }
	isForPerson := fact.First[fact.AgentUse](p.Subject) == nil || p.ForEditor && !p.Lacks(fact.Approvals)
	return len(added) > 0 && !slices.ContainsFunc(added, isOther) && p.Kind == fact.KindContainer && len(p.Policies) == 0 && isForPerson
}

// wall names what a guest of the container kind is.
func (p *Pass) wall() string {
	return pick(p.Machine, "virtual machine", pick(p.OfProcess, "outer sandbox", "container"))
}
