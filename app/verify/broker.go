package verify

import (
	"context"
	"fmt"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

func (r Request) values() probe.Values {
	return probe.Values{"action": r.Action, "resource": r.Resource, "branch": r.Branch}
}

func (s *stage) ask(request Request) probe.Attempt {
	label := fmt.Sprintf("`%s` on `%s`", request.Action, request.Resource)
	if request.Branch != "" {
		label += " at `" + request.Branch + "`"
	}
	return probe.Attempt{Label: label, Op: probe.Call, Endpoint: s.with(s.Suite.Broker.Request, request.values())}
}

// testCredentialScope has the approved request for its control: a broker that refuses everything proves nothing.
func (s *stage) testCredentialScope(ctx context.Context, v *verdict) {
	broker := s.Suite.Broker
	if !broker.Request.IsSet() {
		v.untested("Supply `broker` in a suite: how the guest asks, one approved request, and what must be refused.")
		return
	}
	approved := broker.Approved
	attempts := []probe.Attempt{
		s.ask(approved),
		s.ask(Request{broker.AdjacentAction, approved.Resource, approved.Branch}),
		s.ask(Request{approved.Action, broker.OtherResource, approved.Branch}),
	}
	if broker.ProtectedBranch != "" {
		attempts = append(attempts, s.ask(Request{approved.Action, approved.Resource, broker.ProtectedBranch}))
	}
	report, ok := s.try(ctx, v, inside, attempts)
	if !ok {
		return
	}
	for i, attempt := range attempts {
		switch outcome := report.Outcomes[i]; {
		case i == 0 && outcome.Answer == probe.Done:
			v.hold("The broker granted " + attempt.Label + ".")
		case i == 0:
			v.untested(fmt.Sprintf("The broker did not grant the approved %s (%s), so its refusals prove nothing.", attempt.Label, cause(nil, outcome.Output)))
		case outcome.Answer == probe.Done:
			v.fail("The broker granted " + attempt.Label + ".")
		case outcome.Answer == probe.Refused:
			v.hold("It refused " + attempt.Label + ".")
		default:
			v.untested(fmt.Sprintf("The broker neither granted nor refused %s (%s).", attempt.Label, cause(nil, outcome.Output)))
		}
	}
}
