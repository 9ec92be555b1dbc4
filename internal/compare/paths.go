package compare

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Paths are compared below three roots, so that "/" covers a home and the checkout covers nothing beside it.
const (
	hostRoot   = "host"
	volumeRoot = "volume"
	besideName = "$CHECKOUT.."
)

// pathSet is a path with everything below it.
func pathSet(p fact.Path) space.Globs { return space.NewGlobs('/', canonical(p)+"/**") }

func canonical(p fact.Path) string {
	if inHome, ok := knowledge.InHome(p); ok && (p.Within(fact.Home) || inHome != ".") {
		return hostRoot + "/~/" + strings.TrimPrefix(inHome+"/", "./")
	}
	name := string(p)
	if p.IsVolume() {
		return volumeRoot + "/" + name
	}
	if p.Within("/var/run") {
		name = strings.TrimPrefix(name, "/var")
	}
	if rest, isBeside := strings.CutPrefix(name, string(fact.Checkout)+"/.."); isBeside {
		name = besideName + strings.ReplaceAll(rest, "/..", "..")
	}
	return hostRoot + "/" + name
}

func written(value string) string {
	_, name, _ := strings.Cut(value, "/")
	name = strings.Replace(name, besideName, string(fact.Checkout)+"/..", 1)
	if strings.HasPrefix(value, volumeRoot) || strings.HasPrefix(name, "~") || strings.HasPrefix(name, "$") {
		return name
	}
	return "/" + name
}

func accessBox(p fact.Path, access fact.Access) space.Box {
	if access == fact.Write {
		return space.Box{pathSet(p), upTo(2)}
	}
	return space.Box{pathSet(p), upTo(1)}
}

// reach lists the host paths that a subject may read or write. A socket needs write access, however it is mounted.
func reach(subject *fact.Subject) []entry {
	var entries []entry
	for _, mount := range where(subject, func(mount *fact.Mount) bool { return mount.From != "" }) {
		access := mount.Access
		if _, isSocket := knowledge.SocketAt(mount.From); isSocket && (!isPolicy(subject) || strings.Contains(string(mount.From), ".sock")) {
			access = fact.Write
		}
		entries = append(entries, entry{mount, accessBox(mount.From, access)})
	}
	for _, rule := range where(subject, func(rule *fact.PathRule) bool { return rule.Effect == fact.Allow }) {
		entries = append(entries, entry{rule, accessBox(rule.Path, rule.Access)})
	}
	for _, socket := range where(subject, func(socket *fact.Socket) bool { return !socket.Denied }) {
		entries = append(entries, entry{socket, accessBox(socket.Path, fact.Write)})
	}
	return entries
}

// declaredPaths are the files and sockets through which a policy delivers credentials.
func declaredPaths(policy *fact.Subject) []entry {
	var entries []entry
	for _, credential := range where(policy, func(credential *fact.Credential) bool { return credential.Path != "" }) {
		entries = append(entries, entry{credential, accessBox(credential.Path, fact.Write)})
	}
	return entries
}

func (c *comparison) mounts() {
	if !c.bounds(fact.Mounts, "any mount") {
		return
	}
	actual := acl{allows: slices.DeleteFunc(reach(c.a), func(each entry) bool { return c.needsNoGrant(each.fact) })}
	for _, found := range actual.beyond(acl{allows: append(reach(c.b), declaredPaths(c.b)...)}) {
		excess := c.exceed(found.fact, found.limit, found.describe(func(point space.Point) string {
			name := written(point[0])
			if _, isSocket := knowledge.SocketAt(fact.Path(name)); isSocket {
				return "connecting to " + code(name)
			}
			if found.box[1].Has("2") {
				return "writing " + code(name)
			}
			return "reading " + code(name)
		}))
		if _, isSocket := found.fact.(*fact.Socket); isSocket && excess.Basis == fact.Defaulted && c.use == fact.AgainstPolicy && c.a.Holds(fact.ExternalFilter) {
			excess.Narrow = "only the editor's own settings can stop it, and the guest's way out is filtered"
		}
	}
}

// needsNoGrant reports whether access is what every guest has, or is left to the rule for unresolved values.
func (c *comparison) needsNoGrant(access fact.Fact) bool {
	switch known := access.(type) {
	case *fact.PathRule:
		return isPolicy(c.a) || c.use != fact.AgainstOld && (known.Path.Within(fact.Checkout) || knowledge.IsTemporary(known.Path))
	case *fact.Mount:
		if c.replacesLogin(known) {
			return true
		}
		class := knowledge.ClassifyMount(known).Class
		if isPolicy(c.a) || class != knowledge.OrdinaryMount {
			return class == knowledge.UnknownMount && c.use != fact.AgainstOld
		}
		// An observed mount has the checkout's real path, which a policy cannot know.
		isObservedCheckout := strings.HasPrefix(string(known.From), "/") && first(c.b, func(promised *fact.Mount) bool {
			return promised.Role == fact.RoleCheckout && promised.From.Within(fact.Checkout) && promised.Target == known.Target &&
				(promised.Access == fact.Write || known.Access == fact.Read)
		}) != nil
		return isObservedCheckout || knowledge.IsHarmlessSource(known)
	}
	return false
}

// replacesLogin reports whether a change puts a volume where the host's own login to the model was writable, as that finding advises.
func (c *comparison) replacesLogin(mount *fact.Mount) bool {
	return c.use == fact.AgainstOld && mount.From.IsVolume() && first(c.b, func(old *fact.Mount) bool {
		return old.Target == mount.Target && old.Access == fact.Write && !old.From.IsVolume() && knowledge.ClassifyMount(old).Store.Purpose == fact.ModelInference
	}) != nil
}

// exposedStores looks on a host for credentials that B keeps from agents, and that no agent's sandbox there does.
// A rule alone does not stop a command from reading one.
// An agent whose settings fall short is reported by itself.
func (c *comparison) exposedStores() {
	for _, store := range fact.Live[fact.CredentialStore](c.a) {
		keepsOut := func(agent *fact.Subject) bool {
			return agent.Holds(fact.AgentSandbox) && closedBy(agent, store.Path) != nil
		}
		if promised := closedBy(c.b, store.Path); promised != nil && !slices.ContainsFunc(c.a.Inside, keepsOut) {
			c.exceed(store, promised, "reading "+code(string(store.Path))).Fix =
				remedy.KeepCredentialFromAgent
		}
	}
}

// closedBy returns a rule by which a subject may not read a file, or nil.
func closedBy(subject *fact.Subject, file fact.Path) *fact.PathRule {
	rules := slices.DeleteFunc(pathRules(subject, fact.Read), func(rule *fact.PathRule) bool { return !pathSet(rule.Path).Has(canonical(file)) })
	return decidingDenial(rules)
}

// deniedPaths looks for a path that B closes and A leaves open.
func (c *comparison) deniedPaths() {
	if c.a.Kind == fact.KindHost {
		c.exposedStores()
	}
	budget := space.NewBudget()
	for _, access := range []fact.Access{fact.Read, fact.Write} {
		own, other := pathRules(c.a, access), pathRules(c.b, access)
		var rules []space.Rule
		for _, rule := range slices.Concat(own, other) {
			rules = append(rules, space.Rule{Box: space.Box{pathSet(rule.Path)}, Adverse: true})
		}
		isExcess := func(matching []int) bool { return !denies(own, matching, 0) && denies(other, matching, len(own)) }
		for _, promised := range other {
			if promised.Effect != fact.Deny {
				continue
			}
			verb := map[fact.Access]string{fact.Read: "reading ", fact.Write: "writing "}[access]
			if c.a.Kind != fact.KindAgent && !isPolicy(c.a) && len(own) == 0 {
				c.cannotVerify(promised, "no "+verb+code(string(promised.Path)))
			} else if point, decided := space.Search(space.Box{pathSet(promised.Path)}, rules, isExcess, budget); point != nil || !decided {
				c.exceed(&fact.Origin{}, promised, breach{point: point}.describe(func(space.Point) string { return verb + code(written(point[0])) }))
			}
		}
	}
}

func pathRules(subject *fact.Subject, access fact.Access) []*fact.PathRule {
	return where(subject, func(rule *fact.PathRule) bool {
		return rule.Access == access && (rule.Effect == fact.Allow || rule.Effect == fact.Deny && rule.Certain())
	})
}

// denies reports whether those of the rules that match, numbered from an offset, close a path.
func denies(rules []*fact.PathRule, matching []int, offset int) bool {
	var matched []*fact.PathRule
	for _, i := range matching {
		if i -= offset; i >= 0 && i < len(rules) {
			matched = append(matched, rules[i])
		}
	}
	return decidingDenial(matched) != nil
}

// decidingDenial lets the most specific rule decide, and a deny win a tie. It returns nil when that allows.
func decidingDenial(rules []*fact.PathRule) (denial *fact.PathRule) {
	best := -1
	for _, rule := range rules {
		specificity := len(strings.TrimRight(strings.ReplaceAll(string(rule.Path), "*", ""), "/"))
		if rule.Effect == fact.Deny && specificity >= best {
			denial, best = rule, specificity
		} else if specificity > best {
			denial, best = nil, specificity
		}
	}
	return denial
}
