package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// builtInRoles give the gist of the ClusterRoles that every cluster has.
var builtInRoles = map[string][]string{
	"cluster-admin": {"*.*"},
	"admin":         {"secrets.*", "rolebindings.*", "roles.*", "pods.*", "pods/exec.create", "deployments.*"},
	"edit":          {"secrets.*", "pods.*", "pods/exec.create", "deployments.*"},
	"view":          {"pods.read", "deployments.read", "configmaps.read", "services.read"},
}

// maxActions bounds the product of one rule's resources, names and verbs.
const maxActions = 1024

// tokenOf says whether the pod gets its service account's token. The pod's own setting beats the account's.
func (c *cluster) tokenOf(p *pod) *fact.Safeguard {
	const key = "automountServiceAccountToken"
	token := &fact.Safeguard{Origin: fact.DefaultedAt(p.spec.Position()), Name: fact.NoClusterToken, On: p.isSandboxTemplate()}
	decided := p.spec.Get(key)
	if !decided.Present() && !p.isSandboxTemplate() {
		for account := range c.all(p, "ServiceAccount") {
			if account.name == p.serviceAccount() && p.meets(account, account.namespace) && !decided.True() {
				decided = account.Get(key)
			}
		}
	}
	if decided.Present() {
		token.Origin, token.On = decided.Origin(), decided.False()
	}
	token.Fix = remedy.SetInPodSpec.With(key + ": false")
	return token
}

// rolesOf returns what the pod's service account may do.
func (c *cluster) rolesOf(p *pod) []fact.Fact {
	var credentials []fact.Fact
	for binding := range c.all(p, "RoleBinding", "ClusterRoleBinding") {
		subjects := binding.Get("subjects").Items()
		if c.afford(p, len(subjects)) && slices.ContainsFunc(subjects, func(subject *doc.Node) bool { return p.isBound(binding, subject) }) {
			credentials = append(credentials, c.granted(p, binding)...)
		}
	}
	return credentials
}

func (p *pod) isBound(binding *object, subject *doc.Node) bool {
	name := subject.Get("name").Text()
	switch subject.Get("kind").Text() {
	case "ServiceAccount":
		return name == p.serviceAccount() && p.meets(binding, cmp.Or(subject.Get("namespace").Text(), binding.namespace))
	case "Group":
		namespace, isAccounts := strings.CutPrefix(name, "system:serviceaccounts")
		return isAccounts && p.meets(binding, strings.TrimPrefix(namespace, ":")) || name == "system:authenticated" && p.meets(binding, "")
	case "User":
		namespace, isAccount := strings.CutSuffix(strings.TrimPrefix(name, "system:serviceaccount:"), ":"+p.serviceAccount())
		return isAccount && p.meets(binding, namespace)
	}
	return false
}

// granted returns one credential for each rule of the role that a binding refers to.
func (c *cluster) granted(p *pod, binding *object) []fact.Fact {
	reference := binding.Get("roleRef", "name")
	reach := "cluster"
	if binding.kind == "RoleBinding" {
		reach = "namespaces/" + cmp.Or(binding.namespace, p.namespace, "default")
	}
	credential := func(origin fact.Origin, actions []string) fact.Fact {
		return &fact.Credential{
			Origin: origin, Name: p.serviceAccount(), Store: fact.InPlatform, Delivery: fact.AsFile, Resources: []string{reach}, Actions: actions,
		}
	}
	role := c.roleOf(p, binding)
	if actions, isBuiltIn := builtInRoles[reference.Text()]; isBuiltIn && role == nil {
		return []fact.Fact{credential(reference.Origin().WithFix(remedy.BindNarrowRole), slices.Clone(actions))}
	}
	if role == nil {
		return []fact.Fact{&fact.Problem{
			Origin: binding.Nearest("roleRef", "name").Origin(), Kind: fact.Unknown, Peripheral: true,
			Reason: flaw.UndefinedRole.With(reference.Text()),
		}}
	}
	var credentials []fact.Fact
	for _, rule := range role.Get("rules").Items() {
		if actions := actionsOf(rule); c.afford(p, factSteps+sizeOf(rule)+len(actions)) && len(actions) > 0 {
			origin := rule.Nearest("resources").Origin().WithFix(remedy.NarrowRoleRules)
			origin.Via = []fact.Related{{Position: reference.Position(), Label: "bound here"}}
			credentials = append(credentials, credential(origin, actions))
		}
	}
	return credentials
}

// roleOf prefers the definition beside the binding. A ClusterRole has one name in the whole cluster.
func (c *cluster) roleOf(p *pod, binding *object) *object {
	var found *object
	for role := range c.all(p, binding.Get("roleRef", "kind").Text()) {
		isInReach := role.kind == "ClusterRole" || binding.meets(role, role.namespace)
		if role.name == binding.Get("roleRef", "name").Text() && isInReach && (found == nil || role.dir == binding.dir) {
			found = role
		}
	}
	return found
}

// actionsOf spells a rule as "resource.verb". The three verbs that only look are "read".
func actionsOf(rule *doc.Node) []string {
	resources, groups := rule.Get("resources").Texts(), rule.Get("apiGroups").Texts()
	if slices.Contains(resources, "*") && (slices.Contains(groups, "") || slices.Contains(groups, "*")) {
		resources = append(resources, "secrets")
	}
	verbs, suffix := rule.Get("verbs").Texts(), ""
	if len(rule.Get("resourceNames").OneOrMany()) > 0 {
		suffix = "/named"
	}
	if len(resources)*len(verbs) > maxActions {
		return []string{"*.*"}
	}
	var actions []string
	for _, resource := range resources {
		for _, verb := range verbs {
			if verb == "get" || verb == "list" || verb == "watch" {
				verb = "read"
			}
			actions = append(actions, resource+suffix+"."+verb)
		}
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}
