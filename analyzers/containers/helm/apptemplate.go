package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/helm/chart"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

const appTemplateName = "app-template"

// An app is a release of bjw-s's app-template, whose values spell out every object. It knows the layouts of versions 2 to 4.
type app struct {
	*installer
	*release
	fullName string
}

// isAppTemplate also goes by the layout, since the chart's source often bears the application's name.
func isAppTemplate(r *release) bool {
	return slices.ContainsFunc(r.values.Get("controllers").Members(), func(controller *doc.Node) bool {
		return controller.Get("containers").Is(doc.Map)
	})
}

func (in *installer) appTemplate(r *release) (objects []*doc.Node) {
	filled := *r
	filled.values = withRelease(r.values, strings.NewReplacer("{{ .Release.Name }}", r.name, "{{ .Release.Namespace }}", cmp.Or(r.namespace, anyNamespace)))
	values := filled.values
	a := app{in, &filled, cmp.Or(values.Get("global", "fullnameOverride").Text(), values.Get("global", "nameOverride").Text(), r.name)}
	for _, section := range []struct {
		entries *doc.Node
		build   func(name string, entry *doc.Node) *doc.Node
	}{
		{values.Get("controllers"), a.controller},
		{values.Get("networkpolicies"), a.networkPolicy},
		{values.Get("rbac", "roles"), func(name string, role *doc.Node) *doc.Node {
			return object(role.Get("type").Text(), name, role, role.Get("rules"))
		}},
		{values.Get("rbac", "bindings"), a.binding},
		{values.Get("secrets"), func(name string, secret *doc.Node) *doc.Node {
			return object("Secret", name, secret, secret.Get("stringData"))
		}},
		{values.Get("configMaps"), func(name string, held *doc.Node) *doc.Node { return object("ConfigMap", name, held, held.Get("data")) }},
		{values.Get("rawResources"), func(name string, raw *doc.Node) *doc.Node {
			return object(raw.Get("kind").Text(), name, raw, slices.Concat(members(raw, "apiVersion"), raw.Get("spec").Members())...)
		}},
	} {
		for _, entry := range enabled(section.entries) {
			if !a.afford(values) {
				return objects
			}
			objects = append(objects, section.build(a.nameOf(section.entries, entry.Key), entry))
		}
	}
	return objects
}

// afford pays for one more pass over some values, since each entry may refer to any other.
func (a app) afford(values *doc.Node) bool {
	const stepsEach = 20
	steps := 0
	values.Walk(func(*doc.Node) { steps += stepsEach })
	return a.ctx.Afford(a.source.Position(), steps)
}

// withRelease copies values with the two template actions that are known filled in. Any other stays unknown.
func withRelease(values *doc.Node, replacer *strings.Replacer) *doc.Node {
	filled := *values
	filled.Value, filled.Children = replacer.Replace(values.Value), nil
	for _, child := range values.Children {
		filled.Children = append(filled.Children, withRelease(child, replacer))
	}
	return &filled
}

// nameOf returns the name of the object that an identifier stands for.
func (a app) nameOf(entries *doc.Node, identifier string) string {
	if forced := entries.Get(identifier, "forceRename").Text(); forced != "" {
		return forced
	}
	if a.ctx.Afford(a.source.Position(), len(entries.Members())) && len(enabled(entries)) == 1 || identifier == "main" || identifier == a.fullName {
		return a.fullName
	}
	return a.fullName + "-" + identifier
}

// referent returns the name of an object that is given by its identifier or its name.
func (a app) referent(section string, reference *doc.Node) *doc.Node {
	if identifier := reference.Get("identifier"); identifier.Present() {
		return text(a.nameOf(a.values.Get(strings.Split(section, ".")...), identifier.Text()), identifier)
	}
	return reference.Get("name")
}

var controllerKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"}

func (a app) controller(name string, controller *doc.Node) *doc.Node {
	options := withDefaults(a.values.Get("defaultPodOptions"), controller.Get("pod"), a.values.Get("defaultPodOptionsStrategy"))
	spec := slices.Clone(options.Members())
	var volumes []*doc.Node
	for _, entry := range enabled(a.values.Get("persistence")) {
		volumes = append(volumes, a.volume(entry))
	}
	spec = append(spec, named("volumes", list(controller, volumes...)), named("serviceAccountName", text(a.accountOf(controller), controller)))
	for _, key := range []string{"initContainers", "containers"} {
		var containers []*doc.Node
		for _, entry := range enabled(controller.Get(key)) {
			if !a.afford(a.values) {
				break
			}
			if key == "containers" || !controller.Get("applyDefaultContainerOptionsToInitContainers").False() {
				entry = withDefaults(controller.Get("defaultContainerOptions"), entry, controller.Get("defaultContainerOptionsStrategy"))
			}
			containers = append(containers, a.container(controller, entry))
		}
		spec = append(spec, named(key, list(controller, containers...)))
	}
	labels := doc.Merged(doc.Merged(a.selector(controller.Key, controller), a.values.Get("defaultPodOptions", "labels")), options.Get("labels"))
	pod := mapping(controller, named("metadata", mapping(controller, named("labels", labels), options.Get("annotations"))), named("spec", mapping(controller, spec...)))
	body := chart.Under(pod, "spec", "template")
	kind := controllerKinds[max(slices.IndexFunc(controllerKinds, func(kind string) bool { return strings.EqualFold(kind, controller.Get("type").Text()) }), 0)]
	if kind == "CronJob" {
		body = chart.Under(body, "spec", "jobTemplate")
	}
	return object(kind, name, controller, body.Members()...)
}

// withDefaults lets each key of an entry replace the default's, unless the strategy is to merge them.
func withDefaults(defaults, entry, strategy *doc.Node) *doc.Node {
	if strategy.Text() != "merge" && defaults != nil {
		own := map[string]bool{}
		for _, member := range entry.Members() {
			own[member.Key] = true
		}
		defaults = mapping(defaults, slices.DeleteFunc(slices.Clone(defaults.Members()), func(member *doc.Node) bool { return own[member.Key] })...)
	}
	return doc.Merged(defaults, entry)
}

// selector gives the labels of a controller's pods. Before version 4 it was called a component.
func (a app) selector(controller string, at *doc.Node) *doc.Node {
	label := func(key, value string) *doc.Node { return named("app.kubernetes.io/"+key, text(value, at)) }
	return mapping(at, label("name", cmp.Or(a.values.Get("global", "nameOverride").Text(), a.name)), label("instance", a.name),
		label("controller", controller), label("component", controller))
}

func (a app) accountOf(controller *doc.Node) string {
	if own := controller.Get("serviceAccount"); own.Present() {
		return a.account(own).Text()
	}
	accounts := a.values.Get("serviceAccount")
	if isOneAccount(accounts) {
		return cmp.Or(accounts.Get("name").Text(), pick(accounts.Get("create").True(), a.fullName, ""))
	}
	if all := enabled(accounts); len(all) == 1 {
		return a.nameOf(accounts, all[0].Key)
	}
	// Version 5 makes an account for the release. The version mostly lies in another file, but only that one has to be asked for a token.
	isAsked := controller.Get("pod", "automountServiceAccountToken").True() || a.values.Get("defaultPodOptions", "automountServiceAccountToken").True()
	if isAsked && !accounts.Present() && a.values.Get("global", "createDefaultServiceAccount").Text() != "false" {
		return a.fullName
	}
	return ""
}

// isOneAccount tells the layout before version 4.
func isOneAccount(accounts *doc.Node) bool {
	return accounts.Get("create").Present() || accounts.Get("name").Text() != ""
}

func (a app) account(reference *doc.Node) *doc.Node {
	if identifier := reference.Get("identifier"); identifier.Text() == "default" && isOneAccount(a.values.Get("serviceAccount")) {
		return text(a.accountOf(nil), identifier)
	}
	return a.referent("serviceAccount", reference)
}

func (a app) container(controller, entry *doc.Node) *doc.Node {
	var sources, mounts []*doc.Node
	for _, source := range entry.Get("envFrom").Items() {
		for key, section := range map[string]string{"secret": "secrets", "configMap": "configMaps"} {
			if given := cmp.Or(source.Get(key+"Ref"), source.Get(key)); given != nil {
				sources = append(sources, mapping(source, named(key+"Ref", mapping(given, named("name", cmp.Or(a.referent(section, given), given))))))
			}
		}
	}
	for _, volume := range enabled(a.values.Get("persistence")) {
		places := slices.Concat(volume.Get("globalMounts").Items(), volume.Get("advancedMounts", controller.Key, entry.Key).Items())
		if len(volume.Get("globalMounts").Items())+len(volume.Get("advancedMounts").Members()) == 0 {
			places = []*doc.Node{mapping(volume)}
		}
		for _, place := range places {
			target := cmp.Or(place.Get("path"), volume.Get("hostPath"), text("/"+volume.Key, volume))
			mounts = append(mounts, mapping(place, append(members(place, "readOnly", "subPath", "subPathExpr"), named("name", text(volume.Key, volume)), named("mountPath", target))...))
		}
	}
	return mapping(entry, append(members(entry, "securityContext", "resources", "ports", "lifecycle"),
		named("name", text(entry.Key, entry)), imageOf(entry.Get("image")), words("command", entry.Get("command")), words("args", entry.Get("args")),
		named("env", list(entry, variablesOf(entry.Get("env"))...)), named("envFrom", list(entry, sources...)), named("volumeMounts", list(entry, mounts...)),
	)...)
}

func (a app) volume(entry *doc.Node) *doc.Node {
	name := named("name", text(entry.Key, entry))
	kind := cmp.Or(entry.Get("type").Text(), "persistentVolumeClaim")
	source := mapping(entry)
	switch kind {
	case "custom":
		return mapping(entry, append([]*doc.Node{name}, entry.Get("volumeSpec").Members()...)...)
	case "persistentVolumeClaim":
		source = mapping(entry, named("claimName", cmp.Or(entry.Get("existingClaim"), text(a.nameOf(a.values.Get("persistence"), entry.Key), entry))))
	case "hostPath":
		source = mapping(entry.Nearest("hostPath"), named("path", entry.Get("hostPath")))
	case "nfs":
		source = mapping(entry.Nearest("path"), members(entry, "server", "path")...)
	case "secret":
		source = mapping(entry, named("secretName", a.referent("secrets", entry)))
	case "configMap":
		source = mapping(entry, named("name", a.referent("configMaps", entry)), entry.Get("items"))
	}
	return mapping(entry, name, named(kind, source))
}

func (a app) networkPolicy(name string, policy *doc.Node) *doc.Node {
	selector := policy.Get("podSelector")
	if selector == nil {
		selector = chart.Under(doc.Merged(a.selector(policy.Get("controller").Text(), policy), policy.Get("extraSelectorLabels")), "matchLabels")
	}
	spec := mapping(policy, named("podSelector", selector), policy.Get("policyTypes"), policy.Get("rules", "egress"))
	return object("NetworkPolicy", name, policy, named("apiVersion", text("networking.k8s.io/v1", policy)), named("spec", spec))
}

func (a app) binding(name string, binding *doc.Node) *doc.Node {
	var subjects []*doc.Node
	for _, subject := range binding.Get("subjects").Items() {
		if subject.Get("identifier").Present() {
			subject = mapping(subject, named("kind", text("ServiceAccount", subject)), named("name", a.account(subject)))
		}
		subjects = append(subjects, subject)
	}
	role := binding.Get("roleRef")
	kind := cmp.Or(a.values.Get("rbac", "roles", role.Get("identifier").Text(), "type"), role.Get("kind"))
	return object(binding.Get("type").Text(), name, binding,
		named("subjects", list(binding, subjects...)), named("roleRef", mapping(binding, named("kind", kind), named("name", a.referent("rbac.roles", role)))))
}
