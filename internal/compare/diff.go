package compare

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A pair is one subject in two revisions. Either side may be nil.
type pair struct{ before, after *fact.Subject }

// Diff compares two revisions of linked subjects. It returns a subject holding
// the Excess facts of each that widened, and lists what the change takes away.
func Diff(before, after []*fact.Subject) (widened []*fact.Subject, narrowed []finding.Change) {
	pairs := pairUp(before, after)
	gains := map[*fact.Subject][]excess{}
	for _, each := range pairs {
		gains[each.latest()] = revise(each.after, each.before)
	}
	for _, each := range pairs {
		subject := *each.latest()
		subject.Facts = nil
		reasons := map[*aspect]string{}
		added := sync.OnceValue(each.digestOfAdded)
		for _, gain := range append(gains[each.latest()], lostPolicies(each, pairs, gains)...) {
			if _, isKnown := reasons[gain.aspect]; !isKnown {
				reasons[gain.aspect] = whyNarrow(each, gain.aspect, gains)
			}
			gain.Narrow = cmp.Or(gain.Narrow, reasons[gain.aspect])
			gain.Grounds += added()
			subject.Add(gain.Excess)
		}
		if len(subject.Facts) > 0 {
			widened = append(widened, &subject)
		}
		// A protection that appears with a new subject takes away nothing that was allowed.
		if each.before != nil {
			for _, loss := range revise(each.before, each.after) {
				narrowed = append(narrowed, finding.Change{Subject: subject.Label, Witness: loss.Witness, Location: loss.At})
			}
		}
	}
	return widened, narrowed
}

func (p pair) latest() *fact.Subject { return cmp.Or(p.after, p.before) }

// digestOfAdded covers denials too, since they decide how much an added grant allows.
func (p pair) digestOfAdded() string {
	old := meanings(p.before)
	added := slices.DeleteFunc(meanings(p.after), func(meaning string) bool {
		_, isKnown := slices.BinarySearch(old, meaning)
		return isKnown
	})
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(added, "\n"))))
}

func meanings(subject *fact.Subject) (sorted []string) {
	if subject == nil {
		return nil
	}
	for _, each := range subject.Facts {
		// The first two are about the audit, and may hold line numbers. A component allows nothing.
		switch each.(type) {
		case *fact.Problem, *fact.Excess, *fact.Component:
		default:
			sorted = append(sorted, fact.Meaning(each))
		}
	}
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// lostPolicies reports a subject that has slipped out from under a policy which is itself no wider, as by a new name.
func lostPolicies(changed pair, pairs []pair, gains map[*fact.Subject][]excess) []excess {
	if changed.before == nil || changed.after == nil {
		return nil
	}
	c := &comparison{a: changed.after, b: changed.before, use: fact.AgainstOld}
	for _, old := range changed.before.Policies {
		if slices.ContainsFunc(changed.after.Policies, func(policy *fact.Subject) bool { return policy.Name == old.Name }) {
			continue
		}
		if i := slices.IndexFunc(pairs, func(each pair) bool { return each.before == old }); i >= 0 && len(gains[pairs[i].latest()]) == 0 {
			c.exceed(&fact.Origin{}, nil, "drift from "+old.Label+", by no longer being held to it")
		}
	}
	return c.excesses
}

// revise returns what one revision of a subject allows and another does not.
func revise(subject, other *fact.Subject) []excess {
	c := &comparison{a: subject, b: other, use: fact.AgainstOld}
	switch {
	case other == nil:
		c.b = &fact.Subject{}
	case subject != nil:
	case isPolicy(other):
		c.a = other
		c.exceed(&fact.Origin{}, nil, "whatever "+other.Label+" forbade, by removing it")
		return c.excesses
	case other.Kind == fact.KindAgent:
		// An agent without settings still runs, on its defaults.
		c.a = &fact.Subject{Kind: other.Kind, At: fact.Position{Path: other.At.Path}}
	default:
		return nil
	}
	c.run()
	c.newHazards()
	c.droppedBindings()
	return c.excesses
}

// whyNarrow gives the reason, if there is one, that a gain in an aspect need not fail the run.
func whyNarrow(changed pair, gained *aspect, gains map[*fact.Subject][]excess) string {
	subject := changed.after
	if subject == nil || isPolicy(subject) || subject.Kind == fact.KindFile {
		return ""
	}
	if subject.IsWorkload() && subject.Role == fact.Bystander && (changed.before == nil || changed.before.Role == fact.Bystander) {
		return "nothing shows a coding agent in this workload"
	}
	for _, policy := range subject.Policies {
		if !policy.Trusted || len(gains[policy]) > 0 || !gained.is(listed) {
			continue
		}
		held := against(subject, policy)
		exceeds := slices.ContainsFunc(held.excesses, func(drift excess) bool { return drift.aspect == gained })
		if !exceeds && !slices.Contains(held.unchecked, gained) {
			return "it stays within the unchanged " + policy.Label
		}
	}
	return ""
}

// pairUp matches policies by name, agents by directory, and the rest by file and name, in order where those repeat.
func pairUp(before, after []*fact.Subject) []pair {
	var pairs []pair
	waiting := map[string]int{}
	for i, key := range identities(before) {
		waiting[key] = len(pairs)
		pairs = append(pairs, pair{before: before[i]})
	}
	for i, key := range identities(after) {
		if slot, known := waiting[key]; known {
			pairs[slot].after = after[i]
		} else {
			pairs = append(pairs, pair{after: after[i]})
		}
	}
	return joinRenamed(pairs)
}

func identities(subjects []*fact.Subject) []string {
	keys := make([]string, len(subjects))
	seen := map[string]int{}
	for i, subject := range subjects {
		switch subject.Kind {
		case fact.KindPolicy:
			keys[i] = subject.Name
		case fact.KindAgent:
			keys[i] = string(subject.Agent) + "\x00" + subject.Dir + "\x00" + strconv.FormatBool(subject.Apart)
		default:
			keys[i] = subject.File + "\x00" + subject.Name
		}
		keys[i] = string(subject.Kind) + "\x00" + keys[i]
		seen[keys[i]]++
		keys[i] += "\x00" + strconv.Itoa(seen[keys[i]])
	}
	return keys
}

// joinRenamed pairs the one workload that left a file with the one that arrived
// in it, since a container is named after its image and a new tag is no new subject.
func joinRenamed(pairs []pair) []pair {
	gone, arrived := map[string][]int{}, map[string][]int{}
	for i, each := range pairs {
		switch subject := each.latest(); {
		case !subject.IsWorkload():
		case each.after == nil:
			gone[subject.File] = append(gone[subject.File], i)
		case each.before == nil:
			arrived[subject.File] = append(arrived[subject.File], i)
		}
	}
	for file, left := range gone {
		if came := arrived[file]; len(left) == 1 && len(came) == 1 {
			pairs[left[0]].after, pairs[came[0]].after = pairs[came[0]].after, nil
		}
	}
	return slices.DeleteFunc(pairs, func(each pair) bool { return each == pair{} })
}
