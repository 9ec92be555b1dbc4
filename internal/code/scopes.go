package code

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// A scope holds the variables of a module, a function or a block.
type scope struct {
	outer *scope
	frame *frame
	cells map[string]*cell
	names []string
	// module is set on the outermost one.
	module *module
}

func (s *scope) find(name string) (*cell, *scope) {
	for ; s != nil; s = s.outer {
		if found := s.cells[name]; found != nil {
			return found, s
		}
	}
	return nil, nil
}

func (s *scope) declare(name string) *cell {
	if s.cells[name] == nil {
		if s.cells == nil {
			s.cells = map[string]*cell{}
		}
		s.cells[name], s.names = &cell{}, append(s.names, name)
	}
	return s.cells[name]
}

func (s *scope) read(e *evaluator, name string, at syntax.Span) value {
	found, owner := s.find(name)
	if found == nil {
		if e.family == Go && e.globals[name] == nil {
			if sibling := e.exported(s.root().module, name, at); sibling != nil {
				return sibling
			}
		}
		return e.global(name, at)
	}
	held := oneOf(at, e.narrow(found.arms))
	// Any file of a Go package may set its switches.
	if owner.frame != e.frame && (e.reassigned[name] || e.family == Go && owner.outer == nil && (isBool(held) || isBlank(held))) {
		return e.unsettled(at, name, held)
	}
	return held
}

// unsettled stands for a value that may have been changed unseen.
func (e *evaluator) unsettled(at syntax.Span, name string, held value) value {
	switch held := held.(type) {
	case *function, *class, *list:
		return held
	case *unknown:
		if held.usual == nil {
			return held
		}
	}
	if isBlank(held) {
		return named(at, "", name)
	}
	return usually(at, name, held)
}

// global returns a name that the file does not define, or a module.
func (e *evaluator) global(name string, at syntax.Span) *unknown {
	if e.globals[name] == nil {
		path := strings.TrimPrefix(name, "node:")
		if _, module, isInstalled := strings.Cut(path, "node_modules/"); isInstalled {
			path = module
		}
		e.globals[name] = named(at, path, path[strings.LastIndexAny(path, "./")+1:])
	}
	return e.globals[name]
}

// enter evaluates something in a scope of its own.
func (e *evaluator) enter(evaluate func()) {
	outer := e.scope
	e.scope = &scope{outer: outer, frame: e.frame}
	evaluate()
	e.scope = outer
}

func (e *evaluator) write(to *cell, at syntax.Span, held value) {
	to.arms = append(to.arms, arm{Span: at, value: held, guard: e.guard, time: e.now()})
}
