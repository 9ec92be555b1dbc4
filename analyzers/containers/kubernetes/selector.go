package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// labels returns the pod's own labels, with those that controllers and Cilium add.
func (p *pod) labels() map[string]string {
	namespace := cmp.Or(p.namespace, "default")
	labels := map[string]string{
		ciliumNamespace: namespace,
		"io.cilium.k8s.namespace.labels.kubernetes.io/metadata.name": namespace,
		"io.cilium.k8s.policy.serviceaccount":                        p.serviceAccount(),
	}
	if p.kind == "Job" {
		labels["job-name"], labels["batch.kubernetes.io/job-name"] = p.name, p.name
	}
	if p.isSandbox() {
		labels["agents.x-k8s.io/sandbox-name-hash"] = ""
	}
	for _, label := range p.metadata.Get("labels").Members() {
		labels[label.Key] = label.Text()
	}
	return labels
}

// selects applies a label selector. An empty or absent one selects everything.
func selects(selector *doc.Node, labels map[string]string) bool {
	for _, wanted := range selector.Get("matchLabels").Members() {
		if value, has := labels[labelKey(wanted.Key)]; !has || value != wanted.Text() {
			return false
		}
	}
	for _, expression := range selector.Get("matchExpressions").Items() {
		value, has := labels[labelKey(expression.Get("key").Text())]
		isListed := has && slices.Contains(expression.Get("values").Texts(), value)
		operator := expression.Get("operator").Text()
		if holds := operator == "In" && isListed || operator == "NotIn" && !isListed || operator == "Exists" && has || operator == "DoesNotExist" && !has; !holds {
			return false
		}
	}
	return true
}

// labelKey drops the source that Cilium lets a key start with.
func labelKey(written string) string {
	return strings.TrimPrefix(strings.TrimPrefix(written, "k8s:"), "any:")
}

func isEmpty(selector *doc.Node) bool {
	return len(selector.Get("matchLabels").Members())+len(selector.Get("matchExpressions").Items()) == 0
}
