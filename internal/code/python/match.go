package python

import (
	"cmp"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// matchSubject reads the first line of a match statement. It gives nil where match is a variable.
func (p *parser) matchSubject() (subject syntax.Node) {
	isMatch := p.attempt(func() bool {
		if p.next(); !p.startsExpression() {
			return false
		}
		subject = p.tuple((*parser).named)
		return p.Accept(":") && p.kind == endOfLine
	})
	if !isMatch {
		return nil
	}
	p.next()
	return subject
}

func (p *parser) match(to []syntax.Node, value syntax.Node, outer int) []syntax.Node {
	to, subject := syntax.Subject(to, value)
	indent, rest := p.indent, &to
	var branches []*syntax.If
	for more := true; more; more = p.indent > outer {
		start := p.Start
		if indent <= outer || !p.continues(indent, "case") {
			syntax.Fail(start, "expected case")
		}
		p.inPattern = true
		pattern := p.tuple((*parser).named)
		p.inPattern = false
		test := p.test(pattern, subject, rest)
		if p.Accept("if") {
			test = both(test, p.named())
		}
		if test == nil {
			*rest = p.block(*rest)
			continue
		}
		branch := &syntax.If{Span: syntax.Span{Start: start}, Test: test, Then: p.block(nil)}
		branches = append(branches, branch)
		*rest = append(*rest, branch)
		rest = &branch.Else
	}
	for _, branch := range branches {
		branch.End = p.PreviousEnd
	}
	return to
}

// both joins two tests, of which nil always holds.
func both(left, right syntax.Node) syntax.Node {
	if left == nil || right == nil {
		return cmp.Or(left, right)
	}
	return syntax.Join(right.Place(), syntax.And, left, right)
}

// test gives the test that a pattern stands for, or nil if it matches all, and adds the names that it binds.
func (p *parser) test(pattern, subject syntax.Node, bindings *[]syntax.Node) syntax.Node {
	at := pattern.Place()
	p.Enter(at.Start)
	defer p.Leave()
	subject = syntax.Again(subject)
	var entries []syntax.Entry
	switch n := pattern.(type) {
	case *syntax.Name:
		if n.ID != "_" {
			*bindings = append(*bindings, p.assign(at, n, subject))
		}
		return nil
	case *syntax.Assign:
		*bindings = append(*bindings, p.assign(at, n.Target, subject))
		return p.test(n.Value, subject, bindings)
	case *syntax.Binary:
		if n.Operator != syntax.Union {
			return syntax.Join(at, syntax.Equal, subject, n)
		}
		left, right := p.test(n.Left, subject, bindings), p.test(n.Right, subject, bindings)
		if left == nil || right == nil {
			return nil
		}
		return syntax.Join(at, syntax.Or, left, right)
	case *syntax.List:
		entries = n.Items
	case *syntax.Object:
		entries = n.Entries
	case *syntax.Call:
		entries = n.Arguments
	default:
		return syntax.Join(at, syntax.Equal, subject, pattern)
	}
	return p.testParts(pattern, entries, subject, bindings)
}

// testParts leaves the subject's type and length unknown.
func (p *parser) testParts(pattern syntax.Node, entries []syntax.Entry, subject syntax.Node, bindings *[]syntax.Node) syntax.Node {
	var test syntax.Node = &syntax.Other{Span: pattern.Place()}
	_, isCounted := pattern.(*syntax.List)
	for i, entry := range entries {
		at, key := entry.Value.Place(), entry.Key
		if isCounted = isCounted && !entry.IsSpread; isCounted {
			key = &syntax.Number{Span: at, Value: strconv.Itoa(i)}
		}
		var part syntax.Node = &syntax.Other{Span: at}
		if key != nil {
			part = &syntax.Index{Span: at, Of: subject, Key: key}
		}
		test = both(test, p.test(entry.Value, part, bindings))
	}
	return test
}
