// Package smokescreen reads the access list and the server settings of
// Stripe's Smokescreen, a proxy that sees hosts only.
//
// It follows the source at commit a3294a6.
package smokescreen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const product = "Smokescreen"

// Format reads either file, by itself or for the guest that the proxy serves.
func Format() analyzers.Format {
	return analyzers.Format{Name: "smokescreen", Candidates: []string{"*.yaml", "*.yml"}, Cues: []string{"acl_file", "allow_missing_role", "unsafe_allow_private_ranges", "services:"}, Sniff: sniff, Analyze: analyze, Embed: embed}
}

func sniff(text string) bool {
	if egress.HasKey(text, "acl_file", "allow_missing_role", "unsafe_allow_private_ranges") {
		return true
	}
	if !egress.HasKey(text, "services") || !strings.Contains(text, "action:") && !strings.Contains(text, "global_allow_list") {
		return false
	}
	_, version, _ := strings.Cut("\n"+text, "\nversion:")
	isList := egress.HasKey(text, "default", "global_allow_list", "global_deny_list") || strings.Contains(text, "allowed_domains") || strings.Contains(text, "project:")
	return isList && strings.HasPrefix(strings.TrimLeft(version, ` "'`), "v1")
}

// analyze makes a subject of each role, since one list serves an agent and other services alike.
func analyze(ctx *analyzers.Context, file *analyzers.File) {
	root := egress.Root(ctx, file.Source)
	if root == nil {
		return
	}
	proxy := egress.Proxy(ctx, product, fact.Bystander, file)
	if root.Get("services") == nil {
		readServer(proxy, root)
		return
	}
	list := newAccessList(ctx, root)
	list.readShared(proxy)
	list.readRule(proxy, root.Get("default"))
	for _, rule := range root.Get("services").Items() {
		name := cmp.Or(rule.Get("name").Text(), "unnamed")
		list.readRule(ctx.Declare(fact.Subject{Kind: fact.KindProxy, Name: name, Label: product + " role " + name, At: rule.At}), rule)
	}
}

// embed gives a guest the role of its own name, and without one every role, since any may be its own.
func embed(ctx *analyzers.Context, guest *fact.Subject, source *doc.Source) {
	root := egress.Root(ctx, source)
	if root.Get("services") == nil {
		readServer(guest, root)
		return
	}
	list, rules := newAccessList(ctx, root), slices.Concat(root.Get("services").Items(), root.Get("default").OneOrMany())
	list.readShared(guest)
	if own := slices.IndexFunc(rules, func(rule *doc.Node) bool { return rule.Get("name").Text() == guest.Name }); own >= 0 {
		rules = rules[own : own+1]
	}
	for _, rule := range rules {
		list.readRule(guest, rule)
	}
}

const serverKeys = `ip port tls acl_file deny_ranges allow_ranges deny_addresses allow_addresses resolver_addresses statsd_address network
	support_proxy_protocol deny_message_extra allow_missing_role connect_timeout idle_timeout exit_timeout read_header_timeout read_timeout
	write_timeout stats_socket_dir stats_socket_file_mode transport_max_idle_conns transport_max_idle_conns_per_host time_connect dns_timeout
	unsafe_allow_private_ranges mitm_ca_cert_file mitm_ca_key_file max_concurrent_requests max_request_rate max_request_burst
	max_concurrent_connect_tunnels`

func readServer(subject *fact.Subject, root *doc.Node) {
	if root == nil {
		return
	}
	egress.Strict{Subject: subject, Product: product}.Keys(root, serverKeys)
	if root.Get("acl_file").Text() == "" && subject.Kind == fact.KindProxy {
		origin := root.Nearest("acl_file").Origin().WithFix(remedy.Set.With("acl_file"))
		origin.Condition = "the command line gives no `--egress-acl-file`"
		egress.Open(subject, origin, "a server with no `acl_file`")
	} else {
		egress.Closed(subject, root.OriginOf("acl_file"))
	}
	unsafe := root.Get("unsafe_allow_private_ranges")
	subject.Add(&fact.Safeguard{
		Origin: root.OriginOf("unsafe_allow_private_ranges").WithFix(remedy.Remove.With("unsafe_allow_private_ranges")), Name: fact.NoPrivateRanges, On: !unsafe.True(),
	})
	for _, entry := range slices.Concat(root.Get("allow_ranges").Items(), root.Get("allow_addresses").Items()) {
		readAllowedRange(subject, entry)
	}
}
