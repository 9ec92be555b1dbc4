package firewall

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An owner is a match on who opened a socket.
type owner struct {
	name             string
	isGroup, negated bool
}

// serviceAccounts are those of proxies and resolvers, with the ids that Debian and Istio give them.
const serviceAccounts = "proxy 13 squid tinyproxy privoxy mitmproxy mitm mitmproxyuser envoy istio-proxy 1337 dnsmasq unbound coredns systemd-resolve _apt debian-tor tor"

// isAgent says whether the owner is the agent's user, as far as can be told. A name and a number may be one account.
func (o owner) isAgent(agent *fact.User) (is, known bool) {
	named := fact.User{Name: o.name}
	isNumber := func(name string) bool { return strings.Trim(name, "0123456789") == "" }
	switch {
	case agent != nil && agent.Name == o.name && !o.isGroup:
		return true, true
	case has.Field(serviceAccounts, o.name):
		return false, true
	case agent == nil || o.isGroup || strings.ContainsAny(o.name, "$-") && !isPlainName(o.name):
		return false, false
	case agent.IsRoot() || named.IsRoot():
		return agent.IsRoot() && named.IsRoot(), true
	}
	return false, agent.Name != fact.NonRoot && isNumber(agent.Name) == isNumber(o.name)
}

// isPlainName tells "build-user" from a range of ids and from a variable.
func isPlainName(name string) bool {
	return strings.Trim(name, "0123456789-") != "" && !strings.Contains(name, "$")
}

// agentUser returns who a workload's commands run as, or nil if that is not certain.
func agentUser(subject *fact.Subject) *fact.User {
	var last *fact.User
	for user := range fact.Of[fact.User](subject) {
		if user.State != fact.Defaulted || last == nil {
			last = user
		}
	}
	switch {
	case last == nil || last.State == fact.Defaulted && last.DropsTo == "" || !last.Certain():
		return nil
	case last.DropsTo != "":
		return &fact.User{Name: last.DropsTo}
	}
	return last
}
