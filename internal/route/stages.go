package route

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// floors names the rules whose findings make a stage, each with the least severity that counts.
type floors map[finding.RuleID]finding.Severity

func (f floors) admit(found *finding.Finding) bool {
	floor, listed := f[found.Rule]
	return listed && found.Severity >= floor
}

func (f floors) has(rule finding.RuleID) bool {
	_, listed := f[rule]
	return listed
}

var (
	outsiderText = floors{"control/untrusted-trigger": finding.High, "control/hidden-instruction": finding.High}
	unapproved   = floors{"control/approval-bypass": finding.Medium, "control/broad-allow": finding.High}

	hostControl = floors{
		"execution/privileged": finding.Critical, "execution/host-socket": finding.High,
		"execution/host-mount": finding.Critical, "execution/added-capability": finding.High,
	}
	credentials = floors{
		"identity/credential-mount": finding.Medium, "identity/secret-env": finding.Medium, "identity/secret-literal": finding.High,
		"identity/credential-access": finding.Medium, "identity/service-account-token": finding.Medium,
		"identity/stored-credential": finding.Medium, "execution/host-mount": finding.High,
	}
	authority = floors{
		"identity/credential-mount": finding.Medium, "identity/secret-env": finding.Medium, "identity/credential-socket": finding.Medium,
		"identity/broad-scope": finding.High,
	}
	ownPolicy = floors{"control/guest-writable-policy": finding.Medium}

	anyAPI = floors{
		"egress/open": finding.Low, "egress/host-network": finding.Low,
		"egress/wildcard-destination": finding.Medium, "egress/action-surface": finding.Medium,
	}
	sideChannels = floors{"egress/exfil-destination": finding.Medium, "egress/package-path": finding.Medium, "egress/open-dns": finding.Medium}
)

// A harm says which findings lead to it.
type harm struct {
	name    fact.Harm
	inReach floors
	// waysOut is nil where what is in reach is itself the way out, which wayOut then describes.
	waysOut []floors
	wayOut  string
}

var harms = []harm{
	{name: fact.HostTakeover, inReach: hostControl, wayOut: "The same access runs code on the host."},
	{name: fact.CredentialTheft, inReach: credentials, waysOut: []floors{anyAPI, sideChannels}},
	{name: fact.UnapprovedChange, inReach: authority, waysOut: []floors{anyAPI}},
	{name: fact.PolicyTamper, inReach: ownPolicy, wayOut: "The host, or the next start, obeys what was written."},
}

// isWayIn asks more of a CI job: approvals are always off there, so it takes an outsider's text.
func (r run) isWayIn(found *finding.Finding) bool {
	return outsiderText.admit(found) || r.subject.Kind != fact.KindJob && isUnapproved(found)
}

// isUnapproved also takes a rule for every command that only a container has lowered, since the route is that container's.
func isUnapproved(found *finding.Finding) bool {
	isCause := func(rule *fact.CommandRule) bool { return &rule.Origin == found.Cause }
	allowsAll := found.Rule == "control/broad-allow" && found.Value == "*" && found.Severity >= finding.Medium
	return unapproved.admit(found) || allowsAll && found.About.Kind == fact.KindContainer && slices.ContainsFunc(fact.All[fact.CommandRule](found.About), isCause)
}

// modelCredentials returns the origins of the run's keys that buy inference and change nothing.
func (r run) modelCredentials() map[*fact.Origin]bool {
	origins := map[*fact.Origin]bool{}
	for _, member := range r.members {
		for variable := range fact.Of[fact.Variable](member) {
			origins[&variable.Origin] = knowledge.EndsInModelKey(variable.Name)
		}
		for mount := range fact.Of[fact.Mount](member) {
			origins[&mount.Origin] = knowledge.ClassifyMount(mount).Store.Purpose == fact.ModelInference
		}
		for store := range fact.Of[fact.CredentialStore](member) {
			origins[&store.Origin] = store.Purpose == fact.ModelInference
		}
	}
	return origins
}
