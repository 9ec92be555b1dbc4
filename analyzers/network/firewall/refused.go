package firewall

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// goesOn is the condition of whatever follows a command that fails. Under `set -e`, and in a restore file, nothing does.
const goesOn = "the script goes on after a rule that iptables refuses"

// isRefused finds the usual slips for which iptables loads nothing of a command.
func isRefused(of family, options []option) bool {
	hasProtocol := slices.ContainsFunc(options, func(each option) bool { return iptablesFields[each.name] == protocolField })
	return slices.ContainsFunc(options, func(each option) bool {
		switch value := wordAt(each.values, 0); {
		case each.name == "-P" || each.name == "--policy":
			policy := wordAt(each.values, 1)
			return policy.State != fact.Unresolved && !has.Field("ACCEPT DROP", policy.Text)
		case has.Field("--dport --dports --destination-port --sport --sports --source-port", each.name):
			return !hasProtocol
		case has.Field("-d --destination -s --source", each.name):
			written, _, _ := strings.Cut(value.Text, "/")
			address, err := netip.ParseAddr(written)
			return err == nil && address.Is6() != (of == ipv6)
		}
		return false
	})
}
