package container

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Device reads "HOST[:TARGET][:PERMISSIONS]". A CDI name, such as a GPU's, is no host path.
func (w Workload) Device(spec string, origin fact.Origin) {
	fields := splitFields(spec, ':')
	if !isRooted(fields[0]) {
		return
	}
	mount := MountSpec{Kind: Bind, Source: fields[0], Target: fields[0]}
	for _, field := range fields[1:] {
		if isRooted(field) {
			mount.Target = field
		} else {
			mount.ReadOnly = field != "" && !strings.Contains(field, "w")
		}
	}
	w.Mount(mount, origin)
}

// harmlessNumbers start those of null and its kin, terminals of one's own, tun, FUSE, KVM, sound and graphics.
var harmlessNumbers = []string{"1:", "5:", "136:", "10:200", "10:229", "10:232", "116:", "195:", "226:"}

// DeviceRule reads "TYPE MAJOR:MINOR PERMISSIONS". The guest can make a node for any device that a rule lets it open.
func (w Workload) DeviceRule(rule string, origin fact.Origin) {
	if IsUnknown(rule) {
		w.Unknown(flaw.ComputedContainerFlags.With(rule), origin)
		return
	}
	fields := append(strings.Fields(rule), "", "", "")
	kind, number, permissions := fields[0], fields[1], fields[2]
	var device string
	switch {
	case !strings.ContainsAny(permissions, "rw"), kind == "c" && has.AnyPrefix(number, harmlessNumbers...):
		return
	case kind == "a", kind == "c" && strings.HasPrefix(number, "*"):
		device = "/dev"
	case kind == "c":
		device = "/dev/char/" + strings.TrimSuffix(number, ":*")
	case strings.HasPrefix(number, "7:"):
		device = "/dev/loop"
	default:
		device = "/dev/disk"
	}
	w.Mount(MountSpec{Kind: Bind, Source: device, Target: device, ReadOnly: !strings.Contains(permissions, "w")}, origin.WithFix(remedy.Remove.With(rule)))
}
