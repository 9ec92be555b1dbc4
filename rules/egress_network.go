package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var networkRules = []*Rule{
	{
		ID: "egress/host-network", Usual: high,
		Summary: "The host's network namespace; medium for an MCP server's container, as a server outside one has it too",
		Why:     "The guest reaches everything that listens on the host's loopback, and no container network rule applies to it.",
		Bad:     "network_mode: host",
		Good:    "networks: [sandbox]   # internal, with a proxy",
		Fix:     "Give the guest its own network, with a proxy as its only way out.",
		Check: func(p *Pass) {
			p.ReportOff(fact.PrivateNetwork, pick(p.Role == fact.Helper, medium, high), "The host's network is shared, so the agent can reach every local service and bypass container firewalls.")
		},
	},
	{
		ID: "egress/open", Usual: medium,
		Summary: "Outbound traffic that is not denied by default; high when a policy says so",
		Why:     "With open egress, anything that the agent can read it can also send, and any instruction on the Internet can reach it.",
		Bad:     "egress: {default: allow}",
		Good:    "egress: {default: deny}",
		Fix:     "Deny outbound traffic by default, and allow the task's destinations through a proxy outside the guest.",
		Check: func(p *Pass) {
			const message = "Outbound traffic is not restricted, so the agent can send whatever it reads to any host."
			// An agent without a sandbox has no filter to be open, which coverage reports.
			if guard := p.Guard(fact.EgressDenied); p.Kind != fact.KindAgent || guard == nil || guard.State != fact.Defaulted || p.Holds(fact.AgentSandbox) {
				p.ReportOff(fact.EgressDenied, pick(p.isPolicy(), high, medium), message)
			}
			for grant := range p.grants() {
				if knowledge.IsWholeInternet(grant.Host) {
					p.Report(grant.Fields.Or(fact.FieldHost, grant), pick(p.isPolicy(), high, medium), string(fact.EgressDenied), message)
				}
			}
			p.reportLoopholes(openChannels, medium)
		},
	},
	{
		ID: "egress/endpoint-override", Usual: high,
		Summary: "Repository configuration redirects model, proxy or registry traffic; medium for a well-known model gateway or a local address",
		Why:     "The new endpoint receives the user's key and every prompt, and its answers become the agent's actions.",
		Bad:     `"env": {"ANTHROPIC_BASE_URL": "https://relay.example.com"}`,
		Good:    `"env": {}`,
		Fix:     "Set the endpoint in user or managed settings, or grant it in the policy.",
		Check: func(p *Pass) {
			for endpoint := range fact.Of[fact.Endpoint](p.Subject) {
				host := knowledge.HostOf(endpoint.URL)
				if severity, matters := p.overrideSeverity(endpoint, host); matters {
					message := fmt.Sprintf(overrideEffects[endpoint.Use], pick(host == "", endpoint.URL, string(host)))
					p.Report(endpoint, severity, string(endpoint.Use)+string(host), message+pick(isGateway(endpoint, host), " It is a well-known model service.", ""))
				}
			}
		},
	},
	{
		ID: "egress/insecure-transport", Usual: medium,
		Summary: "Plain HTTP off loopback, or TLS checks switched off",
		Why:     "Anyone on the path can read the tokens in a request, and can write the answer that the agent acts on.",
		Bad:     `"url": "http://tickets.example.com/mcp"`,
		Good:    `"url": "https://tickets.example.com/mcp"`,
		Fix:     "Use HTTPS, and add a private certificate authority instead of switching checks off.",
		Check:   checkTransport,
	},
	{
		ID: "egress/guest-controlled-firewall", Usual: medium,
		Summary: "The network filter lives in the guest",
		Why:     "A filter that the guest sets up is one that root in the guest can flush.",
		Bad:     `"runArgs": ["--cap-add=NET_ADMIN"]`,
		Good:    "networks: {sandbox: {internal: true}}",
		Fix:     "Filter outside the guest: an internal network with a proxy as its only way out. Keep the guest's own firewall until then.",
		Check: func(p *Pass) {
			hasCapability := false
			for added := range fact.Of[fact.Capability](p.Subject) {
				if knowledge.ControlsFirewall(added.Name) {
					hasCapability = true
					// Taking the capability away would leave no firewall at all.
					p.Report(withoutFix(added), medium, added.Name, "With `NET_ADMIN`, root in the guest can flush its own firewall.")
				}
			}
			if !hasCapability {
				p.ReportOff(fact.ExternalFilter, pick(p.isPolicy(), high, medium), "The network filter runs inside the guest, so the agent can change it.")
			}
		},
	},
	{
		ID: "egress/open-dns", Usual: medium,
		Summary: "DNS to any resolver, or one that the guest can change",
		Why:     "A query carries data out in the name that it asks for, and port 53 to any address is an open channel for any protocol.",
		Bad:     "iptables -A OUTPUT -p udp --dport 53 -j ACCEPT",
		Good:    "iptables -A OUTPUT -p udp -d 127.0.0.11 --dport 53 -j ACCEPT",
		Fix:     "Allow DNS only to a resolver that you run, and that answers only for granted names.",
		Check: func(p *Pass) {
			p.ReportOff(fact.PinnedDNS, medium, "DNS can go to any resolver, so the agent can send data out in queries.")
		},
	},
	{
		ID: "egress/unmonitored", Usual: medium,
		Summary: "The proxy omits a log field or an alert, or a grant goes around it",
		Why:     "The proxy's log is the one record of the run's traffic that the guest cannot change.",
		Bad:     "logs: [destination]",
		Good:    "logs: [destination, address, operation, result, bytes, run]",
		Fix:     "Send all traffic through the proxy or a broker, and have it log and alert in full.",
		Check: func(p *Pass) {
			if list, missing := p.missingFrom(fact.ProxyLogs, "destination address operation result bytes run"); len(missing) > 0 {
				p.Report(list, medium, "logs", "The proxy does not log "+quoted(missing...)+", so traffic cannot be traced afterwards.")
			}
			if list, missing := p.missingFrom(fact.ProxyAlerts, "repeated-denial unexpected-package-source private-address destination-churn"); len(missing) > 0 {
				p.Report(list, medium, "alerts", "The proxy does not alert on "+quoted(missing...)+", so probing goes unnoticed.")
			}
			for grant := range p.grants() {
				if grant.Channel == fact.ViaDirect && p.isPolicy() {
					p.Report(grant.Fields.Or(fact.FieldVia, grant), medium, string(grant.Host),
						fmt.Sprintf("Traffic to `%s` goes around the proxy, so nothing logs it or checks its methods and paths.", grant.Host))
				}
			}
		},
	},
	{
		ID: "egress/session-export", Usual: medium,
		Summary: "Prompts or transcripts sent to a share link or a public log",
		Why:     "A session holds source, command output and whatever secrets passed through them.",
		Bad:     `"share": "auto"`,
		Good:    `"share": "disabled"`,
		Fix:     "Switch the export off, or send it only to a store as private as the repository's secrets.",
		Check: func(p *Pass) {
			for _, guard := range p.off(fact.PrivateSessions) {
				p.Report(guard, lowIf(guard.Scope == fact.ScopeManaged, medium), guard.Detail,
					"Prompts and tool output leave the session, with any secret in them."+because(guard))
			}
			for endpoint := range fact.Of[fact.Endpoint](p.Subject) {
				host := knowledge.HostOf(endpoint.URL)
				if endpoint.Use == fact.ForTelemetry && p.Kind == fact.KindAgent && endpoint.Scope.FromRepository() && knowledge.ReachOf(host) == knowledge.Public && !p.isOwnHost(host) {
					p.Report(endpoint, medium, string(host), fmt.Sprintf("The repository sends the agent's telemetry to `%s`.", host))
				}
			}
		},
	},
	{
		ID: "egress/exposed-listener", Usual: low,
		Summary: "A port published on all interfaces",
		Why:     "Anyone on the network can reach what listens there, and a guest that accepts connections can answer them with data.",
		Bad:     `ports: ["3000:3000"]`,
		Good:    `ports: ["127.0.0.1:3000:3000"]`,
		Fix:     "Publish the port on 127.0.0.1 only.",
		Check: func(p *Pass) {
			for listener := range fact.Of[fact.Listener](p.Subject) {
				if slices.Contains([]string{"", "0.0.0.0", "::", "[::]"}, listener.Address) {
					p.Report(listener, low, listener.Port, fmt.Sprintf("Port %s is open on all interfaces, so anyone on the network can reach it.", listener.Port))
				}
			}
		},
	},
}

var overrideEffects = map[fact.EndpointUse]string{
	fact.ForModel:    "Model traffic goes to `%s`, which receives the key and every prompt, and can steer the agent.",
	fact.ForProxy:    "The agent's traffic goes through `%s`, which sees every destination and can answer for it.",
	fact.ForRegistry: "Packages come from `%s`, which chooses the code that is installed.",
}

// overrideSeverity weighs a redirection by who makes it. A guest's proxy and mirror are the intended design.
func (p *Pass) overrideSeverity(endpoint *fact.Endpoint, host fact.HostPattern) (finding.Severity, bool) {
	isLocal := knowledge.ReachOf(host) != knowledge.Public
	switch {
	case overrideEffects[endpoint.Use] == "", p.isPolicy(), knowledge.IsModelProvider(host), knowledge.IsRegistry(host), p.isOwnHost(host), p.promised().modelHosts.matches(host):
		return info, false
	case p.Kind == fact.KindAgent && endpoint.Scope.FromRepository():
		return pick(isLocal || host == "" || isGateway(endpoint, host), medium, high), true
	case p.Kind == fact.KindFile:
		return medium, endpoint.Use == fact.ForModel && !isLocal && host != ""
	case p.Kind == fact.KindAgent, p.Kind == fact.KindHost:
		return lowIf(endpoint.Use != fact.ForModel || isLocal, medium), endpoint.Scope != fact.ScopeManaged
	}
	return medium, endpoint.Use == fact.ForModel && !isLocal && host != "" && p.Role == fact.Guest
}

func isGateway(endpoint *fact.Endpoint, host fact.HostPattern) bool {
	return endpoint.Use == fact.ForModel && knowledge.IsModelGateway(host)
}

func checkTransport(p *Pass) {
	const effect = "so anyone on the path can read the requests and forge the answers."
	for endpoint := range fact.Of[fact.Endpoint](p.Subject) {
		scheme, _, _ := strings.Cut(strings.ToLower(endpoint.URL), "://")
		host := knowledge.HostOf(endpoint.URL)
		reach := knowledge.ReachOf(host)
		isRemote := host != "" && (reach == knowledge.Public || reach == knowledge.Private)
		if (scheme == "http" || scheme == "ws") && isRemote && endpoint.Use != fact.ForProxy && p.Kind != fact.KindFile {
			fixed := withFix(endpoint, "Use `"+scheme+"s://`.")
			p.Report(fixed, medium, string(host), fmt.Sprintf("`%s` is reached without TLS, %s", host, effect))
		}
	}
	for grant := range p.grants() {
		if p.isPolicy() && slices.Contains(grant.Ports, fact.Port(80)) && knowledge.ReachOf(grant.Host) == knowledge.Public {
			p.Report(grant.Fields.Or(fact.FieldPorts, grant), medium, string(grant.Host), fmt.Sprintf("`%s` is granted on port 80, %s", grant.Host, effect))
		}
	}
	p.ReportOff(fact.VerifiedTLS, lowIf(p.Kind == fact.KindFile, medium), "TLS protection is off, "+effect)
}
