package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// documents parses what an entry writes out, or else the file that it names, which is returned too.
func (b *build) documents(entry *doc.Node, dir string) (roots []*doc.Node, file string) {
	inline, name := entry.Get("patch"), cmp.Or(entry.Get("path"), entry)
	if strings.Contains(entry.Text(), "\n") {
		inline = entry
	}
	var source *doc.Source
	if inline.Present() && b.budget.Afford(inline.At, len(inline.Text())) {
		source = b.ctx.Sources.Text(inline.Text(), inline.At)
	} else if name.Text() == "" {
		return nil, ""
	} else if opened := b.open(name, dir, name.Text()); opened != nil {
		source, file = opened.Source, opened.Path
	} else {
		return nil, ""
	}
	document, err := doc.Parse(source, doc.YAML)
	if err != nil {
		b.lacks(entry, flaw.UnappliedPatch)
		return nil, ""
	}
	return document.Roots, file
}

// patch applies one entry of `patches` or of its two forerunners.
func (b *build) patch(entry *doc.Node, dir string, resources []*resource) []*resource {
	patches, file := b.documents(entry, dir)
	for _, patch := range patches {
		selects, isApplied := b.selector(entry.Get("target"), patch), false
		for _, each := range resources {
			if each.Node != nil && selects(each) && b.affordPatch(entry, each.Node, patch) {
				isApplied = b.patchOne(each, patch, entry) || isApplied
			}
		}
		switch {
		case isApplied && file != "":
			b.applied = append(b.applied, file)
		case !isApplied && file == "" && patch.Is(doc.Map) && (len(b.gaps) > 0 || len(resources) == 0 || patch.Get("kind").Text() == "ConfigMap"):
			b.loose = append(b.loose, patch)
		}
	}
	return slices.DeleteFunc(resources, func(each *resource) bool { return each.Node == nil })
}

// affordPatch allows for the library's looking through a whole list or mapping for each of its entries.
func (b *build) affordPatch(entry, object, patch *doc.Node) bool {
	if !b.afford(entry, object, mergeSteps) || !b.afford(entry, patch, mergeSteps) {
		return false
	}
	pairs := 0
	for _, each := range []*doc.Node{object, patch} {
		each.Walk(func(node *doc.Node) { pairs += len(node.Children) * len(node.Children) })
	}
	return b.budget.Afford(entry.Position(), pairs*pairSteps)
}

func (b *build) patchOne(r *resource, patch, entry *doc.Node) bool {
	patched, isApplied := r.Node, true
	for _, operation := range patch.Items() {
		if patched, isApplied = operated(patched, operation); !isApplied || !b.afford(operation, patched, nodeSteps) {
			break
		}
	}
	if !patch.Is(doc.List) {
		// A patch cannot change what an object is, whatever it calls its target.
		identity := slices.DeleteFunc([]*doc.Node{r.Get("metadata", "name"), r.Get("metadata", "namespace")}, func(member *doc.Node) bool { return member == nil })
		patch = with(patch, nil, scalar("kind", r.kind(), r.Node), scalar("apiVersion", r.Get("apiVersion").Text(), r.Node))
		if patched, isApplied = merged(r.Node, patch); patched != nil {
			metadata := patched.Nearest("metadata")
			others := slices.DeleteFunc(slices.Clone(metadata.Children), func(member *doc.Node) bool { return member.Key == "name" || member.Key == "namespace" })
			patched = with(patched, nil, mapping("metadata", metadata, append(identity, others...)...))
		}
	}
	if !isApplied || patched != nil && !patched.Is(doc.Map) {
		b.lacks(entry, flaw.UnappliedPatch)
		return false
	}
	if name := patched.Get("metadata", "name").Text(); name != r.Get("metadata", "name").Text() {
		r.names = append(r.names, name)
	}
	r.Node = patched
	return true
}

// selector returns the test of a `target`. Without one, a patch names its own.
func (b *build) selector(target, patch *doc.Node) func(*resource) bool {
	if target == nil {
		name, namespace := patch.Get("metadata", "name").Text(), patch.Get("metadata", "namespace").Text()
		return func(r *resource) bool {
			return b.budget.Spend(len(r.names)) && slices.Contains(r.names, name) && r.kind() == patch.Get("kind").Text() &&
				(namespace == "" || slices.Contains(r.namespaces, namespace))
		}
	}
	patterns, cost := map[string]*regexp.Regexp{}, 0
	for _, key := range words("group version kind name namespace labelSelector annotationSelector") {
		written := target.Get(key).Text()
		if cost += nodeSteps + len(written); written != "" && !strings.HasSuffix(key, "Selector") && b.budget.Afford(target.At, entrySteps*len(written)) {
			patterns[key], _ = regexp.Compile("^(?:" + written + ")$") // nil selects nothing
		}
	}
	return func(r *resource) bool {
		group, version, hasGroup := strings.Cut(r.Get("apiVersion").Text(), "/")
		if !hasGroup {
			group, version = "", group
		}
		actual := map[string][]string{"group": {group}, "version": {version}, "kind": {r.kind()}, "name": r.names, "namespace": r.namespaces}
		for key, pattern := range patterns {
			if pattern == nil || !b.budget.Afford(target.At, cost*len(actual[key])) || !slices.ContainsFunc(actual[key], pattern.MatchString) {
				return false
			}
		}
		return b.budget.Afford(target.At, cost) && satisfies(r.Get("metadata", "labels"), target.Get("labelSelector").Text()) &&
			satisfies(r.Get("metadata", "annotations"), target.Get("annotationSelector").Text())
	}
}

var requirement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(!?)\s*([\w./-]+)(?:\s*(==?|!=)\s*([\w.-]*)|\s+(in|notin)\s*\(([^)]*)\))?`)
})

// satisfies evaluates a label selector: "tier=agent,!frozen,zone in (a,b)".
func satisfies(labels *doc.Node, selector string) bool {
	for _, parts := range requirement().FindAllStringSubmatch(selector, -1) {
		label, operator := labels.Get(parts[2]), parts[3]+parts[5]
		holds := label != nil && (operator == "" || slices.Contains(strings.Split(strings.ReplaceAll(parts[4]+parts[6], " ", ""), ","), label.Text()))
		if holds == (parts[1] == "!" || operator == "!=" || operator == "notin") {
			return false
		}
	}
	return true
}
