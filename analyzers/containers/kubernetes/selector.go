package kubernetes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// unknownLabel is the value of a label that a controller computes.
const unknownLabel = "${hash}"

// labelsIn returns the labels of some metadata, each with a prefix.
func labelsIn(written *doc.Node, prefix string) map[string]string {
	labels := map[string]string{}
	for _, label := range written.Members() {
		labels[prefix+label.Key] = label.Text()
	}
	return labels
}

// labelsOf returns a pod's own labels, with those that controllers and Cilium add.
func (c *cluster) labelsOf(p *pod) map[string]string {
	namespace, labels := cmp.Or(p.namespace, "default"), map[string]string{}
	for each := range c.all(p, "Namespace") {
		if written := each.Get("metadata", "labels"); each.name == namespace && c.afford(p, len(written.Members())) {
			labels = labelsIn(written, ciliumNamespaceLabels)
		}
	}
	labels[ciliumNamespace], labels[ciliumNamespaceLabels+"kubernetes.io/metadata.name"] = namespace, namespace
	labels["io.cilium.k8s.policy.serviceaccount"] = p.serviceAccount()
	if p.kind == "Job" {
		labels["job-name"], labels["batch.kubernetes.io/job-name"] = p.name, p.name
	}
	if p.isSandbox() {
		labels["agents.x-k8s.io/sandbox-name-hash"] = unknownLabel
	}
	if p.isSandboxTemplate() {
		labels["agents.x-k8s.io/sandbox-template-ref-hash"] = unknownLabel
	}
	maps.Copy(labels, labelsIn(p.metadata.Get("labels"), ""))
	return labels
}

// A selection says whether a selector takes in a pod.
type selection int

const (
	never selection = iota
	perhaps
	surely
)

// selects applies a label selector. An empty or absent one selects everything.
func selects(selector *doc.Node, labels map[string]string) selection {
	result := surely
	for _, wanted := range selector.Get("matchLabels").Members() {
		result = min(result, matches(labels, wanted.Key, "In", []string{wanted.Text()}))
	}
	for _, expression := range selector.Get("matchExpressions").Items() {
		result = min(result, matches(labels, expression.Get("key").Text(), expression.Get("operator").Text(), expression.Get("values").Texts()))
	}
	return result
}

func matches(labels map[string]string, key, operator string, values []string) selection {
	key = labelKey(key)
	value, has := labels[key]
	isListed := has && slices.Contains(values, value)
	switch {
	// A namespace gets labels from elsewhere too.
	case !has && strings.HasPrefix(key, ciliumNamespaceLabels), value == unknownLabel && strings.HasSuffix(operator, "In"):
		return perhaps
	case operator == "In" && isListed, operator == "NotIn" && !isListed, operator == "Exists" && has, operator == "DoesNotExist" && !has:
		return surely
	}
	return never
}

// labelKey drops the source that Cilium lets a key start with.
func labelKey(written string) string {
	return strings.TrimPrefix(strings.TrimPrefix(written, "k8s:"), "any:")
}

func isEmpty(selector *doc.Node) bool {
	return len(selector.Get("matchLabels").Members())+len(selector.Get("matchExpressions").Items()) == 0
}
