package export

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const kustomization = `apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [network.yaml, proxy.yaml, agent.yaml]
images:
  # Build proxy/, push it, and name it here.
  - {name: %[1]s, newName: registry.example.com/%[1]s}
`

func (s *stack) clusterFiles() error {
	s.keepConfinement()
	proxyName := s.Name + "-proxy"
	agent, proxy := selector{map[string]string{policyLabel: s.Name}}, selector{map[string]string{policyLabel: proxyName}}
	ports := []networkPort{{Protocol: "TCP", Port: proxyPort}}
	policy := func(name string, spec any) manifest {
		return manifest{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Metadata: metadata{Name: name}, Spec: spec}
	}
	pod := func(labels selector, spec podSpec) manifest {
		return manifest{APIVersion: "v1", Kind: "Pod", Metadata: metadata{Name: labels.MatchLabels[policyLabel], Labels: labels.MatchLabels}, Spec: spec}
	}
	add := func(name string, manifests ...manifest) error {
		text, err := yamlDocuments(manifests...)
		s.add(name, text)
		return err
	}
	s.add("kustomization.yaml", fmt.Sprintf(kustomization, proxyName))
	return errors.Join(
		add("network.yaml",
			policy(s.Name, networkPolicy{PodSelector: agent, PolicyTypes: []string{"Ingress", "Egress"}, Egress: []egressRule{{To: []peer{{Pods: &proxy}}, Ports: ports}}}),
			// Any pod that reached the proxy could use its keys.
			policy(proxyName, ingressPolicy{PodSelector: proxy, PolicyTypes: []string{"Ingress"}, Ingress: []ingressRule{{From: []peer{{Pods: &agent}}, Ports: ports}}})),
		add("proxy.yaml", pod(proxy, s.proxyPod(proxyName))), add("agent.yaml", pod(agent, s.agentPod())))
}

func (s *stack) agentPod() podSpec {
	mounts := s.mounts(func(mount fact.Mount) string {
		if mount.Role == fact.RoleCheckout {
			return ""
		}
		return refuseForPod(mount)
	})
	for i, mount := range mounts {
		if refuseForPod(mount) != "" {
			s.deny(promiseMounts, "`%s`, because a node has no such checkout; `%s` starts empty", describe.Relative(mount.From), mount.Target)
			mounts[i].From = ""
		}
	}
	mounts = s.withHome(mounts)
	pod, trust := podOf(s.plan, mounts), s.Name+"-trust"
	pod.DNSPolicy, pod.DNSConfig = "None", &podDNS{Nameservers: []string{"127.0.0.1"}}
	pod.Volumes = append(pod.Volumes, podVolume{Name: "trust", ConfigMap: &reference{Name: trust}})
	guest := &pod.Containers[0]
	guest.Name, guest.Command, s.NeedsImage = guestName, []string{"sleep", "infinity"}, guest.Image == "IMAGE"
	guest.VolumeMounts = append(guest.VolumeMounts, volumeMount{Name: "trust", MountPath: "/trust", ReadOnly: true})
	for _, each := range s.guestSettings("/trust/ca.pem", mounts) {
		guest.Env = append(guest.Env, podVariable{Name: each.name, Value: strings.ReplaceAll(each.value, "$", "$$")})
	}
	for _, name := range proxyVariables() {
		guest.Env = append(guest.Env, podVariable{Name: name, From: map[string]reference{"configMapKeyRef": {Name: trust, Key: "proxy"}}})
	}
	return pod
}

func (s *stack) proxyPod(name string) podSpec {
	const squidUser = 13
	proxy := podContainer{
		Name: "proxy", Image: name, Readiness: &readiness{},
		SecurityContext: securityContext{
			RunAsUser: new(int64(squidUser)), RunAsNonRoot: true, ReadOnlyRootFilesystem: true,
			Capabilities: capabilities{Drop: []string{"ALL"}}, SeccompProfile: seccompProfile{Type: "RuntimeDefault"},
		},
		VolumeMounts: []volumeMount{{Name: "rules", MountPath: "/etc/proxy", ReadOnly: true}, {Name: "memory", MountPath: "/tmp"}},
	}
	proxy.Readiness.TCPSocket.Port = proxyPort
	for _, key := range s.Keys {
		proxy.Env = append(proxy.Env, podVariable{Name: key.Variable, From: map[string]reference{"secretKeyRef": {Name: s.Name + "-keys", Key: key.Variable}}})
	}
	return podSpec{
		RestartPolicy: "Never", Containers: []podContainer{proxy},
		Volumes: []podVolume{{Name: "rules", ConfigMap: &reference{Name: name}}, {Name: "memory", EmptyDir: &emptyDir{Medium: "Memory"}}},
	}
}
