package compose

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A loader merges the files of one project into one tree.
type loader struct {
	ctx *analyzers.Context
	// dirs says where the relative paths of each file start.
	dirs map[string]string
	// references holds the values that are one interpolated variable.
	references map[*doc.Node]string
	// definitions holds the values that drew on an env file.
	definitions map[*doc.Node][]fact.Related
	// conditions holds those of the values that take effect only on request.
	conditions map[*doc.Node]string
	parsed     map[string]*doc.Node
	// including holds the files whose includes are being read.
	including []string
	// quiet leaves a file's syntax errors to its own analysis.
	quiet bool
	// budget is that of the project's first file.
	budget *budget.Budget
}

// A place is what a file is read in: a project directory with its variables.
type place struct {
	dir       string
	variables *interpolator
}

func newLoader(ctx *analyzers.Context, first *analyzers.File) *loader {
	return &loader{
		ctx: ctx, budget: ctx.Budget(first.Path), dirs: map[string]string{}, parsed: map[string]*doc.Node{},
		references: map[*doc.Node]string{}, definitions: map[*doc.Node][]fact.Related{}, conditions: map[*doc.Node]string{},
	}
}

// place reads a project's env files, by default ".env". The variables of an including project win over them.
func (l *loader) place(dir string, outer *interpolator, envFiles ...string) place {
	variables := &interpolator{budget: l.budget, entries: map[string]dotenv.Entry{}}
	if len(envFiles) == 0 {
		envFiles = []string{path.Join(dir, ".env")}
	}
	for _, name := range envFiles {
		if l.ctx.IsDir(name) {
			continue // A virtualenv is often called so.
		}
		if outer != nil && !l.affordFile(name, fact.Position{Path: name}) {
			break
		}
		if file := l.ctx.Sources.Optional(name, dotenv.Name); file != nil {
			if file.Path != name {
				l.ctx.Report(&fact.Problem{
					Origin: fact.StatedAt(file.Whole()).WithFix(remedy.SpellAsCompose), Kind: fact.NotUnderstood,
					Reason: flaw.ComposeNameCase.With(name),
				})
			}
			variables.define(dotenv.Consult(l.ctx, file))
		}
	}
	if outer != nil && l.budget.Spend(len(outer.entries)) {
		maps.Copy(variables.entries, outer.entries)
	}
	return place{dir: dir, variables: variables}
}

// files merges files in order, each with what it includes and extends.
func (l *loader) files(files []*analyzers.File, in place) *doc.Node {
	var merged *doc.Node
	for _, file := range files {
		if _, isRepeated := l.parsed[file.Path]; isRepeated && !l.affordFile(file.Path, file.Whole()) {
			break
		}
		root := l.parse(file, in)
		l.including = append(l.including, file.Path)
		for _, entry := range root.Get("include").Items() {
			merged = l.merge(merged, l.include(entry, in))
		}
		l.including = l.including[:len(l.including)-1]
		merged = l.merge(merged, l.extended(root, in))
	}
	return merged
}

// parse returns a file's own content, interpolated and in the long syntax.
func (l *loader) parse(file *analyzers.File, in place) *doc.Node {
	if root, known := l.parsed[file.Path]; known {
		return root
	}
	l.parsed[file.Path], l.dirs[file.Path] = nil, in.dir
	if isFirst := len(l.parsed) == 1; !isFirst && !l.affordFile(file.Path, file.Whole()) {
		return nil
	}
	ctx := l.ctx
	if l.quiet {
		ctx = ctx.Aside()
	}
	var merged *doc.Node
	for _, root := range documents(ctx, file) {
		// A job is a container like any service, which ends.
		if services := root.Get("services"); services.Is(doc.Map) {
			services.Children = slices.Concat(services.Children, root.Get("jobs").Members())
		}
		for _, service := range root.Get("services").Members() {
			normalise(service)
		}
		root.Walk(func(node *doc.Node) { l.resolve(node, in.variables) })
		merged = l.merge(merged, root)
	}
	l.parsed[file.Path] = merged
	return merged
}

func (l *loader) resolve(node *doc.Node, variables *interpolator) {
	if node.Tag == resetTag {
		node.Kind, node.Children = doc.Null, nil
	}
	if node.Kind != doc.String || !strings.Contains(node.Value, "$") {
		return
	}
	if name, isReference := soleReference(node.Value); isReference {
		l.references[node] = name
	}
	if condition := variables.optIn(node.Value); condition != "" {
		l.conditions[node] = condition
	}
	node.Value, l.definitions[node] = variables.interpolate(node.Value)
}

func (l *loader) include(entry *doc.Node, in place) *doc.Node {
	var files []*analyzers.File
	for _, name := range cmp.Or(entry.Get("path"), entry).OneOrMany() {
		file := l.require(name, in.dir)
		if file == nil {
			continue
		}
		if slices.Contains(l.including, file.Path) {
			l.refuse(name, flaw.IncludeCycle.With(file.Path))
		} else if _, isRead := l.parsed[file.Path]; !isRead {
			l.ctx.Sources.Claim(file.Path)
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil
	}
	dir := files[0].Dir()
	if given := entry.Get("project_directory"); given.Present() {
		dir = path.Join(in.dir, given.Text())
	}
	var envFiles []string
	for _, name := range entry.Get("env_file").Texts() {
		envFiles = append(envFiles, path.Join(in.dir, name))
	}
	return l.files(files, l.place(dir, in.variables, envFiles...))
}

// require opens the Compose file that a value names.
func (l *loader) require(name *doc.Node, dir string) *analyzers.File {
	file, problem := l.ctx.Sources.Require(l.ctx.FileSubject(name.At.Path), Locate(name.Text(), dir), Name, name.Origin())
	if problem != nil {
		problem.Confining = true
	}
	return file
}

// Locate returns the name in the target of a path that starts at dir. One
// outside the checkout is returned in a spelling that no file of the target has.
func Locate(written, dir string) string {
	if strings.Contains(written, "://") {
		return written
	}
	from := fact.HostPath(cmp.Or(written, "."), dir)
	if name, inCheckout := from.InCheckout(); inCheckout {
		return name
	}
	return strings.TrimPrefix(string(from), string(fact.Checkout)+"/")
}

// refuse reports what makes Compose refuse a file.
func (l *loader) refuse(at *doc.Node, reason fact.Remark) {
	l.ctx.Report(&fact.Problem{Origin: at.Origin(), Kind: fact.Unreadable, Reason: reason})
}
