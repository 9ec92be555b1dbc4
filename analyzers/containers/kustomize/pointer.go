package kustomize

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// operated applies one operation of a JSON patch (RFC 6902).
func operated(object, operation *doc.Node) (_ *doc.Node, isApplied bool) {
	keys, value := pointer(operation.Get("path")), operation.Get("value")
	verb := operation.Get("op").Text()
	switch from := pointer(operation.Get("from")); verb {
	case "test":
		return object, lookUp(object, keys).Text() == value.Text()
	case "copy", "move":
		if value = lookUp(object, from); verb == "move" {
			object = edited(object, from, "remove", nil)
		}
		verb = "add"
	case "add", "replace", "remove":
	default:
		return nil, false
	}
	if len(keys) == 0 || value == nil && verb != "remove" {
		return nil, false
	}
	object = edited(object, keys, verb, value)
	return object, object != nil
}

func pointer(written *doc.Node) []string {
	keys := strings.Split(written.Text(), "/")[1:]
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	return keys
}

// indexOf finds a member by its key, or an item by its number or by "[name=value]". It returns -1 for none.
func indexOf(node *doc.Node, key string) int {
	if !node.Is(doc.List) {
		return slices.IndexFunc(node.Members(), func(member *doc.Node) bool { return member.Key == key })
	}
	if field, wanted, isTest := strings.Cut(strings.Trim(key, "[]"), "="); isTest {
		return slices.IndexFunc(node.Children, func(item *doc.Node) bool { return cmp.Or(item.Get(field), item).Text() == wanted })
	}
	if i, err := strconv.Atoi(key); err == nil && -len(node.Children) <= i && i < len(node.Children) {
		return (i + len(node.Children)) % len(node.Children)
	}
	return -1
}

func lookUp(node *doc.Node, keys []string) *doc.Node {
	for _, key := range keys {
		i := indexOf(node, key)
		if i < 0 {
			return nil
		}
		node = node.Children[i]
	}
	return node
}

// edited adds, replaces or removes the value under keys. It returns nil where they lead nowhere.
func edited(node *doc.Node, keys []string, verb string, value *doc.Node) *doc.Node {
	if len(keys) == 0 || !node.Is(doc.Map) && !node.Is(doc.List) {
		return nil
	}
	i, children := indexOf(node, keys[0]), slices.Clone(node.Children)
	if len(keys) > 1 {
		if i < 0 {
			return nil
		}
		if children[i] = edited(children[i], keys[1:], verb, value); children[i] == nil {
			return nil
		}
		return node.With(children)
	}
	if value != nil && node.Is(doc.Map) {
		value = value.Under(&doc.Node{Key: keys[0]})
	} else if value != nil {
		value = value.Under(new(doc.Node))
	}
	switch isEnd := keys[0] == "-" || keys[0] == strconv.Itoa(len(children)); {
	case i >= 0 && verb == "remove":
		children = slices.Delete(children, i, i+1)
	case i >= 0 && (verb == "replace" || node.Is(doc.Map)):
		children[i] = value
	case i >= 0:
		children = slices.Insert(children, i, value)
	case verb != "remove" && node.Is(doc.Map), verb == "add" && isEnd:
		children = append(children, value)
	default:
		return nil
	}
	return node.With(children)
}

// replace applies an entry of `replacements`. One that takes parts of values, makes fields or has a source that was not read is named.
func (b *build) replace(entry *doc.Node, dir string, resources []*resource) {
	replacements := []*doc.Node{entry}
	if entry.Get("path").Present() {
		roots, _ := b.documents(entry, dir)
		replacements = nil
		for _, root := range roots {
			replacements = append(replacements, root.OneOrMany()...)
		}
	}
	for _, each := range replacements {
		source := each.Get("source")
		var value *doc.Node
		if i := slices.IndexFunc(resources, b.selector(source, nil)); i >= 0 && !source.Get("options", "delimiter").Present() {
			value = lookUp(resources[i].Node, fieldPath(cmp.Or(source.Get("fieldPath").Text(), "metadata.name")))
		}
		for _, target := range each.Get("targets").Items() {
			if !b.replaceIn(target, value, resources) {
				b.lacks(entry, flaw.UnappliedTransformer.With("replacements"))
			}
		}
	}
}

func (b *build) replaceIn(target, value *doc.Node, resources []*resource) (isApplied bool) {
	selects, isApplied := b.selector(target.Get("select"), nil), true
	for _, each := range resources {
		if !selects(each) || slices.ContainsFunc(target.Get("reject").Items(), func(rejected *doc.Node) bool { return b.selector(rejected, nil)(each) }) {
			continue
		}
		for _, field := range target.Get("fieldPaths").Texts() {
			var replaced *doc.Node
			if value != nil && !target.Get("options", "delimiter").Present() && b.afford(target, each.Node, nodeSteps) {
				replaced = edited(each.Node, fieldPath(field), "replace", value)
			}
			each.Node, isApplied = cmp.Or(replaced, each.Node), isApplied && replaced != nil
		}
	}
	return isApplied
}

// fieldPath splits "spec.containers.[name=a.b].image" at the dots outside brackets.
func fieldPath(written string) (keys []string) {
	for written != "" {
		key, rest, _ := strings.Cut(written, ".")
		if strings.HasPrefix(written, "[") {
			key, rest, _ = strings.Cut(written[1:], "]")
		}
		keys, written = append(keys, key), strings.TrimPrefix(rest, ".")
	}
	return keys
}
