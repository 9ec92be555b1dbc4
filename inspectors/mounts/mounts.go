// Package mounts reads a mount table: what kind of sandbox it shows, and what that takes from the host.
package mounts

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Sandbox is the kind of confinement that a mount table shows.
type Sandbox string

// The kinds of sandbox. Each has its own defaults, so the same value can be a choice in one and not in another.
const (
	Unseen   Sandbox = ""
	BareHost Sandbox = "bare host"
	// VirtualMachine is one that shares a directory with its host. Any other looks like a bare host.
	VirtualMachine Sandbox = "virtual machine"
	Container      Sandbox = "container"
	Bubblewrap     Sandbox = "bubblewrap"
)

// View is what a table says of the process that sees it.
type View struct {
	Sandbox Sandbox
	// Masked says that the kernel's settings under /proc are covered.
	Masked     bool
	Privileged bool
	// Targets are the places at which a socket of the host's may be mounted.
	Targets []string
}

// socketless are large directories in which no program listens.
var socketless = []fact.Path{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/opt", "/nix/store", "/etc", "/proc", "/sys"}

// Inspect reads mountinfo, /proc/mounts or the output of `mount`. workDir is
// the process's working directory, if known, which shows where its checkout is.
func Inspect(ctx *analyzers.Context, host *fact.Subject, file *analyzers.File, workDir string) View {
	ctx.Sources.Examine(file, "mounts")
	entries, malformed := parse(file)
	if malformed.Line > 0 || len(entries) == 0 {
		host.Add(unreadable(file, malformed))
	}
	if len(entries) == 0 {
		return View{}
	}
	if len(entries) > maxEntries {
		origin := fact.StatedAt(entries[maxEntries].at)
		host.Add(&fact.Problem{Origin: origin, Kind: fact.TooLarge, Reason: flaw.TooManyMounts})
	}
	mounted := newTable(entries)
	view := mounted.view()
	if view.Sandbox != Unseen {
		origin := fact.DefaultedAt(mounted.root.at).WithFix(remedy.StartInSandbox)
		host.Add(&fact.Safeguard{Origin: origin, Name: fact.Isolated, On: view.Sandbox != BareHost})
	}
	if view.Sandbox == BareHost {
		return view
	}
	if view.Sandbox != VirtualMachine {
		mounted.stateSafeguards(host, view)
	}
	handed := mounted.handedOver(view)
	markCheckout(handed, workDir)
	for _, mount := range handed {
		host.Add(mount)
		if mount.From != fact.Checkout && !slices.ContainsFunc(socketless, fact.Path(mount.Target).Within) {
			view.Targets = append(view.Targets, mount.Target)
		}
	}
	if entries[0].root == "" && view.Sandbox != VirtualMachine {
		origin := fact.StatedAt(file.Whole()).WithFix(remedy.GiveInstead.With("/proc/self/mountinfo"))
		host.Add(&fact.Problem{Origin: origin, Kind: fact.Unknown, Reason: flaw.MountsWithoutSources})
	}
	return view
}

func unreadable(file *analyzers.File, malformed fact.Position) *fact.Problem {
	if malformed.Line == 0 {
		return &fact.Problem{Origin: fact.StatedAt(file.Whole()).WithFix(remedy.GiveMountTable), Kind: fact.Unreadable, Reason: flaw.NoMounts}
	}
	return &fact.Problem{Origin: fact.StatedAt(malformed).WithFix(remedy.GiveMountTable), Kind: fact.Unreadable, Reason: flaw.NoMountOnLine}
}

func (t *table) stateSafeguards(host *fact.Subject, view View) {
	if view.Sandbox != Unseen {
		root := fact.DefaultedAt(t.root.at)
		host.Add(&fact.Safeguard{Origin: root, Name: fact.ReadOnlyRoot, On: t.root.isReadOnly()})
		if view.Privileged {
			root = fact.StatedAt(t.byTarget["/sys"].at)
		}
		host.Add(&fact.Safeguard{Origin: root, Name: fact.Unprivileged, On: !view.Privileged})
	}
	for _, target := range []string{"/run/secrets/kubernetes.io/serviceaccount", "/var/run/secrets/kubernetes.io/serviceaccount"} {
		if token, isMounted := t.byTarget[target]; isMounted {
			host.Add(&fact.Safeguard{Origin: fact.StatedAt(token.at), Name: fact.NoClusterToken})
		}
	}
}

// handedOver returns the mounts that come from outside, leaving out those that a later one covers.
func (t *table) handedOver(view View) []*fact.Mount {
	var handed []*fact.Mount
	for _, each := range t.entries {
		from := t.sourceOf(each, view)
		if from == "" || t.byTarget[each.target].at != each.at {
			continue
		}
		mount := &fact.Mount{Origin: fact.StatedAt(each.at), From: from, Target: each.target, Access: fact.Write}
		if each.isReadOnly() {
			mount.Access = fact.Read
		}
		// The first mount past the limit on facts has it reported.
		if handed = append(handed, mount); len(handed) > analyzers.MaxFacts {
			break
		}
	}
	return handed
}

// markCheckout spells one source as a policy does: the mount that holds the working directory, or else the first named like a workspace.
func markCheckout(handed []*fact.Mount, workDir string) {
	candidates := slices.DeleteFunc(slices.Clone(handed), func(mount *fact.Mount) bool {
		class := knowledge.ClassifyMount(mount).Class
		return class != knowledge.OrdinaryMount && class != knowledge.OutsideMount || mount.From.IsVolume() && !knowledge.IsCheckoutMount(mount)
	})
	i := slices.IndexFunc(candidates, func(mount *fact.Mount) bool {
		return mount.Access == fact.Write && fact.Path(workDir).Within(fact.Path(mount.Target))
	})
	if i < 0 {
		i = slices.IndexFunc(candidates, knowledge.IsCheckoutMount)
	}
	if i >= 0 {
		candidates[i].From = fact.Checkout
	}
}
