package policy

import (
	"maps"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// reference is an entry of `within`, resolved.
type reference struct {
	entry    *doc.Node
	baseline *policy
}

// progress is how far a policy is in taking its baselines' fields.
type progress int

const (
	unresolved progress = iota
	resolving
	resolved
)

// A resolver finds policies by name.
type resolver struct {
	byPlace map[place]*policy
	byName  map[string][]*policy
	// imposed holds the policies named by --within, whose names always mean them.
	imposed map[string]*policy
}

func resolveAll(policies []*policy, byPlace map[place]*policy) {
	r := resolver{byPlace: byPlace, byName: map[string][]*policy{}, imposed: map[string]*policy{}}
	for _, each := range policies {
		r.byName[each.name] = append(r.byName[each.name], each)
		if each.binding == fact.FromWithin {
			r.imposed[each.name] = each
		}
	}
	for _, each := range policies {
		if each.name != "" && r.imposed[each.name] != nil && each.binding != fact.FromWithin {
			each.reject(invalid(each.root.Get("name").Position(), flaw.ReusedBaselineName.With(each.name), remedy.RenamePolicy))
		}
		r.resolve(each)
	}
}

// resolve gives a policy the fields that it leaves to its baselines, theirs included.
func (r resolver) resolve(p *policy) {
	if p.progress != unresolved {
		return
	}
	p.progress = resolving
	for _, entry := range stated(p.root.Get("within").OneOrMany()) {
		baseline, problem := r.find(p, entry)
		if baseline != nil && baseline.progress == resolving {
			problem = invalid(entry.Position(), flaw.WithinCycle.With(entry.Text()), remedy.BreakWithinCycle)
		}
		if problem != nil {
			p.reject(problem)
			continue
		}
		r.resolve(baseline)
		p.within = append(p.within, reference{entry: entry, baseline: baseline})
		p.incomplete = p.incomplete || baseline.incomplete
		p.root = inherit(p.root, promises(baseline.root))
	}
	p.progress = resolved
}

// find looks in the policy's own directory, then in those above it, then anywhere.
func (r resolver) find(from *policy, entry *doc.Node) (*policy, *fact.Problem) {
	name := entry.Text()
	if imposed := r.imposed[name]; imposed != nil {
		return imposed, nil
	}
	for dir, below := path.Dir(from.file.Path), ""; dir != below; dir, below = path.Dir(dir), dir {
		if found := r.byPlace[place{dir: dir, name: name}]; found != nil && (found != from || len(r.byName[name]) == 1) {
			return found, nil
		}
	}
	// Three are enough to tell whether two others share the name.
	named := slices.Clone(r.byName[name][:min(len(r.byName[name]), 3)])
	switch others := slices.DeleteFunc(named, func(p *policy) bool { return p == from }); len(others) {
	case 0:
		return nil, invalid(entry.Position(), r.unknown(name), remedy.CorrectBaselineName)
	case 1:
		return others[0], nil
	default:
		return nil, invalid(entry.Position(), flaw.AmbiguousWithin.With(name, others[0].file.Path, others[1].file.Path), remedy.RenameOneBaseline)
	}
}

// maxSuggested keeps a tree of many policies with unknown baselines from quadratic work.
const maxSuggested = 200

func (r resolver) unknown(name string) fact.Remark {
	if len(r.byName) <= maxSuggested {
		if meant, ok := doc.NearMiss(name, slices.Sorted(maps.Keys(r.byName))); ok {
			return flaw.MisspeltWithin.With(name, meant)
		}
	}
	return flaw.UnknownWithin.With(name)
}

// promises returns the four sections of a policy, without what only identifies it.
func promises(root *doc.Node) *doc.Node {
	kept := &doc.Node{Kind: doc.Map}
	for _, section := range boundaries {
		if member := root.Get(section.key); member != nil {
			kept.Children = append(kept.Children, member)
		}
	}
	return kept
}

// inherit fills in absent fields at any depth. A list is one value.
func inherit(own, baseline *doc.Node) *doc.Node {
	if own.Is(doc.Map) && baseline.Is(doc.Map) {
		return join(own, baseline, inherit)
	}
	return own
}
