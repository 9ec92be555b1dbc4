package process

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/inspectors/mounts"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// capabilityNames are in the order of their bits, as of Linux 5.9.
var capabilityNames = strings.Fields(`CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER FSETID KILL SETGID SETUID SETPCAP LINUX_IMMUTABLE
	NET_BIND_SERVICE NET_BROADCAST NET_ADMIN NET_RAW IPC_LOCK IPC_OWNER SYS_MODULE SYS_RAWIO SYS_CHROOT SYS_PTRACE SYS_PACCT SYS_ADMIN
	SYS_BOOT SYS_NICE SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG MKNOD LEASE AUDIT_WRITE AUDIT_CONTROL SETFCAP MAC_OVERRIDE MAC_ADMIN SYSLOG
	WAKE_ALARM BLOCK_SUSPEND AUDIT_READ PERFMON BPF CHECKPOINT_RESTORE`)

const (
	// nearlyAll allows for an older kernel, and for a host that itself lacks a few.
	nearlyAll = 36
	// fewestDefaults is Podman's default set. With fewer, someone dropped them all and added some back.
	fewestDefaults = 11
)

func (f field) mask() uint64 {
	mask, _ := strconv.ParseUint(strings.Join(f.values, ""), 16, 64) // a missing line holds none
	return mask
}

func capabilitiesIn(mask uint64) []string {
	var names []string
	for bit, name := range capabilityNames {
		if mask&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (i *inspection) stateCapabilities(status status) {
	held := status["CapPrm"]
	// The bounding set is what a container was given, and what a setuid program can gain.
	if i.view.Sandbox == mounts.Container || !status["NoNewPrivs"].is("1") {
		held = status["CapBnd"]
	}
	if held.values == nil || i.view.Privileged {
		return
	}
	names := capabilitiesIn(held.mask())
	added := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(knowledge.DefaultCapabilities, name) })
	dropped := len(names)-len(added) < fewestDefaults
	i.guard(fact.DroppedCapabilities, dropped, held.origin)
	if dropped {
		added = names
	} else if len(names) >= nearlyAll {
		added = []string{"ALL"}
	}
	for _, name := range added {
		i.host.Add(&fact.Capability{Origin: held.origin, Name: name})
	}
}

// stateFilters states a missing filter as off only in a container, where an engine would have applied it.
func (i *inspection) stateFilters(status status) {
	if line, known := status["NoNewPrivs"]; known {
		i.guard(fact.NoNewPrivileges, line.is("1"), line.origin)
	}
	expected := i.view.Sandbox == mounts.Container && !i.view.Privileged
	if line, known := status["Seccomp"]; known && (expected || !line.is("0")) {
		i.guard(fact.Seccomp, !line.is("0"), line.origin)
	}
	if expected {
		i.guard(fact.MaskedSystemPaths, i.view.Masked, i.origin("mountinfo"))
	}
	origin := i.origin("attr/current")
	origin.State, origin.Excerpt = fact.Implied, strings.Trim(i.optional("attr/current"), "\x00\n")
	// Without root, an engine cannot load an AppArmor profile.
	couldConfine := expected && i.namespace("user") == initialNamespaces["user"]
	switch label := origin.Excerpt; {
	case strings.HasSuffix(label, "(enforce)"):
		i.guard(fact.AppArmor, true, origin)
	case (label == "unconfined" || strings.HasSuffix(label, "(complain)")) && couldConfine:
		i.guard(fact.AppArmor, false, origin)
	case strings.Contains(label, ":container_t:"):
		i.guard(fact.SELinux, true, origin)
	case (strings.Contains(label, ":spc_t:") || strings.Contains(label, ":unconfined_t:")) && expected:
		i.guard(fact.SELinux, false, origin)
	}
}

// cgroupLimits are the limits on memory and processes in both versions of cgroups.
var cgroupLimits = strings.Fields("memory.max pids.max memory/memory.limit_in_bytes pids/pids.max")

func (i *inspection) stateLimits() {
	// Version 1 writes "no limit" as a number near 2^63.
	const unlimited = 1 << 62
	limited := slices.ContainsFunc(cgroupLimits, func(name string) bool {
		limit, err := strconv.ParseUint(strings.TrimSpace(i.inRoot("sys/fs/cgroup/"+name)), 10, 64)
		return err == nil && limit < unlimited
	})
	if process, err := i.procfs(); err == nil {
		limits, err := process.Limits()
		limited = limited || err == nil && min(limits.AddressSpace, limits.CPUTime) < unlimited
	}
	origin := fact.DefaultedAt(i.origin("limits").At).WithFix(remedy.LimitGuestResources)
	i.guard(fact.ResourceLimits, limited, origin)
}
