package helm

import (
	"cmp"
	"encoding/base64"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/helm/chart"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// defaultValuesKey is where Flux looks for values in a ConfigMap or a Secret.
const defaultValuesKey = "values.yaml"

// A release is a chart with the values that it is installed with.
type release struct {
	kind, name string
	// namespace is empty when whoever applies the release chooses it.
	namespace string
	dir       string
	// source is the setting that names the chart.
	source    *doc.Node
	chartName string
	// chart is nil for one that is not in the target.
	chart        *chart.Chart
	isDependency bool
	// defaults, if set, take the place of the chart's own values.
	defaults, values *doc.Node
	// gaps are what else decides the release and was not read. Their kind depends on whether it shows an agent.
	gaps []*fact.Problem
}

func (r *release) lacks(setting *doc.Node, reason fact.Remark) {
	r.gaps = append(r.gaps, &fact.Problem{Origin: setting.Origin(), Reason: reason, Formerly: flaw.UnreadGuestSetup})
}

func isRelease(root *doc.Node) bool {
	return has.AnyPrefix(root.Get("apiVersion").Text(), "helm.toolkit.fluxcd.io/", "argoproj.io/") &&
		slices.Contains([]string{"HelmRelease", "Application", "ApplicationSet"}, root.Get("kind").Text())
}

func (in *installer) releasesIn(manifest kubernetes.Manifest) []*release {
	if !isRelease(manifest.Node) || !in.ctx.Afford(manifest.Position(), releaseSteps) {
		return nil
	}
	switch manifest.Get("kind").Text() {
	case "HelmRelease":
		return []*release{in.fluxRelease(manifest)}
	case "Application":
		return in.argoReleases(manifest, manifest.Get("spec"))
	}
	return in.argoReleases(manifest, manifest.Get("spec", "template", "spec"))
}

// releaseSteps is the cost of looking for a release's chart and files.
const releaseSteps = 2000

func (in *installer) fluxRelease(manifest kubernetes.Manifest) *release {
	spec := manifest.Get("spec")
	wanted := spec.Get("chart", "spec")
	r := &release{
		kind: "HelmRelease", dir: manifest.Dir,
		name:      cmp.Or(spec.Get("releaseName").Text(), manifest.Get("metadata", "name").Text(), "unnamed"),
		namespace: cmp.Or(spec.Get("targetNamespace").Text(), manifest.Get("metadata", "namespace").Text()),
		source:    cmp.Or(wanted.Get("chart"), spec.Get("chartRef", "name"), manifest.Get("kind")),
	}
	if r.source.Key != "kind" {
		r.chartName = path.Base(r.source.Text())
	}
	if repository := in.find(manifest, spec.Get("chartRef")); repository.Get("spec", "url").Present() {
		r.chartName = path.Base(repository.Get("spec", "url").Text())
	}
	if wanted.Get("sourceRef", "kind").Text() == "GitRepository" {
		r.chart = in.load(path.Dir(in.locate(r.dir, path.Join(r.source.Text(), chart.MetadataFile))))
	}
	for _, name := range wanted.Get("valuesFiles").Items() {
		if r.chart != nil {
			r.defaults = doc.Merged(r.defaults, in.valuesFile(r, name, in.locate(r.dir, name.Text()), wanted.Get("ignoreMissingValuesFiles").True()))
		}
	}
	var targeted []*doc.Node
	for _, reference := range spec.Get("valuesFrom").Items() {
		held := heldBy(in.find(manifest, reference), cmp.Or(reference.Get("valuesKey").Text(), defaultValuesKey))
		switch {
		case reference.Get("targetPath").Present():
			targeted = append(targeted, mapping(reference, named("name", reference.Get("targetPath")), named("value", cmp.Or(held, text("${value}", reference)))))
		case held != nil:
			in.overlay(r, in.embedded(r, held))
		default:
			r.lacks(reference, flaw.UnreadValues.With(reference.Get("name").Text()))
		}
	}
	in.overlay(r, spec.Get("values"))
	in.setParameters(r, targeted)
	if renderers := spec.Get("postRenderers"); len(renderers.Items()) > 0 {
		r.lacks(renderers, flaw.UnappliedPostRenderers)
	}
	return r
}

func (in *installer) overlay(r *release, values *doc.Node) {
	steps := 0
	for _, each := range []*doc.Node{r.values, values} {
		each.Walk(func(*doc.Node) { steps++ })
	}
	if values.Is(doc.Map) && in.ctx.Afford(r.source.Position(), steps) {
		r.values = doc.Merged(r.values, values)
	}
}

// upFrom yields a directory and each above it.
func upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// absent is a path outside every target.
const absent = "../absent"

// locate finds a path that starts at the root of a repository, which may lie anywhere above a directory.
func (in *installer) locate(dir, name string) string {
	found := absent
	for root := range upFrom(dir) {
		if candidate := path.Join(root, name); in.ctx.Exists(candidate) {
			found = candidate
		}
	}
	return found
}

// find returns the object that a reference names: the one beside the release, or else the only one.
func (in *installer) find(from kubernetes.Manifest, reference *doc.Node) *doc.Node {
	all := in.objects[objectName{reference.Get("kind").Text(), reference.Get("name").Text()}]
	if reference == nil || !in.ctx.Afford(reference.Position(), len(all)) {
		return nil
	}
	if i := slices.IndexFunc(all, func(each kubernetes.Manifest) bool { return each.Dir == from.Dir }); i >= 0 || len(all) == 1 {
		return all[max(i, 0)].Node
	}
	return nil
}

// heldBy returns an entry of a ConfigMap, or of a Secret that is not encrypted.
func heldBy(holder *doc.Node, key string) *doc.Node {
	if holder.Get("sops").Present() {
		return nil
	}
	entry := holder.Get("data", key)
	if holder.Get("kind").Text() != "Secret" {
		return entry
	}
	if decoded, err := base64.StdEncoding.DecodeString(entry.Text()); err == nil && entry != nil {
		return text(string(decoded), entry)
	}
	return holder.Get("stringData", key)
}

func (in *installer) embedded(r *release, held *doc.Node) *doc.Node {
	if held.Is(doc.Map) || !in.ctx.Afford(r.source.Position(), len(held.Text())) {
		return held
	}
	document, err := doc.Parse(in.ctx.Sources.Text(held.Text(), held.At), doc.YAML)
	if err != nil || slices.ContainsFunc(document.Roots, (*doc.Node).HoldsAction) {
		r.lacks(held, flaw.UnreadValues.With(held.Key))
		return nil
	}
	return document.Root()
}

func (in *installer) valuesFile(r *release, entry *doc.Node, name string, isOptional bool) *doc.Node {
	if !in.ctx.Afford(entry.Position(), releaseSteps) {
		return nil
	}
	if file := in.ctx.Sources.Optional(name, kubernetes.Name); file != nil {
		in.opened[file.Path] = true
		return (&doc.Document{Roots: in.manifests.Roots(file)}).Root()
	}
	if !isOptional || settled(entry) == "" {
		r.lacks(entry, flaw.UnreadValues.With(entry.Text()))
	}
	return nil
}

// with returns values in which a path of keys and "[index]" leads to another value.
func (in *installer) with(values *doc.Node, keys []string, value *doc.Node) *doc.Node {
	if len(keys) == 0 {
		return value
	}
	index, err := strconv.ParseUint(strings.Trim(keys[0], "[]"), 10, 16)
	if !in.ctx.Afford(value.At, int(index)+len(values.Members())+len(values.Items())) {
		return values
	}
	if err != nil || keys[0][0] != '[' {
		return doc.Merged(values, chart.Under(in.with(values.Get(keys[0]), keys[1:], value), keys[0]))
	}
	items := slices.Clone(values.Items())
	for len(items) <= int(index) {
		items = append(items, &doc.Node{Kind: doc.Null})
	}
	items[index] = in.with(items[index], keys[1:], value)
	return &doc.Node{Kind: doc.List, At: value.Position(), Children: items}
}
