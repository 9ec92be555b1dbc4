// Package fix edits the settings that findings report. A recipe derives an edit from a finding's
// remedy and the syntax at its place, and a scan of the result decides whether the edit is kept.
package fix

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// Options choose the findings to mend.
type Options struct {
	// All adds the edits that take access away.
	All bool
	// Rules are the only ones to mend, if there are any.
	Rules []finding.RuleID
	// MinSeverity is the mildest level to mend.
	MinSeverity finding.Severity
}

func (o Options) picks(found finding.Finding) bool {
	return found.Severity >= o.MinSeverity && (len(o.Rules) == 0 || slices.Contains(o.Rules, found.Rule))
}

// A Plan is the edits to one workspace that passed a rescan.
type Plan struct {
	// Changes are sorted by name.
	Changes []Change
	// Fixed notes what may stop working, and Left why there is no edit. Their lines are those before the edits.
	Fixed, Left []Outcome
	// Before and After are the findings on either side of the edits.
	Before, After []finding.Finding
}

// An Outcome is what became of a finding.
type Outcome struct {
	finding.Finding
	Note string
}

// A state is the workspace after some edits, as a scan sees it.
type state struct {
	files   map[string]*patch.File
	reading *engine.Reading
	result  finding.Result
}

type planner struct {
	Options
	sources
	scan       engine.Scan
	workspace  *engine.Workspace
	first, now state
	fixed      []Outcome
	// tried is the index of the next move for each matter, and reasons why the last one failed.
	tried   map[matter]int
	reasons map[matter]string
}

// Make plans the edits to a workspace, and changes nothing.
func Make(scan engine.Scan, workspace *engine.Workspace, files fs.ReadLinkFS, options Options) (*Plan, error) {
	scan.Compares = true
	p := &planner{Options: options, scan: scan, workspace: workspace, sources: sources{tree: files, opened: map[string]*source{}}}
	reading, err := scan.ReadTree(workspace, files)
	if err != nil {
		return nil, err
	}
	p.first = state{files: map[string]*patch.File{}, reading: reading, result: reading.Judge()}
	p.now, p.target = p.first, p.first.result.Target
	// One edit can uncover a finding, or clear the way for another. The last pass is what a second run would do.
	for count := -1; count < len(p.fixed); {
		count, p.tried, p.reasons = len(p.fixed), map[matter]int{}, map[matter]string{}
		if err := p.settle(p.matters()); err != nil {
			return nil, err
		}
	}
	return p.plan(), nil
}

func (p *planner) matters() (matters []matter) {
	isListed := map[matter]bool{}
	for _, found := range p.now.result.Findings {
		if each := matterOf(found); p.picks(found) && !isListed[each] {
			matters, isListed[each] = append(matters, each), true
		}
	}
	return matters
}

// settle tries matters together, and in halves when the result does not pass.
func (p *planner) settle(matters []matter) error {
	attempt := p.draft(matters)
	if len(attempt.matters) == 0 {
		return nil
	}
	next, fault, err := p.rescan(attempt)
	if err != nil {
		return err
	}
	if fault != "" && len(attempt.matters) > 1 {
		half := len(attempt.matters) / 2
		return cmp.Or(p.settle(attempt.matters[:half]), p.settle(attempt.matters[half:]))
	}
	isKept, before, after := true, countsOf(p.now.result), countsOf(next.result)
	for _, each := range attempt.matters {
		if fault != "" || after[each] > before[each]-attempt.places[each] {
			isKept, p.tried[each], p.reasons[each] = false, attempt.moves[each]+1, cmp.Or(fault, "the finding outlives the edit")
		}
	}
	if !isKept {
		return p.settle(attempt.matters)
	}
	p.now, p.fixed = next, append(p.fixed, attempt.fixed...)
	return nil
}

func (p *planner) plan() *Plan {
	plan := &Plan{Before: p.first.result.Findings, After: p.now.result.Findings}
	for _, name := range slices.Sorted(maps.Keys(p.now.files)) {
		plan.Changes = append(plan.Changes, p.change(name))
	}
	// Outcomes name the lines that the user can see now.
	originals := map[matter][]finding.Finding{}
	for _, found := range plan.Before {
		originals[matterOf(found)] = append(originals[matterOf(found)], found)
	}
	asFirstSeen := func(found finding.Finding) finding.Finding {
		if waiting := originals[matterOf(found)]; len(waiting) > 0 {
			found.Location, originals[matterOf(found)] = waiting[0].Location, waiting[1:]
		}
		return found
	}
	for _, each := range p.fixed {
		plan.Fixed = append(plan.Fixed, Outcome{asFirstSeen(each.Finding), each.Note})
	}
	for _, found := range plan.After {
		if p.picks(found) {
			plan.Left = append(plan.Left, Outcome{asFirstSeen(found), p.reasons[matterOf(found)]})
		}
	}
	return plan
}
