package compose

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

func (s *service) readMounts() {
	s.readVolumes(s.node, nil, map[*doc.Node]bool{})
	for _, scratch := range s.node.Get("tmpfs").Items() {
		target, _, _ := strings.Cut(scratch.Text(), ":")
		s.Mount(container.MountSpec{Target: target}, scratch.Origin())
	}
	for _, device := range s.node.Get("devices").Items() {
		long := strings.Join([]string{device.Get("source").Text(), device.Get("target").Text(), device.Get("permissions").Text()}, ":")
		s.Device(cmp.Or(device.Text(), long), s.origin(device))
	}
	if socket := s.node.Get("use_api_socket"); socket.True() {
		s.EngineSocket(socket.Origin().WithFix(remedy.Remove.With("use_api_socket")))
	}
	for _, entry := range s.node.Get("configs").Items() {
		s.readFile(entry, "configs", "/")
	}
	for _, entry := range s.node.Get("secrets").Items() {
		s.readFile(entry, "secrets", "/run/secrets")
	}
}

// readVolumes states the volumes of a service. borrowed is the "volumes_from" entry that leads to it, if any.
func (s *service) readVolumes(owner, borrowed *doc.Node, seen map[*doc.Node]bool) {
	seen[owner] = true
	for _, entry := range owner.Get("volumes").Items() {
		spec, dir, origin := s.volume(entry)
		if borrowed != nil {
			spec.ReadOnly = spec.ReadOnly || strings.HasSuffix(borrowed.Text(), ":ro")
			origin.Via = []fact.Related{{Position: origin.At, Label: "the volume of service " + owner.Key}}
			origin.At = borrowed.At
		}
		s.mountFrom(dir, spec, origin)
	}
	for _, entry := range owner.Get("volumes_from").Items() {
		name, _, _ := strings.Cut(strings.TrimPrefix(entry.Text(), "service:"), ":")
		if lender := s.definition("services", name); lender == nil {
			s.Unknown(flaw.MountsFromElsewhere.With(entry.Text()), entry.Origin())
		} else if !seen[lender] && s.afford(len(lender.Get("volumes").Items()), entry.At) {
			s.readVolumes(lender, cmp.Or(borrowed, entry), seen)
		}
	}
}

// volume returns a volume entry, with the directory at which its source starts.
func (s *service) volume(entry *doc.Node) (container.MountSpec, string, fact.Origin) {
	spec, stating := container.ParseVolume(entry.Text()), entry
	if entry.Is(doc.Map) {
		stating = entry.Nearest("source")
		spec = container.MountSpec{Source: stating.Text(), Target: entry.Get("target").Text(), ReadOnly: entry.Get("read_only").True()}
		spec.Kind = cmp.Or(container.MountKind(entry.Get("type").Text()), container.KindOf(spec.Source))
	}
	dir, origin := s.dirOf(stating), s.origin(stating)
	options := s.definition("volumes", spec.Source).Get("driver_opts")
	if device := options.Get("device"); spec.Kind == container.NamedVolume && device.Present() {
		origin.Via = []fact.Related{{Position: device.Position(), Label: "the volume's device"}}
		return spec.WithDriver(device.Text(), options.Get("o").Text()), s.dirOf(device), origin
	}
	return spec, dir, origin
}

func (s *service) mountFrom(dir string, spec container.MountSpec, origin fact.Origin) {
	workload := s.Workload
	workload.Dir = dir
	workload.Mount(spec, origin)
}

// readFile reads a service's use of a config or a secret, both of which are mounted read-only.
func (s *service) readFile(entry *doc.Node, section, home string) {
	name := cmp.Or(entry.Get("source"), entry).Text()
	definition := s.definition(section, name)
	origin := entry.Origin()
	if definition != nil {
		origin.Via = []fact.Related{{Position: definition.Position(), Label: "defined here"}}
	}
	if file := definition.Get("file"); file.Present() {
		target := cmp.Or(entry.Get("target").Text(), name)
		if !path.IsAbs(target) {
			target = path.Join(home, target)
		}
		s.mountFrom(s.dirOf(file), container.MountSpec{Kind: container.Bind, Source: file.Text(), Target: target, ReadOnly: true}, origin)
	}
	switch from := definition.Get("environment"); {
	case from.Present():
		s.Subject.Add(&fact.Variable{Origin: origin, Name: from.Text(), Supply: fact.Inherited})
	case section == "secrets" && definition.Get("file").Present():
		s.Subject.Add(&fact.Variable{Origin: origin, Name: name, Supply: fact.FromFile, From: definition.Get("file").Text()})
	case section == "secrets":
		s.Subject.Add(&fact.Variable{Origin: origin, Name: name, Supply: fact.FromStore})
	}
}
