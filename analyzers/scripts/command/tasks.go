package command

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/makefile"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// ManifestFormat is the format under which a package.json is listed as examined.
const ManifestFormat fact.Format = "package-json"

const packageManagerValued = "--prefix -C --dir --cwd --filter -F -w --workspace"

var (
	packageManagers = set("npm pnpm yarn bun")
	// installScripts are those of a project's own scripts that installing its dependencies runs.
	installScripts = set("preinstall install postinstall prepublish preprepare prepare postprepare")
	// packagesOfBinaries names the packages that are called otherwise than their executable.
	packagesOfBinaries = map[string]string{
		"tsc": "typescript", "playwright": "@playwright/test", "commitlint": "@commitlint/cli", "ng": "@angular/cli", "nest": "@nestjs/cli",
		"changeset": "@changesets/cli", "svelte-kit": "@sveltejs/kit", "markdownlint": "markdownlint-cli", "babel": "@babel/cli",
	}
)

// runsTask follows a package.json script or a make target.
func (c call) runsTask() bool {
	switch {
	case c.phase == fact.PhaseManual:
		return false
	case c.program == "make" || c.program == "gmake":
		c.runMake()
		return true
	case slices.Contains(packageManagers, c.program):
		return c.runPackageScript() || c.program != "bun" || c.isBunCommand()
	}
	return false
}

// bunCommands are Bun 1.2's own subcommands. Any other first operand is a file to run.
var bunCommands = set("install i ci add a remove rm update outdated audit link unlink publish patch pm info why build test init create c upgrade repl")

func (c call) isBunCommand() bool {
	_, operands := argv.Leading(c.words[1:], packageManagerValued)
	return len(operands) > 0 && slices.Contains(bunCommands, operands[0].Text)
}

// A manifest is a parsed package.json.
type manifest struct {
	name string
	root *doc.Node
}

// manifests returns the package.json of a directory and those above it, nearest first.
func (r reader) manifests(place fact.Path) []manifest {
	var found []manifest
	for dir, inCheckout := place.InCheckout(); inCheckout && r.budget.Spend(analyzers.LookupCost); dir = path.Dir(dir) {
		name := path.Join(dir, "package.json")
		if _, read := r.parsedManifests[name]; !read {
			r.parsedManifests[name] = nil
			if file := r.ctx.Sources.Optional(name, ManifestFormat); file != nil {
				// One that does not parse runs nothing.
				document, _ := doc.Parse(file.Source, doc.JSON)
				r.parsedManifests[name] = document.Root()
			}
		}
		if root := r.parsedManifests[name]; root.Present() {
			found = append(found, manifest{name: name, root: root})
		}
		inCheckout = dir != "."
	}
	return found
}

// declares reports whether the project has a dependency that gives a binary, named without a version.
func (c call) declares(binary string) bool {
	if c.phase == fact.PhaseBuild || c.phase == fact.PhaseManual {
		return false
	}
	for _, each := range c.manifests(c.dir) {
		for _, section := range set("dependencies devDependencies optionalDependencies") {
			dependencies := each.root.Get(section).Members()
			if c.budget.Spend(len(dependencies)) && slices.ContainsFunc(dependencies, func(dependency *doc.Node) bool {
				return dependency.Key == binary || path.Base(dependency.Key) == binary || dependency.Key == packagesOfBinaries[binary]
			}) {
				return true
			}
		}
	}
	return false
}

func (c call) runPackageScript() bool {
	found, operands := argv.Anywhere(c.words[1:], packageManagerValued)
	for _, dir := range found.Values("--prefix", "-C", "--dir", "--cwd") {
		c.dir = shell.Resolve(dir.Text, c.dir)
	}
	explicit := len(operands) > 1 && (operands[0].Text == "run" || operands[0].Text == "run-script")
	if explicit {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return false
	}
	task := operands[0]
	names := []string{"pre" + task.Text, task.Text, "post" + task.Text}
	if !explicit && has.Field("install i ci", task.Text) {
		if names = installScripts; len(operands) > 1 || found.Has("--ignore-scripts") || !c.onHost() {
			return true
		}
	}
	manifests := c.manifests(c.dir)
	ran := false
	for _, name := range names {
		if len(manifests) > 0 && manifests[0].root.Get("scripts").Get(name).Present() {
			ran = true
			c.runManifestScript(task, manifests[0], name)
		}
	}
	if !ran && explicit && c.program != "bun" && c.onHost() {
		c.unread(task, flaw.MissingPackageScript.With(task.Text))
	}
	return ran
}

func (c call) runManifestScript(caller shell.Word, in manifest, name string) {
	c.noteRun(caller, in.name)
	script := in.root.Get("scripts").Get(name)
	c.dir = fact.HostPath(path.Dir(in.name), ".")
	c.once(in.name+"\x00"+name, func() {
		c.calledFrom(caller, func() { c.text(shell.Word{Text: script.Text(), Origin: script.Origin()}, nil) })
	})
}

func (c call) runMake() {
	found, operands := argv.Anywhere(c.words[1:], "-C --directory -f --file -I -o -W")
	for _, dir := range found.Values("-C", "--directory") {
		c.dir = shell.Resolve(dir.Text, c.dir)
	}
	names := makefile.Names
	if named := found.Values("-f", "--file"); len(named) > 0 {
		names = shell.Texts(named)
	}
	for _, written := range names {
		if name, inCheckout := shell.Resolve(written, c.dir).InCheckout(); inCheckout && c.budget.Spend(analyzers.LookupCost) && c.ctx.Exists(name) {
			c.runTargets(name, slices.DeleteFunc(shell.Texts(operands), func(operand string) bool { return strings.Contains(operand, "=") }))
			return
		}
	}
	if c.onHost() {
		c.unread(c.words[0], flaw.MissingMakefile)
	}
}

func (c call) runTargets(name string, targets []string) {
	c.noteRun(c.words[0], name)
	c.once(name+"\x00"+strings.Join(targets, " "), func() { c.runRecipes(name, targets) })
}

func (c call) runRecipes(name string, targets []string) {
	if file := c.ctx.Sources.Optional(name, makefile.Format); file != nil {
		c.calledFrom(c.words[0], func() {
			for _, recipe := range makefile.Read(c.ctx, file, c.budget).Recipes(targets) {
				c.text(recipe, nil)
			}
		})
	}
}
