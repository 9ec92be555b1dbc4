package rules

import (
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var destinationRules = []*Rule{
	{
		ID: "egress/wildcard-destination", Usual: high,
		Summary: "*, a public-suffix wildcard, or a wildcard over hosting that anyone can rent; medium where that only serves files",
		Why:     "An attacker can get a name under the wildcard, so the allowlist lets data out to them.",
		Bad:     `"allowedDomains": ["*.amazonaws.com"]`,
		Good:    `"allowedDomains": ["assets.example.com"]`,
		Fix:     "Name the exact hosts that the task needs.",
		Check: func(p *Pass) {
			isUnbounded := sync.OnceValue(p.reachesAllByShell)
			for grant := range p.grants() {
				switch origin := grant.Fields.Or(fact.FieldHost, grant); {
				case grant.Host == fact.AnyHost && !p.isPolicy() && isUnbounded():
					p.Report(origin, medium, "*", "Every host is allowed, though the agent's commands reach them all unasked anyway.")
				case grant.Host == fact.AnyHost && p.BuiltIn:
					p.Report(origin, medium, "*", "Every host is allowed that the container can reach."+builtInNote)
				case grant.Host == fact.AnyHost:
					p.Report(origin, high, "*", "Every host is allowed, so the agent can send data anywhere, if only in a URL.")
				case knowledge.IsOpenWildcard(grant.Host) && !p.isOwnHost(grant.Host):
					base, _ := knowledge.WildcardBase(grant.Host)
					if knowledge.OnlyServesFiles(grant.Host) {
						p.Report(origin, medium, base, fmt.Sprintf("Anyone can publish files under `%s`, so the agent can fetch a stranger's text or code.", base))
					} else {
						p.Report(origin, high, base, fmt.Sprintf("Anyone can get a name under `%s`, so the agent can send data to a stranger.", base))
					}
				}
			}
		},
	},
	{
		ID: "egress/exfil-destination", Usual: high,
		Summary: "A paste, tunnel or request-catcher service",
		Why:     "These services hand whatever they receive to whoever made the address, with no account needed.",
		Bad:     `"allowedDomains": ["webhook.site"]`,
		Good:    `"allowedDomains": ["hooks.example.com"]`,
		Fix:     "Remove the host.",
		Check: func(p *Pass) {
			for origin, host := range p.reachedHosts() {
				if knowledge.IsDropSite(host) {
					base, _ := knowledge.WildcardBase(host)
					p.Report(origin, high, base, fmt.Sprintf("`%s` hands what it receives to whoever made the address, so the agent can send data out through it.", base))
				}
			}
		},
	},
	{
		ID: "egress/private-destination", Usual: high,
		Summary: "A metadata or link-local address; medium for private ranges, the host gateway and a cloud role, low for loopback",
		Why:     "A cloud's metadata service hands out the machine's credentials, and internal services often trust whoever can reach them.",
		Bad:     "grants: [{host: 169.254.169.254}]",
		Good:    "grants: [{host: docs.example.com}]",
		Fix:     "Remove the destination, or put a broker in front of the one service that is needed.",
		Check:   checkPrivateDestinations,
	},
	{
		ID: "egress/action-surface", Usual: medium,
		Summary: "A source control, cloud, deployment, tracker, mail or publishing API allowed by hostname alone",
		Why:     "A hostname authorises every account and operation behind it. With an attacker's token, an allowed API is a way to upload anything.",
		Bad:     "{host: api.github.com, purpose: source-control-mutation}",
		Good:    "{host: api.github.com, purpose: source-control-mutation, methods: [POST], paths: [/repos/acme/billing/pulls]}",
		Fix:     "Limit the host to the methods and paths of the task, through a proxy or broker that can see them.",
		Check: func(p *Pass) {
			for grant := range p.grants() {
				kind, isSurface := knowledge.ActionSurface(grant.Host)
				if !isSurface && grant.Purpose.Mutates() {
					kind, isSurface = string(grant.Purpose), true
				}
				if isSurface && p.Kind != fact.KindRecord && allowsWrites(grant) && !grant.LimitsPaths() && !knowledge.IsOpenWildcard(grant.Host) {
					base, _ := knowledge.WildcardBase(grant.Host)
					p.Report(grant.Fields.Or(fact.FieldHost, grant), medium, base,
						fmt.Sprintf("`%s` is a %s API allowed by hostname, so the agent can change or upload things under any account.", base, kind))
				}
			}
		},
	},
	{
		ID: "egress/package-path", Usual: medium,
		Summary: "A registry, mirror or cache reachable with write methods or with no method limit",
		Why:     "The path that brings packages in also takes uploads, so it can carry data out or publish a poisoned release.",
		Bad:     "{host: packages.example.com, purpose: dependency-fetch}",
		Good:    "{host: packages.example.com, purpose: dependency-fetch, methods: [GET, HEAD]}",
		Fix:     "Allow only GET and HEAD, or fetch through a read-only mirror.",
		Check: func(p *Pass) {
			for grant := range p.grants() {
				if isPackagePath(grant) && allowsWrites(grant) && p.Kind != fact.KindRecord {
					base, _ := knowledge.WildcardBase(grant.Host)
					p.Report(grant.Fields.Or(fact.FieldMethods, grant), medium, base,
						fmt.Sprintf("The registry `%s` is not limited to reading, so the agent can publish to it or send data out in an upload.", base))
				}
			}
		},
	},
	{
		ID: "egress/unscoped-grant", Usual: medium,
		Summary: "A grant with no purpose, or with methods beyond its purpose",
		Why:     "A purpose is what a reviewer approves. A grant that allows more than its purpose needs was never reviewed for the rest.",
		Bad:     "{host: docs.example.com, purpose: documentation-read, methods: [GET, POST]}",
		Good:    "{host: docs.example.com, purpose: documentation-read, methods: [GET]}",
		Fix:     "State the grant's `purpose`, and only the `methods` that it needs.",
		Check:   checkGrantScope,
	},
	{
		ID: "egress/lasting-grant", Usual: medium,
		Summary: "A grant that outlives the run, or survives a resume",
		Why:     "Access that was approved for one task is still there for whatever the agent is told next.",
		Bad:     "{host: docs.example.com, expires: never}",
		Good:    "{host: docs.example.com, expires: run}",
		Fix:     "Set `expires` to `run`.",
		Check: func(p *Pass) {
			longest := knowledge.LongestRun(p.Subject)
			for grant := range p.grants() {
				if outlives(grant.Lifetime, longest) {
					p.Report(grant.Fields.Or(fact.FieldExpires, grant), medium, string(grant.Host),
						fmt.Sprintf("The grant for `%s` outlives the run, so a later task inherits it.", grant.Host))
				}
			}
			p.ReportOff(fact.Reauthorized, medium, "Grants survive a resume, so a paused run comes back with access that nobody approved again.")
		},
	},
}

// reachedHosts yields the hosts that are granted, and those that configuration sends to.
func (p *Pass) reachedHosts() iter.Seq2[*fact.Origin, fact.HostPattern] {
	return func(yield func(*fact.Origin, fact.HostPattern) bool) {
		for grant := range p.grants() {
			if !p.isOwnHost(grant.Host) && !yield(grant.Fields.Or(fact.FieldHost, grant), grant.Host) {
				return
			}
		}
		for endpoint := range fact.Of[fact.Endpoint](p.Subject) {
			host := knowledge.HostOf(endpoint.URL)
			// A local server or an internal gateway that the user names is no grant to the agent.
			reach := knowledge.ReachOf(host)
			if (reach == knowledge.Public || reach == knowledge.Metadata) && !p.isOwnHost(host) && !yield(&endpoint.Origin, host) {
				return
			}
		}
	}
}

func checkPrivateDestinations(p *Pass) {
	p.reportInternalAttempts()
	const internal = "so the agent can use services that trust the internal network."
	const loopback = "The host's loopback is reachable, with whatever listens there unauthenticated."
	for origin, host := range p.reachedHosts() {
		switch knowledge.ReachOf(host) {
		case knowledge.Metadata:
			p.Report(origin, high, string(host), fmt.Sprintf("`%s` is a metadata or link-local address, where the agent can fetch the machine's cloud credentials.", host))
		case knowledge.Private:
			p.Report(origin, medium, string(host), fmt.Sprintf("`%s` is a private address, %s", host, internal))
		case knowledge.Gateway:
			p.Report(origin, medium, "gateway", "The host is reachable through its gateway name, with whatever listens there.")
		case knowledge.Loopback:
			p.Report(origin, low, string(host), loopback)
		default:
		}
	}
	p.reportLoopholes(metadataServices, medium)
	p.ReportOff(fact.NoPrivateRanges, medium, "Private addresses are reachable, "+internal)
	p.ReportOff(fact.NoLoopback, low, loopback)
}

func checkGrantScope(p *Pass) {
	if !p.isPolicy() {
		return
	}
	for grant := range p.grants() {
		purpose := grant.Fields.Or(fact.FieldPurpose, grant)
		switch {
		case grant.Purpose == "" && purpose.State == fact.Defaulted:
			p.Report(purpose, medium, string(grant.Host), fmt.Sprintf("The grant for `%s` has no purpose, so nothing says what it may be used for.", grant.Host))
		case grant.Purpose.ReadsOnly() && allowsWrites(grant) && !isPackagePath(grant):
			p.Report(grant.Fields.Or(fact.FieldMethods, grant), medium, string(grant.Host),
				fmt.Sprintf("The grant for `%s` allows methods that write, which `%s` does not need.", grant.Host, grant.Purpose))
		case grant.Purpose.Mutates() && grant.Methods == nil && grant.LimitsPaths():
			p.Report(grant.Fields.Or(fact.FieldMethods, grant), medium, string(grant.Host),
				fmt.Sprintf("The grant for `%s` allows every method, DELETE included.", grant.Host))
		}
	}
}

func isPackagePath(grant *fact.Destination) bool {
	return grant.Purpose == fact.DependencyFetch || knowledge.IsRegistry(grant.Host) && grant.Purpose != fact.PackagePublish
}

func allowsWrites(grant *fact.Destination) bool {
	return grant.Methods == nil || slices.ContainsFunc(grant.Methods, func(method string) bool {
		return method != "GET" && method != "HEAD" && method != "OPTIONS"
	})
}

func outlives(lifetime fact.Lifetime, run time.Duration) bool {
	return lifetime.Ends == fact.Never || lifetime.Ends == fact.AfterDuration && lifetime.Duration > run
}
