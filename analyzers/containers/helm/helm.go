// Package helm turns Helm charts, and the releases of Flux and Argo CD, into the manifests
// that they deploy. What it cannot work out about a coding agent, it names.
package helm

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/helm/chart"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Generator must be the last, since it looks for releases among all that the others have made.
func Generator() kubernetes.Generator {
	return kubernetes.Generator{Paths: []string{chart.MetadataFile}, Sniff: sniff, Generate: generate}
}

// sniff takes releases, and the objects that they refer to.
func sniff(text string) bool {
	return has.Any(text, "toolkit.fluxcd.io/", "argoproj.io/") && kubernetes.HoldsKind(text, "HelmRelease", "Application", "ApplicationSet") ||
		strings.Contains(text, "/"+appTemplateName) && kubernetes.HoldsKind(text, "OCIRepository") ||
		strings.Contains(text, defaultValuesKey+":") && kubernetes.HoldsKind(text, "ConfigMap")
}

// An installer serves one target.
type installer struct {
	ctx       *analyzers.Context
	manifests *kubernetes.Manifests
	shelf     chart.Shelf
	installed map[*chart.Chart]bool
	// mentions and signs spare a second look at a chart that many depend on.
	mentions map[*chart.Chart]bool
	signs    map[*chart.Chart]*fact.Problem
	// sniffed are the files that the format took by itself, and opened those that it has now.
	sniffed map[string]*analyzers.File
	opened  map[string]bool
	// listed are the templates that were handed on unrendered.
	listed map[*analyzers.File]bool
	// supplied are the auditor's values, which lie over all others.
	supplied *doc.Node
	// objects holds those that a release may refer to.
	objects map[objectName][]kubernetes.Manifest
	// underWay keeps an application that installs itself from going round.
	underWay map[releaseName]bool
}

type objectName struct{ kind, name string }

type releaseName struct {
	name string
	at   fact.Position
}

func generate(ctx *analyzers.Context, manifests *kubernetes.Manifests) {
	in := &installer{
		ctx: ctx, manifests: manifests, shelf: chart.Shelf{}, installed: map[*chart.Chart]bool{},
		listed: map[*analyzers.File]bool{}, mentions: map[*chart.Chart]bool{}, signs: map[*chart.Chart]*fact.Problem{},
		sniffed: map[string]*analyzers.File{}, opened: map[string]bool{}, objects: map[objectName][]kubernetes.Manifest{}, underWay: map[releaseName]bool{},
	}
	charts := in.takeCharts()
	in.takeSupplied(len(charts) > 0)
	written := manifests.Drain()
	for _, each := range written {
		name := objectName{each.Get("kind").Text(), each.Get("metadata", "name").Text()}
		in.objects[name] = append(in.objects[name], each)
	}
	for _, each := range written {
		in.add(each)
	}
	// A chart that a release installs is judged with that release's values, so charts of releases go first.
	for _, holdsReleases := range []bool{true, false} {
		for _, each := range charts {
			if !in.installed[each] && holdsText(each, isOfRelease) == holdsReleases {
				in.installAlone(each)
			}
		}
	}
}

func isOfRelease(text string) bool { return has.Any(text, "kind: Application", "kind: HelmRelease") }

// takeCharts loads the charts that are no part of another, and keeps their files from being read as manifests.
func (in *installer) takeCharts() []*chart.Chart {
	var charts []*chart.Chart
	for _, file := range in.manifests.Files {
		in.sniffed[file.Path], in.opened[file.Path] = file, true
	}
	isPart := map[string]bool{}
	files := slices.Clone(in.manifests.Files)
	slices.SortStableFunc(files, func(a, b *analyzers.File) int { return len(a.Path) - len(b.Path) })
	for _, file := range files {
		if path.Base(file.Path) != chart.MetadataFile || isPart[file.Path] {
			continue
		}
		in.manifests.Take(file.Path)
		loaded := in.load(file.Dir())
		if loaded == nil {
			in.ctx.Report(&fact.Problem{Origin: fact.StatedAt(file.Whole()), Kind: fact.Unreadable, Reason: flaw.UnreadChartTemplate, Peripheral: true})
			continue
		}
		charts = append(charts, loaded)
		for _, each := range loaded.All() {
			isPart[each.Texts[0].Path] = isPart[each.Texts[0].Path] || each != loaded && (loaded.Dir == "." || strings.HasPrefix(each.Dir, loaded.Dir+"/"))
			for _, text := range each.Texts {
				in.manifests.Take(text.Path)
			}
		}
	}
	return slices.DeleteFunc(charts, func(each *chart.Chart) bool { return isPart[each.Texts[0].Path] })
}

func (in *installer) load(dir string) *chart.Chart {
	return in.shelf.Load(in.ctx.Tree, dir, in.ctx.Budget(path.Join(dir, chart.MetadataFile)))
}

func (in *installer) takeSupplied(hasCharts bool) {
	for _, file := range in.manifests.Files {
		if file.Supply != analyzers.SuppliedValues {
			continue
		}
		in.manifests.Take(file.Path)
		switch root := in.ctx.Parse(file, doc.YAML).Root(); {
		case !hasCharts:
			in.ctx.Report(&fact.Problem{Origin: fact.StatedAt(file.Whole()), Kind: fact.Unreadable, Reason: flaw.ValuesWithoutChart})
		case root.Is(doc.Map):
			in.supplied = doc.Merged(in.supplied, root)
		case root.Present():
			in.ctx.Report(&fact.Problem{Origin: root.Origin(), Kind: fact.Unreadable, Reason: flaw.SettingsNotMapping.With(string(root.Kind))})
		}
	}
}

// add hands on a manifest, or in place of a release what that deploys.
func (in *installer) add(manifest kubernetes.Manifest) {
	releases := in.releasesIn(manifest)
	isRead := len(releases) > 0
	for _, each := range releases {
		name := releaseName{each.name, each.source.Position().Start()}
		if !in.underWay[name] {
			in.underWay[name] = true
			isRead = in.install(each) && isRead
			delete(in.underWay, name)
		}
	}
	if !isRead {
		in.manifests.Add(manifest.Dir, manifest.Node)
	}
}

// install reports whether it has dealt with a release.
func (in *installer) install(r *release) bool {
	if r.chart != nil {
		in.render(r)
	} else if !in.readAbsent(r) {
		return false
	}
	if len(r.gaps) > 0 {
		isPeripheral := !in.showsAgent(r)
		for _, gap := range r.gaps {
			gap.Kind, gap.Peripheral = pick(isPeripheral, fact.Unknown, fact.NotUnderstood), isPeripheral
			in.ctx.Report(gap)
		}
	}
	return true
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
