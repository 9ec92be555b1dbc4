package export

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// keepAgentSandbox records what the sandbox of either agent enforces.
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

// agentDomain spells a host for Claude Code and Codex, whose one wildcard means any depth.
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
