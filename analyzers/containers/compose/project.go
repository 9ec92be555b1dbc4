package compose

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A project is a merged tree, and the services of it that are audited.
type project struct {
	*loader
	// defined holds the entries of the top-level sections, by section and name.
	defined  map[[2]string]*doc.Node
	services []*service
	// lacksBase marks a layer that cannot be started by itself.
	lacksBase bool
}

// A service is one workload of a project.
type service struct {
	*project
	container.Workload
	node *doc.Node
	// base is the image that it runs or is built from.
	base string
	// named is as in dockerfile.Image.
	named []shell.Word
	// networks are those that it joins. A service with a route out through one of them is routed.
	networks []string
	routed   bool
}

func newProject(l *loader, root *doc.Node) *project {
	p := &project{loader: l, defined: map[[2]string]*doc.Node{}}
	for _, section := range root.Members() {
		for _, entry := range section.Members() {
			p.defined[[2]string{section.Key, entry.Key}] = entry
		}
	}
	return p
}

func (p *project) definition(section, name string) *doc.Node {
	return p.defined[[2]string{section, name}]
}

// ReadAs reads files as "docker compose -f" does, and claims them. The facts of
// the named service go to the guest, and the other services get subjects of their own.
func ReadAs(ctx *analyzers.Context, files []*analyzers.File, name string, guest *fact.Subject) (dockerfile.Image, bool) {
	l := newLoader(ctx, files[0])
	root := l.files(files, l.place(files[0].Dir(), nil))
	p := newProject(l, root)
	for _, file := range files {
		ctx.Sources.Claim(file.Path)
	}
	var chosen *service
	for _, node := range root.Get("services").Members() {
		if node.Key == name {
			chosen = p.add(node, guest)
		} else {
			p.declare(node.Key)
		}
	}
	p.read()
	if chosen == nil {
		return dockerfile.Image{}, false
	}
	return dockerfile.Image{Copies: chosen.Copies, Base: chosen.base}, true
}

func (p *project) declare(name string) {
	if node := p.definition("services", name); node.Is(doc.Map) {
		p.add(node, p.ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: name, Label: "compose service " + name, At: node.Position()}))
	} else if node.Present() {
		p.refuse(node, flaw.ServiceNotMapping.With(name))
	}
}

func (p *project) add(node *doc.Node, subject *fact.Subject) *service {
	added := &service{project: p, node: node, Workload: container.Workload{Subject: subject, Dir: p.dirOf(node), Fixes: fixes}}
	p.services = append(p.services, added)
	return added
}

func (p *project) read() {
	for _, each := range p.services {
		each.read()
	}
	for _, each := range p.services {
		each.readProxies()
		// What a lone fragment leaves out may well be set in the file that it is meant for.
		if !isFragment(each.node) && !p.lacksBase {
			each.Defaults(each.node.Position())
		}
	}
}

func (p *project) dirOf(value *doc.Node) string { return p.dirs[value.At.Path] }

// origin is that of a value, with the env file's lines that it drew on.
func (p *project) origin(value *doc.Node) fact.Origin {
	origin := value.Origin()
	origin.Via, origin.Condition = p.definitions[value], p.conditions[value]
	return origin
}

var fixes = &container.Fixes{
	User:        remedy.SetUserOtherThanRoot.With(`user: "10001"`),
	Image:       remedy.Pin.With("image: name:tag@sha256:DIGEST"),
	Capability:  remedy.RemoveItFrom.With("cap_add"),
	Port:        remedy.PublishOnLoopback.With(`"127.0.0.1:HOST_PORT:PORT"`),
	HostGateway: remedy.ProxyHostServiceNotIn.With("extra_hosts"),
	Guards: map[fact.GuardName]*fact.Fix{
		fact.Unprivileged:        remedy.Remove.With("privileged: true"),
		fact.ReadOnlyRoot:        remedy.SetWithScratchSpace.With("read_only: true", "tmpfs: [/tmp]"),
		fact.DroppedCapabilities: remedy.Set.With("cap_drop: [ALL]"),
		fact.NoNewPrivileges:     remedy.AddTo.With("no-new-privileges:true", "security_opt"),
		fact.Seccomp:             remedy.NameProfileIn.With("security_opt"),
		fact.AppArmor:            remedy.NameProfileIn.With("security_opt"),
		fact.SELinux:             remedy.RelabelVolumes,
		fact.MaskedSystemPaths:   remedy.RemoveItFrom.With("security_opt"),
		fact.PrivatePIDs:         remedy.Remove.With("pid: host"),
		fact.PrivateIPC:          remedy.Remove.With("ipc: host"),
		fact.PrivateUsers:        remedy.Remove.With("userns_mode: host"),
		fact.PrivateCgroups:      remedy.Remove.With("cgroup: host"),
		fact.PrivateNetwork:      remedy.LeaveHostNetwork,
		fact.ResourceLimits:      remedy.SetThree.With("mem_limit", "cpus", "pids_limit"),
		fact.EgressDenied:        remedy.JoinOnlyInternalNetworks,
	},
}
