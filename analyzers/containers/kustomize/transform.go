package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

var words = strings.Fields

// transform applies a kustomization's own changes, in Kustomize's order.
func (b *build) transform(k *doc.Node, dir string, resources []*resource) []*resource {
	for _, entry := range entriesOf(k, "patchesStrategicMerge", "patches") {
		resources = b.patch(entry, dir, resources)
	}
	for _, each := range resources {
		if b.afford(k, each.Node, nodeSteps) {
			each.rename(k.Get("namePrefix").Text(), k.Get("nameSuffix").Text())
			b.label(k, each)
		}
	}
	if namespace := k.Get("namespace"); namespace.Text() != "" {
		moveTo(namespace, resources)
	}
	for _, entry := range entriesOf(k, "patchesJson6902") {
		resources = b.patch(entry, dir, resources)
	}
	for _, image := range entriesOf(k, "images") {
		for _, each := range resources {
			if b.afford(image, each.Node, nodeSteps) {
				each.setImage(image)
			}
		}
	}
	for _, entry := range entriesOf(k, "replacements") {
		b.replace(entry, dir, resources)
	}
	return resources
}

func (r *resource) rename(prefix, suffix string) {
	if prefix+suffix != "" && r.kind() != "Namespace" {
		r.names = append(r.names, prefix+r.name()+suffix)
	}
}

var clusterKinds = words("Namespace ClusterRole ClusterRoleBinding CustomResourceDefinition")

// moveTo puts objects in a namespace. A binding follows the accounts that move with it, and the default one.
func moveTo(namespace *doc.Node, resources []*resource) {
	accounts := map[string]bool{}
	for _, each := range resources {
		for _, name := range each.names {
			for _, former := range each.namespaces {
				accounts[former+"/"+name] = accounts[former+"/"+name] || each.kind() == "ServiceAccount"
			}
			accounts["/"+name] = accounts["/"+name] || each.kind() == "ServiceAccount"
		}
	}
	member := scalar("namespace", namespace.Text(), namespace)
	for _, each := range resources {
		if each.kind() == "Namespace" {
			each.Node = with(each.Node, words("metadata"), scalar("name", namespace.Text(), namespace))
		} else if !slices.Contains(clusterKinds, each.kind()) {
			each.Node, each.namespaces = with(each.Node, words("metadata"), member), append(each.namespaces, namespace.Text())
		}
		if subjects := each.Get("subjects"); subjects.Is(doc.List) {
			moved := slices.Clone(subjects.Children)
			for i, subject := range moved {
				name := subject.Get("name").Text()
				if subject.Get("kind").Text() == "ServiceAccount" && (name == "default" || accounts[subject.Get("namespace").Text()+"/"+name]) {
					moved[i] = with(subject, nil, member)
				}
			}
			each.Node = with(each.Node, nil, subjects.With(moved))
		}
	}
}

// templates lead to the pod of each kind of workload that Kustomize knows, two keys for each template on the way.
var templates = map[string]string{
	"Deployment": "spec template", "StatefulSet": "spec template", "DaemonSet": "spec template", "ReplicaSet": "spec template",
	"ReplicationController": "spec template", "Job": "spec template", "CronJob": "spec jobTemplate spec template",
}

// label adds labels and annotations, by which network policies and patches select.
func (b *build) label(k *doc.Node, r *resource) {
	add := func(key string, pairs *doc.Node, toTemplate, toSelectors bool) {
		if len(pairs.Members()) == 0 || !b.afford(pairs, r.Node, nodeSteps) || !b.afford(pairs, pairs, nodeSteps) {
			return
		}
		r.Node = with(r.Node, []string{"metadata", key}, pairs.Members()...)
		for template := words(templates[r.kind()]); toTemplate && len(template) > 0; template = template[:len(template)-2] {
			r.Node = with(r.Node, append(slices.Clip(template), "metadata", key), pairs.Members()...)
		}
		if toSelectors && r.kind() == "NetworkPolicy" {
			r.Node = rewritten(r.Node, "", func(holder string, _, child *doc.Node) *doc.Node {
				if holder == "podSelector" && child.Key == "matchLabels" {
					return with(child, nil, pairs.Members()...)
				}
				return child
			})
		}
	}
	for _, entry := range entriesOf(k, "labels") {
		add("labels", entry.Get("pairs"), entry.Get("includeTemplates").True() || entry.Get("includeSelectors").True(), entry.Get("includeSelectors").True())
	}
	add("labels", k.Get("commonLabels"), true, true)
	add("annotations", k.Get("commonAnnotations"), true, false)
}

func (r *resource) setImage(change *doc.Node) {
	r.Node = rewritten(r.Node, "", func(holder string, _, image *doc.Node) *doc.Node {
		repository := container.Repository(image.Text())
		isNamed := repository == change.Get("name").Text() || image.Text() == change.Get("name").Text()
		if image.Key != "image" || holder != "containers" && holder != "initContainers" || !isNamed {
			return image
		}
		version, tag, digest := image.Text()[len(repository):], change.Get("newTag"), change.Get("digest")
		if tag.Present() || digest.Present() {
			version = strings.TrimSuffix(":"+tag.Text(), ":") + strings.TrimSuffix("@"+digest.Text(), "@")
		}
		return scalar("image", cmp.Or(change.Get("newName").Text(), repository)+version, cmp.Or(digest, tag, change.Get("newName"), image))
	})
}

// references gives the kind that a field names, by the key of its holder and its own. An empty kind stands beside the field.
var references = map[string]string{
	"spec.serviceAccountName": "ServiceAccount", "subjects.name": "", "roleRef.name": "", "valuesFrom.name": "",
	"configMap.name": "ConfigMap", "configMapRef.name": "ConfigMap", "configMapKeyRef.name": "ConfigMap",
	"secret.secretName": "Secret", "secret.name": "Secret", "secretRef.name": "Secret", "secretKeyRef.name": "Secret",
}

// restoreNames turns each reference to a name that a build gave an object into the one that the object keeps.
func restoreNames(resources []*resource) {
	kept := map[string]string{}
	for _, each := range resources {
		for _, name := range each.names {
			if own := each.Get("metadata", "name").Text(); name != own {
				kept[each.kind()+"/"+name] = own
			}
		}
	}
	for _, each := range resources {
		delete(kept, each.kind()+"/"+each.Get("metadata", "name").Text())
	}
	if len(kept) == 0 {
		return
	}
	for _, each := range resources {
		each.Node = rewritten(each.Node, "", func(holder string, parent, field *doc.Node) *doc.Node {
			if kind, refers := references[holder+"."+field.Key]; refers {
				if name := kept[cmp.Or(kind, parent.Get("kind").Text())+"/"+field.Text()]; name != "" {
					return reworded(field, name)
				}
			}
			return field
		})
	}
}
