package own

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// A place is a field of a described policy, with what lies around it.
type place struct {
	*describe.Field
	parent *place
	// name is its keys from the root.
	name string
}

func (p *place) child(field *describe.Field) *place {
	return &place{Field: field, parent: p, name: strings.Trim(p.name+"."+field.Key, ".")}
}

func (p *place) origin() *fact.Origin {
	if p.Origin == nil {
		return p.parent.origin()
	}
	return p.Origin
}

// entry returns the outermost entry of a list that holds the place, or nil.
func (p *place) entry() (entry *place) {
	for ; p.parent != nil; p = p.parent {
		if p.parent.Kind == doc.List {
			entry = p
		}
	}
	return entry
}

// A view is one way to show a described policy to CUE, which takes one value a field and has no open lists.
type view struct {
	// rules is the file to show it to. A field that this cannot speak of is left out, which spares long lists.
	rules *file
	// variant picks among the values of a field that has several.
	variant int
	// hidesOpen shows a list that has an entry with no value as having none itself. Otherwise it is shown without that entry.
	hidesOpen bool

	// places are indexed by the line of their node.
	places           []*place
	hasMore, hasOpen bool
}

var tags = map[describe.Gap]string{describe.Unresolved: schema.TagUnresolved, describe.Absent: schema.TagAbsent, describe.Moot: schema.TagMoot}

func hasGap(field *describe.Field) bool { return field.Gap != "" }

func (v *view) node(at *place) *doc.Node {
	node := &doc.Node{Key: at.Key, Kind: at.Kind, Value: at.Value, At: fact.Position{Line: len(v.places)}}
	v.places = append(v.places, at)
	gap := at.Gap
	if at.Kind == doc.List && slices.ContainsFunc(at.Children, hasGap) {
		if v.hasOpen = true; v.hidesOpen {
			isUnresolved := func(entry *describe.Field) bool { return entry.Gap == describe.Unresolved }
			if gap = describe.Absent; slices.ContainsFunc(at.Children, isUnresolved) {
				gap = describe.Unresolved
			}
		}
	}
	if gap != "" {
		node.Kind, node.Value, node.Tag = schema.Invalid, "", tags[gap]
		return node
	}
	for _, child := range at.Children {
		if count := len(child.Variants); count > 0 {
			v.hasMore = v.hasMore || v.variant < count-1 && v.rules.mayName(child.Key)
			child = child.Variants[min(v.variant, count-1)]
		}
		isUnnamed := at.parent != nil && at.parent.parent == nil && !v.rules.mayName(child.Key)
		if !isUnnamed && child.Gap != describe.Unshown && (at.Kind != doc.List || !hasGap(child)) {
			node.Children = append(node.Children, v.node(at.child(child)))
		}
	}
	return node
}

// A fault is a place that fails a rule.
type fault struct {
	*place
	words string
}

// faults gives an open list's failure to the entries that open it.
func (v *view) faults(breach schema.Breach) (faults []fault) {
	at := v.places[breach.At.Line]
	if breach.Missing != "" {
		missing := &place{Field: &describe.Field{Key: breach.Missing[strings.LastIndex(breach.Missing, ".")+1:], Gap: cmp.Or(at.Gap, describe.Unshown)}, parent: at, name: breach.Missing}
		return []fault{{place: missing}}
	}
	for _, entry := range at.Children {
		if v.hidesOpen && at.Kind == doc.List && hasGap(entry) {
			faults = append(faults, fault{place: at.child(entry)})
		}
	}
	if faults == nil {
		return []fault{{place: at, words: breach.Words}}
	}
	return faults
}
