package export

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const httpsPort = 443

// squidPreamble was checked against Squid 5.7.
const squidPreamble = `http_port 3128
cache deny all

# Narrow this to the guest's own network.
acl guests src 127.0.0.0/8 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 ::1 fc00::/7
`

// squidGuards follow a preamble, which says who the guests are.
const squidGuards = `acl internal dst 0.0.0.0/8 127.0.0.0/8 10.0.0.0/8 100.64.0.0/10 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::1 fc00::/7 fe80::/10
acl path_escape urlpath_regex -i ^[^?]*(/(\.|%2e){2}|%2f|%5c|\\)
http_access deny !guests
http_access deny manager
`

type squidConfig struct {
	strings.Builder
	// deniedRanges names the ACLs of denied addresses. They are tested only after a
	// grant's host has matched, because testing them resolves the name asked for.
	deniedRanges []string
	// publicOnly keeps a public name from resolving to a private address.
	publicOnly bool
}

func (c *squidConfig) line(words ...string) { c.WriteString(strings.Join(words, " ") + "\n") }

// startSquid writes what comes before the grants.
func (p *plan) startSquid(preamble string) *squidConfig {
	p.keep(promiseDefault, promiseDenyHosts, promiseProxy)
	p.keepTools(fact.ByProxy, fact.Tools()...)
	for list := range fact.Of[fact.Checklist](p.Subject) {
		if list.Name == fact.ProxyLogs && slices.Contains(list.Items, "run") {
			p.loosen(promiseLogs, "Squid's log does not say which run made a request")
		}
	}
	p.keep(promiseLogs)
	config := &squidConfig{publicOnly: p.wants(fact.EgressDenied)}
	config.WriteString(preamble + squidGuards)
	for i, denied := range p.destinations(fact.Deny) {
		config.deny(fmt.Sprint("denied", i+1), denied.Host)
	}
	return config
}

func unspellablePath(grant *fact.Destination) string {
	if slices.ContainsFunc(grant.Paths, func(glob string) bool { return !madeOf(glob, "/*", letters+digits+"-._~!$&()+,;=:@%") }) {
		return "a path of it holds a character that Squid's configuration cannot"
	}
	return ""
}

func squid(p *plan) (string, error) {
	config := p.startSquid(squidPreamble)
	for i, grant := range p.grants(filter{ports: true, requests: true, refuse: func(grant *fact.Destination) string {
		if reason := unspellablePath(grant); reason != "" {
			return reason
		}
		if limitsRequests(grant) && !p.ByHost && slices.Equal(grant.Ports, []fact.PortRange{fact.Port(httpsPort)}) {
			return "its methods and paths cannot be seen inside HTTPS; --by-host opens it regardless"
		}
		return ""
	}}) {
		config.grant(p, fmt.Sprint("grant", i+1), grant)
	}
	config.line()
	config.end(p)
	return p.header("It confines a guest only when it runs outside it and is its one way out.") + config.String(), nil
}

// end decides what no grant has.
func (c *squidConfig) end(p *plan) {
	if p.wants(fact.EgressDenied) {
		c.line("http_access deny all")
	} else {
		c.refuse(c.deniedRanges)
		c.line("http_access allow all")
	}
}

func limitsRequests(grant *fact.Destination) bool { return grant.Methods != nil || grant.LimitsPaths() }

func (c *squidConfig) deny(name string, host fact.HostPattern) {
	if block, isAddress := knowledge.AddressRange(host); isAddress {
		c.line("acl", name, "dst", block.String())
		c.deniedRanges = append(c.deniedRanges, name)
		return
	}
	c.line("http_access deny", c.host(name, host))
}

// refuse denies each of the ACLs for the requests that match the given ones.
func (c *squidConfig) refuse(acls []string, given ...string) {
	for _, acl := range acls {
		c.line(slices.Concat([]string{"http_access deny"}, given, []string{acl})...)
	}
}

// host defines an ACL and returns its name. With -n, an address cannot pass as a name through reverse DNS.
func (c *squidConfig) host(name string, host fact.HostPattern) string {
	block, isAddress := knowledge.AddressRange(host)
	base, isWildcard := knowledge.WildcardBase(host)
	switch {
	case host == fact.AnyHost:
		return "all"
	case isAddress:
		c.line("acl", name, "dst -n", block.String())
	case strings.HasPrefix(string(host), "**."):
		c.line("acl", name, "dstdom_regex -n -i", `\.`+regexp.QuoteMeta(base)+"$")
	case isWildcard:
		c.line("acl", name, "dstdom_regex -n -i", `^[^.]+\.`+regexp.QuoteMeta(base)+"$")
	default:
		c.line("acl", name, "dstdomain -n", string(host))
	}
	return name
}

// reach returns the terms for a grant's host and ports, and refuses the addresses that it may not resolve to.
func (c *squidConfig) reach(p *plan, name string, grant *fact.Destination) string {
	if grant.Host == fact.AnyHost && p.wants(fact.EgressDenied) {
		p.loosen(promiseDefault, "the grant for `*` opens every host on its ports")
	}
	c.line()
	match := []string{c.host(name, grant.Host), name + "_ports"}
	var ports []string
	for _, port := range grant.Ports {
		ports = append(ports, strconv.Itoa(port.From))
	}
	c.line("acl", name+"_ports port", strings.Join(ports, " "))
	c.refuse(c.deniedRanges, match...)
	if knowledge.ReachOf(grant.Host) == knowledge.Public && c.publicOnly {
		c.refuse([]string{"internal"}, match...)
	}
	return strings.Join(match, " ")
}

func (c *squidConfig) grant(p *plan, name string, grant *fact.Destination) {
	allow := "http_access allow " + c.reach(p, name, grant)
	if !limitsRequests(grant) {
		c.line(allow)
		return
	}
	if p.ByHost {
		p.loosen(promiseGrants, "the methods and paths of `%s` inside HTTPS", grant.Host)
		c.line(allow, "CONNECT")
	} else {
		p.deny(promiseGrants, "HTTPS to `%s`, because its methods and paths cannot be seen inside it; --by-host opens it regardless", grant.Host)
	}
	c.line(allow, c.requests(name, grant))
}

// requests returns the terms for a grant's methods and paths.
func (c *squidConfig) requests(name string, grant *fact.Destination) string {
	limits := []string{"!CONNECT"}
	if grant.Methods != nil {
		c.line("acl", name+"_methods method", strings.Join(grant.Methods, " "))
		limits = append(limits, name+"_methods")
	}
	if grant.LimitsPaths() {
		for _, glob := range grant.Paths {
			c.line("acl", name+"_paths urlpath_regex", pathExpression(glob))
		}
		limits = append(limits, name+"_paths", "!path_escape")
	}
	return strings.Join(limits, " ")
}

// pathExpression turns a glob into a POSIX expression over a path and its query.
func pathExpression(glob string) string {
	var expression strings.Builder
	for segment := range strings.SplitSeq(strings.TrimPrefix(glob, "/"), "/") {
		if segment == "**" {
			expression.WriteString(`(/[^?]*)?`)
		} else {
			expression.WriteString("/" + strings.ReplaceAll(regexp.QuoteMeta(segment), `\*`, `[^/?]*`))
		}
	}
	return "^" + expression.String() + `(\?.*)?$`
}
