package container

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// BoundingSet reads the capabilities that an engine ended up giving. With most
// of the stock ones gone, all count as dropped and the rest as added.
func (w Workload) BoundingSet(held []*doc.Node, origin fact.Origin) {
	isStock := func(each *doc.Node) bool {
		return slices.Contains(knowledge.DefaultCapabilities, CapabilityName(each.Text()))
	}
	added := slices.DeleteFunc(slices.Clone(held), isStock)
	if len(held)-len(added) <= len(knowledge.DefaultCapabilities)/2 {
		w.Guard(fact.DroppedCapabilities, true, origin)
		added = held
	}
	for _, each := range added {
		w.AddCapabilities(each.Text(), each.Origin())
	}
}

// Environment reads a list of "NAME=value" whose values are final.
func (w Workload) Environment(ctx *analyzers.Context, list *doc.Node) {
	for _, entry := range list.Items() {
		name, value, _ := strings.Cut(entry.Text(), "=")
		ctx.Secrets.Variable(w.Subject, name, value, entry.Origin())
	}
}

// HostSource returns a bind mount's source as the user wrote it, without the prefix that Docker Desktop adds.
func HostSource(source string) string {
	for _, prefix := range []string{"/host_mnt/", "/run/desktop/mnt/host/"} {
		if rest, found := strings.CutPrefix(source, prefix); found {
			return "/" + rest
		}
	}
	if strings.HasSuffix(source, "/docker.proxy.sock") {
		return "/var/run/docker.sock"
	}
	return source
}
