package openshell

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

const (
	// inspectionKeys mean something only where requests are read.
	inspectionKeys = `access rules deny_rules enforcement path allow_encoded_slash websocket_credential_rewrite request_body_credential_rewrite
		persisted_queries graphql_persisted_queries graphql_max_body_bytes json_rpc mcp`
	endpointKeys = inspectionKeys + ` host port ports protocol tls allowed_ips allow_uninspected_credentials credential_signing signing_service
		signing_region credential_binding`
	matcherKeys = "method path command query operation_type operation_name fields tool params"
)

var protocols = []string{"", "tcp", "rest", "websocket", "graphql", "sql", "json-rpc", "mcp"}

func protocolOf(endpoint *doc.Node) string { return strings.ToLower(endpoint.Get("protocol").Text()) }

// validate states what makes OpenShell refuse the policy.
func (s sandbox) validate() {
	strict := egress.Strict{Subject: s.Subject, Product: product}
	strict.Keys(s.root, "version process "+strings.Join(sections, " "))
	strict.Keys(s.root.Get("landlock"), "compatibility")
	strict.Keys(s.root.Get("process"), "run_as_user run_as_group")
	for _, identity := range s.root.Get("process").Members() {
		id, isNumber := identity.Int()
		isRoot := identity.Key == "run_as_user" && (identity.Text() == "root" || identity.Text() == "0") // reported by itself
		strict.Value(identity, isRoot || identity.Text() == "sandbox" || identity.Text() == "" || isNumber && id > 0)
	}
	files := s.root.Get("filesystem_policy")
	strict.Keys(files, "include_workdir read_only read_write")
	for _, entry := range slices.Concat(files.Get("read_only").Items(), files.Get("read_write").Items()) {
		strict.Value(entry, strings.HasPrefix(entry.Text(), "/") && !strings.Contains(entry.Text()+"/", "/../"))
	}
	for _, middleware := range s.root.Get("network_middlewares").Members() {
		strict.Keys(middleware, "name middleware order config on_error endpoints")
	}
	for _, policy := range s.root.Get("network_policies").Members() {
		strict.Keys(policy, "name endpoints binaries")
		for _, endpoint := range policy.Get("endpoints").Items() {
			s.validateAddress(strict, endpoint)
			validateInspection(strict, endpoint)
		}
	}
}

func (s sandbox) validateAddress(strict egress.Strict, endpoint *doc.Node) {
	strict.Keys(endpoint, endpointKeys)
	strict.Needs(endpoint, "host allowed_ips")
	strict.Needs(endpoint, "port ports")
	host := endpoint.Get("host")
	if strings.HasPrefix(host.Text(), "*") && strings.Count(host.Text(), ".") < 2 {
		s.reject(host, flaw.OpenShellShortWildcard.With(host.Text()))
	}
	first, rest, _ := strings.Cut(host.Text(), ".")
	isMisplaced := func(label string) bool { return strings.Contains(label, "*") && label != "*" }
	_, notAddress := netip.ParseAddr(host.Text())
	strict.Value(host, (first == "**" || !strings.Contains(first, "**")) && !slices.ContainsFunc(strings.Split(rest, "."), isMisplaced) &&
		(notAddress != nil || protocolOf(endpoint) != "tcp"))
}

func validateInspection(strict egress.Strict, endpoint *doc.Node) {
	strict.Value(endpoint.Get("protocol"), slices.Contains(protocols, protocolOf(endpoint)))
	strict.Apart(endpoint, "rules", "access")
	strict.Apart(endpoint, "credential_signing", "request_body_credential_rewrite")
	if egress.IsSet(endpoint.Get("deny_rules")) {
		strict.Needs(endpoint, "protocol")
	}
	switch protocolOf(endpoint) {
	case "tcp":
		strict.Apart(endpoint, "protocol", inspectionKeys)
	case "json-rpc", "mcp":
		strict.Apart(endpoint, "protocol", "access")
		if !endpoint.Get("mcp", "allow_all_known_mcp_methods").True() {
			strict.Needs(endpoint, "rules")
		}
	case "rest", "websocket", "graphql", "sql":
		strict.Needs(endpoint, "rules access")
		strict.Value(endpoint.Get("enforcement"), protocolOf(endpoint) != "sql" || endpoint.Get("enforcement").Text() != "enforce")
	}
	for _, rule := range endpoint.Get("rules").Items() {
		strict.Keys(rule, "allow")
		strict.Keys(rule.Get("allow"), matcherKeys)
	}
	for _, rule := range endpoint.Get("deny_rules").Items() {
		strict.Keys(rule, matcherKeys)
	}
}
