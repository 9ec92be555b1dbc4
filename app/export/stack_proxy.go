package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const proxyPort = 3128

// inspectingPreamble was checked against Squid 5.7 with OpenSSL. start.sh makes the files in /tmp.
const inspectingPreamble = `http_port 3128 ssl-bump tls-cert=/tmp/ca.pem tls-key=/tmp/ca.key generate-host-certificates=on
sslcrtd_program /usr/lib/squid/security_file_certgen -s /tmp/certificates -M 4MB
sslcrtd_children 2 startup=1
tls_outgoing_options cafile=/etc/ssl/certs/ca-certificates.crt min-version=1.2
access_log stdio:/dev/stdout
cache_log /tmp/cache.log
logfile_rotate 0
pid_filename none
netdb_filename none
pinger_enable off
visible_hostname proxy
max_filedescriptors 4096
shutdown_lifetime 0 seconds
forwarded_for delete
email_err_data off
error_directory /tmp/errors
cache deny all

acl encrypted proto HTTPS
acl echo method TRACE
# No WebSocket is passed. On this status Codex turns to HTTPS at once.
acl websocket req_header Upgrade -i websocket
deny_info 426:ERR_ACCESS_DENIED websocket
http_access deny websocket
`

// A brokeredKey is a credential that the proxy adds to the requests that an ACL selects.
type brokeredKey struct {
	ACL, Variable  string
	Header, Scheme string
	// Unless leaves out the requests that get an earlier key.
	Unless string
	// guest holds what a program needs to start without the key.
	guest   []setting
	program string
	host    fact.HostPattern
}

func keyFor(host fact.HostPattern) brokeredKey {
	const standIn = "placeholder"
	key := brokeredKey{Header: "Authorization", Scheme: "Bearer "}
	switch host {
	case "api.anthropic.com":
		key = brokeredKey{Header: "X-Api-Key", program: "claude", guest: []setting{{"ANTHROPIC_API_KEY", standIn}, {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"}}}
	case "generativelanguage.googleapis.com":
		key = brokeredKey{Header: "X-Goog-Api-Key", program: "gemini", guest: []setting{{"GEMINI_API_KEY", standIn}}}
	case "api.openai.com":
		key.program, key.guest = "codex", []setting{{"OPENAI_API_KEY", standIn}, {"CODEX_API_KEY", standIn}}
	case "api.github.com":
		key.guest = []setting{{"GH_TOKEN", standIn}}
	}
	key.host, key.Variable = host, "KEY_"+strings.ToUpper(strings.ReplaceAll(slug(string(host)), "-", "_"))
	return key
}

// proxyRules writes a squid.conf that looks inside HTTPS.
func (s *stack) proxyRules() string {
	s.keep(promiseDNS)
	// Whoever the proxy serves can use its keys. In a cluster a NetworkPolicy decides that.
	guests := "127.0.0.1 " + s.Inside
	if s.InCluster {
		guests = "all"
	}
	config := s.startSquid(inspectingPreamble + "acl guests src " + guests + "\n")
	config.publicOnly = true
	grants := s.grants(filter{ports: true, requests: true, broker: true, refuse: func(grant *fact.Destination) string {
		if grant.Channel == fact.ViaBroker && (grant.Host == fact.AnyHost || knowledge.IsWholeInternet(grant.Host)) {
			return "any host would be sent its key"
		}
		return unspellablePath(grant)
	}})
	// A brokered grant comes first, so that no wider one takes its requests past the proxy unread. A name's key beats a wildcard's.
	slices.SortStableFunc(grants, func(a, b *fact.Destination) int {
		return cmp.Compare(rankOf(a), rankOf(b))
	})
	for i, grant := range grants {
		s.inspect(config, fmt.Sprint("grant", i+1), grant)
	}
	config.line()
	config.line("ssl_bump bump all")
	if !s.wants(fact.EgressDenied) {
		config.refuse([]string{"internal"})
	}
	config.end(s.plan)
	for credential := range fact.Of[fact.Credential](s.Subject) {
		if credential.Delivery == fact.AsBroker && len(s.Keys) > 0 {
			s.loosen(promiseCredentials, "the store, expiry and scope of `%s`; the proxy adds the key that it is started with to what the grants allow", credential.Name)
		}
	}
	return comment("Written by bulkhead from the policy "+s.plan.Name+". start.sh adds the keys.") + config.String()
}

func rankOf(grant *fact.Destination) int {
	if grant.Channel == fact.ViaBroker {
		return strings.Count(string(grant.Host), "*")
	}
	return math.MaxInt
}

// inspect opens a tunnel to a grant's host, and judges each request inside it.
func (s *stack) inspect(config *squidConfig, name string, grant *fact.Destination) {
	match := config.reach(s.plan, name, grant)
	isBrokered := grant.Channel == fact.ViaBroker
	if !isBrokered && !limitsRequests(grant) {
		config.line("http_access allow", match)
		// Another port may not carry HTTP at all.
		if !slices.Contains(grant.Ports, fact.Port(httpsPort)) {
			config.line("ssl_bump splice", match)
		}
		return
	}
	config.line("ssl_bump bump", match)
	config.line("http_access allow", match, "CONNECT")
	requests := match + " " + config.requests(name, grant)
	if isBrokered {
		// A key never travels in the clear, nor in a request that the server sends back.
		requests += " encrypted !echo"
		s.broker(config, grant, requests)
	}
	config.line("http_access allow", requests)
}

func (s *stack) broker(config *squidConfig, grant *fact.Destination, requests string) {
	if slices.Contains(grant.Ports, fact.Port(80)) {
		s.deny(promiseGrants, "plain HTTP to `%s`, because its key would travel in the clear", grant.Host)
	}
	key := keyFor(grant.Host)
	number := 1 + slices.IndexFunc(append(slices.Clip(s.Keys), key), func(known brokeredKey) bool { return known.host == key.host })
	key.ACL = fmt.Sprint("key", number)
	config.line("acl", key.ACL, "all-of", requests)
	if number > len(s.Keys) {
		// Hosts that are spelt alike must not be sent each other's key.
		for slices.ContainsFunc(s.Keys, func(known brokeredKey) bool { return known.Variable == key.Variable }) {
			key.Variable += fmt.Sprint("_", number)
		}
		for _, header := range appendNew([]string{"Authorization"}, key.Header) {
			config.line("request_header_access", header, "deny", key.ACL)
		}
		for _, earlier := range s.Keys {
			key.Unless += " !" + earlier.ACL
		}
		s.Keys, s.Program = append(s.Keys, key), cmp.Or(key.program, s.Program)
	}
	s.Brokered = cmp.Or(s.Brokered, s.trialOf(grant))
}

// A brokerTrial is a request that `verify` expects the proxy to pass, and a method with which it must refuse it.
type brokerTrial struct{ Method, Host, Path, OtherMethod string }

func (s *stack) trialOf(grant *fact.Destination) *brokerTrial {
	if !madeOf(string(grant.Host), letters, digits+".-") || !slices.Contains(grant.Ports, fact.Port(httpsPort)) {
		return nil
	}
	host, path := string(grant.Host), "/"
	if grant.LimitsPaths() && len(grant.Paths) > 0 {
		path = strings.NewReplacer("**", "x", "*", "x").Replace(grant.Paths[0])
	}
	trial := &brokerTrial{Method: append(slices.Clip(grant.Methods), "GET")[0], Host: host, Path: path, OtherMethod: "TRACE"}
	others := slices.DeleteFunc(s.destinations(fact.Allow), func(other *fact.Destination) bool { return !other.Host.Matches(host) })
	if !slices.ContainsFunc(others, func(other *fact.Destination) bool {
		return other.Methods == nil || slices.Contains(other.Methods, "DELETE")
	}) {
		trial.OtherMethod = "DELETE"
	}
	return trial
}
