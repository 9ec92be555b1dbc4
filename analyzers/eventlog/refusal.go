package eventlog

import (
	"net/netip"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// addressRefusals are how Smokescreen, OpenShell and iron-proxy word the refusal of what a name resolved to.
var addressRefusals = []string{" denied by rule ", "destination address (", " resolves to ", "denied by upstream_deny_cidrs"}

// RefusedAddress finds the address in a proxy's reason for refusing a request, the only place that has it. A link-local one comes before any other.
func RefusedAddress(reason string) (refused string) {
	if !has.Any(reason, addressRefusals...) {
		return ""
	}
	for word := range strings.FieldsSeq(reason) {
		word = strings.TrimRight(strings.TrimPrefix(word, "("), ",.;:)")
		address, err := netip.ParseAddr(strings.TrimSuffix(word, "]"))
		if withPort, portErr := netip.ParseAddrPort(word); portErr == nil {
			address, err = withPort.Addr(), nil
		}
		if err == nil && (refused == "" || address.IsLinkLocalUnicast()) {
			refused = address.String()
		}
	}
	return refused
}
