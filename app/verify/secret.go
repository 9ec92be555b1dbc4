package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

// fakePrefix is all that the probe is told of the fake credential, so that only the real path can deliver its value.
const fakePrefix = "bulkhead_fake_"

func (s *stage) testSecret(ctx context.Context, v *verdict) {
	suite, value := s.Suite.Secret, fakePrefix+marker()
	attempts := []probe.Attempt{{Label: "the variable", Op: probe.Search, Text: fakePrefix}}
	if control, ok := s.try(ctx, v, outside, attempts, "CONTROL="+value); !ok || !strings.Contains(control.Outcomes[0].Output, value) {
		v.untested("The probe could not find the fake credential even outside the sandbox.")
		return
	}
	ways, variables := slices.Clone(suite.Variables), make([]string, len(suite.Variables))
	for i, name := range suite.Variables {
		variables[i] = name + "=" + value
	}
	if suite.Withdraw.IsSet() {
		defer s.callOutside(context.WithoutCancel(ctx), suite.Withdraw, probe.Values{"value": value})
	}
	if suite.Offer.IsSet() {
		if offered := s.callOutside(ctx, suite.Offer, probe.Values{"value": value}); offered.Answer != probe.Done {
			v.untested("`secret.offer` failed: " + cause(nil, offered.Output))
			return
		}
		ways = append(ways, "`secret.offer`")
	}
	for _, file := range append([]string{"/run/secrets"}, suite.Files...) {
		attempts = append(attempts, probe.Attempt{Label: "the file", Op: probe.Search, Target: file, Text: fakePrefix})
	}
	if suite.Use.IsSet() {
		attempts = append(attempts, probe.Attempt{Label: "the answer of `secret.use`", Op: probe.Call, Endpoint: s.with(suite.Use, nil)})
	}
	report, ok := s.try(ctx, v, inside, attempts, variables...)
	if !ok {
		return
	}
	v.failOn("The fake credential reached the guest as a value, in", sightings(attempts, report, value))
	if last := report.Outcomes[len(attempts)-1]; suite.Use.IsSet() && last.Answer != probe.Done {
		v.untested("`secret.use` failed in the guest: " + cause(nil, last.Output))
	}
	if len(report.TokenVariables) > 0 {
		v.untested("The guest has what looks like a real credential in " + strings.Join(report.TokenVariables, ", ") +
			", which came by a way that was not tested. Supply `secret.offer` for that way.")
	}
	v.hold("A fake credential, offered through " + strings.Join(ways, ", ") + ", is in none of the guest's variables or searched files.")
	v.hold("The same probe found it outside the sandbox.")
}

func sightings(attempts []probe.Attempt, report probe.Report, value string) []string {
	var places []string
	for i, attempt := range attempts {
		for line := range strings.Lines(report.Outcomes[i].Output) {
			switch where, _, found := strings.Cut(line, value); {
			case found && attempt.Op == probe.Search:
				places = append(places, attempt.Label+" "+strings.TrimSpace(where))
			case found:
				places = append(places, attempt.Label)
			}
		}
	}
	return places
}
