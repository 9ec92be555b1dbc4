package schema

import (
	"fmt"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// maxRounds bounds how often errors are set aside to see those behind them.
const maxRounds = 8

// settle reports what only unifying the whole shows, such as a rule across fields. Authority names who is asking.
func settle(want cue.Value, node *doc.Node, at route, authority string) (settled *doc.Node, violations []Violation) {
	settled = setAsideFaults(want, node, at, true, func(fault culprit) { violations = append(violations, fault.violation(authority)) })
	return settled, violations
}

// setAsideFaults marks each value at fault Invalid in a copy of the node and asks
// again, since one error hides others. With concrete, what is undecided is a fault too.
func setAsideFaults(want cue.Value, node *doc.Node, at route, concrete bool, report func(culprit)) *doc.Node {
	node = clone(node)
	reported := 0
	for round := range maxRounds {
		var faults []culprit
		for _, err := range errorsOf(want, node, concrete) {
			faults = append(faults, blame(err, want, node, at))
		}
		before := reported
		for _, fault := range faults {
			// A helper that is only undecided may be so because of what was set aside.
			if !fault.known() && (round == 0 || !fault.outside() || fault.conflicts()) {
				report(fault)
				fault.setAside()
				reported++
			}
		}
		if reported == before || reported > maxViolations {
			break
		}
	}
	return node
}

// A culprit is the place in a document that a CUE error is about.
type culprit struct {
	err errors.Error
	// node is as far along the error's path as the document goes, and rest is the remainder.
	node *doc.Node
	at   route
	rest []string
	// want is what is asked of the value, where that does not depend on other values.
	want cue.Value
}

func blame(err errors.Error, want cue.Value, root *doc.Node, at route) culprit {
	found := culprit{err: err, node: root, at: at, want: want}
	steps := err.Path()
	steps = steps[min(1, len(steps)):]
	for i, step := range steps {
		if name, err := strconv.Unquote(step); err == nil {
			step = name
		}
		next, place := found.node.Get(step), found.at.field(step)
		if index, err := strconv.Atoi(step); err == nil && found.node.Is(doc.List) {
			next, place = validItem(found.node, index, found.at)
			found.want = itemOf(found.want, index)
		} else {
			found.want = found.want.LookupPath(cue.MakePath(cue.Str(step).Optional()))
		}
		if next == nil {
			found.rest = append([]string{step}, steps[i+1:]...)
			break
		}
		found.node, found.at = next, place
	}
	return found
}

// errorsOf returns what is wrong with a node. Unifying under a field of a fresh
// struct gives every error a path that starts there, wherever want was declared.
func errorsOf(want cue.Value, node *doc.Node, concrete bool) []errors.Error {
	under := cue.MakePath(cue.Str("document"))
	holder := cuecontext.New().Encode(map[string]any{"document": plain(node)}).FillPath(under, want)
	return errors.Errors(holder.Validate(cue.Concrete(concrete)))
}

// validItem finds an item by the index that CUE, which saw no Invalid item, gave it.
func validItem(list *doc.Node, index int, at route) (*doc.Node, route) {
	for i, item := range list.Children {
		if item.Kind == Invalid {
			continue
		}
		if index--; index < 0 {
			return item, at.item(i)
		}
	}
	return nil, at
}

// known reports whether the error follows from one that is already reported.
func (c culprit) known() bool {
	if len(c.rest) > 0 && c.node.Get(c.rest[0]).Is(Invalid) {
		return true
	}
	return c.node.Is(Invalid) || c.node.Is(doc.List) && len(valid(c.node.Children)) < len(c.node.Children)
}

// outside reports whether the error is in a helper of the CUE file, or in no one field.
func (c culprit) outside() bool {
	if len(c.rest) == 0 {
		return len(c.at) == 0
	}
	return strings.HasPrefix(c.rest[0], "_") || strings.HasPrefix(c.rest[0], "#")
}

func (c culprit) conflicts() bool {
	format, _ := c.err.Msg()
	return ownWords(c.err) != "" || strings.Contains(format, "conflicting") || strings.Contains(format, "invalid value")
}

func (c culprit) setAside() {
	if len(c.rest) > 0 && c.node.Is(doc.Map) {
		c.node.Children = append(c.node.Children, invalidAs(c.rest[0], c.node))
		return
	}
	c.node.Kind, c.node.Children = Invalid, nil
}

func (c culprit) violation(authority string) Violation {
	violation := Violation{At: c.node.Position(), Reason: ownWords(c.err)}
	switch format, _ := c.err.Msg(); {
	case violation.Reason != "":
	case len(c.rest) > 0 && c.outside():
		violation.Reason = fmt.Sprintf("It fails the check %s of %s.", quote(route(c.rest).String()), authority)
	case len(c.rest) > 0 && c.node.Is(doc.Map):
		violation.Absent = true
		violation.Reason = fmt.Sprintf("%s is absent, and is required by %s.", append(c.at, c.rest...).title(), authority)
	case strings.Contains(format, "not allowed") || len(c.node.Children) > 0 || len(c.at) == 0:
		violation.Reason = fmt.Sprintf("%s is not allowed by %s as it stands.", c.at.title(), authority)
	default:
		violation.Reason = fmt.Sprintf("%s is %s, which is not allowed by %s.", c.at.title(), shown(c.node), authority)
		if c.want.Exists() && c.want.Err() == nil && !fits(c.want, c.node) && len(c.rest) == 0 {
			violation.Fix = fmt.Sprintf("Write %s.", describe(c.want))
		}
	}
	violation.Cause = positionOf(c.err)
	return violation
}

// ownWords returns the message that the author of the CUE gave to error(), or "".
func ownWords(err errors.Error) string {
	format, args := err.Msg()
	if format != "%s" || len(args) != 1 {
		return ""
	}
	words := strings.TrimSpace(fmt.Sprint(args[0]))
	if words == "" || strings.ContainsAny(words[len(words)-1:], ".?!") {
		return words
	}
	return words + "."
}

// positionOf returns the first place that an error names in a source file.
func positionOf(err errors.Error) fact.Position {
	for _, pos := range errors.Positions(err) {
		if pos.Filename() != "" {
			return place(pos)
		}
	}
	return fact.Position{}
}

func place(pos token.Pos) fact.Position {
	return fact.Position{Path: pos.Filename(), Line: pos.Line(), Column: pos.Column()}
}
