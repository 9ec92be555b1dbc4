package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

func dockerFixes() *container.Fixes {
	return &container.Fixes{
		User:        remedy.SetUserOtherThanRoot.With(`user = "10001"`),
		Image:       remedy.Pin.With("name:tag@sha256:DIGEST"),
		Capability:  remedy.RemoveItFrom.With("capabilities"),
		Port:        remedy.SetIn.With(`ip = "127.0.0.1"`, "ports"),
		HostGateway: remedy.ProxyHostServiceNotIn.With("host"),
		Guards: map[fact.GuardName]*fact.Fix{
			fact.Unprivileged:        remedy.Remove.With("privileged = true"),
			fact.ReadOnlyRoot:        remedy.SetWithScratchSpace.With("read_only = true", `tmpfs = { "/tmp" = "rw" }`),
			fact.DroppedCapabilities: remedy.Add.With(`capabilities { drop = ["ALL"] }`),
			fact.NoNewPrivileges:     remedy.AddTo.With("no-new-privileges:true", "security_opts"),
			fact.Seccomp:             remedy.NameProfileIn.With("security_opts"),
			fact.AppArmor:            remedy.NameProfileIn.With("security_opts"),
			fact.ResourceLimits:      remedy.SetEither.With("memory", "cpus"),
			fact.EgressDenied:        remedy.CreateBehindProxy,
		},
	}
}

// readContainer reads a docker_container of the kreuzwerker/docker provider.
func (s *stack) readContainer(r *plan.Resource) {
	if !s.Afford(r.At, workloadSteps) {
		return
	}
	w := container.Workload{Subject: s.ctx.Declare(subjectOf(r)), Dir: s.Dir, Fixes: dockerFixes()}
	s.keep(w.Subject, r)
	w.Copies = s.readImage(w, r.Get("image"))
	if name := r.Get("name"); name.IsCertain() {
		w.NamedFor(name.Text(), name.Origin())
	}
	each := func(values *plan.Value, read func(string, fact.Origin)) {
		for _, value := range values.Items() {
			read(value.Text(), originIn(values, value))
		}
	}
	each(r.Get("user"), w.User)
	each(r.Get("security_opts"), w.SecurityOption)
	each(r.Get("capabilities", "add"), w.AddCapabilities)
	each(r.Get("capabilities", "drop"), w.DropCapabilities)
	each(r.Get("device_cgroup_rules"), w.DeviceRule)
	readSwitch(w, r.Get("privileged"), fact.Unprivileged, false)
	readSwitch(w, r.Get("read_only"), fact.ReadOnlyRoot, true)
	for _, namespace := range []struct {
		key   string
		guard fact.GuardName
	}{{"pid_mode", fact.PrivatePIDs}, {"ipc_mode", fact.PrivateIPC}, {"userns_mode", fact.PrivateUsers}, {"cgroupns_mode", fact.PrivateCgroups}} {
		w.Namespace(namespace.guard, r.Get(namespace.key).Text(), r.Get(namespace.key).Origin())
	}
	if limit := cmp.Or(r.Get("memory"), r.Get("cpus"), r.Get("cpu_quota")); container.IsLimit(limit.Text()) {
		w.Guard(fact.ResourceLimits, true, limit.Origin())
	}
	s.readMounts(w, r)
	s.readNetwork(w, r)
	for _, entry := range r.Get("env").Items() {
		name, text, _ := strings.Cut(entry.Text(), "=")
		s.variable(w.Subject, name, cmp.Or(text, unknownText(entry)), entry)
	}
	w.Runner(s.ctx, fact.PhaseGuest).Start(words(r.Get("entrypoint")), words(r.Get("command")))
	s.readWorkspace(w, r.Body())
	s.Qualify(w.Subject)
	w.Defaults(r.At)
}

func unknownText(value *plan.Value) string {
	if value.IsUnknown() {
		return value.Text()
	}
	return ""
}

// originIn puts an item on its own line where that is in the list, and else on the argument that takes the list.
func originIn(list, item *plan.Value) fact.Origin {
	if key := list.Position(); item == list || item.At.Path != key.Path || item.At.Line < key.Line {
		return list.Origin()
	}
	return item.Origin()
}

// readImage follows an image to the docker_image that pulls or builds it, and returns what the build copies in.
func (s *stack) readImage(w container.Workload, image *plan.Value) map[string]string {
	made := s.named(image, "docker_image")
	if len(made) == 0 {
		if image.Present() {
			w.Image(image.Text(), image.Origin())
		}
		return nil
	}
	name, settings := made[0].Get("name"), made[0].Get("build")
	if settings == nil {
		w.Image(name.Text(), name.Origin())
		return nil
	}
	if name.IsCertain() {
		w.NamedFor(name.Text(), name.Origin())
	}
	context := cmp.Or(settings.Get("context"), settings.Get("path"))
	build := dockerfile.Build{Context: s.Locate(context), Target: settings.Get("target").Text(), Args: map[string]string{}, From: settings.Origin()}
	if build.Context == "" {
		w.Subject.Add(&fact.Problem{Origin: settings.Origin(), Kind: fact.Unknown, Reason: flaw.RemoteBuildContext})
		return nil
	}
	build.File = path.Join(build.Context, cmp.Or(settings.Get("dockerfile").Text(), "Dockerfile"))
	if beside := s.Locate(settings.Get("dockerfile")); !s.ctx.Exists(build.File) && beside != "" {
		build.File = beside
	}
	for _, argument := range cmp.Or(settings.Get("build_args"), settings.Get("build_arg")).Members() {
		if _, isSecret := s.ctx.Secrets.Assess(w.Subject, argument.Key, argument.Text(), argument.Origin()); !isSecret {
			build.Args[argument.Key] = argument.Text()
		}
	}
	return dockerfile.Read(s.ctx, w.Subject, build).Copies
}

func (s *stack) readMounts(w container.Workload, r *plan.Resource) {
	for _, volume := range r.Get("volumes").Items() {
		mount := container.MountSpec{Kind: container.Bind, Target: volume.Get("container_path").Text(), ReadOnly: volume.Get("read_only").True()}
		source := volume.Get("host_path")
		if source.IsEmpty() {
			mount.Kind, source = container.NamedVolume, volume.Get("volume_name")
		}
		if other := volume.Get("from_container"); other.Present() {
			w.Unknown(flaw.ComputedContainerFlags.With("from_container"), other.Origin())
		}
		s.mount(w, mount, source, volume)
	}
	for _, entry := range r.Get("mounts").Items() {
		mount := container.MountSpec{Kind: container.MountKind(entry.Get("type").Text()), Target: entry.Get("target").Text(), ReadOnly: entry.Get("read_only").True()}
		s.mount(w, mount, entry.Get("source"), entry)
	}
	for _, device := range r.Get("devices").Items() {
		w.Device(device.Get("host_path").Text(), device.Origin())
	}
}

func (s *stack) mount(w container.Workload, mount container.MountSpec, source, block *plan.Value) {
	if !s.Afford(block.At, factSteps) {
		return
	}
	mount.Source = source.Text()
	origin := block.Origin()
	for _, volume := range s.named(source, "docker_volume") {
		mount.Source = cmp.Or(volume.Get("name").Text(), volume.Name)
		mount = mount.WithDriver(volume.Get("driver_opts", "device").Text(), volume.Get("driver_opts", "o").Text())
		source = cmp.Or(volume.Get("name"), source)
	}
	if mount.Kind == container.Bind && block.Get("host_path").Present() {
		origin = block.Get("host_path").Origin()
	}
	w.Mount(mount, origin.WithFix(remedy.RemoveThis.With("block")))
	if mount.Kind == container.NamedVolume && !mount.ReadOnly {
		s.readSharedVolume(w, source, origin)
	}
}

func (s *stack) readNetwork(w container.Workload, r *plan.Resource) {
	for _, host := range r.Get("host").Items() {
		w.ExtraHost(":"+host.Get("ip").Text(), host.Origin())
	}
	for _, port := range r.Get("ports").Items() {
		w.Listen(port.Get("ip").Text(), cmp.Or(port.Get("external"), port.Get("internal")).Text(), port.Origin())
	}
	mode, joined := r.Get("network_mode"), r.Get("networks_advanced")
	isInternal := func(name *plan.Value) bool {
		networks := s.named(name, "docker_network")
		return len(networks) == 1 && networks[0].Get("internal").True() && networks[0].Get("internal").IsCertain()
	}
	isRouted := func(entry *plan.Value) bool { return !isInternal(entry.Get("name")) }
	switch hasRoute := slices.ContainsFunc(joined.Items(), isRouted); {
	case isInternal(mode) && !hasRoute:
		w.Enclose(mode.Origin())
	case joined.IsCertain() && !hasRoute && len(joined.Items()) > 0 && (mode.IsEmpty() || mode.Text() == "bridge"):
		w.Enclose(joined.Origin())
	case mode.Present() && len(s.named(mode, "docker_network")) == 0:
		w.Network(mode.Text(), mode.Origin())
	}
}
