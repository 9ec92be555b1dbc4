package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/helm/chart"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// anyNamespace stands for the one that whoever installs a chart will choose.
const anyNamespace = "release-namespace"

// installAlone renders a chart with its own values, if it may matter. The templates of any other are read as they stand.
func (in *installer) installAlone(c *chart.Chart) {
	if c.Metadata.Get("type").Text() == "library" {
		return
	}
	if in.supplied != nil || in.ctx.ChoosesGuests || in.mayMatter(c) {
		in.render(&release{kind: "chart", name: c.Name, dir: c.Dir, chart: c, source: c.Metadata.Get("name")})
	} else {
		in.leaveUnrendered(c)
	}
}

func (in *installer) leaveUnrendered(c *chart.Chart) {
	for _, each := range c.All() {
		for _, text := range each.Templates {
			if file := in.sniffed[text.Path]; file != nil && !in.listed[file] {
				in.listed[file] = true
				in.manifests.Add(path.Dir(file.Path), in.manifests.Roots(file)...)
			}
		}
	}
}

func (in *installer) render(r *release) {
	if !in.installed[r.chart] {
		in.installed[r.chart] = true
		in.examine(r.chart)
	}
	rendering := r.chart.Render(chart.Release{
		Name: r.name, Namespace: cmp.Or(r.namespace, anyNamespace), Defaults: r.defaults, Values: doc.Merged(r.values, in.supplied),
	}, in.ctx.Budget(r.source.Position().Path))
	var own, all []*doc.Node
	for _, manifest := range rendering.Manifests {
		root := manifest.Node
		if isTest(root) || !root.Is(doc.Map) {
			continue
		}
		if name := root.Get("metadata", "name"); !manifest.InSubchart {
			own = append(own, root)
		} else if name != nil && cmp.Or(root.Get("spec", "template"), root.Get("spec", "jobTemplate")) != nil {
			// A database is no agent for being installed in the agent's release.
			name.Value = strings.TrimPrefix(name.Value, r.name+"-")
		}
		all = append(all, root)
	}
	in.deploy(r, all...)
	isComplete := in.nameGaps(r, rendering)
	in.manifests.Review(func(containersOf func(...*doc.Node) []*fact.Subject) {
		in.joinImage(r.chart, containersOf(own...))
		if isComplete && !slices.ContainsFunc(all, isRelease) {
			in.nameUnseenAgent(r.chart, containersOf(all...))
		}
	})
}

// deploy hands on the objects of a release, in its namespace.
func (in *installer) deploy(r *release, roots ...*doc.Node) {
	for _, root := range roots {
		root.Walk(func(node *doc.Node) {
			if node.Key == "namespace" && node.Value == anyNamespace {
				node.Value = ""
			}
			// With no image, a container would be taken for a patch.
			if image := node.Get("image"); image != nil && node.Key == "" && image.Text() == "" && !image.Is(doc.Map) {
				image.Kind, image.Value = doc.String, "${image}"
			}
		})
		if metadata := root.Get("metadata"); metadata.Is(doc.Map) && metadata.Get("namespace") == nil && r.namespace != "" {
			metadata.Children = append(slices.Clip(metadata.Children), named("namespace", text(r.namespace, r.source)))
		}
		in.add(kubernetes.Manifest{Node: root, Dir: r.dir})
	}
}

// isTest finds what only `helm test` creates.
func isTest(root *doc.Node) bool {
	return slices.Contains([]string{"test", "test-success", "test-failure"}, root.Get("metadata", "annotations", "helm.sh/hook").Text())
}

func (in *installer) examine(c *chart.Chart) {
	for _, each := range c.All() {
		for _, problem := range each.Unread {
			in.ctx.Report(problem)
		}
		each.Unread = nil
		for _, file := range each.Texts {
			if !in.opened[file.Path] {
				in.opened[file.Path] = true
				in.ctx.Sources.Examine(pick(file.IsPacked, analyzers.NewFile(file.Path, nil), file.File), kubernetes.Name)
			}
		}
	}
}

// confining leaves out a chart's services, claims and helpers for names, which decide nothing about what its agent may do.
var confining = []string{"ontainers:", "ecurityContext:", "olumes:", "Role", "NetworkPolicy", "kind: Secret", "kind: ServiceAccount", "kind: Sandbox"}

// nameGaps reports what went unrendered, and returns whether nothing did that bears on an agent.
func (in *installer) nameGaps(r *release, rendering chart.Rendering) (isComplete bool) {
	if len(rendering.Failures)+len(rendering.Missing) == 0 && rendering.Refusal.Path == "" {
		return true
	}
	showsAgent := in.showsAgent(r)
	isComplete = true
	report := func(origin fact.Origin, reason fact.Remark, matters bool) {
		isComplete = isComplete && !matters
		in.ctx.Report(&fact.Problem{
			Origin: origin, Kind: pick(matters, fact.NotUnderstood, fact.Unreadable), Peripheral: !matters, Reason: reason, Formerly: flaw.UnrenderedTemplate,
		})
	}
	if rendering.Refusal.Path != "" {
		report(fact.StatedAt(rendering.Refusal).WithFix(remedy.SupplyValues), flaw.ChartRefusesValues, showsAgent)
	}
	isLibraryRead := false
	for _, missing := range rendering.Missing {
		absent := r.dependency(missing)
		isLibraryRead = isLibraryRead || absent.values == missing.ParentValues
		if in.readAbsent(absent) {
			isComplete = false
			continue
		}
		// Beside a chart with objects of its own, a dependency that shows no agent is mostly a database.
		isPeripheral := !showsAgent || len(rendering.Manifests) > 0
		isComplete = isComplete && isPeripheral
		in.ctx.Report(&fact.Problem{
			Origin: missing.Entry.Origin().WithFix(remedy.BuildDependencies), Reason: flaw.AbsentChart.With(absent.chartName),
			Kind: pick(showsAgent, fact.NotUnderstood, fact.Unreadable), Peripheral: isPeripheral,
		})
	}
	for _, failure := range rendering.Failures {
		if isLibraryRead && strings.Contains(failure.File.Text, "common.loader") {
			continue
		}
		// A file that names no kind may hold or include anything.
		mayConfine := has.Any(failure.File.Text, confining...) || !strings.Contains(failure.File.Text, "kind: ")
		reason := pick(in.sniffed[failure.File.Path] != nil, flaw.UnrenderedTemplate, flaw.UnreadChartTemplate)
		report(fact.StatedAt(failure.At).WithFix(pick(len(rendering.Missing) > 0, remedy.BuildDependencies, remedy.SupplyValues)), reason, showsAgent && mayConfine)
	}
	return isComplete
}

// dependency describes a missing one as a release of its own.
func (r *release) dependency(missing chart.Missing) *release {
	absent := &release{
		kind: "chart", name: r.name, namespace: r.namespace, dir: r.dir, values: missing.Values, isDependency: true,
		source: missing.Entry, chartName: missing.Entry.Get("name").Text(),
	}
	// app-template is only a shell around this library, which reads the values of the chart that uses it.
	if absent.chartName == "common" && strings.Contains(missing.Entry.Get("repository").Text(), "bjw-s") {
		absent.chartName, absent.values = appTemplateName, missing.ParentValues
	} else if absent.chartName == "common" && isTrueChart(missing.ParentValues) {
		absent.values = missing.ParentValues
	}
	return absent
}
