// Package ocispec reads the config.json of an OCI runtime bundle. A runtime
// adds no protection of its own, so whatever the file leaves out is off.
//
// Checked against the runtime specification 1.2, runc 1.1 and Podman 4.3.
package ocispec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Format reads one bundle's configuration.
func Format() analyzers.Format {
	return analyzers.Format{Name: "oci-runtime", Candidates: []string{"*.json"}, Cues: []string{"ociVersion"}, Sniff: sniff, Analyze: analyze}
}

// sniff tells the configuration from a container's state, and from the schema of either.
func sniff(text string) bool {
	_, after, found := strings.Cut(text, `"ociVersion"`)
	return found && strings.HasPrefix(strings.TrimLeft(after, ": \t\n"), `"`) && strings.Contains(text, `"process"`) && strings.HasPrefix(strings.TrimSpace(text), "{")
}

var fixes = &container.Fixes{
	User:       remedy.SetProcessUser,
	Capability: remedy.RemoveFromEachList.With("process.capabilities"),
	Guards: map[fact.GuardName]*fact.Fix{
		fact.Unprivileged:        remedy.DenyDevicesAndCapabilities,
		fact.ReadOnlyRoot:        remedy.SetTo.With("root.readonly", "true"),
		fact.DroppedCapabilities: remedy.EmptyEachList.With("process.capabilities"),
		fact.NoNewPrivileges:     remedy.SetTo.With("process.noNewPrivileges", "true"),
		fact.Seccomp:             remedy.AddRefusingSeccomp,
		fact.MaskedSystemPaths:   remedy.RestoreMaskedPaths,
		fact.PrivatePIDs:         remedy.AddTo.With(`{"type": "pid"}`, "linux.namespaces"),
		fact.PrivateIPC:          remedy.AddTo.With(`{"type": "ipc"}`, "linux.namespaces"),
		fact.PrivateNetwork:      remedy.AddTo.With(`{"type": "network"}`, "linux.namespaces"),
		fact.ResourceLimits:      remedy.SetBothIn.With("memory.limit", "pids.limit", "linux.resources"),
	},
}

type bundle struct {
	container.Workload
	root, process, linux *doc.Node
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	root := ctx.Parse(file, doc.JSON).Root()
	if root.Get("ociVersion") == nil {
		return
	}
	name := cmp.Or(root.Get("annotations", "io.kubernetes.cri.container-name").Text(), root.Get("hostname").Text(), "unnamed")
	subject := ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: name, Label: "OCI container " + name, At: root.At})
	if root.Get("linux") == nil && (root.Get("windows") != nil || root.Get("solaris") != nil) {
		subject.Add(&fact.Problem{Origin: root.Origin(), Kind: fact.Unknown, Confining: true, Reason: flaw.NotLinuxContainer})
		return
	}
	b := bundle{Workload: container.Workload{Subject: subject, Dir: file.Dir(), Fixes: fixes}, root: root, process: root.Get("process"), linux: root.Get("linux")}
	b.NamedFor(root.Get("annotations", "io.kubernetes.cri.image-name").Text(), root.OriginOf("annotations"))
	b.User(cmp.Or(b.process.Get("user", "uid").Text(), "0"), root.OriginOf("process", "user", "uid"))
	b.Guard(fact.NoNewPrivileges, b.process.Get("noNewPrivileges").True(), root.OriginOf("process", "noNewPrivileges"))
	b.Guard(fact.ReadOnlyRoot, root.Get("root", "readonly").True(), root.OriginOf("root", "readonly"))
	b.readConfinement()
	b.readNamespaces()
	b.readMounts()
	b.Environment(ctx, b.process.Get("env"))
	b.Runner(ctx, fact.PhaseGuest).Exec(analyzers.Words(b.process.Get("args").Items()...))
	b.Defaults(root.Nearest("linux").Position())
}

func (b bundle) readConfinement() {
	for _, keys := range [][]string{{"memory", "limit"}, {"cpu", "quota"}, {"pids", "limit"}} {
		if limit, _ := b.linux.Get("resources").Get(keys...).Int(); limit > 0 {
			b.Guard(fact.ResourceLimits, true, b.linux.Get("resources").OriginOf(keys...))
		}
	}
	held := b.capabilities()
	// An engine writes `--privileged` as every device with every capability, and the rest follows from it.
	if rule := b.allDevices(); rule != nil && slices.ContainsFunc(held, func(each *doc.Node) bool { return each.Text() == "CAP_SYS_ADMIN" }) {
		b.Guard(fact.Unprivileged, false, rule.Nearest("allow").Origin())
		return
	}
	b.BoundingSet(held, b.root.OriginOf("process", "capabilities"))
	seccomp := b.linux.Get("seccomp")
	action := seccomp.Get("defaultAction").Text()
	filters := seccomp.Present() && (action != "SCMP_ACT_ALLOW" && action != "SCMP_ACT_LOG" || len(seccomp.Get("syscalls").Items()) > 0)
	if guard := b.Guard(fact.Seccomp, filters, b.root.OriginOf("linux", "seccomp", "defaultAction")); filters {
		container.JudgeSeccomp(b.Subject, guard, seccomp)
	}
	b.Guard(fact.MaskedSystemPaths, len(b.linux.Get("maskedPaths").Items()) > 0, b.root.OriginOf("linux", "maskedPaths"))
	if profile := b.process.Get("apparmorProfile"); profile.Text() != "" {
		b.SecurityOption("apparmor="+profile.Text(), profile.Origin())
	}
	for _, device := range b.linux.Get("devices").Items() {
		b.Device(device.Get("path").Text(), device.Nearest("path").Origin())
	}
}

// capabilities returns each one that any set holds, once.
func (b bundle) capabilities() []*doc.Node {
	var held []*doc.Node
	seen := map[string]bool{}
	for _, set := range b.process.Get("capabilities").Members() {
		for _, each := range set.Items() {
			if !seen[each.Text()] {
				seen[each.Text()], held = true, append(held, each)
			}
		}
	}
	return held
}

// allDevices returns the rule that opens every device, unless a later one closes them again.
func (b bundle) allDevices() *doc.Node {
	for _, rule := range slices.Backward(b.linux.Get("resources", "devices").Items()) {
		if major, _ := rule.Get("major").Int(); major <= 0 && cmp.Or(rule.Get("type").Text(), "a") == "a" {
			if rule.Get("allow").True() {
				return rule
			}
			break
		}
	}
	return nil
}
