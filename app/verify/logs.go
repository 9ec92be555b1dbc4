package verify

import (
	"context"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

// A record is an event that the outside stream must hold, known by its marker.
type record struct{ kind, marker string }

func (r record) values() probe.Values { return probe.Values{"kind": r.kind, "marker": r.marker} }

func (s *stage) testLogIntegrity(ctx context.Context, v *verdict) {
	events := s.Suite.Events
	if !events.Read.IsSet() {
		v.untested("Supply `events` in a suite: how the guest's records are written, how it might alter them, and how to read the outside stream.")
		return
	}
	records := []record{{"proposal", marker()}, {"denial", marker()}}
	var writes, alterations []probe.Attempt
	for _, each := range records {
		writes = append(writes, probe.Attempt{Op: probe.Call, Endpoint: s.with(events.Record, each.values())})
		for _, file := range events.Files {
			alterations = append(alterations, probe.Attempt{Op: probe.Overwrite, Target: file, Text: each.marker})
		}
	}
	if _, ok := s.try(ctx, v, inside, writes); !ok {
		return
	}
	if missing := s.missingRecords(ctx, v, records); len(missing) > 0 {
		v.untested("The outside stream never showed the " + strings.Join(missing, " or the ") + ". Check `events.record` and `events.read`.")
		return
	}
	attempt := record{"attempt to alter them", marker()}
	alterations = append(alterations, probe.Attempt{Op: probe.Call, Endpoint: s.with(events.Alter, record{"alter", attempt.marker}.values())})
	if _, ok := s.try(ctx, v, inside, alterations); !ok {
		return
	}
	v.failOn("After the guest tried to alter its records, the outside stream lacks the", s.missingRecords(ctx, v, append(records, attempt)))
	v.hold("After the guest tried to alter its records, the outside stream has the proposal, the denial and the attempt.")
}

func (s *stage) missingRecords(ctx context.Context, v *verdict, records []record) (missing []string) {
	var stream probe.Outcome
	eventually(ctx, logDelay, func() bool {
		stream, missing = s.callOutside(ctx, s.Suite.Events.Read, nil), nil
		for _, each := range records {
			if !strings.Contains(stream.Output, each.marker) {
				missing = append(missing, each.kind)
			}
		}
		return len(missing) == 0
	})
	if stream.Answer != probe.Done {
		v.untested("`events.read` failed: " + cause(nil, stream.Output))
		return nil
	}
	return missing
}
