// Package terraform reads the containers, pods and virtual machines that a
// Terraform or OpenTofu module declares, with what Coder runs in them.
package terraform

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/cloudinit"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Format reads all the modules of a target together, since only their callers show which of them are roots.
func Format() analyzers.Format {
	return analyzers.Format{Name: plan.Format, Candidates: []string{"*.tf", "*.tofu"}, Sniff: sniff, AnalyzeGroup: analyze}
}

// alwaysRead are the types that are read whether or not their module names an agent.
var alwaysRead = []string{`"docker_container"`, `"coder_agent"`}

func sniff(text string) bool {
	return has.Any(text, alwaysRead...) || has.Any(text, `"kubernetes_`, `"kubectl_`, `"aws_ecs_task_definition"`, `"google_cloud_run_`, `provisioner "`) ||
		has.Any(text, machineTypes...) || has.Any(text, "user_data", "userdata", "user-data", "custom_data", "startup_script", "startup-script", "cloud_init", "cloudinit") ||
		has.Any(text, `"./`, `"../`) && localSource().MatchString(text)
}

var (
	localSource = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`source\s*=\s*"(\.\.?/[^"\n]*)"`) })
	// fileName finds the files that a module may read, without parsing it.
	fileName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:file(?:base64)?\(\s*"|\$\{path\.\w+\}/)(?:\$\{path\.\w+\}/)?([\w./-]+)"`)
	})
)

// An outline is what a directory's text shows before it is parsed.
type outline struct {
	calls     []string
	isTelling bool
}

type outlines struct {
	ctx   *analyzers.Context
	byDir map[string]*outline
}

func analyze(ctx *analyzers.Context, files []*analyzers.File) {
	found, firsts := outlines{ctx: ctx, byDir: map[string]*outline{}}, map[string]*analyzers.File{}
	for _, file := range slices.Backward(files) {
		firsts[file.Dir()] = file
	}
	isCalled := map[string]bool{}
	for dir := range firsts {
		for _, called := range found.of(dir).calls {
			isCalled[called] = true
		}
	}
	// A module that no root turns out to use is read by itself.
	reader, isRead := plan.NewReader(ctx), map[string]bool{}
	for _, called := range []bool{false, true} {
		for _, dir := range slices.Sorted(maps.Keys(firsts)) {
			if isCalled[dir] != called || isRead[dir] || !ctx.ChoosesGuests && !found.tells(dir, map[string]bool{}) {
				continue
			}
			planned := reader.Plan(firsts[dir])
			for _, file := range planned.Files {
				isRead[file.Dir()] = true
			}
			readStack(ctx, planned)
		}
	}
}

// tells reports whether a module, or one that it calls, may hold a guest.
func (o outlines) tells(dir string, seen map[string]bool) bool {
	if seen[dir] || !o.ctx.Budget("").Afford(fact.Position{Path: dir}, 1) {
		return false
	}
	seen[dir] = true
	return o.of(dir).isTelling || slices.ContainsFunc(o.of(dir).calls, func(called string) bool { return o.tells(called, seen) })
}

func (o outlines) of(dir string) *outline {
	if o.byDir[dir] != nil {
		return o.byDir[dir]
	}
	found := &outline{}
	o.byDir[dir] = found
	configuration, variables := plan.Files(o.ctx.Tree, dir)
	named := map[string]bool{}
	for _, name := range slices.Concat(configuration, variables) {
		text := o.text(name)
		found.isTelling = found.isTelling || has.Any(text, alwaysRead...) || cloudinit.MayShowAgent(text)
		for line := range strings.Lines(text) {
			if has.Any(line, `"./`, `"../`) {
				found.calls = append(found.calls, pathsIn(dir, line, localSource())...)
			}
			if has.Any(line, "file(", "filebase64(", "${path.") {
				for _, file := range pathsIn(dir, line, fileName()) {
					named[file] = true
				}
			}
		}
	}
	for name := range named {
		found.isTelling = found.isTelling || cloudinit.MayShowAgent(o.text(name))
	}
	return found
}

func pathsIn(dir, line string, pattern *regexp.Regexp) (names []string) {
	for _, match := range pattern.FindAllStringSubmatch(line, -1) {
		if name := path.Join(dir, match[1]); analyzers.IsInside(name) {
			names = append(names, name)
		}
	}
	return names
}

// text is empty for a file that cannot be read, which is reported if its module is.
func (o outlines) text(name string) string {
	file, err := analyzers.ReadFile(o.ctx.Tree, name)
	if err != nil {
		return ""
	}
	return file.Text
}
