package schema

import (
	"fmt"
	"slices"

	"cuelang.org/go/cue"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// A checker goes field by field through the parts of a document that fail,
// because in one call to CUE a bad value hides a misspelt or missing sibling.
type checker struct {
	root       *memo
	violations []Violation
}

// maxViolations bounds the work on a document that is nothing like its schema.
const maxViolations = 1000

func (c *checker) report(violation Violation) { c.violations = append(c.violations, violation) }

// value returns the node as it should be read.
func (c *checker) value(want cue.Value, node *doc.Node, at route) *doc.Node {
	switch {
	case node.Kind == Invalid || len(c.violations) >= maxViolations:
		return invalidAs(node.Key, node)
	case c.fits(want, node, at):
		return node
	case node.Is(doc.Map) || node.Is(doc.List):
		if clean := c.closest(want, node, at); clean != nil {
			return clean
		}
	case node.Present():
		for _, other := range spellings(node) {
			if c.fits(want, other, at) {
				return other
			}
		}
	}
	c.report(mismatch(want, node, at))
	return invalidAs(node.Key, node)
}

func (c *checker) fits(want cue.Value, node *doc.Node, at route) bool {
	if known := c.root.below(at); known != nil {
		return known.fits(node)
	}
	return fits(want, node)
}

// closest checks a mapping or list against the alternative that it comes nearest to, if one is of its kind.
func (c *checker) closest(want cue.Value, node *doc.Node, at route) *doc.Node {
	var best *doc.Node
	var fewest []Violation
	for _, option := range alternatives(want) {
		if option.IncompleteKind() != cueKind(node.Kind) {
			continue
		}
		trial := checker{root: c.root}
		clean := *node
		if node.Is(doc.Map) {
			clean.Children = trial.members(option, node, at)
		} else {
			clean.Children = trial.items(option, node, at)
		}
		settled, across := &clean, []Violation(nil)
		if known := c.root.below(at); known == nil || known.divisible == "" || len(known.joint) > 0 {
			settled, across = settle(option, &clean, at, "the schema")
		}
		if found := slices.Concat(trial.violations, across); best == nil || len(found) < len(fewest) {
			best, fewest = settled, found
		}
	}
	c.violations = append(c.violations, fewest...)
	return best
}

func (c *checker) items(want cue.Value, list *doc.Node, at route) []*doc.Node {
	if len(list.Children) == 0 {
		c.report(Violation{At: list.Position(), Reason: fmt.Sprintf("%s is empty; it needs at least one entry.", at.title())})
		return []*doc.Node{invalidAs("", list)}
	}
	items := make([]*doc.Node, len(list.Children))
	for i, item := range list.Children {
		items[i] = item
		if element := itemOf(want, i); element.Exists() {
			items[i] = c.value(element, item, at.item(i))
		}
	}
	return items
}

func (c *checker) members(want cue.Value, mapping *doc.Node, at route) []*doc.Node {
	known, required := fieldsOf(want)
	var members []*doc.Node
	stated := map[string]bool{}
	for _, member := range mapping.Children {
		stated[member.Key] = true
	}
	for _, member := range mapping.Children {
		if field := fieldOf(want, member.Key); field.Exists() {
			members = append(members, c.value(field, member, at.field(member.Key)))
			continue
		}
		if len(c.violations) >= maxViolations {
			break
		}
		meant, isSlip := nearest(member.Key, known)
		c.report(unknownField(member, meant, known, at))
		if isSlip && !stated[meant] {
			stated[meant] = true
			members = append(members, invalidAs(meant, member))
		}
	}
	for _, name := range slices.DeleteFunc(required, func(name string) bool { return stated[name] }) {
		c.report(missingField(mapping, at.field(name), fieldOf(want, name)))
		members = append(members, invalidAs(name, mapping))
	}
	return members
}
