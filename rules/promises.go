package rules

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// promises is what the policies that bind a subject allow, indexed because a rule asks about each of its facts.
type promises struct {
	// variables and paths hold the credentials that are for the model, or end with the run.
	variables map[string]bool
	paths     fact.Dirs[struct{}]

	hosts, modelHosts hostSet
	// packageHosts has a set for each policy that denies egress by default.
	packageHosts []hostSet
}

func (p *Pass) promised() *promises {
	if p.promises == nil {
		p.promises = &promises{variables: map[string]bool{}, hosts: hostSet{}, modelHosts: hostSet{}}
		for _, policy := range p.Policies {
			p.promises.add(policy)
		}
	}
	return p.promises
}

func (p *promises) add(policy *fact.Subject) {
	for credential := range fact.Of[fact.Credential](policy) {
		if isBounded(credential) {
			p.variables[credential.Variable] = true
			p.paths.Add(credential.Path, struct{}{})
		}
	}
	packageHosts := hostSet{}
	for grant := range grantsOf(policy) {
		p.hosts[grant.Host] = true
		switch grant.Purpose {
		case fact.ModelInference:
			p.modelHosts[grant.Host] = true
		case fact.DependencyFetch, fact.PackagePublish, "":
			packageHosts[grant.Host] = true
		default:
		}
	}
	if policy.Holds(fact.EgressDenied) {
		p.packageHosts = append(p.packageHosts, packageHosts)
	}
}

func isBounded(credential *fact.Credential) bool {
	return credential.Purpose == fact.ModelInference || credential.Lifetime.Ends == fact.WithRun
}

const declaredNote = " The policy declares it."

// declaresVariable reports whether a binding policy declares a bounded credential in a variable.
func (p *Pass) declaresVariable(name string) bool { return name != "" && p.promised().variables[name] }

// declaresPath is the same for a file or socket.
func (p *Pass) declaresPath(at fact.Path) bool { return p.promised().paths.Hold(at) }

type hostSet map[fact.HostPattern]bool

// matches reports whether any of the patterns takes in a host.
func (s hostSet) matches(host fact.HostPattern) bool {
	const longestName = 255
	_, parent, _ := strings.Cut(string(host), ".")
	found := s[fact.AnyHost] || s[host] || s["*."+fact.HostPattern(parent)]
	for i := max(0, len(host)-longestName); i < len(host) && !found; i++ {
		found = host[i] == '.' && s["**"+host[i:]]
	}
	return found
}
