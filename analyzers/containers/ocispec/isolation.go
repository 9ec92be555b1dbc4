package ocispec

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// neededNamespaces leave out the user and cgroup ones, which engines omit unasked.
var neededNamespaces = []struct {
	kind  string
	guard fact.GuardName
}{{"pid", fact.PrivatePIDs}, {"ipc", fact.PrivateIPC}, {"network", fact.PrivateNetwork}}

func (b bundle) readNamespaces() {
	listed := b.linux.Get("namespaces").Items()
	for _, needed := range neededNamespaces {
		i := slices.IndexFunc(listed, func(entry *doc.Node) bool { return entry.Get("type").Text() == needed.kind })
		if i < 0 {
			b.Guard(needed.guard, false, b.root.Nearest("linux", "namespaces").Origin())
			continue
		}
		joined := listed[i].Get("path").Text()
		b.Namespace(needed.guard, "ns:"+joined, listed[i].Nearest("path").Origin())
		if needed.guard == fact.PrivateNetwork && joined == "" && !b.mayGetNetwork() {
			b.Enclose(listed[i].Origin())
		}
	}
}

// mayGetNetwork reports whether a hook or an engine may connect a new namespace, which starts with loopback alone.
func (b bundle) mayGetNetwork() bool {
	hasResolver := slices.ContainsFunc(b.root.Get("mounts").Items(), func(mount *doc.Node) bool { return mount.Get("destination").Text() == "/etc/resolv.conf" })
	return hasResolver || len(b.root.Get("hooks").Members())+len(b.linux.Get("netDevices").Members()) > 0
}

// engineDirs hold the files that an engine makes for one container, such as its hosts file.
var engineDirs = []string{"-containers/", "/docker/containers/", "/io.containerd.", "/kubelet/pods/", "/nerdctl/"}

func (b bundle) readMounts() {
	if root := b.root.Get("root", "path"); root.Text() == "/" {
		b.Mount(container.MountSpec{Kind: container.Bind, Source: "/", Target: "/", ReadOnly: b.root.Get("root", "readonly").True()}, root.Origin())
	}
	for _, mount := range b.root.Get("mounts").Items() {
		options, source := mount.Get("options").Texts(), mount.Get("source").Text()
		spec := container.MountSpec{Target: mount.Get("destination").Text()}
		for _, option := range options {
			spec.ReadOnly = option == "ro" || option == "rro" || spec.ReadOnly && option != "rw"
		}
		isBind := mount.Get("type").Text() == "bind" || slices.Contains(options, "bind") || slices.Contains(options, "rbind")
		isEngines := has.Any(path.Dir(source), engineDirs...)
		switch {
		case isBind && path.Base(source) == "_data" && path.Base(path.Dir(path.Dir(source))) == "volumes":
			spec.Kind, spec.Source = container.NamedVolume, path.Base(path.Dir(source))
		case isBind && !isEngines, !isBind && strings.HasPrefix(source, "/dev/"):
			spec.Kind, spec.Source = container.Bind, container.HostSource(source)
		}
		b.Mount(spec, mount.Nearest("source").Origin().WithFix(remedy.RemoveEntryOf.With("mounts")))
	}
}
