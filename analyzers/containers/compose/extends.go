package compose

import (
	"cmp"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// extended returns a file's content with each service merged over the one that it extends.
func (l *loader) extended(root *doc.Node, in place) *doc.Node {
	if !root.Get("services").Is(doc.Map) {
		return root
	}
	services := *root.Get("services")
	services.Children = nil
	for _, service := range root.Get("services").Members() {
		service = l.extend(service, root, in, nil)
		if values, _ := sizeOf(service); !l.afford(valuesPerService+values, service.Position()) {
			break
		}
		services.Children = append(services.Children, service)
	}
	whole := *root
	whole.Children = slices.Clone(root.Children)
	whole.Children[slices.Index(root.Children, root.Get("services"))] = &services
	return &whole
}

func (l *loader) extend(service, root *doc.Node, in place, chain []*doc.Node) *doc.Node {
	extends := service.Get("extends")
	if !extends.Present() {
		return service
	}
	if slices.Contains(chain, service) {
		l.refuse(extends, flaw.ExtendsCycle)
		return service
	}
	if name := extends.Get("file"); name.Present() {
		file := l.require(name, in.dir)
		if file == nil {
			return service
		}
		in.dir = file.Dir()
		root = l.parse(file, in)
		// A file of several services, or one that Compose starts by default, is also a project of its own.
		if len(root.Get("services").Members()) == 1 && !slices.Contains(defaultNames, path.Base(file.Path)) {
			l.ctx.Sources.Claim(file.Path)
		}
	}
	name := cmp.Or(extends.Get("service"), extends).Text()
	if !l.budget.Afford(extends.At, len(chain)+len(root.Members())+len(root.Get("services").Members())) {
		return service
	}
	base := root.Get("services", name)
	if base == nil {
		l.ctx.Report(&fact.Problem{Origin: extends.Origin(), Kind: fact.Unknown, Reason: flaw.MissingExtendedService.With(name), Confining: true})
		return service
	}
	// Once the budget has run out, the caller drops the service.
	if base = l.extend(base, root, in, append(chain, service)); !l.affordAgain(base, extends.At) {
		return service
	}
	merged := *merge(base, service)
	merged.Key, merged.KeyAt, merged.At, merged.Tag = service.Key, service.KeyAt, service.At, service.Tag
	return &merged
}
