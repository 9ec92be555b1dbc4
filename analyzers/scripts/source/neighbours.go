package source

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Neighbours finds the files of a target that a module's name stands for.
type Neighbours struct {
	Ctx    *analyzers.Context
	Family code.Family
	// Opened holds each file that was asked for, or nil for one that is not there.
	Opened map[string]*analyzers.File
}

// Sources returns a module's files. In Go the module "" is the importer's own package.
func (n Neighbours) Sources(importer, module string) (sources []*doc.Source) {
	for _, name := range n.Names(importer, module) {
		if _, isKnown := n.Opened[name]; !isKnown {
			n.Opened[name], _ = analyzers.ReadFile(n.Ctx.Tree, name) // the engine reports a file that cannot be read
		}
		if file := n.Opened[name]; file != nil {
			sources = append(sources, file.Source)
		}
	}
	return sources
}

// Serve reports whether a program imports any file of the target, or in Go shares a package with one.
func (n Neighbours) Serve(program *code.Program) bool {
	isOwn := func(each *syntax.Import) bool { return len(n.Names(program.Path(), each.Module)) > 0 }
	return n.Family == code.Go && isOwn(&syntax.Import{}) || slices.ContainsFunc(program.Imports, isOwn)
}

// Names returns the paths of a module's files.
func (n Neighbours) Names(importer, module string) []string {
	dir := path.Dir(importer)
	switch n.Family {
	case code.Go:
		return n.goFiles(importer, module)
	case code.Python:
		named := strings.TrimLeft(module, ".")
		stem := strings.ReplaceAll(named, ".", "/")
		if named != module {
			return n.first(importer, path.Join(dir, strings.Repeat("../", len(module)-len(named)-1), stem), ".py", "/__init__.py")
		}
		// A package may be rooted in any directory above.
		for ; ; dir = path.Dir(dir) {
			if found := n.first(importer, path.Join(dir, stem), ".py", "/__init__.py"); found != nil || dir == path.Dir(dir) {
				return found
			}
		}
	case code.JavaScript:
		endings := []string{"", ".js", ".ts", ".mjs", ".cjs", ".tsx", "/index.js", "/index.ts"}
		if module = strings.TrimSuffix(module, ".js"); strings.HasPrefix(module, ".") {
			return n.first(importer, path.Join(dir, module), endings...)
		}
		// These aliases stand for the project's root or its sources, which lie above.
		for ; has.AnyPrefix(module, "@/", "~/"); dir = path.Dir(dir) {
			if found := n.first(importer, path.Join(dir, module[len("@/"):]), endings...); found != nil || dir == path.Dir(dir) {
				return found
			}
		}
	}
	return nil
}

func (n Neighbours) first(importer, stem string, endings ...string) []string {
	for _, ending := range endings {
		name := stem + ending
		if _, isCode := code.LanguageOf(name, ""); !isCode || !analyzers.IsInside(name) || !n.Ctx.Budget(importer).Spend(analyzers.LookupCost) {
			continue
		}
		if name = n.Ctx.Spelling(name); name != importer && n.Ctx.Exists(name) {
			return []string{name}
		}
	}
	return nil
}

func (n Neighbours) goFiles(importer, module string) (names []string) {
	dir := path.Dir(importer)
	if module != "" {
		dir = n.goDir(dir, module)
	}
	entries, _ := fs.ReadDir(n.Ctx.Tree, dir) // another project's package is not there
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); path.Ext(name) == ".go" && name != importer && !knowledge.IsTest(name) {
			names = append(names, name)
		}
	}
	return names
}

// goDir finds a package of the importer's own module by the nearest go.mod, or returns "".
func (n Neighbours) goDir(dir, module string) string {
	for ; ; dir = path.Dir(dir) {
		name := path.Join(dir, "go.mod")
		if _, isKnown := n.Opened[name]; !isKnown {
			n.Opened[name], _ = analyzers.ReadFile(n.Ctx.Tree, name) // most directories have none
		}
		if file := n.Opened[name]; file != nil {
			_, declared, _ := strings.Cut(file.Text, "module ")
			own, _, _ := strings.Cut(declared, "\n")
			if rest, isOwn := strings.CutPrefix(module+"/", strings.TrimSpace(own)+"/"); isOwn {
				return path.Join(dir, rest)
			}
			return ""
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}
