package compose

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// maxProxyFiles bounds the files of one mounted directory that are tried as a proxy's configuration.
const maxProxyFiles = 32

// readProxies gives an enclosed guest the rules of each proxy that joins it to the outside.
func (s *service) readProxies() {
	if !s.isEnclosed() || !isProxied(s.Subject) {
		return
	}
	own := slices.Sorted(slices.Values(s.networks))
	isShared := func(network string) bool {
		_, found := slices.BinarySearch(own, network)
		return found
	}
	for _, sidecar := range s.services {
		if sidecar.routed && s.afford(len(sidecar.Subject.Facts)+len(sidecar.networks), s.node.At) && slices.ContainsFunc(sidecar.networks, isShared) {
			for _, name := range sidecar.checkoutFiles() {
				s.readProxy(name)
			}
		}
	}
}

// isProxied tells a guest, or a service that is pointed at a proxy, from the database beside it.
func isProxied(subject *fact.Subject) bool {
	namesProxy := func(variable *fact.Variable) bool { return strings.EqualFold(variable.Name, "HTTPS_PROXY") }
	return container.ShowsAgent(subject) || slices.ContainsFunc(fact.All[fact.Variable](subject), namesProxy)
}

// checkoutFiles returns the files that a service mounts or copies from the checkout, other than the whole of it.
func (s *service) checkoutFiles() []string {
	var sources, names []string
	for mount := range fact.Of[fact.Mount](s.Subject) {
		if name, inCheckout := mount.From.InCheckout(); inCheckout {
			sources = append(sources, name)
		}
	}
	for _, name := range s.Copies {
		sources = append(sources, name)
	}
	for _, source := range sources {
		if listed, err := fs.ReadDir(s.ctx.Tree, source); err != nil {
			names = append(names, source)
		} else if source != "." {
			for _, entry := range listed[:min(len(listed), maxProxyFiles)] {
				names = append(names, path.Join(source, entry.Name()))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// readProxy reads a file into the guest if its format makes it an egress filter.
func (s *service) readProxy(name string) {
	for _, format := range s.ctx.Sources.Recognise(name) {
		if !s.affordFile(name, s.node.At) {
			return
		}
		aside, trial := s.ctx.Aside(), &fact.Subject{Kind: fact.KindProxy}
		file := aside.Sources.Optional(name, format)
		if file == nil || !aside.Embed(format, trial, file.Source) || trial.Guard(fact.EgressDenied) == nil && fact.First[fact.Destination](trial) == nil {
			continue
		}
		if file = s.ctx.Sources.Optional(name, format); file != nil {
			s.ctx.Embed(format, s.Subject, file.Source)
			s.ctx.Sources.Claim(name)
		}
	}
}
