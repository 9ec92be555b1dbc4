package fix

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A move is one way to end a finding. It returns nil where it does not fit.
type move func(*site) []patch.Edit

// A recipe is how the findings of a rule are mended.
type recipe struct {
	// effect says what may stop working.
	effect string
	// moves are tried in order, until one passes the rescan.
	moves []move
}

const (
	newLogin = "The agent must log in once more, and starts without the host's settings."
	rotate   = "The credential must be rotated, since history and every copy still hold it. Supply the new one at run time."
)

var (
	followed = []move{givenEdits, followAdvice}
	removed  = []move{givenEdits, followAdvice, remove}
	mounted  = []move{ownVolume, givenEdits, followAdvice, remove}
)

var recipes = map[finding.RuleID]recipe{
	"control/approval-bypass":        {"The agent asks before it acts, and an unattended run is refused what no rule allows.", removed},
	"control/auto-trust":             {"Each user must approve the project's servers, plugins or hooks.", removed},
	"control/broad-allow":            {"What this rule allowed now needs approval, or an exact rule.", []move{removeRule}},
	"control/fail-open":              {"The action is refused when its guard cannot run.", removed},
	"control/guard-disabled":         {"The guard that this turned off may refuse some actions.", removed},
	"control/guest-writable-policy":  {"The guest can no longer write to this mount.", []move{ownVolume, readOnly}},
	"control/hidden-instruction":     {"The agent no longer reads this text.", []move{deleteHidden}},
	"control/ineffective-setting":    {"The protection now takes effect, and may refuse some actions.", followed},
	"control/invalid-config":         {"The file's settings now take effect.", followed},
	"control/untrusted-trigger":      {"Only the project's members can start the agent.", []move{removeIfAdvised, requireMember}},
	"egress/host-network":            {"The host's own services are out of reach, and the guest's ports must be published.", []move{leaveHostNetwork}},
	"egress/insecure-transport":      {"A server whose certificate is not trusted is refused.", []move{givenEdits, removeIfAdvised}},
	"egress/open":                    {"The agent's commands reach only the hosts that are listed.", followed},
	"egress/session-export":          {"Sessions are no longer shared or exported.", []move{givenEdits, followAdvice, removeIfAdvised}},
	"egress/wildcard-destination":    {"The hosts that this matched need approval, or a rule each.", []move{removeRule}},
	"execution/added-capability":     {"Programs that need this capability, such as debuggers and nested sandboxes, fail.", removed},
	"execution/broad-write":          {"The agent can no longer write there.", []move{followAdvice, remove}},
	"execution/confinement-disabled": {"Programs that the default profile refuses, such as debuggers and nested sandboxes, fail.", removed},
	"execution/env-injection":        {"Programs that relied on this variable run without it.", []move{removeIfAdvised}},
	"execution/host-mount":           {"The host's files under this mount, and any login among them, are out of reach.", removed},
	"execution/host-namespace":       {"The guest no longer sees the host's processes or shared memory.", removed},
	"execution/host-socket":          {"Whatever used this socket, such as `docker` in the guest, fails.", removed},
	"execution/privileged":           {"Nested containers and the host's devices stop working.", removed},
	"execution/remote-script":        {"What the hook set up is missing until you commit its script.", []move{removeStartHook}},
	"execution/sandbox-bypass":       {"Commands that cannot run in the sandbox fail.", removed},
	"execution/sandbox-disabled":     {"Commands run in the sandbox, which limits their writes and their network.", []move{givenEdits, followAdvice, removeIfAdvised}},
	"identity/credential-access":     {"The agent can no longer read this path unasked.", []move{removePathRule}},
	"identity/credential-mount":      {"Tools that used this credential, such as `git push`, need another.", mounted},
	"identity/credential-socket":     {"Pushing and signing from the guest fail.", removed},
	"identity/secret-env":            {"Tools that used this credential need another.", removed},
	"identity/secret-literal":        {rotate, []move{referToSecret, removeSecret}},
	"identity/service-account-token": {"The pod can no longer call the cluster's API.", followed},
}

// obstacle says why a finding gets no edit whatever its syntax, or returns "".
func obstacle(found finding.Finding) string {
	switch _, isKnown := recipes[found.Rule]; {
	case found.Rule.Group() == "route":
		return "a route ends when one of its stages has no step left"
	case !isKnown || found.About == nil || found.Cause == nil:
		return "it takes a decision that no edit can make"
	case found.Location.Line == 0:
		return "it is about a whole file"
	case found.About.Kind == fact.KindPolicy:
		return "a policy is a promise, and editing it changes nothing that runs"
	case found.About.IsWorkload() && found.About.Role == fact.Bystander && found.Rule != "identity/secret-literal":
		return "nothing shows an agent in this workload"
	case mayCarryModel(found):
		return "the agent may need it to reach its model"
	case needsForFirewall(found):
		return "the guest's own firewall may need it"
	}
	return ""
}

func factOf(found finding.Finding) fact.Fact {
	if i := slices.IndexFunc(found.About.Facts, func(each fact.Fact) bool { return each.Source() == found.Cause }); i >= 0 {
		return found.About.Facts[i]
	}
	return nil
}

func mayCarryModel(found finding.Finding) bool {
	if found.Rule == "egress/open" || found.Rule == "egress/wildcard-destination" {
		// An agent's own rules bind only its tools. Anything else stands between it and its model too.
		grant, _ := factOf(found).(*fact.Destination)
		isFetchRule := grant != nil && slices.Equal(grant.Methods, []string{"GET"})
		return !isFetchRule && (found.About.Kind != fact.KindAgent || has.Field("srt fence", string(found.About.Agent)))
	}
	if found.Rule.Group() != "identity" || found.Rule == "identity/secret-literal" {
		return false
	}
	switch about := factOf(found).(type) {
	case *fact.Variable:
		isCloudKey := knowledge.IsCloudKey(about.Name) && usesCloudModel(found.About)
		return about.Name == fact.AllVariables || knowledge.IsModelKey(about.Name) || isCloudKey || found.About.Kind == fact.KindJob
	case *fact.Mount:
		return has.Any(string(about.From), ".aws", "gcloud", ".azure") && usesCloudModel(found.About)
	}
	return found.Rule == "identity/service-account-token" && usesCloudModel(found.About)
}

func usesCloudModel(subject *fact.Subject) bool {
	return slices.ContainsFunc(append([]*fact.Subject{subject}, subject.Inside...), func(each *fact.Subject) bool {
		return slices.ContainsFunc(fact.All[fact.Variable](each), func(variable *fact.Variable) bool {
			return has.Any(variable.Name, "BEDROCK", "VERTEX", "FOUNDRY")
		})
	})
}

func needsForFirewall(found finding.Finding) bool {
	if found.Rule != "execution/privileged" && found.Rule != "execution/added-capability" || fact.First[fact.GuestFilter](found.About) == nil {
		return false
	}
	if added, isCapability := factOf(found).(*fact.Capability); isCapability {
		return strings.HasPrefix(added.Name, "NET_") || knowledge.ControlsFirewall(added.Name)
	}
	return !slices.ContainsFunc(fact.All[fact.Capability](found.About), func(added *fact.Capability) bool { return knowledge.ControlsFirewall(added.Name) })
}

// effectOf says what may stop working after the edits at a site, or returns "" if nothing can.
func effectOf(at *site) string {
	switch {
	case at.found.Rule == "control/ineffective-setting" && at.place != nil && at.place.Key() == "" && at.isUnderDenial():
		return ""
	case at.found.Rule == "control/hidden-instruction" && at.isInvisible():
		return ""
	case at.server() != nil:
		return "The MCP server is removed, since another command line would need a new review. Add it again with less access."
	case at.holdsModelLogin():
		return newLogin
	}
	return recipes[at.found.Rule].effect
}
