// Package route joins the findings of one run into routes: a way in, something
// in reach and a way out. It then finds the fixes that cut them all.
package route

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Found is a route with the subject whose run it is.
type Found struct {
	Subject *fact.Subject
	Fact    *fact.Route
	Steps   []finding.Step
}

// A run is a guest with the agents inside it, or an agent by itself, and their findings.
type run struct {
	subject  *fact.Subject
	members  []*fact.Subject
	findings []*finding.Finding
	// modelKeys holds the origins of its keys that buy inference and change nothing.
	modelKeys map[*fact.Origin]bool
}

// Find returns the routes of linked subjects, given the findings of all other rules.
func Find(subjects []*fact.Subject, findings []finding.Finding) []Found {
	bySubject := map[*fact.Subject][]*finding.Finding{}
	for i := range findings {
		if found := &findings[i]; found.Cause.Inert == "" {
			bySubject[found.About] = append(bySubject[found.About], found)
		}
	}
	hasWayIn := map[*fact.Subject]bool{}
	for subject, own := range bySubject {
		hasWayIn[subject] = slices.ContainsFunc(own, func(found *finding.Finding) bool { return outsiderText.admit(found) || isUnapproved(found) })
	}
	var routes []Found
	for _, each := range runsOf(subjects) {
		if !slices.ContainsFunc(each.members, func(member *fact.Subject) bool { return hasWayIn[member] }) {
			continue
		}
		for _, member := range each.members {
			each.findings = append(each.findings, bySubject[member]...)
		}
		each.modelKeys = each.modelCredentials()
		routes = append(routes, each.routes()...)
	}
	return routes
}

func runsOf(subjects []*fact.Subject) []run {
	instructions := map[string]*fact.Subject{}
	for _, subject := range subjects {
		if subject.Kind == fact.KindAgent && subject.Agent == knowledge.AnyAgent {
			instructions[subject.Dir] = subject
		}
	}
	var runs []run
	for _, subject := range subjects {
		members := append([]*fact.Subject{subject}, subject.Inside...)
		if shared := instructions[subject.Dir]; subject.Kind == fact.KindAgent && shared != nil && shared != subject {
			members = append(members, shared)
		}
		isOnHost := slices.ContainsFunc(subject.Outside, func(guest *fact.Subject) bool { return guest.Kind == fact.KindHost })
		if subject.Role == fact.Guest && subject.Kind != fact.KindRecord && subject.Kind != fact.KindProxy && !isOnHost {
			runs = append(runs, run{subject: subject, members: members})
		}
	}
	return runs
}

func (r run) routes() []Found {
	waysIn := r.steps(finding.WayIn, r.isWayIn)
	if len(waysIn) == 0 {
		return nil
	}
	var routes []Found
	for _, harm := range harms {
		inReach := r.inReach(harm)
		if waysOut := r.waysOut(harm, inReach); len(inReach) > 0 && len(waysOut) > 0 {
			routes = append(routes, r.found(harm.name, anchorOf(inReach), slices.Concat(waysIn, inReach, waysOut)))
		}
	}
	return routes
}

// anchorOf prefers what is there by default. It stays in the first file, which is part of the route's fingerprint.
func anchorOf(inReach []finding.Step) finding.Step {
	isDefault := func(step finding.Step) bool {
		return step.OptIn == "" && step.Location.Path == inReach[0].Location.Path
	}
	return inReach[max(slices.IndexFunc(inReach, isDefault), 0)]
}

func (r run) inReach(harm harm) []finding.Step {
	if harm.name != fact.UnapprovedChange {
		return r.steps(finding.InReach, harm.inReach.admit)
	}
	// A file of variables may hold no more than the model's key, and a name alone does not say what a token or a mounted folder may do.
	unseen := map[*fact.Origin]bool{}
	for variable := range fact.Of[fact.Variable](r.subject) {
		unseen[&variable.Origin] = variable.Name == fact.AllVariables && variable.Supply == fact.FromFile
	}
	changes := func(found *finding.Finding) bool {
		return harm.inReach.admit(found) && !r.modelKeys[found.Cause] && !unseen[found.Cause] && found.Confidence != finding.Guessed
	}
	return append(r.steps(finding.InReach, changes), r.writeTokens()...)
}

func (r run) steps(stage finding.Stage, belongs func(*finding.Finding) bool) []finding.Step {
	var steps []finding.Step
	for _, found := range r.findings {
		if belongs(found) {
			steps = append(steps, finding.Step{
				Stage: stage, Rule: found.Rule, Message: found.Message, Fix: found.Fix, Location: found.Location,
				Severity: found.Severity, Confidence: found.Confidence, IsModelKey: r.modelKeys[found.Cause], OptIn: found.OptIn,
			})
		}
	}
	slices.SortStableFunc(steps, compareSteps)
	return steps
}

func (r run) waysOut(harm harm, inReach []finding.Step) []finding.Step {
	if harm.waysOut == nil {
		// What is in reach is itself the way out.
		steps := slices.Clone(inReach)
		for i := range steps {
			steps[i].Stage, steps[i].Message = finding.WayOut, harm.wayOut
		}
		return steps
	}
	// A closed guest holds whatever the agent inside it would allow.
	isClosedGuest := r.subject.IsWorkload() && r.subject.Holds(fact.EgressDenied)
	steps := r.steps(finding.WayOut, func(found *finding.Finding) bool {
		return slices.ContainsFunc(harm.waysOut, func(way floors) bool { return way.admit(found) }) && (!isClosedGuest || found.About == r.subject)
	})
	isUnfiltered := r.subject.Kind == fact.KindAgent && !r.subject.Holds(fact.AgentSandbox) && !r.subject.Holds(fact.EgressDenied) ||
		r.subject.Kind == fact.KindJob && !isClosedGuest || r.subject.Lacks(fact.Isolated) && r.subject.Kind == fact.KindHost
	if isUnfiltered {
		// No one line closes this, so the step has no fix and is never part of a cut.
		steps = append(steps, finding.Step{Stage: finding.WayOut, Message: "Nothing filters its network.", Location: r.subject.At, Confidence: finding.Inferred})
	}
	return steps
}

// writeTokens are a job's own authority, which is no finding by itself.
func (r run) writeTokens() []finding.Step {
	var steps []finding.Step
	for token := range fact.Of[fact.Credential](r.subject) {
		if r.subject.Kind == fact.KindJob && token.MayWrite() && token.Inert == "" {
			steps = append(steps, finding.Step{
				Stage: finding.InReach, Message: "The job's token can write.", Location: token.At, Severity: finding.Medium, Confidence: finding.ConfidenceIn(token.State),
				Fix: "Give the job's token only `read` permissions, and let a later job without the agent make the change.",
			})
		}
	}
	return steps
}

// optIn returns the condition of a stage whose every step is there only on request.
func optIn(stage finding.Stage, steps []finding.Step) (condition string) {
	for _, step := range steps {
		if step.Stage == stage && step.OptIn == "" {
			return ""
		} else if step.Stage == stage {
			condition = cmp.Or(condition, step.OptIn)
		}
	}
	return condition
}

var stageLabels = map[finding.Stage]string{finding.WayIn: "way in", finding.InReach: "in reach", finding.WayOut: "way out"}

func (r run) found(harm fact.Harm, anchor finding.Step, steps []finding.Step) Found {
	route := &fact.Route{Origin: fact.StatedAt(anchor.Location), Harm: harm}
	route.Condition = cmp.Or(optIn(finding.WayIn, steps), optIn(finding.InReach, steps), optIn(finding.WayOut, steps))
	for _, step := range steps {
		route.Via = append(route.Via, fact.Related{Position: step.Location, Label: stageLabels[step.Stage]})
	}
	if i := slices.IndexFunc(r.findings, func(found *finding.Finding) bool { return found.Location.Start() == anchor.Location.Start() }); i >= 0 {
		route.Excerpt, route.FileHash = r.findings[i].Excerpt, r.findings[i].Cause.FileHash
	}
	route.Via = slices.CompactFunc(route.Via, func(a, b fact.Related) bool { return a.Label == b.Label && a.Start() == b.Start() })
	return Found{Subject: r.subject, Fact: route, Steps: steps}
}
