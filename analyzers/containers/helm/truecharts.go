package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// isTrueChart goes by the layout of the values that TrueCharts' common library takes.
func isTrueChart(values *doc.Node) bool {
	return slices.ContainsFunc(values.Get("workload").Members(), func(workload *doc.Node) bool {
		return workload.Get("podSpec", "containers").Is(doc.Map)
	})
}

// trueChartPods reads what the values state. The library's defaults are strict, and none of its versions is at hand, so nothing counts as absent.
func (in *installer) trueChartPods(r *release) (pods []*doc.Node) {
	for _, workload := range enabled(r.values.Get("workload")) {
		options := doc.Merged(r.values.Get("podOptions"), workload.Get("podSpec"))
		var containers, volumes []*doc.Node
		for _, entry := range slices.Concat(enabled(options.Get("containers")), enabled(options.Get("initContainers"))) {
			if !(app{installer: in, release: r}).afford(r.values) {
				return pods
			}
			containers = append(containers, trueChartContainer(r.values, workload.Key, entry))
		}
		for _, volume := range enabled(r.values.Get("persistence")) {
			if len(containers) > 0 && slices.Contains([]string{"hostPath", "nfs"}, volume.Get("type").Text()) {
				volumes = append(volumes, app{installer: in, release: r}.volume(volume))
			}
		}
		spec := append(members(options, "hostNetwork", "hostPID", "hostIPC", "automountServiceAccountToken"),
			named("containers", list(workload, containers...)), named("volumes", list(workload, volumes...)))
		pods = append(pods, partOfPod(r.kind, strings.TrimSuffix(r.name+"-"+workload.Key, "-main"), workload, spec))
	}
	return pods
}

func trueChartContainer(values *doc.Node, workload string, entry *doc.Node) *doc.Node {
	var mounts []*doc.Node
	for _, volume := range enabled(values.Get("persistence")) {
		place := volume.Get("targetSelector", workload, entry.Key)
		isPrimary := workload == "main" && entry.Key == "main" && len(volume.Get("targetSelector").Members()) == 0
		if place != nil || isPrimary || volume.Get("targetSelectAll").True() {
			mounts = append(mounts, mapping(volume, named("name", text(volume.Key, volume)),
				cmp.Or(place.Get("mountPath"), volume.Get("mountPath")), cmp.Or(place.Get("readOnly"), volume.Get("readOnly"))))
		}
	}
	return mapping(entry,
		named("name", text(entry.Key, entry)), imageOf(cmp.Or(values.Get(cmp.Or(entry.Get("imageSelector").Text(), "image")), named("image", text("${image}", entry)))),
		words("command", entry.Get("command")), words("args", entry.Get("args")), named("env", list(entry, variablesOf(entry.Get("env"))...)),
		named("envFrom", entry.Get("envFrom")), named("volumeMounts", list(entry, mounts...)),
		named("securityContext", doc.Merged(values.Get("securityContext", "container"), entry.Get("securityContext"))),
	)
}
