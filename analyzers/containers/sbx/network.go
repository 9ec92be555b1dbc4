package sbx

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// hostCost is what one host takes from the budget.
const hostCost = 200

// policy reads `sbx policy` and `docker sandbox network proxy`.
func (s *script) policy(options argv.Options, operands []shell.Word) {
	if len(operands) < 2 {
		return
	}
	switch last := operands[len(operands)-1]; operands[0].Text {
	case "allow":
		s.allow(last, options)
	case "set-default", "init":
		s.isGlobal = true
		s.choose(last)
	case "proxy":
		for _, host := range options.Values("--allow-host", "--allow-cidr", "--bypass-host", "--bypass-cidr") {
			s.allow(host, nil)
		}
		for _, mode := range options.Values("--policy") {
			s.choose(mode)
		}
	}
}

func (s *script) choose(mode shell.Word) {
	switch strings.TrimSuffix(mode.Text, "-all") {
	case "allow":
		s.Guard(fact.EgressDenied, false, mode.WithFix(remedy.WriteInstead.With(strings.Replace(mode.Text, "allow", "deny", 1), mode.Text)))
	case "deny":
		s.denial, s.denials = &mode.Origin, s.denials+1
	}
}

func (s *script) allow(list shell.Word, options argv.Options) {
	methods := strings.Join(shell.Texts(options.Values("--method")), ",")
	for written := range strings.SplitSeq(list.Text, ",") {
		if !s.ctx.Afford(list.At, hostCost) {
			return
		}
		if strings.Count(written, ":") == 1 {
			written, _, _ = strings.Cut(written, ":")
		}
		grant := &fact.Destination{
			Origin: container.Decided(list.Origin, written), Effect: fact.Allow, Host: egress.LabelGlob(written), HostOnly: methods == "",
			Methods: egress.Methods(strings.Split(strings.ReplaceAll(methods, "ANY", "*"), ",")...), Paths: shell.Texts(options.Values("--path")),
		}
		if len(grant.Paths) == 0 {
			grant.Paths = nil
		}
		switch {
		case grant.State == fact.Unresolved:
			grant.Host = fact.HostPattern(written)
		case grant.Host == "localhost":
			// The proxy runs on the host.
			grant.Host = container.HostGateway
		case grant.Host == fact.AnyHost:
			s.Guard(fact.EgressDenied, false, list.WithFix(remedy.NameHosts))
			continue
		}
		s.Subject.Add(grant)
	}
}

// finish states the default: `docker sandbox` lets out all but the private ranges, and sbx has the user choose at first use.
func (s *script) finish(at fact.Position) {
	s.Guard(fact.Isolated, true, fact.DefaultedAt(at))
	switch {
	case s.Subject.Lacks(fact.EgressDenied):
	case s.denial != nil && s.denial.Condition == "" && (s.isGlobal || s.denials >= len(s.made)):
		s.Enclose(*s.denial)
	case s.isPlugin && len(s.made) > 0:
		s.Guard(fact.EgressDenied, false, fact.DefaultedAt(at))
	case s.runs:
		s.Unknown(flaw.SandboxPolicyElsewhere, fact.StatedAt(at).WithFix(remedy.ListSandboxPolicy))
	}
}
