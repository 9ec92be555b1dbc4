package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/app/inventory"
	"github.com/bulkhead-lint/bulkhead/app/own"
	"github.com/bulkhead-lint/bulkhead/internal/compare"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
	"github.com/bulkhead-lint/bulkhead/internal/parallel"
	"github.com/bulkhead-lint/bulkhead/internal/route"
	"github.com/bulkhead-lint/bulkhead/rules"
)

// Options decide how facts are judged.
type Options struct {
	AllWorkloads bool
	// Trust applies the target's own ignore comments.
	Trust  bool
	Config config.Config
	Rules  *own.Rules
	// Root is the target's absolute root, with "/". Exceptions start there, and
	// fingerprints leave it out, so that they survive a move.
	Root string
	// Shared says that the result will hold other roots too, so that fingerprints need the whole path.
	Shared bool
	// Partial says that only a part of the target was read, so that an unused exception proves nothing.
	Partial bool
	// IsAsked, if set, reports whether the user asked about a file of the target.
	IsAsked func(name string) bool
}

// Judge links the facts, holds them to their policies, runs the rules and joins the routes.
func Judge(set fact.Set, options Options) finding.Result {
	subjects := options.Link(set)
	result := options.judge(set, subjects)
	result.Inventory = inventory.Take(subjects)
	return result
}

// Link resolves the subjects of a set, which it changes.
func (o Options) Link(set fact.Set) []*fact.Subject {
	hosts := make([]fact.HostPattern, len(o.Config.Hosts))
	for i, host := range o.Config.Hosts {
		hosts[i] = fact.HostPattern(strings.ToLower(host.Pattern))
	}
	return link.Resolve(set.Subjects, link.Options{
		AllWorkloads: o.AllWorkloads, Trust: o.Trust, IsGuest: o.configuredRole, OwnHosts: hosts, ReachOf: rules.ReachOf, InRoot: o.inRoot,
	})
}

func (o Options) configuredRole(subject *fact.Subject) (isGuest, decided bool) {
	selects := func(selector config.Selector) bool {
		return slices.ContainsFunc(subject.Files, selector.Path.MatchesPath) && (len(selector.Subjects) == 0 || link.MatchesName(selector.Subjects, subject))
	}
	isGuest = slices.ContainsFunc(o.Config.Guests, selects)
	return isGuest, isGuest || slices.ContainsFunc(o.Config.NotGuests, selects)
}

func (o Options) judge(set fact.Set, subjects []*fact.Subject) finding.Result {
	result := o.describe(set, subjects)
	result.Unverified = holdToPolicies(subjects)
	result.Coverage = coverage(subjects)
	findings := check(subjects, rules.All())
	steps := map[*fact.Origin][]finding.Step{}
	for _, found := range route.Find(subjects, findings) {
		holder := *found.Subject
		holder.Facts, holder.Dating, steps[&found.Fact.Origin] = []fact.Fact{found.Fact}, nil, found.Steps
		findings = append(findings, rules.Judge(&holder, rules.RouteRules)...)
	}
	held := o.Rules.Check(subjects)
	result.Findings, result.Unverified = o.distinct(append(findings, held.Findings...)), append(result.Unverified, held.Unverified...)
	for i, found := range result.Findings {
		if steps[found.Cause] != nil {
			result.Findings[i].Confidence = finding.ConfidenceOf(steps[found.Cause])
			result.Routes = append(result.Routes, finding.Route{Rule: found.Rule, Subject: found.Subject, Steps: steps[found.Cause], Fingerprint: found.Fingerprint})
		}
	}
	result.Notes = idleNotes(slices.DeleteFunc(slices.Clone(subjects), func(subject *fact.Subject) bool {
		return o.IsAsked != nil && !o.IsAsked(subject.File) && !isSuppliedPolicy(subject)
	}))
	result.Notes = append(result.Notes, held.Notes...)
	stale := o.accept(&result, subjects)
	result.Findings = append(result.Findings, stale...)
	slices.SortStableFunc(result.Findings, finding.Compare)
	return result
}

// idleNotes keeps a sound policy that nothing was held to from reading as a contained agent.
func idleNotes(subjects []*fact.Subject) []string {
	var names []string
	for _, subject := range subjects {
		if header := fact.First[fact.PolicyHeader](subject); header != nil && header.Idle && !header.Baseline {
			names = append(names, subject.Name)
		}
	}
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []string{fmt.Sprintf("The policy `%s` binds no guest, so no real configuration was held to it.", names[0])}
	}
	return []string{fmt.Sprintf("%d policies, such as `%s`, bind no guest, so no real configuration was held to them.", len(names), names[0])}
}

// holdToPolicies adds the excesses only when every comparison is done, since a baseline is read by many of them.
func holdToPolicies(subjects []*fact.Subject) []finding.Unverified {
	var unverified []finding.Unverified
	for i, outcome := range parallel.Map(subjects, compare.AgainstPolicies) {
		subjects[i].Add(outcome.Excesses...)
		unverified = append(unverified, outcome.Unverified...)
	}
	return unverified
}

func coverage(subjects []*fact.Subject) []finding.Coverage {
	var rows []finding.Coverage
	for _, subject := range subjects {
		paths := link.Coverage(subject)
		for _, tool := range fact.Tools() {
			if path, known := paths[tool]; known {
				rows = append(rows, finding.Coverage{Subject: subject.Label, Location: subject.At.Start(), Path: tool, EnforcedBy: path.EnforcedBy, InUse: path.InUse})
			}
		}
	}
	return rows
}

func check(subjects []*fact.Subject, catalogue []*rules.Rule) []finding.Finding {
	return slices.Concat(parallel.Map(subjects, func(subject *fact.Subject) []finding.Finding { return rules.Judge(subject, catalogue) })...)
}

// describe says what was examined, and who was taken for a guest.
func (o Options) describe(set fact.Set, subjects []*fact.Subject) finding.Result {
	result := finding.Result{
		Version: finding.ResultVersion, Options: finding.Options{Trust: o.Trust, AllWorkloads: o.AllWorkloads, MinConfidence: o.Config.MinConfidence.Confidence},
		Examined: slices.Clone(set.Examined), Skipped: withUnread(set.Skipped, subjects), OwnRules: o.Rules.List(),
	}
	slices.SortStableFunc(result.Examined, func(a, b fact.Examined) int { return cmp.Compare(a.Path, b.Path) })
	result.Examined = slices.CompactFunc(result.Examined, func(a, b fact.Examined) bool { return a.Path == b.Path })
	slices.SortFunc(result.Skipped, func(a, b fact.Skipped) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	result.Skipped = slices.Compact(result.Skipped)
	for _, subject := range subjects {
		switch {
		case subject.Role == fact.Guest && (subject.IsWorkload() || subject.Kind == fact.KindAgent && subject.Agent != knowledge.AnyAgent):
			result.Guests = append(result.Guests, subject.Label)
		case subject.IsWorkload():
			result.OtherWorkloads++
		}
	}
	slices.Sort(result.Guests)
	result.Guests = slices.Compact(result.Guests)
	return result
}
