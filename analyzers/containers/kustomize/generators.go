package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// generate adds the ConfigMaps and Secrets that a kustomization makes. A Secret's files are left to the readers of their own formats.
func (b *build) generate(k *doc.Node, dir string, resources []*resource) []*resource {
	for _, entry := range entriesOf(k, "configMapGenerator") {
		resources = b.addGenerated(resources, entry, "ConfigMap", mapping("data", entry, slices.Concat(b.envs(entry, dir), literals(entry), b.contents(entry, dir))...))
	}
	for _, entry := range entriesOf(k, "secretGenerator") {
		resources = b.addGenerated(resources, entry, "Secret", mapping("stringData", entry, literals(entry)...))
	}
	return resources
}

func (b *build) addGenerated(resources []*resource, entry *doc.Node, kind string, data *doc.Node) []*resource {
	if !b.budget.Afford(entry.At, entrySteps+len(resources)) {
		return resources
	}
	name := entry.Get("name").Text()
	existing := slices.IndexFunc(resources, func(each *resource) bool { return slices.Contains(each.names, name) && each.kind() == kind })
	if behavior := entry.Get("behavior").Text(); existing >= 0 && behavior == "merge" {
		resources[existing].Node = with(resources[existing].Node, []string{data.Key}, data.Children...)
		return resources
	} else if existing >= 0 && behavior == "replace" {
		resources[existing].Node = with(resources[existing].Node, nil, data)
		return resources
	}
	metadata := slices.DeleteFunc([]*doc.Node{entry.Get("name"), entry.Get("namespace"), entry.Get("options", "labels")}, func(member *doc.Node) bool { return member == nil })
	return append(resources, newResource(mapping("", entry, scalar("apiVersion", "v1", entry), scalar("kind", kind, entry), mapping("metadata", entry, metadata...), data), nil))
}

func literals(entry *doc.Node) (data []*doc.Node) {
	for _, literal := range entry.Get("literals").Items() {
		key, value, _ := strings.Cut(literal.Text(), "=")
		if len(value) > 1 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], `"'`) {
			value = value[1 : len(value)-1]
		}
		data = append(data, scalar(key, value, literal))
	}
	return data
}

func (b *build) contents(entry *doc.Node, dir string) (data []*doc.Node) {
	for _, listed := range entry.Get("files").Items() {
		key, name, isKeyed := strings.Cut(listed.Text(), "=")
		if !isKeyed {
			key, name = path.Base(key), key
		}
		if file := b.open(listed, dir, name); file != nil {
			data = append(data, &doc.Node{Kind: doc.String, Key: key, Value: file.Text, At: file.Span(0, len(file.Text)), KeyAt: file.Start(), Tag: kubernetes.WholeFile})
		}
	}
	return data
}

func (b *build) envs(entry *doc.Node, dir string) (data []*doc.Node) {
	for _, listed := range cmp.Or(entry.Get("envs"), entry.Get("env")).OneOrMany() {
		file, offset := b.open(listed, dir, listed.Text()), 0
		if file == nil {
			continue
		}
		for line := range strings.Lines(file.Text) {
			if key, value, isSet := strings.Cut(strings.TrimSpace(line), "="); isSet && !strings.HasPrefix(key, "#") {
				data = append(data, scalar(key, value, &doc.Node{At: file.Span(offset, offset+len(strings.TrimRight(line, "\n")))}))
			}
			offset += len(line)
		}
	}
	return data
}
