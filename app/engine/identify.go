package engine

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

func (o Options) inRoot(shown string) string { return inRoot(o.Root, shown) }

// formerLabels are what 0.1.0 called a subject.
var formerLabels = map[string]string{"fence": "sandbox-runtime"}

// formerLabelsOf also gives an agent's flags the subject that they had while the sandbox around them was not read.
func formerLabelsOf(found finding.Finding) (labels []string) {
	if label := formerLabels[found.Subject]; label != "" {
		return []string{label}
	}
	if found.About == nil || found.About.Kind != fact.KindContainer || found.Cause == nil || found.Cause.Scope != fact.ScopeFlag {
		return nil
	}
	for _, agent := range link.AgentsIn(found.About) {
		labels = append(labels, knowledge.AgentTitle(agent))
	}
	return append(labels, "container of "+path.Base(found.Location.Path))
}

// distinct sorts findings and gives each its fingerprint. A line that several
// subjects share, as two services do a Dockerfile, is reported once, at its worst.
func (o Options) distinct(findings []finding.Finding) []finding.Finding {
	type identity struct {
		rule  finding.RuleID
		line  fact.Position
		value string
	}
	slices.SortStableFunc(findings, finding.Compare)
	seen := map[identity]*finding.Finding{}
	repeats := map[string]int{}
	kept := make([]finding.Finding, 0, len(findings))
	for _, found := range findings {
		key := identity{rule: found.Rule, line: found.Location.Start(), value: found.Value}
		key.line.Column = 0
		if earlier := seen[key]; earlier != nil && isSameSetting(*earlier, found) {
			earlier.StandFor(found)
			continue
		}
		path, repeat := o.stablePath(found.Location.Path), ""
		// A short secret could be guessed from its hash, which earlier releases gave all the same.
		value := secret.RedactDoubtful(found.Value)
		if value != found.Value {
			found.Aliases = append(found.Aliases, finding.Fingerprint(found.Rule, path, found.Subject, found.Value))
			found.WiderValues = append(slices.Clip(found.WiderValues), found.Value)
		}
		found.Fingerprint = finding.Fingerprint(found.Rule, path, found.Subject, value)
		if repeats[found.Fingerprint]++; repeats[found.Fingerprint] > 1 {
			repeat = "#" + strconv.Itoa(repeats[found.Fingerprint])
			found.Fingerprint = finding.Fingerprint(found.Rule, path, found.Subject, value+repeat)
		}
		for _, wider := range found.WiderValues {
			found.Aliases = append(found.Aliases, finding.Fingerprint(found.Rule, path, found.Subject, wider+repeat))
		}
		for _, related := range found.Related {
			if related.Label == fact.ByHelper {
				found.Aliases = append(found.Aliases, finding.Fingerprint(found.Rule, o.stablePath(related.Path), found.Subject, found.Value+repeat))
			}
		}
		for _, label := range formerLabelsOf(found) {
			found.Aliases = append(found.Aliases, finding.Fingerprint(found.Rule, path, label, found.Value+repeat))
		}
		if found.About != nil {
			for _, label := range found.About.FormerLabels {
				found.Aliases = append(found.Aliases, finding.Fingerprint(found.Rule, path, label, found.Value+repeat))
			}
		}
		kept = append(kept, found)
		seen[key] = &kept[len(kept)-1]
	}
	// A finding that is still there stands for no other.
	for i := range kept {
		kept[i].Aliases = slices.DeleteFunc(kept[i].Aliases, func(alias string) bool { return repeats[alias] > 0 })
	}
	return kept
}

// stablePath is the part of a path that stays the same when the target, or a file that the auditor supplied, is moved.
func (o Options) stablePath(shown string) string {
	switch name := o.inRoot(shown); {
	case o.Shared || o.Root == "":
		return shown
	case isSupplied(name):
		return name[strings.LastIndex(name, "/")+1:]
	default:
		return name
	}
}

// isSameSetting compares two like findings on one line. In minified JSON only the column tells two subjects' settings apart.
func isSameSetting(a, b finding.Finding) bool {
	return a.Location.Start() == b.Location.Start() || a.About == b.About || a.About.Kind == fact.KindFile || b.About.Kind == fact.KindFile
}
