// Package chart renders a Helm chart as `helm template` does, and places each value of
// the result where it was written. A template reads no environment, network or clock,
// and all its work is charged to a budget.
//
// It follows Helm 4.2.
package chart

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// MetadataFile makes a directory a chart.
const MetadataFile = "Chart.yaml"

// fileSteps is the cost of opening a file or a directory.
const fileSteps = 200

// A File is a text of a chart. One from an archive has the archive's path.
type File struct {
	*analyzers.File
	// Name is its path within its chart.
	Name     string
	IsPacked bool
}

func (f *File) span(start, end int) fact.Position {
	if f.IsPacked {
		return f.Whole()
	}
	return f.Span(start, end)
}

// A Chart is read from the disk, but its values and templates are not yet parsed.
type Chart struct {
	folder
	Name      string
	Metadata  *doc.Node
	Templates []*File
	// Texts are the files that were read: the metadata first, the values and the templates.
	Texts     []*File
	Subcharts []*Chart
	// Unread are the files that are there and could not be read.
	Unread []*fact.Problem

	values       *File
	dependencies []*doc.Node
	uses         []use
	ignored      []string
}

// A folder holds a chart, in the target or in an archive.
type folder struct {
	tree    fs.FS
	Dir     string
	archive string
	budget  *budget.Budget
	shelf   Shelf
}

// A Shelf holds the charts of one tree by their directory, so that each is read once however many depend on it.
type Shelf map[string]*Chart

// Load reads the chart in a directory, with its subcharts. It returns nil if there is none.
func (s Shelf) Load(tree fs.FS, dir string, allowance *budget.Budget) *Chart {
	return folder{tree: tree, Dir: dir, budget: allowance, shelf: s}.load(0)
}

func (f folder) load(depth int) *Chart {
	if _, isKnown := f.shelf[f.Dir]; !isKnown && depth <= doc.MaxDepth && analyzers.IsInside(f.Dir) && !f.budget.Exhausted() {
		// A chart that depends on itself finds nothing.
		f.shelf[f.Dir] = nil
		f.shelf[f.Dir] = f.open(depth)
	}
	return f.shelf[f.Dir]
}

func (f folder) open(depth int) *Chart {
	c := &Chart{folder: f}
	metadata := c.text(MetadataFile)
	if metadata == nil {
		return nil
	}
	c.Metadata, _ = metadata.parse(f.budget)
	if c.Name = c.Metadata.Get("name").Text(); c.Name == "" {
		return nil
	}
	c.dependencies = c.Metadata.Get("dependencies").Items()
	if requirements := c.text("requirements.yaml"); requirements != nil {
		root, _ := requirements.parse(f.budget)
		c.dependencies = slices.Concat(c.dependencies, root.Get("dependencies").Items())
	}
	if ignore := c.read(".helmignore"); ignore != nil {
		c.ignored = strings.Split(ignore.Text, "\n")
	}
	c.values = c.text("values.yaml")
	for _, name := range c.list("templates") {
		if file := c.text(name); file != nil {
			c.Templates = append(c.Templates, file)
		}
	}
	c.loadSubcharts(depth + 1)
	c.uses = c.findUses()
	return c
}

func (c *Chart) loadSubcharts(depth int) {
	add := func(f folder) {
		if sub := f.load(depth); sub != nil {
			c.Subcharts = append(c.Subcharts, sub)
		}
	}
	entries, _ := fs.ReadDir(c.tree, path.Join(c.Dir, "charts")) // most charts have none
	for _, entry := range entries {
		inner := c.folder
		inner.Dir = path.Join(c.Dir, "charts", entry.Name())
		if strings.ContainsAny(entry.Name()[:1], "._") {
			continue
		} else if path.Ext(inner.Dir) != ".tgz" {
			add(inner)
		} else if unpacked, err := inner.unpack(); err == nil {
			add(unpacked)
		} else {
			c.Unread = append(c.Unread, analyzers.ReadProblem(cmp.Or(c.archive, inner.Dir), err))
		}
	}
	for _, dependency := range c.dependencies {
		if c.subchart(dependency) == nil {
			c.fetch(dependency, depth)
		}
	}
}

// fetch finds in the target what `helm dependency build` would bring: a folder, or a chart that is published from beside this one.
func (c *Chart) fetch(dependency *doc.Node, depth int) {
	dir, isLocal := strings.CutPrefix(dependency.Get("repository").Text(), "file://")
	if !isLocal {
		dir = "../" + dependency.Get("name").Text()
	}
	beside := c.folder
	beside.Dir = path.Join(c.Dir, dir)
	if sub := beside.load(depth); sub != nil && (isLocal || sub.satisfies(dependency)) {
		c.Subcharts = append(c.Subcharts, sub)
	}
}

func (c *Chart) satisfies(dependency *doc.Node) bool {
	asked, own := dependency.Get("version").Text(), c.Metadata.Get("version").Text()
	if !c.afford((len(asked) + len(own)) * callSteps) {
		return false
	}
	constraint, err := semver.NewConstraint(asked)
	version, ownErr := semver.NewVersion(own)
	return cmp.Or(err, ownErr) == nil && constraint.Check(version)
}

func (c *Chart) subchart(dependency *doc.Node) *Chart {
	var found *Chart
	c.afford(len(c.Subcharts))
	for _, sub := range c.Subcharts {
		if sub.Name == dependency.Get("name").Text() && (found == nil || sub.satisfies(dependency)) {
			found = sub
		}
	}
	return found
}

// All returns the chart and every one below it.
func (c *Chart) All() []*Chart {
	all, seen := []*Chart{c}, map[*Chart]bool{c: true}
	for i := 0; i < len(all); i++ {
		for _, sub := range all[i].Subcharts {
			if !seen[sub] {
				all, seen[sub] = append(all, sub), true
			}
		}
	}
	return all
}

func (f folder) afford(steps int) bool {
	return f.budget.Afford(fact.Position{Path: cmp.Or(f.archive, path.Join(f.Dir, MetadataFile))}, steps)
}

// read returns nil for a file that is absent or unreadable.
func (c *Chart) read(name string) *File {
	full := path.Join(c.Dir, name)
	if !analyzers.IsInside(name) || !c.afford(fileSteps) {
		return nil
	}
	file, err := analyzers.ReadFile(c.tree, full)
	if err != nil {
		if info, statErr := fs.Stat(c.tree, full); statErr == nil && !info.IsDir() {
			c.Unread = append(c.Unread, analyzers.ReadProblem(cmp.Or(c.archive, full), err))
		}
		return nil
	}
	file.Path = cmp.Or(c.archive, full)
	c.afford(len(file.Text) / bytesPerStep)
	return &File{File: file, Name: name, IsPacked: c.archive != ""}
}

func (c *Chart) text(name string) *File {
	file := c.read(name)
	if file != nil {
		c.Texts = append(c.Texts, file)
	}
	return file
}

// list returns the files below a directory of the chart that Helm would package.
func (c *Chart) list(dir string) (names []string) {
	_ = fs.WalkDir(c.tree, path.Join(c.Dir, dir), func(full string, entry fs.DirEntry, failure error) error { // it only stops early
		name := strings.TrimPrefix(full, c.Dir+"/")
		switch {
		case !c.afford(fileSteps + len(c.ignored)*len(name)/bytesPerStep):
			return fs.SkipAll
		case errors.Is(failure, fs.ErrNotExist) || full == c.Dir:
		case failure != nil:
			c.Unread = append(c.Unread, analyzers.ReadProblem(full, failure))
		case entry.Type() == fs.ModeSymlink && isDir(c.tree, full):
			names = append(names, c.list(name)...)
		case entry.IsDir() && (name == "charts" || c.ignores(name, true)):
			return fs.SkipDir
		case !entry.IsDir() && !c.ignores(name, false):
			names = append(names, name)
		}
		return nil
	})
	return names
}

func isDir(tree fs.FS, name string) bool {
	info, err := fs.Stat(tree, name)
	return err == nil && info.IsDir()
}

// ignores applies .helmignore, in which a pattern with no slash matches at any depth.
func (c *Chart) ignores(name string, isFolder bool) bool {
	return strings.HasPrefix(name, "templates/.") || slices.ContainsFunc(c.ignored, func(line string) bool {
		pattern, wantsDir := strings.CutSuffix(strings.TrimSpace(line), "/")
		subject := name
		if !strings.Contains(pattern, "/") {
			subject = path.Base(name)
		}
		matches, _ := path.Match(strings.TrimPrefix(pattern, "/"), subject)
		return matches && (isFolder || !wantsDir)
	})
}

// parse gives the first document of a file.
func (f *File) parse(allowance *budget.Budget) (*doc.Node, error) {
	if !allowance.Afford(f.Whole(), len(f.Text)/2) {
		return nil, errSpent
	}
	document, err := doc.Parse(f.Source, doc.YAML)
	root := document.Root()
	root.Walk(func(node *doc.Node) {
		allowance.Afford(f.Whole(), nodeSteps)
		if f.IsPacked {
			*node = doc.Node{Kind: kindOf(node), Key: node.Key, Value: node.Value, Children: node.Children, At: f.Whole()}
		}
	})
	return root, err
}
