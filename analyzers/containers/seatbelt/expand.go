package seatbelt

import (
	"regexp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// prelude has the helpers that Apple's own profiles define, and that a fragment of a profile relies on.
const prelude = `(define (home-subpath p) (subpath (string-append (param "HOME") p)))
(define (home-literal p) (literal (string-append (param "HOME") p)))
(define (home-prefix p) (prefix (string-append (param "HOME") p)))
(define (home-regex p) (regex (string-append "^" (param "HOME") p)))`

// formCost is what expanding one form takes from the budget.
const formCost = 40

// A scope holds what `define`, `let` and the parameters of a function bind.
type scope struct {
	outer *scope
	names map[string]*form
}

func (s *scope) inner() *scope { return &scope{outer: s, names: map[string]*form{}} }

func (s *scope) lookup(name string) *form {
	for ; s != nil; s = s.outer {
		if bound := s.names[name]; bound != nil {
			return bound
		}
	}
	return nil
}

func listOf(like *form, head string, items ...*form) *form {
	return &form{start: like.start, end: like.end, isList: true, items: append([]*form{{text: head}}, items...)}
}

// expand works out the Scheme in a form, and leaves rules, filters and strings.
func (p *profile) expand(written *form, names *scope, depth int) *form {
	if depth > doc.MaxDepth || !p.budget.Afford(p.start, formCost+depth+len(written.items)) {
		return &form{start: written.start, end: written.end, text: unknownText}
	}
	if !written.isList {
		if bound := names.lookup(written.text); bound != nil && !written.isString {
			return bound
		}
		return written
	}
	switch head, arguments := written.head(), written.arguments(); {
	case head == "lambda":
		return written
	case head == "define" && len(arguments) > 1 && arguments[0].isList:
		names.names[arguments[0].head()] = listOf(written, "lambda", append([]*form{{items: arguments[0].arguments()}}, arguments[1:]...)...)
		return listOf(written, "begin")
	case head == "define" && len(arguments) == 2:
		names.names[arguments[0].text] = p.expand(arguments[1], names, depth+1)
		return listOf(written, "begin")
	case (head == "let" || head == "let*") && len(arguments) > 1:
		names = names.inner()
		for _, pair := range arguments[0].items {
			p.expand(listOf(pair, "define", pair.items...), names, depth+1)
		}
		return p.body(written, arguments[1:], names, depth)
	}
	return p.call(written, names, depth)
}

func (p *profile) expandAll(forms []*form, names *scope, depth int) []*form {
	expanded := make([]*form, len(forms))
	for i, each := range forms {
		expanded[i] = p.expand(each, names, depth+1)
	}
	return expanded
}

// body gives the value of a function or a `let`, or the rules in it.
func (p *profile) body(call *form, forms []*form, names *scope, depth int) *form {
	expanded := p.expandAll(forms, names, depth)
	if len(expanded) != 1 {
		return listOf(call, "begin", expanded...)
	}
	placed := *expanded[0]
	placed.start, placed.end = call.start, call.end
	return &placed
}

func (p *profile) call(written *form, names *scope, depth int) *form {
	head, arguments := written.head(), p.expandAll(written.arguments(), names, depth)
	switch function := names.lookup(head); {
	case function != nil && function.head() == "lambda" && len(function.items) > 2:
		names = names.inner()
		for i, parameter := range function.items[1].items[:min(len(function.items[1].items), len(arguments))] {
			names.names[parameter.text] = arguments[i]
		}
		return p.body(written, function.items[2:], names, depth)
	case head == "param" && len(arguments) == 1:
		return &form{text: p.parameter(arguments[0].text), isString: true}
	case head == "regex-quote" && len(arguments) == 1:
		return &form{text: regexp.QuoteMeta(concrete(placeOf(textOf(arguments[0])))), isString: true}
	case head == "string-append":
		var joined strings.Builder
		for _, part := range arguments {
			if p.budget.Afford(p.start, len(part.text)) {
				joined.WriteString(textOf(part))
			}
		}
		return &form{text: joined.String(), isString: true}
	}
	return listOf(written, head, arguments...)
}

const unknownText = "${?}"

func textOf(value *form) string {
	switch {
	case value.isString:
		return value.text
	case value.isList || value.text == unknownText:
		return unknownText
	}
	return "${" + value.text + "}"
}

// parameter returns what -D gives, or else the name as an unknown part.
func (p *profile) parameter(name string) string {
	value := p.parameters[name]
	if value == "" || placeOf(value).HasUnknownPart() && !strings.Contains(value, "/") {
		return "${" + name + "}"
	}
	return value
}

// placeOf reads a path. A profile has only absolute ones, so any other starts with
// a parameter or a template's placeholder, whose name tells the usual directories.
func placeOf(written string) fact.Path {
	first, rest, _ := strings.Cut(written, "/")
	place := fact.HostPath(written, ".")
	if first == "" || first == "~" || first == "." || first[0] == '$' && !fact.HostPath(first, ".").HasUnknownPart() {
		return place
	}
	name := strings.Trim(first, "${}_@%<> .")
	switch word := strings.NewReplacer("_", "", "-", "", "dir", "", "path", "", "root", "", "real", "").Replace(strings.ToLower(name)); {
	case word == "home" || word == "userhome":
		first = string(fact.Home)
	case has.AnyPrefix(word, "work", "project", "target", "cwd", "pwd", "current", "repo", "checkout"):
		first = string(fact.Checkout)
	case has.AnySuffix(word, "tmp", "temp"):
		first = "/tmp"
	case first[0] != '$':
		first = "${" + name + "}"
	}
	return fact.HostPath(first+"/"+rest, ".")
}
