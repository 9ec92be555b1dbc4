package helm

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// These build manifests out of values. Each takes and gives nil for what is absent.

// named returns a copy of a node, at the same place, as the member of a key.
func named(key string, node *doc.Node) *doc.Node {
	if node == nil {
		return nil
	}
	member := *node
	member.Key = key
	return &member
}

// text makes a string at the place of another node.
func text(value string, at *doc.Node) *doc.Node {
	if value == "" {
		return nil
	}
	return &doc.Node{Kind: doc.String, Value: value, At: at.Position()}
}

func mapping(at *doc.Node, members ...*doc.Node) *doc.Node {
	return &doc.Node{Kind: doc.Map, At: at.Position(), Children: slices.DeleteFunc(slices.Clone(members), isAbsent)}
}

func list(at *doc.Node, items ...*doc.Node) *doc.Node {
	made := mapping(at, items...)
	made.Kind = doc.List
	return made
}

func isAbsent(node *doc.Node) bool { return !node.Present() }

// members returns those of a mapping that have one of some keys.
func members(from *doc.Node, keys ...string) []*doc.Node {
	return slices.DeleteFunc(slices.Clone(from.Members()), func(member *doc.Node) bool { return !slices.Contains(keys, member.Key) })
}

// enabled returns the entries of a mapping that are not switched off.
func enabled(entries *doc.Node) []*doc.Node {
	return slices.DeleteFunc(slices.Clone(entries.Members()), func(entry *doc.Node) bool { return entry.Get("enabled").False() })
}

func object(kind, name string, at *doc.Node, body ...*doc.Node) *doc.Node {
	head := []*doc.Node{named("kind", text(kind, at)), named("metadata", mapping(at, named("name", text(name, at))))}
	return mapping(at, append(head, body...)...)
}

// imageOf joins the parts in which charts give an image.
func imageOf(image *doc.Node) *doc.Node {
	if !image.Is(doc.Map) {
		return image
	}
	repository := image.Get("repository")
	if repository == nil {
		repository = image.Get("name")
	}
	reference := repository.Text()
	if reference == "" {
		return nil
	}
	if registry := image.Get("registry").Text(); registry != "" {
		reference = registry + "/" + reference
	}
	// A chart that is not at hand has a tag of its own.
	if tag := image.Get("tag").Text(); tag != "" || image.Get("digest").Text() == "" {
		reference += ":" + pick(tag == "", "${tag}", tag)
	}
	if digest := image.Get("digest").Text(); digest != "" {
		reference += "@" + digest
	}
	return named("image", text(reference, repository))
}

// variablesOf takes a container's list, or a mapping from names to values and their sources.
func variablesOf(env *doc.Node) []*doc.Node {
	variables := slices.Clone(env.Items())
	for _, entry := range env.Members() {
		value := []*doc.Node{named(pick(entry.Is(doc.Map), "valueFrom", "value"), entry)}
		if spelt := members(entry, "value", "valueFrom"); len(spelt) > 0 {
			value = spelt
		}
		variables = append(variables, mapping(entry, append(value, named("name", text(entry.Key, entry)))...))
	}
	return variables
}

// words takes a list, or one word by itself.
func words(key string, given *doc.Node) *doc.Node {
	return named(key, list(given, given.OneOrMany()...))
}
