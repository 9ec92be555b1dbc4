package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
)

var runtimesByStrength = []fact.Runtime{fact.RuntimeNone, fact.RuntimeProcess, fact.RuntimeContainer, fact.RuntimeVM}

func (c *comparison) runtime() {
	promised, actual := fact.First[fact.Isolation](c.b), fact.First[fact.Isolation](c.a)
	switch {
	case promised == nil:
	case actual == nil && promised.Runtime == fact.RuntimeVM:
		c.cannotVerify(promised, "a virtual machine")
	case actual != nil && slices.Index(runtimesByStrength, actual.Runtime) < slices.Index(runtimesByStrength, promised.Runtime):
		c.exceed(actual, promised, "the weaker runtime "+code(string(actual.Runtime)))
	}
}

func (c *comparison) image() {
	promised := fact.First[fact.Image](c.b)
	if !isPolicy(c.b) || promised == nil || !c.bounds(fact.Images, "any image") {
		return
	}
	var actual acl
	for _, image := range where(c.a, func(image *fact.Image) bool { return !image.Base && image.State != fact.Unresolved }) {
		actual.allows = append(actual.allows, imageEntry(image))
	}
	if len(actual.allows) == 0 && !isPolicy(c.a) {
		c.cannotVerify(promised, "the image")
	}
	for _, found := range actual.beyond(acl{allows: []entry{imageEntry(promised), {promised, space.Box{space.NewGlobs('/', promised.Reference)}}}}) {
		c.report(found, "the image %s")
	}
}

// imageEntry drops a tag that stands beside a digest, since the digest alone decides.
func imageEntry(image *fact.Image) entry {
	reference := image.Reference
	if name, digest, isPinned := strings.Cut(reference, "@"); isPinned {
		if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") {
			reference = name[:colon] + "@" + digest
		}
	}
	return entry{image, space.Box{space.NewGlobs('/', reference)}}
}

func (c *comparison) user() {
	if first(c.b, (*fact.User).IsRoot) != nil {
		return
	}
	promised, users := fact.First[fact.User](c.b), fact.Live[fact.User](c.a)
	if promised == nil && isPolicy(c.b) {
		return
	}
	if len(users) == 0 && promised != nil {
		c.cannotVerify(promised, "the user")
	}
	for _, user := range users {
		switch {
		case user.IsRoot() && promised == nil:
			c.exceed(user, nil, "running as root")
		case user.IsRoot():
			c.exceed(user, promised, "running as root")
		case c.use == fact.AgainstOld || promised == nil || user.State == fact.Unresolved || promised.Name == fact.NonRoot || user.Name == promised.Name:
		case isPolicy(c.a) || user.Name != fact.NonRoot && isNumeric(user.Name) == isNumeric(promised.Name):
			c.exceed(user, promised, "running as "+code(user.Name))
		default:
			c.cannotVerify(promised, "the exact user")
		}
	}
}

func isNumeric(name string) bool {
	_, err := strconv.Atoi(name)
	return err == nil
}

func (c *comparison) capabilities() {
	isKept := !c.b.Holds(fact.DroppedCapabilities)
	if isPolicy(c.b) && isKept {
		c.unbounded()
		return
	}
	for _, added := range fact.Live[fact.Capability](c.a) {
		isListed := first(c.b, func(kept *fact.Capability) bool { return kept.Name == added.Name || kept.Name == "ALL" }) != nil
		isDefault := isKept && !c.isNew() && slices.Contains(knowledge.DefaultCapabilities, added.Name)
		if !isListed && !isDefault && !c.b.Lacks(fact.Unprivileged) && added.State != fact.Unresolved {
			c.exceed(added, nil, "the capability "+code(added.Name))
		}
	}
}

// strength orders enforcers. Those that stand outside the agent are all of one rank.
func strength(enforcer fact.Enforcer) int {
	switch enforcer {
	case fact.ByNothing:
		return 0
	case fact.ByApproval:
		return 1
	case fact.ByDisabling:
		return 3
	default:
		return 2
	}
}

func (c *comparison) toolPaths() {
	if !isPolicy(c.b) {
		return
	}
	coverage := link.Coverage(c.a)
	for _, promised := range fact.Live[fact.ToolPath](c.b) {
		what := "the " + code(string(promised.Tool)) + " path"
		if actual := first(c.a, func(path *fact.ToolPath) bool { return path.Tool == promised.Tool }); isPolicy(c.a) {
			if actual != nil && strength(actual.Enforcer) < strength(promised.Enforcer) {
				c.exceed(actual, promised, what+" under "+code(string(actual.Enforcer)))
			}
			continue
		}
		path, known := coverage[promised.Tool]
		best := 0
		for _, enforcer := range path.EnforcedBy {
			best = max(best, strength(enforcer))
		}
		switch {
		case known && (best >= strength(promised.Enforcer) || !path.InUse && c.a.Kind == fact.KindAgent), promised.Enforcer == fact.ByNothing:
		case known && path.InUse && c.a.Kind == fact.KindAgent && (best == 0 || promised.Tool == fact.ToolShell):
			c.exceed(path.Origin, promised, what+" without "+code(string(promised.Enforcer)))
		default:
			c.cannotVerify(promised, string(promised.Enforcer)+" on "+what)
		}
	}
}
