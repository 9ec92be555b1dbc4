package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// templatePaths lead from a workload to the mapping that holds its pod's metadata and spec.
var templatePaths = map[string][]string{
	"Pod":                   nil,
	"PodTemplate":           {"template"},
	"Deployment":            {"spec", "template"},
	"StatefulSet":           {"spec", "template"},
	"DaemonSet":             {"spec", "template"},
	"ReplicaSet":            {"spec", "template"},
	"ReplicationController": {"spec", "template"},
	"Job":                   {"spec", "template"},
	"CronJob":               {"spec", "jobTemplate", "spec", "template"},
	"Sandbox":               {"spec", "podTemplate"},
	"SandboxTemplate":       {"spec", "podTemplate"},
}

// mayDefinePods leaves out the kinds that only describe or match pods.
func mayDefinePods(kind string) bool {
	return kind != "" && !strings.HasSuffix(kind, "Policy") &&
		!slices.Contains([]string{"CustomResourceDefinition", "Kustomization", "Component", "ConfigMap", "ConstraintTemplate"}, kind)
}

// A pod is what every workload kind reduces to.
type pod struct {
	*object
	metadata, spec *doc.Node
}

// podsOf finds the pods of an object. Those of a custom resource are found by their shape.
func podsOf(owner *object) []*pod {
	if keys, known := templatePaths[owner.kind]; known || owner.Tag == PartOfPod {
		if template := owner.Get(keys...); template.Get("spec").Is(doc.Map) {
			return []*pod{{object: owner, metadata: template.Get("metadata"), spec: template.Get("spec")}}
		}
	}
	if !mayDefinePods(owner.kind) {
		return nil
	}
	var pods []*pod
	owner.Walk(func(template *doc.Node) {
		if spec := template.Get("spec"); slices.ContainsFunc(spec.Get("containers").Items(), hasImage) {
			pods = append(pods, &pod{object: owner, metadata: template.Get("metadata"), spec: spec})
		}
	})
	return pods
}

func hasImage(entry *doc.Node) bool { return entry.Get("image").Text() != "" }

func (p *pod) isSandbox() bool { return strings.HasSuffix(p.group, "agents.x-k8s.io") }

func (p *pod) isSandboxTemplate() bool { return p.isSandbox() && p.kind == "SandboxTemplate" }

func (p *pod) isWindows() bool {
	return cmp.Or(p.spec.Get("os", "name"), p.spec.Get("nodeSelector", "kubernetes.io/os")).Text() == "windows"
}

func (p *pod) serviceAccount() string {
	return cmp.Or(p.spec.Get("serviceAccountName").Text(), p.spec.Get("serviceAccount").Text(), "default")
}

var fixes = &container.Fixes{
	User:       remedy.SetBothIn.With("runAsNonRoot: true", "runAsUser: 10001", "securityContext"),
	Capability: remedy.RemoveItFrom.With("capabilities.add"),
	Port:       remedy.RemoveOrSet.With("hostPort", "hostIP: 127.0.0.1"),
	Guards: map[fact.GuardName]*fact.Fix{
		fact.Unprivileged:        remedy.Remove.With("privileged: true"),
		fact.ReadOnlyRoot:        remedy.SetReadOnlyPodRoot,
		fact.DroppedCapabilities: remedy.SetInContainer.With("capabilities: {drop: [ALL]}", "securityContext"),
		fact.NoNewPrivileges:     remedy.SetInContainer.With("allowPrivilegeEscalation: false", "securityContext"),
		fact.Seccomp:             remedy.SetIn.With("seccompProfile: {type: RuntimeDefault}", "securityContext"),
		fact.AppArmor:            remedy.SetIn.With("appArmorProfile: {type: RuntimeDefault}", "securityContext"),
		fact.SELinux:             remedy.RemoveSELinuxType,
		fact.MaskedSystemPaths:   remedy.Remove.With("procMount: Unmasked"),
		fact.PrivatePIDs:         remedy.Remove.With("hostPID: true"),
		fact.PrivateIPC:          remedy.Remove.With("hostIPC: true"),
		fact.PrivateNetwork:      remedy.Remove.With("hostNetwork: true"),
		fact.ResourceLimits:      remedy.Set.With("resources.limits"),
		fact.EgressDenied:        remedy.SelectPodWithPolicy,
	},
}

// readPod declares one subject for each container.
func (c *cluster) readPod(p *pod) {
	entries := slices.Concat(p.spec.Get("initContainers").Items(), p.spec.Get("containers").Items(), p.spec.Get("ephemeralContainers").Items())
	if !c.ctx.Afford(p.spec.Position(), 0) {
		return
	}
	network, token, roles := c.networkOf(p), c.tokenOf(p), c.rolesOf(p)
	volumes := map[string]*doc.Node{}
	for _, volume := range p.spec.Get("volumes").Items() {
		volumes[volume.Get("name").Text()] = volume
	}
	c.checkPodContext(p)
	var members []member
	for _, entry := range entries {
		if !c.admit(p, entry, volumes) {
			return
		}
		m := member{ctx: c.ctx, pod: p, node: entry}
		m.Workload = container.Workload{Subject: c.ctx.Declare(p.subject(entry, len(entries))), Dir: ".", Fixes: fixes}
		c.containers[p.Node] = append(c.containers[p.Node], m.Subject)
		// A patch holds only some of a container's settings, so what it leaves out is not absent.
		isWhole := hasImage(entry) && p.Tag != PartOfPod
		if isWhole || token.State == fact.Stated {
			share(m.Subject, []fact.Fact{token})
		}
		m.read(volumes)
		c.readConfigVariables(m)
		members = append(members, m)
		if c.afford(p, factSteps*(len(network)+len(roles))) && isWhole {
			share(m.Subject, network)
			if m.Subject.Lacks(fact.NoClusterToken) {
				share(m.Subject, roles)
			}
		}
		if isWhole {
			m.defaults()
		}
	}
	c.readConfigFiles(members, volumes)
}

func (p *pod) subject(entry *doc.Node, containers int) fact.Subject {
	name := p.name
	if own := entry.Get("name").Text(); containers > 1 && own != name {
		name += "/" + own
	}
	subject := fact.Subject{Kind: fact.KindContainer, Name: name, Label: p.kind + " " + name, At: entry.Position()}
	if p.isSandbox() {
		subject.Role = fact.Guest
	}
	return subject
}
