package helm

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/helm/chart"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

func (in *installer) argoReleases(manifest kubernetes.Manifest, spec *doc.Node) (releases []*release) {
	sources := spec.Get("sources").Items()
	if len(sources) == 0 {
		sources = spec.Get("source").OneOrMany()
	}
	for _, source := range sources {
		settings := source.Get("helm")
		r := &release{
			kind: manifest.Get("kind").Text(), dir: manifest.Dir, namespace: settled(spec.Get("destination", "namespace")),
			name:   cmp.Or(settled(settings.Get("releaseName")), manifest.Get("metadata", "name").Text(), "unnamed"),
			source: cmp.Or(source.Get("chart"), source.Get("path"), source),
		}
		if r.chartName = path.Base(r.source.Text()); r.chartName == "." {
			r.chartName = path.Base(source.Get("repoURL").Text())
		}
		if !in.ctx.Afford(source.Position(), releaseSteps) {
			break
		}
		if dir := source.Get("path"); dir.Present() {
			r.chart = in.load(path.Dir(in.locate(r.dir, path.Join(dir.Text(), chart.MetadataFile))))
		}
		if r.chart != nil || settings.Present() || source.Get("chart").Present() {
			in.readArgoValues(r, settings)
			releases = append(releases, r)
		}
	}
	return releases
}

// settled returns a name unless a generator fills it in.
func settled(name *doc.Node) string {
	return pick(strings.Contains(name.Text(), "{{"), "", name.Text())
}

func (in *installer) readArgoValues(r *release, settings *doc.Node) {
	for _, entry := range settings.Get("valueFiles").Items() {
		name := ""
		// "$name/" starts at the root of another source, and "/" at that of this one.
		if first, rest, _ := strings.Cut(entry.Text(), "/"); first == "" || first[0] == '$' {
			name = in.locate(r.dir, rest)
		} else if r.chart != nil {
			name = path.Join(r.chart.Dir, entry.Text())
		}
		in.overlay(r, in.valuesFile(r, entry, name, settings.Get("ignoreMissingValueFiles").True()))
	}
	if given := settings.Get("valuesObject"); given.Present() {
		in.overlay(r, given)
	} else if given := settings.Get("values"); given.Present() {
		in.overlay(r, in.embedded(r, given))
	}
	in.setParameters(r, settings.Get("parameters").Items())
	for _, each := range settings.Get("fileParameters").Items() {
		r.lacks(each, flaw.UnreadValues.With(each.Get("path").Text()))
	}
}

// setParameters applies values as --set does.
func (in *installer) setParameters(r *release, parameters []*doc.Node) {
	for _, parameter := range parameters {
		value := named("", parameter.Get("value"))
		if value == nil {
			continue
		}
		value.Kind = doc.String
		if _, isWhole := value.Int(); parameter.Get("forceString").True() {
			value.At.EndColumn = 0 // so that it does not pass for a bare word
		} else if isWhole {
			value.Kind, value.Tag = doc.Number, chart.WholeNumber
		} else if kind, isWord := map[string]doc.Kind{"true": doc.Bool, "false": doc.Bool, "null": doc.Null}[strings.ToLower(value.Value)]; isWord {
			value.Kind = kind
		}
		keys := strings.NewReplacer(`\.`, ".", ".", "\n", "[", "\n[").Replace(parameter.Get("name").Text())
		r.values = in.with(r.values, strings.SplitN(keys, "\n", doc.MaxDepth), value)
	}
}
