package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

const (
	resetTag    = "!reset"
	overrideTag = "!override"
)

// replaced are the lists that a later file replaces rather than adds to.
var replaced = []string{"command", "entrypoint", "test"}

// merge lays one value over another, and changes neither.
func merge(base, over *doc.Node) *doc.Node {
	switch {
	case over == nil:
		return base
	case base != nil && over.Tag == resetTag && base.KeyAt.Line == 0:
		// Compose resets by key, and an entry that was written in a list has none.
		return base
	case base == nil, over.Tag == resetTag, over.Tag == overrideTag:
		return over
	case over.Kind == doc.Null && len(base.Children) > 0:
		return base
	case over.Kind != base.Kind, over.Kind != doc.Map && over.Kind != doc.List:
		return over
	case over.Kind == doc.List && slices.Contains(replaced, over.Key):
		return over
	}
	merged := *base
	merged.Children = slices.Clone(base.Children)
	slots := make(map[string]int, len(base.Children))
	for i, child := range base.Children {
		slots[identity(base, child)] = i
	}
	for _, child := range over.Children {
		key := identity(over, child)
		switch slot, taken := slots[key]; {
		case !taken || key == "":
			merged.Children = append(merged.Children, child)
		case over.Kind == doc.Map:
			merged.Children[slot] = merge(merged.Children[slot], child)
		default:
			merged.Children[slot] = child
		}
	}
	return &merged
}

// identity is what makes two entries the same one: a key, a mount's target, or the text.
func identity(parent, entry *doc.Node) string {
	switch {
	case parent.Kind == doc.Map:
		return entry.Key
	case entry.Is(doc.Map):
		return cmp.Or(entry.Get("target"), entry.Get("source")).Text() + entry.Get("published").Text()
	case parent.Key == "volumes" || parent.Key == "devices":
		return container.ParseVolume(entry.Text()).Target
	}
	return entry.Text()
}

// normalise rewrites a service's short forms, so that either form merges with the other.
func normalise(service *doc.Node) {
	if build := service.Get("build"); build.Is(doc.String) {
		context := &doc.Node{Kind: doc.String, Key: "context", At: build.At, Value: build.Value}
		build.Kind, build.Children = doc.Map, []*doc.Node{context}
	}
	for _, list := range []*doc.Node{service.Get("environment"), service.Get("networks"), service.Get("sysctls"), service.Get("build", "args")} {
		if list.Is(doc.List) {
			list.Kind, list.Children = doc.Map, asMembers(list.Children)
		}
	}
	for _, single := range []*doc.Node{service.Get("env_file"), service.Get("tmpfs")} {
		if single.Is(doc.String) {
			single.Kind, single.Children = doc.List, []*doc.Node{{Kind: doc.String, At: single.At, Value: single.Value}}
		}
	}
	if hosts := service.Get("extra_hosts"); hosts.Is(doc.Map) {
		hosts.Kind = doc.List
		for _, host := range hosts.Children {
			host.Value = host.Key + "=" + host.Value
		}
	}
}

// asMembers turns "NAME=value" and "NAME" items into the members of a mapping. The last of a name counts.
func asMembers(items []*doc.Node) []*doc.Node {
	var members []*doc.Node
	slots := map[string]int{}
	for _, item := range items {
		name, value, hasValue := strings.Cut(item.Text(), "=")
		member := &doc.Node{Kind: doc.Null, Key: name, At: item.At, Value: value}
		if hasValue {
			member.Kind = doc.String
		}
		if slot, taken := slots[name]; taken {
			members[slot] = member
		} else if name != "" {
			slots[name] = len(members)
			members = append(members, member)
		}
	}
	return members
}

// entries returns the members of a mapping that no later file has reset.
func entries(mapping *doc.Node) []*doc.Node {
	return slices.DeleteFunc(slices.Clone(mapping.Members()), func(member *doc.Node) bool { return member.Tag == resetTag })
}
