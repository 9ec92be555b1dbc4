package finding

import (
	"maps"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Repeated labels a related place at which a finding holds just as it does at its own.
const Repeated = "the same here"

// A Share says that several findings of a subject are one matter, such as the variables of one credential.
type Share struct {
	// In names the matter.
	In string
	// As labels the finding's place once it is folded. It is empty for the finding that stands for the matter.
	As string
	// Alone marks a finding that may read just like another and still be another matter, as two passwords do.
	Alone bool
}

// Fold leaves one finding for each cause, with the places of the others as related. It comes
// after whatever accepts by place, so that accepting one place says nothing about the rest.
func (r *Result) Fold() {
	r.Findings = foldBy(foldBy(r.Findings, wholes), firsts)
}

// Fingerprints lists its own and those that are folded into it.
func (f Finding) Fingerprints() []string { return append([]string{f.Fingerprint}, f.Folded...) }

// foldBy folds each finding into the one at the index that leadsOf gives it.
func foldBy(findings []Finding, leadsOf func([]Finding) []int) []Finding {
	leads, places := leadsOf(findings), map[int][]fact.Related{}
	for i, found := range findings {
		if leads[i] == i {
			continue
		}
		lead, label := &findings[leads[i]], Repeated
		if found.Share.As != "" && found.Message != lead.Message {
			label = found.Share.As
		}
		places[leads[i]] = append(places[leads[i]], fact.Related{Position: found.Location, Label: label})
		for _, part := range found.Related[:len(found.Folded)] {
			if part.Start() != found.Location.Start() {
				places[leads[i]] = append(places[leads[i]], part)
			}
		}
		lead.Folded = append(lead.Folded, found.Fingerprints()...)
		lead.Aliases = append(append(lead.Aliases, found.Fingerprint), found.Aliases...)
	}
	var kept []Finding
	for i, found := range findings {
		if leads[i] == i {
			found.Related = slices.Concat(places[i], found.Related)
			kept = append(kept, found)
		}
	}
	return kept
}

// wholes leads each part to the finding that stands for its matter, unless that one is milder.
func wholes(findings []Finding) []int {
	type matter struct {
		*fact.Subject
		name string
	}
	standsFor := map[matter]int{}
	for i, found := range slices.Backward(findings) {
		if found.Share.In != "" && found.Share.As == "" {
			standsFor[matter{found.About, found.Share.In}] = i
		}
	}
	leads := make([]int, len(findings))
	for i, found := range findings {
		leads[i] = i
		if whole, isKnown := standsFor[matter{found.About, found.Share.In}]; isKnown && found.Share.As != "" && findings[whole].Severity >= found.Severity {
			leads[i] = whole
		}
	}
	return leads
}

// A statement is all that a finding says of a file, apart from the line.
type statement struct {
	rule                               RuleID
	severity                           Severity
	path, subject, value, message, fix string
}

func statementOf(found Finding, path string) statement {
	return statement{found.Rule, found.Severity, path, found.Subject, found.Value, found.Message, found.Fix}
}

// firsts leads each finding to the first that says the same of its file. What an overlay leaves unset, it has from the file that it builds on.
func firsts(findings []Finding) []int {
	first, sources := map[statement]int{}, sourceFiles{}
	for i, found := range slices.Backward(findings) {
		first[statementOf(found, found.Location.Path)] = i
	}
	leads := make([]int, len(findings))
	for i, found := range findings {
		if leads[i] = first[statementOf(found, found.Location.Path)]; found.Share.Alone {
			leads[i] = i
		}
		if found.Cause == nil || found.Cause.State != fact.Defaulted {
			continue
		}
		for _, path := range sources.of(found.About) {
			if base, isKnown := first[statementOf(found, path)]; isKnown && !slices.Contains(sources.of(findings[base].About), found.Location.Path) {
				leads[i] = base
			}
		}
	}
	// Nothing is folded into a finding that is itself folded.
	direct := slices.Clone(leads)
	for i, lead := range direct {
		if direct[lead] != lead {
			leads[i] = i
		}
	}
	return leads
}

// sourceFiles remembers the files that each subject's facts come from.
type sourceFiles map[*fact.Subject][]string

func (s sourceFiles) of(subject *fact.Subject) []string {
	if _, isKnown := s[subject]; !isKnown {
		paths := map[string]bool{}
		for _, each := range subject.Facts {
			paths[each.Source().At.Path] = true
		}
		s[subject] = slices.Sorted(maps.Keys(paths))
	}
	return s[subject]
}
