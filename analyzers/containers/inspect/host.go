package inspect

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

func (d described) readPrivileges() {
	privileged := d.host.Get("Privileged")
	if privileged.True() {
		d.Guard(fact.Unprivileged, false, privileged.Origin())
	}
	if readOnly := d.host.Get("ReadonlyRootfs"); readOnly.True() {
		d.Guard(fact.ReadOnlyRoot, true, readOnly.Origin())
	}
	d.readCapabilities(privileged.True())
	// Docker switches labels off itself for a container that is privileged or has these namespaces of the host.
	isUnlabelled := privileged.True() || d.host.Get("PidMode").Text() == "host" || d.host.Get("IpcMode").Text() == "host"
	for _, option := range slices.Concat(d.flagValues("--security-opt", "unmask="), d.host.Get("SecurityOpt").Items()) {
		if text := strings.TrimPrefix(option.Text(), "--security-opt="); text != "label=disable" || !isUnlabelled {
			d.SecurityOption(text, option.Origin())
		}
	}
	if masked := d.host.Get("MaskedPaths"); masked.Is(doc.List) && len(masked.Items()) == 0 && !privileged.True() {
		d.Guard(fact.MaskedSystemPaths, false, masked.Origin())
	}
	for _, key := range []string{"Memory", "NanoCpus", "CpuQuota", "PidsLimit"} {
		const podmanPids = 2048 // Podman sets this limit unasked.
		if limit, _ := d.host.Get(key).Int(); limit > 0 && limit != podmanPids {
			d.Guard(fact.ResourceLimits, true, d.host.Get(key).Origin())
		}
	}
}

// readCapabilities prefers Podman's final set, because Podman spells `--cap-drop ALL` out name by name.
func (d described) readCapabilities(isPrivileged bool) {
	if bounding := d.root.Get("BoundingCaps"); bounding != nil && !isPrivileged {
		d.BoundingSet(bounding.Items(), bounding.Origin())
		return
	}
	for _, added := range d.host.Get("CapAdd").Items() {
		d.AddCapabilities(added.Text(), added.Origin())
	}
	for _, dropped := range d.host.Get("CapDrop").Items() {
		d.DropCapabilities(dropped.Text(), dropped.Origin())
	}
}

// flagValues finds a flag in the command line that Podman records, for the settings that its other fields lose.
func (d described) flagValues(flag, prefix string) []*doc.Node {
	var values []*doc.Node
	words := d.root.Get("Config", "CreateCommand").Items()
	for i, word := range words {
		if strings.HasPrefix(word.Text(), flag+"="+prefix) || i > 0 && words[i-1].Text() == flag && strings.HasPrefix(word.Text(), prefix) {
			values = append(values, word)
		}
	}
	return values
}

var namespaces = []struct {
	key, flag string
	guard     fact.GuardName
}{
	{"PidMode", "--pid", fact.PrivatePIDs},
	{"IpcMode", "--ipc", fact.PrivateIPC},
	{"UsernsMode", "--userns", fact.PrivateUsers},
	{"CgroupnsMode", "--cgroupns", fact.PrivateCgroups},
}

func (d described) readNamespaces() {
	for _, namespace := range namespaces {
		if mode := d.host.Get(namespace.key); mode.Text() != "" {
			d.Namespace(namespace.guard, mode.Text(), mode.Origin())
		} else if shared := d.flagValues(namespace.flag, "host"); len(shared) > 0 && namespace.guard != fact.PrivateUsers { // Podman's default
			d.Namespace(namespace.guard, "host", shared[0].Origin())
		}
	}
}

func (d described) readNetwork() {
	mode, networks := d.host.Get("NetworkMode"), d.root.Get("NetworkSettings", "Networks").Members()
	// A running container on an internal network has an address and no gateway.
	hasRoute := func(network *doc.Node) bool {
		return network.Get("IPAddress").Text() == "" || network.Get("Gateway") == nil || network.Get("Gateway").Text()+network.Get("IPv6Gateway").Text() != ""
	}
	if len(networks) > 0 && !slices.ContainsFunc(networks, hasRoute) {
		origin := networks[0].Origin()
		if slices.ContainsFunc(networks, d.mayBeOverlay) {
			origin.State = fact.Unresolved
			d.Guard(fact.EgressDenied, true, origin)
		} else {
			d.Enclose(origin)
		}
	} else if mode.Present() {
		d.Network(mode.Text(), mode.Origin())
	}
	if i := slices.IndexFunc(networks, func(network *doc.Node) bool { return network.Get("IPv6Gateway").Text() != "" }); i >= 0 {
		d.Subject.Add(&fact.IPv6Network{Origin: networks[i].OriginOf("IPv6Gateway")})
	}
	if all := d.host.Get("PublishAllPorts"); all.True() {
		d.Listen("", "every exposed port", all.Origin())
	}
	if d.Subject.Guard(fact.EgressDenied) == nil {
		d.Guard(fact.EgressDenied, false, fact.DefaultedAt(d.host.Nearest("NetworkMode").Position()))
	}
	for _, entry := range d.host.Get("ExtraHosts").Items() {
		d.ExtraHost(entry.Text(), entry.Origin())
	}
	for _, port := range d.host.Get("PortBindings").Members() {
		for _, binding := range port.Items() {
			number, _, _ := strings.Cut(port.Key, "/")
			if published := binding.Get("HostPort").Text(); published != "" {
				number = published
			}
			d.Listen(binding.Get("HostIp").Text(), number, binding.Nearest("HostIp").Origin())
		}
	}
}

// mayBeOverlay recognises a swarm's network, which shows no gateway and has a way out through a bridge that is not listed.
// A swarm assigns the address as a user may on any network, so nothing more is certain.
func (d described) mayBeOverlay(network *doc.Node) bool {
	return network.Get("IPAMConfig", "IPv4Address").Text() != "" || d.root.Get("Config", "Labels", "com.docker.swarm.task.id") != nil
}

// readMounts takes each target once: as it was asked for if that is recorded, else as it was made.
func (d described) readMounts() {
	seen := map[string]bool{}
	state := func(spec container.MountSpec, at *doc.Node) {
		if spec.Source = container.HostSource(spec.Source); !seen[spec.Target] {
			seen[spec.Target] = true
			d.Mount(spec, at.Origin().WithFix(remedy.CreateWithoutMount))
		}
	}
	if root := d.root.Get("Rootfs"); root.Text() != "" {
		state(container.MountSpec{Kind: container.Bind, Source: root.Text(), Target: "/", ReadOnly: d.host.Get("ReadonlyRootfs").True()}, root)
	}
	for _, rule := range d.host.Get("DeviceCgroupRules").Items() {
		d.DeviceRule(rule.Text(), rule.Origin())
	}
	for _, bind := range d.host.Get("Binds").Items() {
		state(container.ParseVolume(bind.Text()), bind)
	}
	for _, mount := range d.host.Get("Mounts").Items() {
		spec := container.MountSpec{
			Kind: container.MountKind(mount.Get("Type").Text()), Source: mount.Get("Source").Text(),
			Target: mount.Get("Target").Text(), ReadOnly: mount.Get("ReadOnly").True(),
		}
		driver := mount.Get("VolumeOptions", "DriverConfig", "Options")
		state(spec.WithDriver(driver.Get("device").Text(), driver.Get("o").Text()), mount.Nearest("Source"))
	}
	for _, mount := range d.root.Get("Mounts").Items() {
		kind, source := container.MountKind(mount.Get("Type").Text()), mount.Nearest("Source")
		if kind == container.NamedVolume {
			source = mount.Nearest("Name")
		}
		state(container.MountSpec{Kind: kind, Source: source.Text(), Target: mount.Get("Destination").Text(), ReadOnly: mount.Get("RW").False()}, source)
	}
	for _, device := range d.host.Get("Devices").Items() {
		fields := []string{device.Get("PathOnHost").Text(), device.Get("PathInContainer").Text(), device.Get("CgroupPermissions").Text()}
		d.Device(strings.Join(fields, ":"), device.Nearest("PathOnHost").Origin())
	}
}
