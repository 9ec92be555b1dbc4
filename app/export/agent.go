package export

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// keepAgentSandbox records what the sandbox of an agent enforces.
func (p *plan) keepAgentSandbox() {
	p.keepTools(fact.BySandbox, fact.ToolShell, fact.ToolSubprocess)
	if p.runtime() == fact.RuntimeProcess {
		p.keep(promiseRuntime)
	}
	if slices.Contains(p.promises(), promiseMounts) {
		p.loosen(promiseMounts, "the agent's sandbox can read the whole disk, and write where it is started and to temporary files")
	}
}

// writableRoots returns the places outside the checkout that an agent's sandbox is to open.
func (p *plan) writableRoots() []fact.Path {
	var roots []fact.Path
	for mount := range fact.Of[fact.Mount](p.Subject) {
		switch {
		case mount.Access != fact.Write || mount.From == "" || mount.From.Within(fact.Checkout):
		case mount.From.IsVolume() || unmountable(*mount) != "":
			p.deny(promiseMounts, "`%s`, which is not one path on the host", mount.From)
		default:
			roots = append(roots, mount.From)
		}
	}
	return roots
}

func (p *plan) writesCheckout() bool {
	return p.allowsAny(fact.Mounts) || slices.ContainsFunc(fact.All[fact.Mount](p.Subject), func(mount *fact.Mount) bool {
		return mount.Access == fact.Write && (mount.Role == fact.RoleCheckout || mount.From == fact.Checkout)
	})
}

// isAnchored reports whether a path is the same wherever the agent is started.
func isAnchored(place fact.Path) bool {
	return strings.HasPrefix(string(place), "/") || place.Within(fact.Home)
}

// anchoredRoots is writableRoots for an agent that takes no path beside the checkout.
func (p *plan) anchoredRoots() []fact.Path {
	return slices.DeleteFunc(p.writableRoots(), func(root fact.Path) bool {
		if !isAnchored(root) {
			p.deny(promiseMounts, "`%s`, which is neither absolute nor in the home", root)
		}
		return !isAnchored(root)
	})
}

// deniedPaths returns the paths that are closed to an access, and that such an agent can name.
func (p *plan) deniedPaths(access fact.Access) []fact.Path {
	field := map[fact.Access]promise{fact.Read: promiseDenyRead, fact.Write: promiseDenyWrite}[access]
	var places []fact.Path
	for rule := range fact.Of[fact.PathRule](p.Subject) {
		switch {
		case rule.Effect != fact.Deny || rule.Access != access:
		case isAnchored(rule.Path) || rule.Path.Within(fact.Checkout) && !rule.Path.Within(fact.Checkout+"/.."):
			places = append(places, rule.Path)
		default:
			p.loosen(field, "`%s`, which is neither absolute nor in the home or the checkout", rule.Path)
		}
	}
	return places
}

// hiddenPaths is `denyRead` for an agent that opens nothing again inside what it hides.
func (p *plan) hiddenPaths() []fact.Path {
	hidden := p.deniedPaths(fact.Read)
	for rule := range fact.Of[fact.PathRule](p.Subject) {
		if rule.Effect == fact.Allow && len(hidden) > 0 {
			p.deny(promiseDenyRead, "`%s` of `allowRead`, if it lies in a denied path", describe.Relative(rule.Path))
		}
	}
	return hidden
}

// agentDomain spells a host for an agent, whose one wildcard means any depth.
func agentDomain(host fact.HostPattern) string { return strings.Replace(string(host), "**.", "*.", 1) }

// isListable reports whether a host is a name or a single address, which is all that an agent's list takes.
func isListable(host fact.HostPattern) bool {
	return host != fact.AnyHost && !strings.Contains(string(host), "/")
}

// deniedDomains returns the deny list as an agent takes it.
func (p *plan) deniedDomains() []string {
	var domains []string
	p.keep(promiseDenyHosts)
	for _, denied := range p.destinations(fact.Deny) {
		if !isListable(denied.Host) {
			p.loosen(promiseDenyHosts, "`%s`, because the agent's list takes only names and single addresses", denied.Host)
		} else {
			domains = append(domains, agentDomain(denied.Host))
		}
	}
	return domains
}

// agentGrants also leaves out what a deny entry that the agent cannot take would refuse.
func (p *plan) agentGrants(seesPorts bool) []*fact.Destination {
	denies := p.destinations(fact.Deny)
	return p.grants(filter{ports: seesPorts, refuse: func(grant *fact.Destination) string {
		switch {
		case overlapsDenied(grant, denies):
			return "`egress.deny` takes in some of it"
		case strings.HasPrefix(string(grant.Host), "*."):
			return "the agent's wildcard takes in any depth of names"
		case !isListable(grant.Host):
			return "the agent's list takes only names and single addresses"
		}
		return ""
	}})
}
