package code

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A module is another file, or a Go package, from which values are taken. What it does by itself, its own reading says.
type module struct {
	scope *scope
	// unread are its files that have yet to be needed.
	unread []*doc.Source
	// distance counts the imports that lead to it.
	distance int
}

// farthest is how many imports away a value is still looked for.
const farthest = 2

func (e *evaluator) load(node *syntax.Import) value {
	importer, distance := e.script.fileAt(node.Span).source.Path, e.scope.root().module.distance+1
	var files []*doc.Source
	if e.Neighbours != nil && distance <= farthest {
		files = e.Neighbours(importer, node.Module)
	}
	if e.globals[node.Module] == nil && !isForeign(node.Span) {
		e.program.Imports = append(e.program.Imports, node)
	}
	if len(files) == 0 {
		return e.global(node.Module, node.Span)
	}
	if e.modules[files[0].Path] == nil {
		made := named(node.Span, node.Module, path.Base(node.Module))
		made.module, e.modules[files[0].Path] = e.newModule(files, distance), made
	}
	return e.modules[files[0].Path]
}

func (e *evaluator) newModule(files []*doc.Source, distance int) *module {
	made := &module{scope: &scope{frame: &frame{}}, unread: files, distance: distance}
	made.scope.module = made
	return made
}

func (s *scope) root() *scope {
	for s.outer != nil {
		s = s.outer
	}
	return s
}

// exported returns a module's variable, or nil.
func (e *evaluator) exported(from *module, name string, at syntax.Span) value {
	for from.scope.cells[name] == nil && e.Budget.Spent() < budget.Steps/2 {
		i := slices.IndexFunc(from.unread, func(file *doc.Source) bool {
			return e.afford(len(file.Text)/bytesPerSearch) && (e.family != Go && strings.Contains(file.Text, name) || declares(file.Text, name))
		})
		if i < 0 {
			return nil
		}
		file := from.unread[i]
		from.unread = slices.Delete(slices.Clone(from.unread), i, i+1)
		e.include(from, file)
	}
	if from.scope.cells[name] == nil {
		return nil
	}
	return from.scope.read(e, name, at)
}

// bytesPerSearch is how much text is searched for a name for one step.
const bytesPerSearch = 256

// declares spares parsing the files of a Go package that only use a name.
func declares(text, name string) bool {
	for rest := text; ; {
		before, after, found := strings.Cut(rest, name)
		if !found {
			return false
		}
		next := strings.TrimLeft(after[:min(len(after), longestPath)], " ")
		if has.AnySuffix(before, "\nfunc ", "\ntype ", "\nvar ", "\nconst ") && has.AnyPrefix(after, "(", " ") || strings.HasSuffix(before, "\n\t") && strings.HasPrefix(next, "= ") {
			return true
		}
		rest = after
	}
}

func (e *evaluator) include(into *module, source *doc.Source) {
	language, _ := LanguageOf(source.Path, source.Text)
	if language.Family != e.family {
		return
	}
	statements, failure := e.script.parse(language, source)
	if failure != nil {
		return
	}
	outerScope, outerFrame, outerGuard := e.scope, e.frame, e.guard
	e.scope, e.frame, e.guard = into.scope, into.scope.frame, nil
	e.survey(statements, false)
	e.block(statements)
	e.scope, e.frame, e.guard = outerScope, outerFrame, outerGuard
}
