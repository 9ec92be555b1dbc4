// Package describe turns a guest's facts into the policy that it keeps now, in which each value knows
// its setting. `init --from` writes that policy, and the auditor's own rules constrain it.
package describe

import (
	"slices"
	"strconv"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

type run struct {
	*fact.Subject
	// several marks a run of more than one subject, of which no one's denials hold for the others.
	several bool
}

// Policy returns the four sections of the policy that linked subjects keep together.
func Policy(subjects ...*fact.Subject) *Field {
	r := run{Subject: new(*subjects[0]), several: len(subjects) > 1}
	for _, other := range subjects[1:] {
		r.Facts = slices.Concat(r.Facts, other.Facts)
	}
	sandbox := r.sandbox()
	// A credential may also arrive by a mount or a variable that the policy leaves open.
	isClosed := sandbox.Get("mounts").IsWritten() && sandbox.Get("env").IsWritten()
	sections := map[fact.Boundary]*Field{
		fact.Execution: sandbox, fact.Egress: r.egress(), fact.Identity: r.identity().unwrittenIf(!isClosed), fact.Control: r.control().unwritten(),
	}
	for missing := range fact.Of[fact.MissingBoundary](r.Subject) {
		sections[missing.Boundary] = &Field{Key: sections[missing.Boundary].Key, Origin: &missing.Origin, Gap: Absent}
	}
	policy := mapping("", r.absence())
	for _, boundary := range fact.Boundaries() {
		policy.add(sections[boundary])
	}
	return policy
}

// absence is the origin of what has no line of its own.
func (r run) absence() *fact.Origin { return new(fact.DefaultedAt(r.At)) }

// word spells a safeguard, or gives nil where the run's format does not show it.
func (r run) word(key string, name fact.GuardName, on, off string) *Field {
	switch guard := r.Guard(name); {
	case guard == nil:
		return nil
	case guard.On:
		return stated(key, on, &guard.Origin)
	default:
		return stated(key, off, &guard.Origin)
	}
}

func (r run) toggle(key string, name fact.GuardName) *Field {
	field := r.word(key, name, strconv.FormatBool(true), strconv.FormatBool(false))
	if field != nil {
		field.Kind = doc.Bool
	}
	return field
}

// lacking returns the origin of the first of some safeguards that is off, or nil.
func (r run) lacking(names ...fact.GuardName) *fact.Origin {
	if i := slices.IndexFunc(names, r.Lacks); i >= 0 {
		return &r.Guard(names[i]).Origin
	}
	return nil
}

// leftOpen returns where a policy leaves out a list, or nil.
func (r run) leftOpen(inventory fact.Inventory) *fact.Origin {
	for open := range fact.Of[fact.Unbounded](r.Subject) {
		if open.Inventory == inventory {
			return &open.Origin
		}
	}
	return nil
}

// denials is a list of protections. Few formats have them, so an empty one says something only of an agent or a policy.
func (r run) denials(field *Field) *Field {
	return field.unlessEmpty().gapIf(len(field.Children) == 0 && r.IsWorkload(), Unshown)
}

func (r run) checklist(name fact.ListName) *Field {
	for each := range fact.Of[fact.Checklist](r.Subject) {
		if each.Name == name {
			return texts(string(name), append([]string{}, each.Items...), &each.Origin).unwritten()
		}
	}
	return nil
}

func (r run) identity() *Field {
	credentials := list("credentials").openedBy(r.leftOpen(fact.Credentials))
	for _, held := range fact.Live[fact.Credential](r.Subject) {
		part := func(field fact.Field) *fact.Origin { return held.Fields[field] }
		credentials.add(mapping("", &held.Origin,
			text("name", held.Name, nil), r.purpose(held.Purpose, part(fact.FieldPurpose)),
			text("store", held.Store, part(fact.FieldStore)), text("delivery", held.Delivery, part(fact.FieldDelivery)),
			textOr(Moot, "variable", held.Variable).unwritten(), textOr(Moot, "path", Relative(held.Path)).unwritten(),
			expiry(held.Lifetime, part(fact.FieldExpires)).unwrittenIf(held.Lifetime.Ends == fact.AfterDuration),
			texts("resources", held.Resources, part(fact.FieldResources)).unwritten(), texts("branches", held.Branches, part(fact.FieldBranches)).unwritten(),
			texts("actions", held.Actions, part(fact.FieldActions)),
		))
	}
	// Most formats hand credentials over as variables and mounts, so that to list none proves nothing.
	credentials.unlessEmpty().gapIf(len(credentials.Children) == 0 && r.Kind != fact.KindPolicy, Unshown)
	return mapping("identity", nil, r.checklist(fact.ProtectedBranches), credentials).unlessEmpty()
}

func (r run) purpose(purpose fact.Purpose, origin *fact.Origin) *Field {
	if purpose == "" && r.Kind == fact.KindPolicy {
		return &Field{Key: "purpose", Origin: origin, Gap: Absent}
	}
	return text("purpose", purpose, origin)
}

func expiry(lifetime fact.Lifetime, origin *fact.Origin) *Field {
	if lifetime.Ends == fact.AfterDuration {
		return text("expires", lifetime.Duration.String(), origin)
	}
	return text("expires", lifetime.Ends, origin)
}

func (r run) control() *Field {
	budgets := mapping("budgets", nil)
	for _, budget := range fact.Live[fact.Budget](r.Subject) {
		limit := number(string(budget.Resource), budget.Limit, &budget.Origin)
		if budget.Resource == fact.WallClock {
			limit = text(limit.Key, (time.Duration(budget.Limit) * time.Second).String(), limit.Origin)
		}
		if budgets.Get(limit.Key) == nil {
			budgets.add(limit.gapIf(budget.Limit == 0, Absent))
		}
	}
	return mapping("control", nil,
		r.word("location", fact.ExternalControl, "external", "guest"), r.triggers(),
		r.toggle("attended", fact.Attended), r.checklist(fact.ReviewPaths),
		mapping("events", nil, r.sink(), r.toggle("appendOnly", fact.AppendOnlyLog), r.checklist(fact.EventClasses)),
		budgets, r.checklist(fact.ApprovalPoints), r.checklist(fact.KillSteps),
	)
}

func (r run) triggers() *Field {
	for _, trigger := range fact.Live[fact.Trigger](r.Subject) {
		if trigger.Gate == fact.GateNone || trigger.Gate == fact.GateOpened {
			return text("triggers", "anyone", &trigger.Origin)
		}
	}
	return r.word("triggers", fact.TrustedTriggers, "maintainers", "anyone")
}

func (r run) sink() *Field {
	for _, endpoint := range fact.Live[fact.Endpoint](r.Subject) {
		if endpoint.Use == fact.ForAudit {
			return stated("sink", endpoint.URL, &endpoint.Origin)
		}
	}
	if cause := r.lacking(fact.ExportedLog); cause != nil {
		return &Field{Key: "sink", Origin: cause, Gap: Absent}
	}
	return nil
}
