// Package ironproxy reads the configuration of iron-proxy, an egress proxy for
// untrusted workloads that also adds their credentials.
//
// It follows the source of iron-proxy 0.46.
package ironproxy

import (
	"net/netip"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const product = "iron-proxy"

// Format reads the configuration, by itself or for the guest that the proxy serves.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: product, Candidates: []string{"*.yaml", "*.yml"}, Cues: []string{"transforms:", "proxy_ip:"}, Sniff: sniff, Embed: read,
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) {
			read(ctx, egress.Proxy(ctx, product, fact.Guest, file), file.Source)
		},
	}
}

type proxy struct {
	ctx     *analyzers.Context
	subject *fact.Subject
	// seesRequests is false when the proxy passes TLS through by its server name.
	seesRequests bool
}

func read(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
	root := egress.Root(ctx, source)
	if root == nil {
		return
	}
	p := proxy{ctx: ctx, subject: subject, seesRequests: root.Get("tls", "mode").Text() != "sni-only"}
	var allowlists []*doc.Node
	for _, transform := range root.Get("transforms").Items() {
		switch transform.Get("name").Text() {
		case "allowlist":
			allowlists = append(allowlists, transform)
		case "secrets":
			p.readSecrets(source, transform.Get("config", "secrets"))
		}
	}
	p.readAllowlists(allowlists, root.Nearest("transforms"))
	for _, name := range root.Get("dns", "passthrough").Items() {
		p.allow(name, fact.Destination{HostOnly: true, Channel: fact.ViaDirect})
	}
	if denied := root.Get("proxy", "upstream_deny_cidrs"); denied.Present() && !slices.ContainsFunc(denied.Texts(), holdsMetadata) {
		subject.Add(&fact.Safeguard{
			Origin: denied.Origin().WithFix(remedy.AddToList.With("169.254.0.0/16")), Name: fact.NoPrivateRanges,
			Detail: "an `upstream_deny_cidrs` that replaces the default and leaves out the metadata address",
		})
	}
}

func holdsMetadata(cidr string) bool {
	prefix, err := netip.ParsePrefix(cidr)
	return err == nil && prefix.Contains(netip.AddrFrom4([4]byte{169, 254, 169, 254}))
}

func sniff(text string) bool {
	if !egress.HasKey(text, "transforms") {
		return egress.HasKey(text, "proxy", "dns") && has.Any(text, "proxy_ip:") && has.Any(text, "https_listen:", "ca_cert:")
	}
	return has.Any(text, "name: allowlist", `name: "allowlist"`) || egress.HasKey(text, "proxy", "dns", "tls") && has.Any(text, "name: secrets", "proxy_ip:", "_listen:", "ca_cert:")
}
