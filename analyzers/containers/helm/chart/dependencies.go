package chart

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// An instance is a chart under the name, and with the values, that its parent gives it.
type instance struct {
	*Chart
	name     string
	values   *doc.Node
	children []*instance
	missing  []Missing
}

// Missing is a dependency that is switched on and not there.
type Missing struct {
	// Entry is its item of `dependencies`.
	Entry *doc.Node
	// Values are what it would be given, and ParentValues those of the chart that lists it.
	Values, ParentValues *doc.Node
}

// A use is one dependency, or a subchart that no entry names.
type use struct {
	entry *doc.Node
	chart *Chart
	name  string
}

func (c *Chart) findUses() (uses []use) {
	listed := map[*Chart]bool{}
	for _, entry := range c.dependencies {
		sub := c.subchart(entry)
		// Helm gives no alias to a chart of another version, and so installs it whatever the condition says.
		if sub != nil && entry.Get("alias").Present() && !sub.satisfies(entry) {
			continue
		}
		listed[sub] = true
		uses = append(uses, use{entry: entry, chart: sub, name: cmp.Or(entry.Get("alias").Text(), entry.Get("name").Text())})
	}
	for _, sub := range c.Subcharts {
		if !listed[sub] {
			uses = append(uses, use{chart: sub, name: sub.Name})
		}
	}
	return uses
}

// resolve works out the values of a chart and of the subcharts that they switch on.
func (r *renderer) resolve(c *Chart, name string, given, tags *doc.Node) *instance {
	own := &instance{Chart: c, name: name, values: r.overlay(r.defaultsOf(c), given)}
	if !own.values.Is(doc.Map) {
		own.values = &doc.Node{Kind: doc.Map}
	}
	tags = cmp.Or(tags, own.values.Get("tags"))
	for _, each := range c.uses {
		r.spend(fileSteps + len(own.values.Children))
		passed := r.overlay(own.values.Get(each.name), Under(cmp.Or(own.values.Get("global"), &doc.Node{Kind: doc.Map}), "global"))
		if each.chart == nil {
			if isEnabled(each.entry, own.values, tags) {
				own.missing = append(own.missing, Missing{Entry: each.entry, Values: passed, ParentValues: own.values})
			}
			continue
		}
		child := r.resolve(each.chart, each.name, passed, tags)
		if values := replaced(own.values, each.name, child.values); isEnabled(each.entry, values, tags) {
			// A subchart's values hold its parent's globals, so they grow with each level.
			child.values.Walk(func(*doc.Node) { r.spend(1) })
			own.values, own.children = r.overlay(r.imported(each, c), values), append(own.children, child)
		}
	}
	return own
}

// isEnabled goes by the first condition that is a boolean, and else by the tags.
func isEnabled(entry, values, tags *doc.Node) bool {
	for condition := range strings.SplitSeq(entry.Get("condition").Text(), ",") {
		if value := lookUp(values, condition); value != nil && kindOf(value) == doc.Bool {
			return value.True()
		}
	}
	names := entry.Get("tags").Texts()
	return slices.ContainsFunc(names, func(name string) bool { return tags.Get(name).True() }) ||
		!slices.ContainsFunc(names, func(name string) bool { return tags.Get(name).False() })
}

// imported returns what `import-values` copies from a subchart's defaults.
func (r *renderer) imported(sub use, parent *Chart) (values *doc.Node) {
	for _, item := range sub.entry.Get("import-values").Items() {
		from := lookUp(r.overlay(r.defaultsOf(sub.chart), r.defaultsOf(parent).Get(sub.name)), cmp.Or(item.Get("child").Text(), "exports."+item.Text()))
		if !from.Is(doc.Map) {
			continue
		}
		if to := cmp.Or(item.Get("parent").Text(), "."); to != "." {
			from = Under(from, strings.SplitN(to, ".", doc.MaxDepth)...)
		}
		values = r.overlay(from, values)
	}
	return values
}

func (r *renderer) overlay(base, over *doc.Node) *doc.Node {
	if base != nil && over != nil {
		for _, each := range []*doc.Node{base, over} {
			each.Walk(func(*doc.Node) { r.spend(1) })
		}
	}
	return doc.Merged(base, over)
}

func (r *renderer) defaultsOf(c *Chart) *doc.Node {
	values, isParsed := r.defaults[c]
	if isParsed || c.values == nil {
		return values
	}
	values, err := c.values.parse(r.budget)
	if refused, failed := errors.AsType[*doc.Error](err); failed {
		offset := c.values.Offset(refused.At)
		r.Failures = append(r.Failures, Failure{File: c.values, At: c.values.span(offset, offset)})
	}
	values.Walk(func(node *doc.Node) { r.isDefault[node] = true })
	r.defaults[c] = values
	return values
}
