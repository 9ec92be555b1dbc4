// Package container holds what every container format shares: the defaults of
// an engine, and the grammars of its mounts, ports, users and security options.
// A sandbox therefore gives the same facts however it is written.
//
// Values spell each unknown part as "${NAME}" or "$(...)".
package container

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A Workload states the settings of one container on its subject.
type Workload struct {
	Subject *fact.Subject
	// Dir is where relative host paths start, relative to the target's root.
	Dir   string
	Fixes *Fixes
	// Copies maps paths in the image to the files and directories of the target that its build copied there.
	Copies map[string]string
}

// Fixes are a format's remedies, in its own syntax. Each applies to a weak
// value and to an absent one alike, and any may be left out.
type Fixes struct {
	User, Image, Capability, Port, HostGateway *fact.Fix

	Guards map[fact.GuardName]*fact.Fix
}

// IsUnknown reports whether a value has a part that could not be resolved.
func IsUnknown(value string) bool {
	return has.Any(value, "${", "$(")
}

// Decided returns the origin of a fact that depends on one part of a setting:
// it is unresolved when that part is unknown, whatever the other parts are.
func Decided(origin fact.Origin, part string) fact.Origin {
	if IsUnknown(part) {
		origin.State = fact.Unresolved
	} else if origin.State == fact.Unresolved {
		origin.State = fact.Stated
	}
	return origin
}

func orFix(origin fact.Origin, fix *fact.Fix) fact.Origin {
	return origin.WithFix(cmp.Or(origin.Fix, fix))
}

// Guard states a safeguard.
func (w Workload) Guard(name fact.GuardName, on bool, origin fact.Origin) *fact.Safeguard {
	if !on {
		origin = orFix(origin, w.Fixes.Guards[name])
	}
	guard := &fact.Safeguard{Origin: origin, Name: name, On: on}
	w.Subject.Add(guard)
	return guard
}

// engineDefaults is what Docker 28 and Podman 5 do when given no flags.
var engineDefaults = []struct {
	name fact.GuardName
	on   bool
}{
	{fact.Isolated, true},
	{fact.Unprivileged, true},
	{fact.ReadOnlyRoot, false},
	{fact.DroppedCapabilities, false},
	{fact.NoNewPrivileges, false},
	{fact.Seccomp, true},
	{fact.AppArmor, true},
	{fact.SELinux, true},
	{fact.MaskedSystemPaths, true},
	{fact.PrivatePIDs, true},
	{fact.PrivateIPC, true},
	{fact.PrivateUsers, true},
	{fact.PrivateCgroups, true},
	{fact.PrivateNetwork, true},
	{fact.ResourceLimits, false},
	{fact.EgressDenied, false},
}

// LinuxOnly are the safeguards that a Windows container cannot have.
var LinuxOnly = []fact.GuardName{
	fact.ReadOnlyRoot, fact.DroppedCapabilities, fact.NoNewPrivileges, fact.Seccomp, fact.AppArmor, fact.SELinux, fact.MaskedSystemPaths,
}

// Defaults states, at the key that encloses the workload, the engine's default
// for each setting that is absent or only conditional. Call it last.
func (w Workload) Defaults(at fact.Position, except ...fact.GuardName) {
	settled := map[string]bool{}
	for _, stated := range w.Subject.Facts {
		if single, ok := stated.(fact.Single); ok && single.Source().Condition == "" && single.Source().Inert == "" {
			settled[single.Slot()] = true
		}
	}
	if !settled[new(fact.User).Slot()] {
		image := ""
		if runs := fact.First[fact.Image](w.Subject); runs != nil {
			image = runs.Reference
		}
		w.UserOf(image, at)
	}
	for _, guard := range engineDefaults {
		if !settled[(&fact.Safeguard{Name: guard.name}).Slot()] && !slices.Contains(except, guard.name) {
			w.Guard(guard.name, guard.on, fact.DefaultedAt(at))
		}
	}
}
