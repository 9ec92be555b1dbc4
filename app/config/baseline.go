package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// baselineVersion is the version of the baseline format.
const baselineVersion = 1

// A Baseline lists known findings.
type Baseline struct {
	Version  int          `json:"version"`
	Tool     finding.Tool `json:"tool"`
	Findings []Known      `json:"findings"`
}

// predatesMasking reports whether release 0.1.0 wrote it, whose fingerprints and paths differ. It named itself only in results.
func (b Baseline) predatesMasking() bool { return b.Tool.Version == "" || b.Tool.Version == "0.1.0" }

// Known is a finding by its fingerprint. The other fields are there for whoever reviews the file.
type Known struct {
	Fingerprint string           `json:"fingerprint"`
	Rule        finding.RuleID   `json:"rule"`
	Severity    finding.Severity `json:"severity"`
	Path        string           `json:"path"`
	Subject     string           `json:"subject"`
}

// NewBaseline lists what a result has, open or known before, in an order that moving a line does not change.
// Of the baseline that it replaces, it keeps the findings in files that the audit did not look at.
func NewBaseline(result finding.Result, replaced Baseline) Baseline {
	baseline := Baseline{Version: baselineVersion, Tool: result.Tool, Findings: []Known{}}
	findings, listed := slices.Clone(result.Findings), map[string]bool{}
	for _, accepted := range result.Accepted {
		if accepted.By == finding.ByHistory {
			findings = append(findings, accepted.Finding)
		}
	}
	for _, found := range findings {
		known := Known{found.Fingerprint, found.Rule, found.Severity, result.Target.InRoot(found.Location.Path), found.Subject}
		baseline.Findings, listed[found.Fingerprint] = append(baseline.Findings, known), true
	}
	earlier, reach := []finding.Target{{Root: "."}}, result.Reaches()[""]
	if replaced.predatesMasking() {
		earlier = nil
	}
	for _, known := range replaced.Findings {
		if !listed[known.Fingerprint] && !reach.Covers(earlier, known.Path) {
			baseline.Findings = append(baseline.Findings, known)
		}
	}
	slices.SortFunc(baseline.Findings, func(a, b Known) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return baseline
}

// A savedEntry is a finding as a baseline or a saved result has it.
type savedEntry struct {
	Known
	Location fact.Position `json:"location"`
	Expires  string        `json:"expires"`
	Folded   []string      `json:"folded"`
}

// ParseBaseline reads a baseline, or a saved result as one. That knows what it accepted too, except until a date.
func ParseBaseline(name string, saved []byte) (Baseline, error) {
	var read struct {
		Baseline
		Findings []savedEntry `json:"findings"`
		Accepted []savedEntry `json:"accepted"`
	}
	err := json.Unmarshal([]byte(doc.Decode(saved)), &read)
	switch {
	case err != nil:
		return Baseline{}, fmt.Errorf("%s is not a baseline: %w", name, err)
	case read.Version == 0 || read.Findings == nil:
		return Baseline{}, fmt.Errorf("%s is not a baseline; write one with --write-baseline", name)
	case read.Version != baselineVersion:
		return Baseline{}, fmt.Errorf("%s is a baseline of version %d, and this bulkhead reads version %d", name, read.Version, baselineVersion)
	}
	for _, entry := range slices.Concat(read.Findings, read.Accepted) {
		if entry.Path = cmp.Or(entry.Path, entry.Location.Path); entry.Expires != "" {
			continue
		}
		for _, entry.Fingerprint = range append([]string{entry.Fingerprint}, entry.Folded...) {
			read.Baseline.Findings = append(read.Baseline.Findings, entry.Known)
		}
	}
	return read.Baseline, nil
}

// Accept moves the findings that the baseline knows to the accepted list. One that has grown worse is new.
func (b Baseline) Accept(result *finding.Result) {
	known := map[string]finding.Severity{}
	for _, each := range b.Findings {
		known[each.Fingerprint] = max(known[each.Fingerprint], each.Severity)
	}
	if b.predatesMasking() {
		b.followMasking(*result, known)
	}
	result.AcceptKnown(known, finding.ByBaseline, "It is in the baseline.")
}

// followMasking migrates the fingerprints that cannot be made again: those made from a password which is now masked, or from
// the wording of a limit. An entry that matches nothing stands for one such finding of its rule, subject and file.
func (b Baseline) followMasking(result finding.Result, known map[string]finding.Severity) {
	present := map[string]bool{}
	for _, found := range result.Every() {
		for _, fingerprint := range found.Fingerprints() {
			present[fingerprint] = true
		}
	}
	orphans := slices.DeleteFunc(slices.Clone(b.Findings), func(each Known) bool { return present[each.Fingerprint] })
	for _, found := range result.Findings {
		isLimit := found.Rule == "input/too-large"
		if _, isKnown := known[found.Fingerprint]; isKnown || !isLimit && !strings.Contains(found.Value+found.Subject, fact.Mask) {
			continue
		}
		file := "/" + result.Target.InRoot(found.Location.Path)
		if i := slices.IndexFunc(orphans, func(each Known) bool {
			isSameSubject := isLimit || each.Subject == found.Subject || strings.Contains(found.Subject, fact.Mask)
			return each.Rule == found.Rule && isSameSubject && strings.HasSuffix("/"+each.Path, file)
		}); i >= 0 {
			known[found.Fingerprint] = orphans[i].Severity
			orphans = slices.Delete(orphans, i, i+1)
		}
	}
}
