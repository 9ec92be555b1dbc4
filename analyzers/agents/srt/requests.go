package srt

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	reads  = []string{http.MethodGet, http.MethodHead}
	writes = []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions}
)

// requestLists are the rules on single requests. The command has nobody to ask, so it refuses what they ask about.
var requestLists = []struct {
	key     string
	effect  fact.Effect
	methods []string
}{
	{"allowRead", fact.Allow, reads}, {"allowWrite", fact.Allow, nil},
	{"askRead", fact.Deny, nil}, {"askWrite", fact.Deny, writes},
	{"denyRead", fact.Deny, nil}, {"denyWrite", fact.Deny, writes},
}

// readRequests reads those lists, after `allowedDomains`: a host that they grant gets no more than they say.
func readRequests(layer agentconfig.Layer, network *doc.Node) {
	var rules []fact.Fact
	narrowed := hosts{}
	for _, list := range requestLists {
		for _, rule := range network.Get(list.key).Items() {
			for _, written := range cmp.Or(rule.Get("path"), rule).OneOrMany() {
				patterns, ports := agentconfig.HostSyntax{}.Parse(hostOfRule(written.Text()))
				for _, host := range patterns {
					if list.effect == fact.Allow && ports == nil {
						narrowed[strings.Replace(string(host), "**", "*", 1)] = true
					}
					rules = append(rules, &fact.Destination{
						Origin: ruleOrigin(rule, written, list.effect), Effect: list.effect,
						Host: host, Ports: ports, Methods: list.methods, Paths: pathsOfRule(written.Text(), list.effect),
					})
				}
			}
		}
	}
	layer.Subject.Facts = slices.DeleteFunc(layer.Subject.Facts, func(stated fact.Fact) bool {
		listed, isHost := stated.(*fact.Destination)
		return isHost && listed.Effect == fact.Allow && narrowed.take(string(listed.Host))
	})
	layer.Subject.Add(rules...)
}

func ruleOrigin(rule, written *doc.Node, effect fact.Effect) fact.Origin {
	origin := written.Origin()
	if rule.Get("when") != nil {
		origin.Condition = "a program that embeds the sandbox finds that `when` holds"
	} else if effect == fact.Deny && len(rule.Get("unless").Items()) > 0 {
		origin.Condition = "no entry of `unless` matches"
	}
	return origin
}

// pathsOfRule takes in what lies below the path, unless a grant has a wildcard.
func pathsOfRule(written string, effect fact.Effect) []string {
	glob := strings.TrimPrefix(written, hostOfRule(written))
	if effect == fact.Allow && glob == "/*" {
		return []string{"/", glob}
	} else if effect == fact.Allow && strings.Contains(glob, "*") {
		return []string{glob}
	}
	if glob = strings.TrimRight(strings.TrimSuffix(glob, "/**"), "/"); glob == "" || glob == "/*" {
		return nil
	}
	return []string{glob + "/**"}
}

// readDetours states the ways past the built-in proxy, and the proxies behind it.
func readDetours(layer agentconfig.Layer, network *doc.Node) {
	for _, port := range network.Get("allowLocalPorts").Items() {
		origin := port.Origin().WithFix(remedy.RemoveEntryOf.With("allowLocalPorts"))
		origin.Condition = onMacOS
		layer.Grants().Host("localhost:"+port.Text(), origin, fact.Allow, agentconfig.HostSyntax{})
	}
	for _, scheme := range []string{"http", "https"} {
		layer.Values().Endpoint(network.Get("parentProxy", scheme), fact.ForProxy)
	}
	if socket := network.Get("mitmProxy", "socketPath"); socket.Text() != "" {
		layer.Subject.Add(&fact.Endpoint{Origin: socket.Origin(), URL: "unix://" + socket.Text(), Use: fact.ForProxy})
	}
}
