package terraform

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

func isKubernetes(kind string) bool { return has.AnyPrefix(kind, "kubernetes_", "kubectl_") }

// readKinds are the provider's resources that are turned into manifests.
const readKinds = " pod deployment stateful_set daemonset daemon_set replication_controller job cron_job network_policy " +
	"service_account role cluster_role role_binding cluster_role_binding "

// containerBlocks are those of one resource, by their position.
type containerBlocks map[fact.Position]*plan.Value

// readCluster spells the provider's resources as the manifests that they stand for.
func (s *stack) readCluster() {
	blocks := map[*doc.Node]containerBlocks{}
	var manifests []kubernetes.Manifest
	for _, r := range s.Resources(isKubernetes) {
		root := cmp.Or(r.Get("manifest"), s.Parse(r.Get("yaml_body"))).Node()
		if kind := strings.TrimSuffix(strings.TrimPrefix(r.Type, "kubernetes_"), "_v1"); strings.Contains(readKinds, " "+kind+" ") {
			found := containerBlocks{}
			root = found.convert(r.Body(), "")
			blocks[root] = found
			name := camelCase("_" + strings.Replace(kind, "daemonset", "daemon_set", 1))
			root.Children = append(root.Children, &doc.Node{Kind: doc.String, Key: "kind", Value: name, At: r.At})
		}
		// A policy that may not be made earns no credit.
		if root == nil || r.Maybe && strings.HasSuffix(root.Get("kind").Text(), "Policy") {
			continue
		}
		// Nothing else refers to a workload by its name, which is seldom known.
		if name := root.Get("metadata", "name"); name != nil && root.Get("spec") != nil && strings.Contains(name.Value, "${") {
			name.Value = r.Name
		}
		manifests = append(manifests, kubernetes.Manifest{Node: root, Dir: s.Dir})
	}
	subjects := kubernetes.Read(s.ctx, manifests)
	for _, manifest := range manifests {
		for _, subject := range subjects[manifest.Node] {
			s.keep(subject)
			if blocks[manifest.Node] != nil {
				fact.Rewrite(subject.Facts, fact.Rewriter{Origin: respellFix})
			}
			s.readWorkspace(container.Workload{Subject: subject, Dir: s.Dir, Fixes: &container.Fixes{}}, blocks[manifest.Node][subject.At])
			s.Qualify(subject)
		}
	}
}

// listOf gives the key in a manifest of each block that may be repeated. Any other block is a mapping.
func listOf(parent, block string) string {
	switch block {
	case "container", "init_container", "volume", "volume_mount", "port", "subject", "rule":
		return camelCase(block) + "s"
	case "env", "env_from", "egress", "ingress", "ports", "to", "from", "match_expressions":
		return camelCase(block)
	case "sources":
		if parent == "projected" {
			return block
		}
	}
	return ""
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && slices.Contains([]string{"pid", "ipc", "ip"}, word) {
			words[i] = strings.ToUpper(word)
		} else if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

func (c containerBlocks) convert(block *plan.Value, kind string) *doc.Node {
	node := &doc.Node{Kind: doc.Map, At: block.At}
	for _, member := range block.Members() {
		child, key := member.Node(), camelCase(member.Key)
		switch repeated := listOf(kind, member.Key); {
		case !member.IsBlock && (member.Key == "command" || member.Key == "args") && words(member) == nil:
			continue
		case !member.IsBlock:
		case len(member.Children) == 0:
			continue
		case repeated == "":
			child = c.convert(member.Children[0], member.Key)
		default:
			child.Children, key = nil, repeated
			for _, item := range member.Children {
				if member.Key != "env" || item.Get("name").Text() != "CODER_AGENT_TOKEN" {
					child.Children = append(child.Children, c.convert(item, member.Key))
				}
			}
		}
		child.Key, child.KeyAt = key, member.KeyAt
		node.Children = append(node.Children, child)
	}
	if kind == "container" {
		c[node.At] = block
	}
	return node
}

// providerSpelling is how the provider's blocks spell what a fix gives as YAML.
var providerSpelling = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"runAsNonRoot: true", "run_as_non_root = true", "runAsUser: 10001", "run_as_user = 10001", "securityContext", "security_context",
		"privileged: true", "privileged = true", "allowPrivilegeEscalation: false", "allow_privilege_escalation = false",
		"capabilities: {drop: [ALL]}", `capabilities { drop = ["ALL"] }`, "seccompProfile: {type: RuntimeDefault}", `seccomp_profile { type = "RuntimeDefault" }`,
		"hostPID: true", "host_pid = true", "hostIPC: true", "host_ipc = true", "hostNetwork: true", "host_network = true",
		"hostPort", "host_port", "hostIP: 127.0.0.1", `host_ip = "127.0.0.1"`, "policyTypes", "policy_types",
		"automountServiceAccountToken: false", "automount_service_account_token = false", "readOnly: true", "read_only = true", "volumeMounts", "volume_mount",
	)
})

func respellFix(origin *fact.Origin) {
	if origin.Fix == nil {
		return
	}
	fix := origin.Fix.By()
	for i, step := range fix.Advice {
		values := slices.Clone(step.Values)
		for j := range values {
			values[j] = providerSpelling().Replace(values[j])
		}
		switch step.Code {
		case remedy.SetReadOnlyPodRoot.Advice[0].Code:
			fix.Advice[i] = remedy.SetWithScratchSpace.With("read_only_root_filesystem = true", "empty_dir {}").Advice[0]
		case remedy.ReplaceHostPath.Advice[0].Code:
			fix.Advice[i] = remedy.Remove.With("host_path").Advice[0]
		default:
			fix.Advice[i] = step.With(values...)
		}
	}
	origin.Fix = fix
}
