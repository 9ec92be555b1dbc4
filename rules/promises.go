package rules

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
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
	packageHosts := hostSet{}
	for grant := range grantsOf(policy) {
		if grant.Purpose == fact.DependencyFetch || grant.Purpose == fact.PackagePublish || grant.Purpose == "" {
			packageHosts[grant.Host] = true
		}
	}
	if policy.Holds(fact.EgressDenied) {
		p.packageHosts = append(p.packageHosts, packageHosts)
	}
	// The rest lowers findings, which a target may not do to its own audit.
	if !policy.Trusted {
		return
	}
	for grant := range grantsOf(policy) {
		p.hosts[grant.Host] = true
		p.modelHosts[grant.Host] = p.modelHosts[grant.Host] || grant.Purpose == fact.ModelInference
	}
	for credential := range fact.Of[fact.Credential](policy) {
		if isBounded(credential) {
			p.variables[credential.Variable] = true
			p.paths.Add(credential.Path, struct{}{})
		}
	}
}

func isBounded(credential *fact.Credential) bool {
	return credential.Purpose == fact.ModelInference || credential.Lifetime.Ends == fact.WithRun
}

const declaredNote = " The policy declares it."

// declaresKey reports whether a trusted policy declares a variable, and that really is a model's key.
func (p *Pass) declaresKey(variable *fact.Variable) bool {
	// A store's secret may have any name, but another variable has a meaning of its own.
	isRenamed := variable.From != "" && !knowledge.IsModelKey(variable.From) && (variable.Supply == fact.Inherited || knowledge.IsCloudKey(variable.From))
	return p.promised().variables[variable.Name] && knowledge.IsModelKey(variable.Name) && !isRenamed
}

// declaresValue is the same for a key whose value was seen.
func (p *Pass) declaresValue(found *fact.Secret) bool {
	return found.Name != "" && p.promised().variables[found.Name] && knowledge.IsModelSecret(found.Name, found.What)
}

// declaresLogin is the same for a file that holds a credential of some purpose, and is known by any of the paths.
func (p *Pass) declaresLogin(purpose fact.Purpose, paths ...fact.Path) bool {
	return purpose == fact.ModelInference && slices.ContainsFunc(paths, p.promised().paths.Hold)
}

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
