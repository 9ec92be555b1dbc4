package export

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// policyLabel ties the NetworkPolicy to the pod.
const policyLabel = "app.kubernetes.io/name"

func kubernetes(p *plan) (string, error) {
	p.keepConfinement()
	name := slug(p.Name)
	labels := map[string]string{policyLabel: name}
	pod := manifest{APIVersion: "v1", Kind: "Pod", Metadata: metadata{Name: name, Labels: labels}, Spec: podOf(p, p.mounts(refuseForPod))}
	manifests := []manifest{pod}
	if p.wants(fact.EgressDenied) {
		// The policy comes first, so that the pod never runs without it.
		manifests = []manifest{{
			APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Metadata: metadata{Name: name},
			Spec: networkPolicy{PodSelector: selector{MatchLabels: labels}, PolicyTypes: []string{"Ingress", "Egress"}, Egress: egressRules(p)},
		}, pod}
	}
	text, err := yamlDocuments(manifests...)
	return p.header("The cluster's network plugin must enforce NetworkPolicy.") + text, err
}

func podOf(p *plan, mounts []fact.Mount) podSpec {
	guest := podContainer{Name: "agent", Image: cmp.Or(p.image(), "IMAGE"), SecurityContext: securityOf(p)}
	pod := podSpec{RestartPolicy: "Never"}
	for budget := range fact.Of[fact.Budget](p.Subject) {
		if budget.Resource == fact.WallClock {
			pod.ActiveDeadlineSeconds = min(budget.Limit, math.MaxInt32)
			p.keep(promiseWallClock)
		}
	}
	for _, name := range append(p.variables(fact.Inherited), p.credentialVariables()...) {
		p.deny(promiseEnv, "`%s`, because a pod has no outer environment to take it from", name)
	}
	for i, mount := range mounts {
		volume := podVolume{Name: fmt.Sprintf("%s-%d", mount.Role, i+1)}
		switch {
		case mount.From == "":
			volume.EmptyDir = &emptyDir{}
		case mount.From.IsVolume():
			volume.Claim = &claim{ClaimName: volumeName(mount.From)}
		default:
			volume.HostPath = &hostPath{Path: string(mount.From)}
		}
		pod.Volumes = append(pod.Volumes, volume)
		guest.VolumeMounts = append(guest.VolumeMounts, volumeMount{Name: volume.Name, MountPath: mount.Target, ReadOnly: mount.Access == fact.Read})
	}
	guest.WorkingDir = workdir(mounts)
	pod.Containers = []podContainer{guest}
	return pod
}

func refuseForPod(mount fact.Mount) string {
	if mount.From != "" && !mount.From.IsVolume() && !path.IsAbs(string(mount.From)) {
		return "a node has no such checkout or home; name a `volume:`, or leave `source` out"
	}
	return ""
}

func securityOf(p *plan) securityContext {
	security := securityContext{
		AllowPrivilegeEscalation: !p.wants(fact.NoNewPrivileges), ReadOnlyRootFilesystem: p.wants(fact.ReadOnlyRoot),
		Capabilities: capabilities{Add: p.capabilities()}, SeccompProfile: seccompProfile{Type: "RuntimeDefault"},
	}
	if p.wants(fact.DroppedCapabilities) {
		security.Capabilities.Drop = []string{"ALL"}
	}
	user := p.user()
	security.RunAsNonRoot = user != "" && user != "0"
	if uid, err := strconv.ParseInt(user, 10, 32); err == nil {
		security.RunAsUser = &uid
	} else if user != "" {
		p.loosen(promiseUser, "Kubernetes takes a uid of 31 bits, not `%s`", user)
	}
	return security
}

func egressRules(p *plan) []egressRule {
	p.keepClosedNetwork()
	denies := p.destinations(fact.Deny)
	rules := []egressRule{}
	for _, grant := range p.grants(filter{ports: true, refuse: func(grant *fact.Destination) string {
		switch _, isAddress := knowledge.AddressRange(grant.Host); {
		case !isAddress:
			return "a NetworkPolicy takes addresses, not names"
		case grant.Channel != fact.ViaDirect:
			return "it is to go through a proxy"
		case overlapsDenied(grant, denies):
			return "`egress.deny` takes in some of it"
		}
		return ""
	}}) {
		block, _ := knowledge.AddressRange(grant.Host)
		rule := egressRule{To: []peer{{IPBlock: ipBlock{CIDR: block.String()}}}}
		for _, ports := range grant.Ports {
			rule.Ports = append(rule.Ports, networkPort{Protocol: "TCP", Port: ports.From})
		}
		rules = append(rules, rule)
	}
	return rules
}
