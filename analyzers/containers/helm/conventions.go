package helm

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// readAbsent reads a release whose chart is not in the target, and reports whether it did.
func (in *installer) readAbsent(r *release) bool {
	if isAppTemplate(r) {
		in.deploy(r, in.appTemplate(r)...)
		return true
	}
	if r.chartName == "" || !in.showsAgent(r) {
		return false
	}
	if isTrueChart(r.values) {
		in.deploy(r, in.trueChartPods(r)...)
	} else {
		in.deploy(r, in.conventionalPods(r, r.values)...)
	}
	in.ctx.Report(&fact.Problem{
		Origin: r.source.Origin().WithFix(pick(r.isDependency, remedy.BuildDependencies, remedy.PipeRenderedChart)),
		Kind:   fact.NotUnderstood, Reason: flaw.AbsentChart.With(r.chartName), Formerly: flaw.UnreadGuestSetup,
	})
	return true
}

// conventionalPods reads the keys that nearly all charts copy into a pod: at the top, and beside each image below it.
func (in *installer) conventionalPods(r *release, values *doc.Node) (pods []*doc.Node) {
	if values == nil || values.Get("enabled").False() {
		return nil
	}
	if values == r.values {
		pods = append(pods, conventionalPod(r.kind, r.name, r.chartName, cmp.Or(values.Get("image"), r.source), values))
	} else if image := values.Get("image"); image.Present() && in.ctx.Afford(image.Position(), releaseSteps) {
		// Under the release's name, its database would pass for the agent.
		name := cmp.Or(values.Key, values.Get("name").Text(), "container")
		pods = append(pods, conventionalPod(r.kind+" "+r.name+":", name, name, values, values))
	}
	for _, child := range values.Children {
		pods = append(pods, in.conventionalPods(r, child)...)
	}
	return pods
}

func conventionalPod(kind, name, containerName string, at, values *doc.Node) *doc.Node {
	joined := func(key string, spellings ...string) *doc.Node {
		var items []*doc.Node
		for _, each := range members(values, append(spellings, key)...) {
			items = append(items, pick(key == "env", variablesOf(each), each.Items())...)
		}
		return named(key, list(at, items...))
	}
	entry := mapping(at,
		named("name", text(containerName, at)), imageOf(values.Get("image")), words("command", values.Get("command")), joined("args", "extraArgs"),
		joined("env", "extraEnv", "extraEnvs", "extraEnvVars"), joined("envFrom", "extraEnvFrom"), joined("volumeMounts", "extraVolumeMounts"),
		named("securityContext", cmp.Or(values.Get("containerSecurityContext"), values.Get("securityContext"))),
	)
	spec := slices.Concat(members(values, "hostNetwork", "hostPID", "hostIPC", "automountServiceAccountToken"), []*doc.Node{
		named("containers", list(at, entry)), joined("volumes", "extraVolumes"), named("securityContext", values.Get("podSecurityContext")),
	})
	return partOfPod(kind, name, at, spec)
}

func partOfPod(kind, name string, at *doc.Node, spec []*doc.Node) *doc.Node {
	pod := object(kind, name, at, named("spec", mapping(at, spec...)))
	pod.Tag = kubernetes.PartOfPod
	return pod
}
