package container

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// User states who the workload runs as, from "name", "uid" or either with ":group".
// A command's output is taken for the caller's own uid, as in "$(id -u)".
func (w Workload) User(spec string, origin fact.Origin) {
	name := strings.TrimSpace(splitFields(spec, ':')[0])
	switch {
	case spec == "":
		return
	case name == "", strings.EqualFold(name, "ContainerAdministrator"), strings.EqualFold(name, `NT AUTHORITY\SYSTEM`):
		name = "root"
	case strings.HasPrefix(name, "$("):
		name = fact.NonRoot
	}
	w.Subject.Add(&fact.User{Origin: orFix(Decided(origin, name), w.Fixes.User), Name: name})
}

// CapabilityName returns a capability in the spelling of facts.
func CapabilityName(written string) string {
	if IsUnknown(written) {
		return written
	}
	return strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(written)), "CAP_")
}

// AddCapabilities states one added capability, or several parted by commas as Podman takes them.
func (w Workload) AddCapabilities(list string, origin fact.Origin) {
	for _, written := range splitFields(list, ',') {
		if name := CapabilityName(written); name != "" {
			w.Subject.Add(&fact.Capability{Origin: orFix(Decided(origin, name), w.Fixes.Capability), Name: name})
		}
	}
}

// DropCapabilities states dropped capabilities. Only dropping all of them counts.
func (w Workload) DropCapabilities(list string, origin fact.Origin) {
	for _, written := range splitFields(list, ',') {
		if CapabilityName(written) == "ALL" {
			w.Guard(fact.DroppedCapabilities, true, Decided(origin, ""))
		}
	}
}

// confinements are the security options that one value switches off.
var confinements = map[string]struct {
	guard fact.GuardName
	off   string
}{
	"seccomp":     {fact.Seccomp, "unconfined"},
	"apparmor":    {fact.AppArmor, "unconfined"},
	"label":       {fact.SELinux, "disable"},
	"systempaths": {fact.MaskedSystemPaths, "unconfined"},
	"unmask":      {fact.MaskedSystemPaths, "all"},
}

var unconfinedLabels = []string{"type:spc_t", "type:unconfined_t", "type:container_runtime_t"}

// unmasksKernel reports whether a glob takes in a file through which root reads or steers the host's kernel.
func unmasksKernel(glob string) bool {
	return slices.ContainsFunc([]string{"/proc/sys", "/proc/sysrq-trigger", "/proc/kcore"}, func(masked string) bool {
		matched, _ := path.Match(glob, masked)
		return matched
	})
}

// SecurityOption reads "key=value", or the older "key:value".
func (w Workload) SecurityOption(option string, origin fact.Origin) {
	key, value := strings.TrimSpace(option), ""
	if cut := strings.IndexAny(key, "=:"); cut >= 0 {
		key, value = strings.TrimSpace(key[:cut]), strings.TrimSpace(key[cut+1:])
	}
	origin = Decided(origin, option)
	confinement, known := confinements[key]
	switch {
	case IsUnknown(key):
		w.Unknown(flaw.ComputedSecurityOption.With(option), origin)
	case key == "no-new-privileges":
		on, err := strconv.ParseBool(value)
		w.Guard(fact.NoNewPrivileges, on || err != nil, origin)
	case key == "label" && slices.Contains(unconfinedLabels, value), key == "disable":
		w.Guard(fact.SELinux, false, origin)
	case key == "unmask" && slices.ContainsFunc(strings.Split(value, ":"), unmasksKernel):
		w.Guard(fact.MaskedSystemPaths, false, origin)
	case known && strings.EqualFold(value, confinement.off):
		w.Guard(confinement.guard, false, origin)
	case known && (confinement.off == "unconfined" || IsUnknown(value)):
		// A profile replaces the last one. Labels and masks add up, so they restore nothing.
		if guard := w.Guard(confinement.guard, true, origin); isCustomProfile(guard.Name, value) {
			guard.Detail = value
		}
	}
}

// hostNamespaces starts the mode that joins a namespace of the host's first process.
const hostNamespaces = "ns:/proc/1/"

// Namespace reads the mode of the PID, IPC, user or cgroup namespace that a safeguard stands for.
func (w Workload) Namespace(guard fact.GuardName, mode string, origin fact.Origin) {
	if mode == "" {
		return
	}
	origin = Decided(origin, mode)
	if guard == fact.PrivatePIDs && strings.HasPrefix(mode, "container:") {
		origin.State = fact.Unresolved // That container may have the host's.
	}
	w.Guard(guard, !strings.EqualFold(mode, "host") && !strings.HasPrefix(mode, hostNamespaces), origin)
	if guard == fact.PrivateUsers && strings.HasPrefix(mode, "keep-id") && !strings.Contains(mode, "uid=0") {
		// Podman then runs as the caller, unless a user is named.
		origin.State = fact.Defaulted
		w.User(fact.NonRoot, origin)
	}
}

// IsLimit tells a bound on a resource from zero and negative numbers, which lift it.
func IsLimit(value string) bool {
	return IsUnknown(value) || !strings.HasPrefix(value, "-") && strings.ContainsAny(value, "123456789")
}

// Unknown reports something unread that decides the workload's mounts, flags or network.
func (w Workload) Unknown(reason fact.Remark, origin fact.Origin) {
	w.Subject.Add(&fact.Problem{Origin: Decided(origin, ""), Kind: fact.Unknown, Reason: reason, Confining: true})
}
