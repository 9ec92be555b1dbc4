// Package gitlabci puts a GitLab pipeline together as GitLab does before it makes
// jobs of it: inputs, includes, `extends`, `!reference` and `default`.
package gitlabci

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// FormatName is that under which a pipeline's files are listed as examined.
const FormatName fact.Format = "gitlab-ci"

const (
	// nodeSteps is the cost of copying or merging one value.
	nodeSteps = 4
	// fileSteps is that of an include. GitLab allows 150.
	fileSteps = 5000
)

// A Loader reads the pipelines of one analysis.
type Loader struct {
	Ctx *analyzers.Context
	// Parse returns nil for a file that does not parse.
	Parse func(*analyzers.File) *doc.Document
}

// A Pipeline is a file with all that it includes.
type Pipeline struct {
	// Root holds the jobs and the global keywords.
	Root *doc.Node
	// Dir is the checkout.
	Dir string
	// Included lists the files that were merged in, and Foreign the includes that lie elsewhere.
	Included []string
	Foreign  []*doc.Node
	Budget   *budget.Budget

	loader Loader
	// byName indexes Root, and extended holds each of its members once `extends` is applied.
	byName, extended map[string]*doc.Node
}

// Load reads the pipeline that starts in a file.
func (l Loader) Load(file *analyzers.File, dir string) *Pipeline {
	p := &Pipeline{loader: l, Dir: dir, Budget: l.Ctx.Budget(file.Path)}
	return p.indexed(p.read(file, nil, nil))
}

// Child reads the pipeline that a job starts with `trigger: include`.
func (p *Pipeline) Child(includes *doc.Node) *Pipeline {
	child := &Pipeline{loader: p.loader, Dir: p.Dir, Budget: p.Budget}
	return child.indexed(child.include(includes, nil))
}

func (p *Pipeline) indexed(root *doc.Node) *Pipeline {
	p.Root, p.byName, p.extended = root, map[string]*doc.Node{}, map[string]*doc.Node{}
	for _, member := range root.Members() {
		p.byName[member.Key] = member
	}
	return p
}

func (p *Pipeline) read(file *analyzers.File, given *doc.Node, callers []string) *doc.Node {
	document := p.loader.Parse(file)
	root := document.Root()
	if header := root.Get("spec"); header != nil && len(document.Roots) > 1 {
		inputs := map[string]*doc.Node{}
		for _, declared := range header.Get("inputs").Members() {
			inputs[declared.Key] = declared.Get("default")
		}
		for _, input := range given.Members() {
			inputs[input.Key] = input
		}
		root = p.interpolated(document.Roots[1], inputs)
	}
	return p.merged(p.include(root.Get("include"), append(slices.Clip(callers), file.Path)), root)
}

func (p *Pipeline) merged(base, over *doc.Node) *doc.Node {
	if !over.Is(doc.Map) {
		return base
	}
	size := len(base.Members())
	over.Walk(func(*doc.Node) { size++ })
	if !p.Budget.Afford(over.Position(), size*nodeSteps) {
		return over
	}
	return doc.Merged(base, over)
}

// include merges the files of an `include`. One with `rules` counts as included.
func (p *Pipeline) include(entries *doc.Node, callers []string) *doc.Node {
	var all *doc.Node
	for _, entry := range entries.OneOrMany() {
		local := cmp.Or(entry.Get("local"), entry)
		if local.Text() == "" || has.Any(local.Text(), "://", "$") {
			p.Foreign = append(p.Foreign, entry)
			continue
		}
		inputs := cmp.Or(entry.Get("inputs"), entry.Get("with"))
		for _, name := range p.matching(local) {
			if slices.Contains(callers, name) || !p.Budget.Afford(local.At, fileSteps) {
				continue
			}
			ctx := p.loader.Ctx
			if file, _ := ctx.Sources.Require(ctx.FileSubject(local.At.Path), name, FormatName, local.Origin()); file != nil {
				p.Included = append(p.Included, file.Path)
				all = p.merged(all, p.read(file, inputs, callers))
			}
		}
	}
	return all
}

// matching lists the files that a local include names. In GitLab's globs "**" crosses directories wherever it stands.
func (p *Pipeline) matching(local *doc.Node) []string {
	name := path.Join(p.Dir, local.Text())
	if !strings.Contains(name, "*") || !analyzers.IsInside(name) {
		return []string{name}
	}
	pattern, err := regexp.Compile("^" + strings.NewReplacer(`\*\*`, ".*", `\*`, "[^/]*").Replace(regexp.QuoteMeta(name)) + "$")
	if err != nil {
		return []string{name}
	}
	var names []string
	start, _ := doublestar.SplitPattern(name)
	// The engine's own walk reports a directory that cannot be read.
	_ = fs.WalkDir(p.loader.Ctx.Tree, start, func(found string, entry fs.DirEntry, _ error) error {
		switch {
		case !p.Budget.Afford(local.At, 4*nodeSteps+len(name)):
			return fs.SkipAll
		case entry == nil:
		case entry.IsDir() && !strings.Contains(name, "**") && strings.Count(found, "/") >= strings.Count(name, "/") && found != start:
			return fs.SkipDir
		case !entry.IsDir() && pattern.MatchString(found):
			names = append(names, found)
		}
		return nil
	})
	return names
}

var interpolation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\[\[\s*(inputs|component)\.([\w-]+)[^\n]*?\]\]`)
})

// interpolated fills in "$[[ inputs.name ]]". An input with no value is spelt as a variable.
func (p *Pipeline) interpolated(node *doc.Node, inputs map[string]*doc.Node) *doc.Node {
	if !p.Budget.Afford(node.At, nodeSteps+len(node.Value)/8) {
		return node
	}
	fill := func(text string) string {
		return interpolation().ReplaceAllStringFunc(text, func(block string) string {
			parts := interpolation().FindStringSubmatch(block)
			if given := inputs[parts[2]]; given.Present() && parts[1] == "inputs" && p.Budget.Afford(node.At, nodeSteps+len(given.Text())) {
				return given.Text()
			}
			return "${INPUT_" + strings.ToUpper(strings.ReplaceAll(parts[2], "-", "_")) + "}"
		})
	}
	var filled *doc.Node
	if parts := interpolation().FindStringSubmatch(node.Value); parts != nil && parts[0] == node.Value && inputs[parts[2]].Present() {
		// An input that is the whole value keeps its type and its place.
		filled = inputs[parts[2]].Under(node)
	} else {
		filled = node.With(nil)
		filled.Value = fill(node.Value)
		for _, child := range node.Children {
			filled.Children = append(filled.Children, p.interpolated(child, inputs))
		}
	}
	filled.Key = fill(node.Key)
	return filled
}
